import random

import pytest
import torch
from tiny_t5 import save_tiny

from cznlg.captioning.labels import Labels, caption_lexicon
from cznlg.captioning.scenes import Kind, Object
from cznlg.captioning.stand_ins import StandIns
from cznlg.mentions import Domain
from cznlg.settings import preset
from cznlg.training.fine_tuning import tokenizer_for

NOUNS = ["goat", "harp", "crate", "lamp", "statue", "torch"]
CAPTIONS = [f"a {noun}." for noun in NOUNS]
LABELS = Labels(Domain(caption_lexicon()))


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    model = save_tiny(tmp_path_factory.mktemp("t5"), "t5")
    return tokenizer_for(preset(model=model), CAPTIONS, "captions")


def variants(vocabulary, labels, text, captions=CAPTIONS, novel=(), draws=300):
    embeddings = torch.randn(vocabulary.size, 8, generator=torch.Generator().manual_seed(0))
    stand_ins = StandIns(LABELS, captions, novel, vocabulary, embeddings)
    kinds, chooser = [Kind(x, (Object(x, (0, 0, 1, 1)),)) for x in labels], random.Random(0)
    drawn = (stand_ins.varied(kinds, text, chooser) for _ in range(draws))
    return {(tuple(kind.label for kind in own), caption) for own, caption in drawn}


def test_a_stand_in_takes_the_place_and_number_of_every_word_for_its_label(vocabulary):
    labels, text = ["person", "dog", "hot dog"], "A man's puppies see a dog eat hot dogs"
    found = variants(vocabulary, labels, text)
    assert (("person", "torch", "hot dog"), "A man's torches see a torch eat hot dogs") in found
    assert (("person", "dog", "lamp"), "A man's puppies see a dog eat lamps") in found
    assert (tuple(labels), text) in found


def test_a_caption_names_the_same_objects_with_stand_ins_as_without(vocabulary):
    found = variants(vocabulary, ["cat", "bed", "cup"], "Two  kittens sleep, a goat sees a bed")
    assert len(found) > 30
    for labels, text in found:
        (unnamed,) = set(labels) - LABELS.mentioned(labels, text)
        assert unnamed in labels[2:] and (unnamed == "cup" or "cup" not in labels)


def test_no_word_of_a_novel_label_stands_in(vocabulary):
    found = variants(vocabulary, ["dog"], "a dog", novel=["harps", "lamp post"])
    words = {word for (label,), _ in found for word in label.split()}
    assert words == {"dog", *NOUNS} - {"harp", "lamp"}


def test_two_nouns_never_make_a_synonym_of_a_novel_label(vocabulary):
    found = variants(vocabulary, ["dog"], "a dog", ["a suit.", "a case."], ["suitcase"], 2000)
    labels = {label for (label,), _ in found}
    assert "case suit" in labels and "suit case" not in labels


def test_a_label_inside_another_is_left_alone(vocabulary):
    found = variants(vocabulary, ["dog", "dog crate"], "a dog in a dog crate")
    assert {text for labels, text in found if labels == ("goat", "dog crate")} == {
        "a goat in a dog crate"
    }


def test_captions_without_other_nouns_stay_as_they_are(vocabulary):
    assert variants(vocabulary, ["dog"], "a dog", captions=["a dog"]) == {(("dog",), "a dog")}
