import re

import pytest

import cznlg
from cznlg.corpora import Row, read_rows
from cznlg.evaluation.evaluate import evaluate, values_of
from cznlg.evaluation.slots import findings_of
from cznlg.meaning import parse_mr
from cznlg.mentions import Domain, load_lexicon
from cznlg.mentions.lexicon_files import packaged_lexicon
from cznlg.realization.delexicalize import delexicalize
from cznlg.training.denoise import rare_words
from cznlg.training.examples import make_examples

# By e2e-cleaning's slot_error.py, in percent.
OFFICIAL = {"tgen": 3.56, "slug": 1.26, "harv": 10.43}


@pytest.fixture(scope="module")
def domain():
    return Domain(load_lexicon("en", [packaged_lexicon("e2e")]))


def examples(domain, *pairs):
    rows = [Row(parse_mr(mr), text) for mr, text in pairs]
    return make_examples(domain, rows, tagged=False, clean=True)


def test_the_template_system_has_no_slot_error(shared):
    report = cznlg.check_slots(shared.parent / "expected" / "e2e-tuda.tsv").as_dict()
    assert (report["slots"], report["findings"]) == (4352, [])


@pytest.mark.parametrize("system", OFFICIAL)
def test_slot_error_rates_are_within_half_a_point_of_the_official_ones(shared, system):
    report = cznlg.check_slots(shared.parent / "expected" / f"e2e-{system}.tsv").as_dict()
    assert report["ser"] == pytest.approx(OFFICIAL[system], abs=0.5)


@pytest.mark.parametrize(
    ("items", "text", "found"),
    [
        ("priceRange[high], customer rating[low]", "is expensive and poorly rated", []),
        ("priceRange[£20-25]", "costs £20-£25", []),
        ("priceRange[less than £20]", "is cheap", []),
        ("priceRange[cheap]", "costs less than £20", ["wrong priceRange"]),
        (
            "priceRange[high], customer rating[average]",
            "has a high price range and an average customer rating",
            [],
        ),
        (
            "priceRange[high], customer rating[high]",
            "has a high customer rating",
            ["missing priceRange"],
        ),
        ("customer rating[3 out of 5]", "is rated 5 out of 5", ["wrong customer rating"]),
        ("familyFriendly[no]", "is non-family-friendly", []),
        ("familyFriendly[no]", "is for adults only", []),
        ("familyFriendly[yes]", "isn't kid friendly", ["wrong familyFriendly"]),
        ("near[Raja Indian Cuisine]", "is near Raja Indian Cuisine", []),
        ("eatType[pub]", "is a pub near Café Rouge", ["added near"]),
        ("food[Thai], near[Café Ōsaka]", "serves Thai food near Café Ōsaka", []),
        ("food[Thai]", "serves Italian food", ["wrong food"]),
        ("customer rating[4 out of 5]", "has a customer rating of 4 out of 5", []),
        ("customer rating[excellent]", "has an excellent customer rating", []),
    ],
)
def test_synonyms_and_new_values_are_checked(domain, items, text, found):
    reading = domain.read(parse_mr(f"name[The Owl], {items}"), f"The Owl {text}.")
    assert [f"{each.kind} {each.slot}" for each in findings_of(reading)] == found


def test_only_names_and_unlisted_values_are_delexicalized(domain):
    mr = parse_mr("name[Zizzi], eatType[pub], food[Thai]")
    assert delexicalize(domain, mr, "Zizzi is a Thai pub.") == "X-name is a X-food pub ."


def test_training_corrects_an_mr_to_what_its_text_says(domain):
    mr = "name[Zizzi], eatType[pub], area[riverside]"
    kept, left_out = examples(
        domain,
        (mr, "Zizzi is a French pub in the city centre and is not family-friendly."),
        (mr, "Zizzi is a pub and a coffee shop by the river."),
        (mr, "Zizi is a pub by the river."),
    )
    assert [{item.slot: item.value for item in each.mr.items} for each in kept] == [
        {"name": "Zizzi", "eatType": "pub", "food": "French"}
        | {"area": "city centre", "familyFriendly": "no"}
    ]
    assert len(left_out) == 2


def test_a_rare_slip_does_not_cost_a_word_its_capital(domain):
    mr = "name[Zizzi], food[Italian]"
    rows = [(mr, "Zizzi serves Italian food.")] * 9 + [(mr, "Zizzi serves italian Food.")]
    assert examples(domain, *rows)[0][-1].tokens == ["X-name", "serves", "Italian", "food", "."]


def test_only_a_large_corpus_loses_its_rare_words():
    assert rare_words([["pub"]] * 9000 + [["pbu"]]) == {"pbu"}
    assert rare_words([["pub"]] * 900 + [["inn"]]) == set()


@pytest.mark.parametrize("train", ["e2e/trainset.csv", "e2e-cleaned/train-fixed.no-ol.csv"])
def test_the_lexicon_lists_exactly_the_training_values(shared, domain, train):
    slots = domain.lexicon.slots
    listed = {(name, value) for name, slot in slots.items() for value in slot.values}
    seen = values_of(domain, read_rows(shared / train))
    values = {pair for pair in seen if pair[1] and not pair[1].startswith("X-")}
    assert values == listed | {("familyFriendly", "yes")}


def test_evaluate_gives_the_official_bleu_and_knows_the_seen_values(shared):
    outputs = shared.parent / "expected" / "e2e-tgen.tsv"
    figures = evaluate(shared / "e2e" / "testset_w_refs.csv", outputs, meteor=False).to_json()
    assert (round(figures["bleu"], 2), figures["seen"]) == (65.93, 4352)


@pytest.mark.parametrize(
    ("template", "unclear"),
    [
        ("X-name is a cheap pub near X-near .", False),
        ("it has a high customer rating and a price range of £ 20-25 .", False),
        ("it is not kid friendly . its price range is high .", False),
        ("it has a cheap price range and a high customer rating .", True),
        ("X-name is in the riverside area .", False),
        ("X-name is a .", True),
        ("X-name is a", True),
    ],
)
def test_plain_wordings_are_not_taken_for_unclear_ones(domain, template, unclear):
    assert any(re.search(each, template) for each in domain.lexicon.unclear) == unclear
