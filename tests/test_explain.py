import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cznlg import parse_mr
from cznlg.decoding.explain import flag_matrix, form_choices
from cznlg.decoding.outputs import Output, Said
from cznlg.evaluation.highlight import highlight
from cznlg.mentions import Domain, load_lexicon
from cznlg.mentions.lexicon_files import packaged_lexicon
from cznlg.realization.realizer import Realizer

MR = parse_mr("inform(name=Ananta,area=Karlín)")


@pytest.fixture(scope="module")
def domain():
    return Domain(load_lexicon("cs", [packaged_lexicon("cs-restaurant")]))


def choices(domain, mr, text):
    return form_choices(Realizer(domain), mr, Output(text, True))


def marks(domain, mr, text):
    return [(s.text, s.kind, s.label) for s in highlight(domain, mr, text).stretches if s.kind]


def test_a_flag_turns_once_its_whole_phrase_is_read(domain):
    matrix = flag_matrix(
        domain, parse_mr("inform(name='Green Spirit',area=Karlín)"), "To je Green Spirit."
    )
    rows = {each.label: row for each, row in zip(matrix.constraints, matrix.rows, strict=True)}
    assert rows == {"inform": (0,) * 7, "area": (1,) * 7, "name": (1, 1, 1, 1, 2, 2, 2)}


def test_a_form_is_explained_by_its_case_and_the_word_that_decides_it(domain):
    name, area = choices(domain, MR, "Ananta je v Karlíně.")
    assert (name.text, name.case) == ("Ananta", "nominative")
    assert (area.value, area.text, area.case, area.cue) == ("Karlín", "Karlíně", "locative", "v")
    assert "“v”" in area.why and "The network wrote it" in area.why


def test_a_form_that_grammar_would_not_choose_is_not_explained_away(domain):
    area = choices(domain, MR, "Ananta je v Karlínem.")[1]
    assert not area.case and "Grammar alone would write “Karlíně”" in area.why


def test_grammar_gets_no_credit_when_it_is_off(domain):
    output = Output("V Karlíně.", True, (Said("area", "Karlín", "Karlíně", 2, 9, "rules"),))
    [area] = form_choices(Realizer(domain, grammar=False), MR, output)
    assert area.why.startswith("Grammar is off") and not area.cue


def test_mentions_additions_and_contradictions_are_told_apart(domain):
    mr = parse_mr("inform(name=Ananta,price_range=expensive)")
    assert marks(domain, mr, "Ananta je levná a vhodná pro děti.") == [
        ("Ananta", "said", "name"),
        ("levná", "wrong", "price_range"),
        ("děti", "added", "kids_allowed"),
    ]
    mr = parse_mr("inform(kids_allowed=no)")
    assert [kind for _, kind, _ in marks(domain, mr, "Je vhodná pro děti.")] == ["wrong"]


def test_a_template_is_marked_by_its_placeholders(domain):
    expected = [("X-name", "said", "name"), ("X-area", "said", "area")]
    assert marks(domain, MR, "X-name je v X-area .") == expected


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Ananta", "Karlíně", "levná", "děti", "7", "<b>", ",", " ", " "])))
def test_highlighting_never_changes_a_text(domain, parts):
    text = "".join(parts)
    assert "".join(each.text for each in highlight(domain, MR, text).stretches) == text
