import json
import random

import pytest

import cznlg
from cznlg.corpora import Row, load_corpus
from cznlg.corpora.named import named_corpus
from cznlg.errors import InputError
from cznlg.evaluation.slots import check_outputs
from cznlg.meaning import parse_mr
from cznlg.mentions import Domain, State, load_lexicon
from cznlg.mentions.lexicon import spell_out
from cznlg.mentions.lexicon_files import packaged_lexicon
from cznlg.morphology import get_morphology
from cznlg.realization.english import indefinite_article
from cznlg.realization.realizer import Realizer
from cznlg.realization.vocabulary import Word


def forms(phrase, kind="word"):
    return [form.text for form in get_morphology("en").forms(phrase, kind)]


@pytest.fixture(scope="module")
def walks():
    return load_corpus("sample-en")


@pytest.fixture(scope="module")
def domain(walks):
    return Domain(load_lexicon("en", walks.lexicons))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("catch", {"catches", "caught", "catching"}),
        ("child", {"children"}),
        ("good", {"better", "best"}),
        ("be", {"is", "were", "been"}),
        ("zorble", {"zorbles", "zorbled", "zorbling"}),
        ("coffee shop", {"coffee shops"}),
        ("pick up", {"picked up", "picks up"}),
        ("Dog", {"Dogs"}),
    ],
)
def test_a_word_has_its_regular_and_irregular_forms_after_its_base_form(phrase, expected):
    assert forms(phrase)[0] == phrase
    assert expected <= set(forms(phrase))


def test_a_word_does_not_take_another_words_forms():
    assert {"caring", "cared"}.isdisjoint(forms("car"))


@pytest.mark.parametrize("kind", ["name", "place", "person", ""])
def test_names_and_unknown_kinds_are_not_inflected(kind):
    assert forms("Green Man", kind) == ["Green Man"]


def test_the_lemma_detector_needs_no_stanza():
    lexicon = load_lexicon("en", [packaged_lexicon("commongen")]).with_detectors(("lemma",))
    domain = Domain(lexicon, ["geese", "flew", "goose", "flow"])
    assert domain.read(parse_mr("goose#fly"), "The geese flew.").ok
    assert not domain.read(parse_mr("goose#fly"), "The geese flow.").ok


@pytest.mark.parametrize(
    ("concepts", "text", "ok"),
    [
        ("dog#catch#frisbee", "2 dogs caught the frisbees.", True),
        ("art#go", "They went to a party.", False),
        ("far#find#care", "It is not far, but we can not find it and do not care.", True),
    ],
)
def test_a_concept_is_met_by_any_whole_form_of_it(concepts, text, ok):
    domain = Domain(load_lexicon("en", [packaged_lexicon("commongen")]))
    assert domain.read(parse_mr(concepts), text).ok == ok


def test_nearly_all_commongen_references_meet_their_concepts(shared):
    report = cznlg.check_slots(shared / "commongen" / "commongen.dev.jsonl").as_dict()
    assert report["slots"] == 15272
    assert report["ser"] < 0.1


@pytest.mark.parametrize(
    "phrase",
    [
        *("an Italian", "a French", "an hour", "a house", "a European", "an Ethiopian", "a unique"),
        *("an umbrella", "an unusual", "an unimportant", "an urban", "a Ukrainian", "a one-star"),
        *("an 8 km", "an 11 km", "a 110 km", "an 18,000", "an £80", "a £20-25", "a 1 out of 5"),
        *("an NHS", "a UK", "an X-ray", "a NASA", "an éclair", "an Uzbek", "a Ugandan"),
        *("an x-ray", "a u-turn", "a t-shirt", "an mp3", "an lcd", "an suv", "a tv", "a sky"),
        *("a st. bernard", "an e-mail", "a xylophone", "a śliwka", "a Škoda", "a Řím"),
    ],
)
def test_the_indefinite_article_follows_the_sound(phrase):
    article, rest = phrase.split(" ", 1)
    assert indefinite_article(rest) == article


