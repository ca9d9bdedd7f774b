import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cznlg.errors import InputError
from cznlg.meaning import DONT_CARE, MAX_ITEMS, MR, NONE, Item, format_mr, parse_mr
from cznlg.text import normalize

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    "text",
    [
        "inform(name=Ananta,area='Malá Strana')",
        "inform(name='Ananta';area='Malá Strana')",
        "inform(name=Ananta)&inform(area=Malá Strana)",
        "  inform ( name = Ananta , area = Malá\u00a0 Strana )\n",
        "inform(name=‚Ananta‘, area=‘Malá Strana’)",
        "inform(name=’Ananta’, area='Malá Strana’)",
        "name[Ananta], area[Malá Strana]",
        unicodedata.normalize("NFD", "inform(name=Ananta,area='Malá Strana')"),
    ],
)
def test_every_notation_gives_the_same_mr(text):
    assert parse_mr(text).items == (
        Item("inform", "name", "Ananta"),
        Item("inform", "area", "Malá Strana"),
    )


def test_acts_need_no_slots_and_slots_need_no_values():
    assert parse_mr("hello()&?request(food,area)").items == (
        Item("hello"),
        Item("?request", "food"),
        Item("?request", "area"),
    )


def test_repeated_slots_keep_their_order_and_special_values_have_one_spelling():
    mr = parse_mr("?select(a=x,a=dontcare,a='dont_care',a=none,a='lunch or dinner')")
    assert [item.value for item in mr.items] == ["x", DONT_CARE, DONT_CARE, NONE, "lunch or dinner"]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("'Pivo, víno; rum'", "Pivo, víno; rum"),
        ("'Bar (nový)'", "Bar (nový)"),
        ("'Pivo & Basilico'", "Pivo & Basilico"),
        ("B&B", "B&B"),
        ("'E=mc2'", "E=mc2"),
        ("'McDonald's'", "McDonald's"),
        ("McDonald’s", "McDonald’s"),
        ("'Rock 'n' Roll'", "Rock 'n' Roll"),
        (r"'Joes\', too'", "Joes', too"),
        (r"'a\b\\'", "a\\b\\"),
        ("3,5", "3,5"),
        ("007", "007"),
    ],
)
def test_a_value_with_punctuation_stays_one_value(typed, value):
    assert [item.value for item in parse_mr(f"inform(name={typed},a=b)").items] == [value, "b"]


@pytest.mark.parametrize("quotes", ['""', "„“", "“”"])
def test_double_quotes_mark_a_literal_value(quotes):
    (item,) = parse_mr(f"inform(name={quotes[0]}Trick or Treat{quotes[1]})").items
    assert item == Item("inform", "name", "Trick or Treat", literal=True)


def test_e2e_slots_may_have_spaces_and_values_brackets():
    assert parse_mr("customer rating[5 out of 5], name[Bar (new), No [1]]").items == (
        Item("inform", "customer rating", "5 out of 5"),
        Item("inform", "name", "Bar (new), No [1]"),
    )


def test_concept_sets_lose_their_part_of_speech_marks():
    mr = parse_mr("dog_N#washing machine#catch_V")
    assert mr.items == tuple(
        Item("describe", "concept", word) for word in ("dog", "washing machine", "catch")
    )
    assert str(mr) == "dog#washing machine#catch"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "is empty"),
        ("inform(name=Ananta", r"at its end: expected ',' or '\)'"),
        ("inform(name=)", "character 13: name has an empty value"),
        ("inform(name='')", "empty value"),
        ("inform(name='Ananta)", "closing quote"),
        ("inform(name='Ananta,area='Karlín')", "runs into the next"),
        ("inform(name='Ananta' area='Karlín')", "runs into the next"),
        ("inform(food='Czech' or 'Thai')", "runs into the next"),
        ("inform(name=Ananta area=Karlín)", "missing ','"),
        ("inform(a=b,,c=d)", "character 12: expected the name of a slot"),
        ("inform(a!=b)", "not supported"),
        ("inform(a=b))", "expected '&'"),
        ("inform(a=b)&", "name of an act"),
        ("inform(a=b\0)", "not a text character"),
        ("name[]", "empty value"),
        ("name[Eagle", "expected ']'"),
        ("name[Eagle] food[Thai]", "expected ','"),
        ("inform(a=dog#cat", "expected"),
        ("inform name=dog#cat)", "not an MR"),
        ("dog", "not an MR"),
        ("dog##cat", "not an MR"),
        ("I like C# and Java", "not an MR"),
        ("see room #five", "not an MR"),
        ("Hledám levný hotel.", "not an MR"),
        ("inform(" + ",".join(["a=b"] * (MAX_ITEMS + 1)) + ")", "limit is 64"),
        ("inform(a=" + "b" * 10_000 + ")", "limit is 10,000"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_malformed_mr_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_mr(text)


SYNTAX = "ab č1 ,;&=()[]#?!\\'\"„“’_"
acts = st.sampled_from(["inform", "?request", "describe"])
slots = st.sampled_from(["name", "customer rating", "concept", "čtvrť"])
values = st.text(SYNTAX, min_size=1, max_size=10).map(normalize).filter(bool)
items = (
    st.builds(Item, acts)
    | st.builds(Item, acts, slots)
    | st.builds(Item, acts, slots, values, st.booleans())
)


@quick
@given(st.lists(items, min_size=1, max_size=4))
def test_any_mr_is_read_back_as_it_was_written(items):
    mr = MR(tuple(items))
    assert parse_mr(format_mr(mr)) == mr


@quick
@given(
    st.sampled_from(["inform(a='b c',d)&bye()", "name[a b], c[d]", "dog_N#cat"]),
    st.integers(0, 22),
    st.integers(0, 2),
    st.text(SYNTAX, max_size=3),
)
def test_a_mistyped_mr_is_refused_or_has_one_meaning(text, start, cut, typed):
    try:
        mr = parse_mr(text[:start] + typed + text[start + cut :])
    except InputError:
        return
    assert parse_mr(str(mr)) == mr
    assert "#" in text or "describe" not in mr.acts
