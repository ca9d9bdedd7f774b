"""Lemmas through a real Stanza pipeline."""

import pytest
from stanza_model import train_stanza_model

from cznlg.errors import InputError
from cznlg.morphology.stanza import StanzaLemmatizer


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CZNLG_STANZA", str(train_stanza_model(tmp_path_factory.mktemp("stanza"))))
        yield StanzaLemmatizer("en")


def test_each_word_gets_one_lemma(english):
    words = ["dogs", "ran", "children", "dogs", "served"]
    assert english.lemmatize(words) == ["dog", "run", "child", "dog", "serve"]
    assert english.lemmatize([]) == []


def test_a_text_gets_a_lemma_for_each_token(english):
    assert english.lemmatize_text(["the", "dogs", "", "ran", "."]) == ["the", "dog", "", "run", "."]


def test_contractions_and_words_with_no_lemma_come_back_unchanged(english):
    words = ["aby", "kdybych", "receptionist's", "_", "", " ", "two words"]
    assert english.lemmatize(words) == words
    assert english.lemmatize_text(words) == words


def test_a_language_that_the_folder_lacks_names_the_ways_out(english):
    with pytest.raises(InputError, match=r"'de'.*CZNLG_STANZA"):
        StanzaLemmatizer("de").lemmatize(["Hunde"])


def test_a_folder_without_models_names_the_ways_out(monkeypatch, tmp_path):
    monkeypatch.setenv("CZNLG_STANZA", str(tmp_path))
    with pytest.raises(InputError, match="CZNLG_STANZA"):
        StanzaLemmatizer("en").lemmatize(["dogs"])