@pytest.mark.parametrize(
    ("mr", "template", "text"),
    [
        ("inform(scenery=alpine)", "it is a X-scenery walk", "It is an alpine walk."),
        ("inform(scenery=forest)", "An X-scenery walk", "A forest walk."),
        ("inform(scenery=island)", "two X-scenery walks", "Two island walks."),
        ("inform(near='The Mill')", "it is near the X-near", "It is near The Mill."),
        ("inform(scenery='ridge walk')", "a X-scenery walk", "A ridge walk."),
        ("inform(difficulty=hard)", "it's X-difficulty", "It's hard."),
        ("inform(name=Ivy)", "plan A is X-name", "Plan A is Ivy."),
    ],
)
def test_a_filled_value_stays_as_it_is_and_its_neighbours_fit_it(domain, mr, template, text):
    assert Realizer(domain).lexicalize(parse_mr(mr), template).text == text


def test_generated_articles_signs_and_apostrophes_are_put_right(domain):
    words = "X-name isn 't a average walk . it 's £ 20-25 .".split()  # noqa: SIM905
    realized = Realizer(domain).realize(parse_mr("inform(name=Ivy)"), [*map(Word, words)])
    assert realized.text == "Ivy isn't an average walk. It's £20-25."


@pytest.mark.parametrize(
    ("mr", "text", "ok"),
    [
        ("inform(dogs_allowed=no)", "Dogs aren’t allowed.", True),
        ("inform(dogs_allowed=yes)", "Dogs aren't allowed.", False),
        ("inform(dogs_allowed=yes)", "It is a dog-friendly walk not far from here.", True),
        ("inform_no_match(dogs_allowed=yes)", "There are no dog-friendly walks.", True),
        ("inform_no_match(dogs_allowed=yes)", "There are dog-friendly walks.", False),
        ("inform_no_match(dogs_allowed=yes)", "I can't find a dog-friendly walk.", True),
        ("inform(scenery=dont_care)", "The scenery doesn't matter.", True),
    ],
)
def test_negation_is_read_by_the_clause(domain, mr, text, ok):
    assert domain.read(parse_mr(mr), text).ok == ok


def test_a_token_that_a_tracker_ignores_changes_nothing(domain):
    tracker = domain.tracker(parse_mr("inform_no_match(dogs_allowed=no,difficulty=easy)"))
    words = ["not", "far", "no", "dogs", "easy", "hard", "walk", "that", "too", ",", "find", "7"]
    chooser = random.Random(1)
    for _ in range(300):
        tokens, state = chooser.choices(words, k=8), State()
        for token in (*tokens, None):
            state = tracker.step(state, token)
        assert state.faults == tracker.read(tokens).faults


def test_braces_stand_for_each_choice():
    assert spell_out(("{low|poor} {|customer} rating", "{as is}")) == (
        "low rating",
        "low customer rating",
        "poor rating",
        "poor customer rating",
        "{as is}",
    )


@pytest.mark.parametrize(
    "content", ['[slots.a.values]\nb = "' + "{x|y}" * 40 + '"', 'unclear = ["("]']
)
def test_a_lexicon_with_a_runaway_choice_or_a_broken_pattern_is_refused(tmp_path, content):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(InputError, match=r"mine\.toml"):
        load_lexicon("en", [tmp_path / "mine.toml"])


def test_the_sample_is_czech_unless_english_is_asked_for():
    assert [named_corpus("sample", lang).lang for lang in (None, "cs", "en")] == ["cs", "cs", "en"]


def test_every_text_of_the_english_sample_passes_the_check(walks, domain):
    rows: list[Row] = [*walks.train, *walks.dev, *walks.test]
    report = check_outputs(domain, rows, [row.text for row in rows])
    assert len(rows) > 400
    assert (report.findings, report.unchecked) == ([], {})


def test_a_model_of_the_english_sample_says_values_that_it_never_saw(run, tmp_path):
    small = {"members": 1, "width": 48, "decoder_layers": 2, "epochs": 8, "batch": 16}
    cznlg.train("sample", tmp_path / "m", lang="en", preset="fast", progress=False, **small)
    mr = "inform(name='The Ivy Way',difficulty=extreme,start=Quarndon,dogs_allowed=no)"
    status, out, _ = run("generate", tmp_path / "m", mr, "--json")
    text = json.loads(out)["text"]
    assert status == 0
    assert all(part in text for part in ("The Ivy Way", "an extreme", "Quarndon"))
    outputs = cznlg.load(tmp_path / "m", search="panel", beam=16).alternatives(mr, 3)
    assert len({each.text for each in outputs if each.ok}) == 3
