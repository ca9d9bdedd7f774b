import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cznlg
from cznlg import InputError, parse_mr
from cznlg.evaluation.slots import findings_of
from cznlg.mentions import Domain, Lexicon, State, load_lexicon
from cznlg.mentions.lexicon_files import packaged_lexicon
from cznlg.mentions.matcher import Concept, Matcher, Phrases, Sense
from cznlg.realization.delexicalize import delexicalize
from cznlg.text import tokenize


@pytest.fixture(scope="module")
def restaurants():
    return Domain(load_lexicon("cs", [packaged_lexicon("cs-restaurant")]))


def findings(domain, mr, text):
    return [(each.kind, each.slot) for each in findings_of(domain.read(parse_mr(mr), text))]


def english(text="", **slots):
    return Domain(Lexicon.model_validate({"lang": "en", "slots": slots}), tokenize(text))


@pytest.mark.parametrize(
    ("mr", "text"),
    [
        ("inform(area=Karlín)", "Je to Karlín."),
        ("inform(area=Karlín)", "Je to blízko Karlína."),
        ("inform(area=Karlín)", unicodedata.normalize("NFD", "Je v Karlíně.")),
        ("inform(name='Zlatá hruška',food=Thai)", "Ve Zlaté hrušce vaří thajská jídla."),
        ("inform(name=Ananta)", "ananta je dobrá ."),
        ("inform(address='Vodičkova 12')", "Sídlí ve Vodičkově 12."),
        ("inform(price='between 90 and 200 Kč')", "Ceny jsou od 90 do 200 Kč."),
        ("inform(count=2,type=restaurant)", "Mám dvě restaurace."),
        ("inform(count=6,area='Praha 6')", "V Praze 6 je 6 restaurací."),
        ("inform(good_for_meal=brunch)", "Podávají pozdní snídaně."),
        ("inform(good_for_meal='lunch or dinner')", "Hodí se na oběd i večeři."),
        ("inform(name=Nebozízek,kids_allowed=yes)", "Nebozízek je vhodný pro děti."),
        ("inform(kids_allowed=no)", "Dětem je vstup zakázán."),
        ("inform(kids_allowed=no)", "Nesmějí sem žádné děti."),
        ("inform(kids_allowed=yes,price_range=cheap)", "Není to daleko a děti tu jedí levně."),
        ("inform_no_match(kids_allowed=yes)", "Nejsou tu žádné restaurace vhodné pro děti."),
        ("inform_no_match(kids_allowed=no)", "Nenašla jsem restauraci, kam nesmějí děti."),
        ("inform_only_match(name=Ananta)", "Kromě Ananty jsem žádnou nenašla."),
        ("inform(kids_allowed=none)", "Nemám informace o tom, zda tam mohou děti."),
        ("?confirm(area=dont_care,food=dont_care)", "Nezáleží vám na oblasti, na kuchyni?"),
        ("?select(area=Brno,area=dont_care)", "Chcete Brno, nebo je vám to jedno?"),
        ("?select(kids_allowed='yes or no')", "Přijdete s dětmi?"),
        ("?request(good_for_meal)", "Chcete snídani, oběd, nebo večeři?"),
        ("inform(good_for_meal=lunch,name=Oběd)", "Oběd se hodí na oběd."),
        ("inform(name=Ananta)", "Ananta nemá X-ray."),
        ("request(food)", "Jakou kuchyni chcete?"),
    ],
)
def test_a_true_text_has_no_findings(restaurants, mr, text):
    assert findings(restaurants, mr, text) == []


@pytest.mark.parametrize(
    ("mr", "text", "expected"),
    [
        ("inform(name=Místo)", "Je to hezké místo.", [("missing", "name")]),
        ("inform(count=2)", "Mám 23 restaurací.", [("wrong", "count")]),
        ("inform(name=Ananta)", "Ananta má 3 patra.", [("added", "number")]),
        ("inform(price='between 9 and 20 Kč')", "Stojí od 8 do 30 Kč.", [("wrong", "price")]),
        ("inform(food=Thai)", "Vaří řecká jídla.", [("wrong", "food")]),
        ("inform(name=Ananta)", "Ananta má řeckou kuchyni.", [("added", "food")]),
        ("inform(name=Ananta)", "Ananta je v X-area.", [("added", "area")]),
        ("inform(good_for_meal=breakfast)", "Má pozdní snídaně.", [("wrong", "good_for_meal")]),
        ("inform(kids_allowed=yes)", "Děti nejsou vítány.", [("wrong", "kids_allowed")]),
        ("inform(kids_allowed=no)", "Nemá sál a je pro děti.", [("wrong", "kids_allowed")]),
        ("inform(area=Brno,near=Brno)", "Je v Brně.", [("missing", "near")]),
        ("?request(food)", "Jaká cena?", [("missing", "food"), ("added", "price")]),
        ("?select(food=Thai,food=Greek)", "Chcete thajskou a řeckou?", [("missing", "select")]),
        ("inform_no_match(food=Thai)", "Mám thajskou kuchyni.", [("missing", "inform_no_match")]),
        (
            "inform(food=dont_care,good_for_meal=dont_care)",
            "Nezáleží na druhu jídla.",
            [("missing", "good_for_meal")],
        ),
        ("inform(kids_allowed=none)", "Je pro děti.", [("wrong", "kids_allowed")]),
        (
            "inform(kids_allowed=dont_care)",
            "Je pro děti, pokud na dětech nezáleží.",
            [("added", "kids_allowed")],
        ),
        ("inform(name=Ananta)", "Ananta je jediná.", [("added", "inform_only_match")]),
        (
            "inform(price_range=dont_care,food=Thai)",
            "Cena je dobrá. Nezáleží na thajské kuchyni.",
            [("missing", "price_range")],
        ),
        (
            "inform_no_match(kids_allowed=no)",
            "Nejsou tu žádné restaurace vhodné pro děti.",
            [("wrong", "kids_allowed")],
        ),
    ],
)
def test_an_untrue_text_gets_the_right_finding(restaurants, mr, text, expected):
    assert findings(restaurants, mr, text) == expected


@pytest.mark.parametrize(
    ("mr", "values"),
    [
        ("inform(area='Brno or Zlín')", ("Brno", "Zlín")),
        ('inform(area="Brno or Zlín")', ("Brno or Zlín",)),
        ("inform(name='Now or Never')", ("Now or Never",)),
        ("inform(near='Fish and Chips')", ("Fish and Chips",)),
        ("inform(good_for_meal='lunch and dinner')", ("lunch", "dinner")),
        ("?select(name='Ananta or Lokál')", ("Ananta", "Lokál")),
        ("inform(food=thai)", ("Thai",)),
    ],
)
def test_a_value_is_split_only_where_it_is_a_coordination(restaurants, mr, values):
    assert restaurants.groups(parse_mr(mr))[0].values == values


def test_a_listed_value_stays_whole():
    domain = english(dish={"values": ["rice or noodles"]})
    assert domain.groups(parse_mr("inform(dish='rice or noodles')"))[0].values == (
        "rice or noodles",
    )


@pytest.mark.parametrize(
    "mr", ["inform(colour=red)", "shout(name=A)", "inform(kids_allowed=maybe)"]
)
def test_a_closed_lexicon_refuses_what_it_does_not_know(restaurants, mr):
    with pytest.raises(InputError, match=r"colour|shout|maybe"):
        restaurants.read(parse_mr(mr), "Text.")


def test_a_mention_ends_at_a_word_boundary():
    assert findings(english(), "inform(topic=art)", "a party") == [("missing", "topic")]


def test_a_prefix_of_another_phrase_flips_only_once_the_next_word_settles_it():
    tracker = english().tracker(parse_mr("inform(a=washing,b='washing machine')"))
    flags = tracker.training_flags(["washing", "the", "washing", "machine"])
    assert [each[1:] for each in flags] == [[1, 1], [1, 1], [2, 1], [2, 1], [2, 2]]


def test_an_item_that_the_reference_omits_is_no_constraint_in_training():
    tracker = english().tracker(parse_mr("inform(a=dog,b=cat)"))
    assert [each[1:] for each in tracker.training_flags(["a", "dog"])] == [[1, 0], [1, 0], [2, 0]]


def test_a_coordination_becomes_one_placeholder(restaurants):
    mr = parse_mr("inform(name=Ananta,area='Karlín or Smíchov')")
    text = "Ananta je v Karlíně, nebo na Smíchově."
    assert delexicalize(restaurants, mr, text) == "X-name je v X-area ."


def test_detectors_are_chosen_for_each_slot():
    slots = {"a": {"detectors": ["exact"]}, "b": {"detectors": ["exact", "inflection"]}}
    domain = Domain(load_lexicon("cs").merged(Lexicon.model_validate({"slots": slots})))
    assert findings(domain, "inform(a=Brno,b=Praha)", "Z Brna do Prahy.") == [("missing", "a")]


def test_an_unknown_detector_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'fuzzy'.*exact, inflection, lemma"):
        english(a={"detectors": ["fuzzy"]})


def test_a_detector_plugs_in_by_decorator():
    cznlg.detector("backwards")(lambda query: [query.value[::-1]])
    assert findings(english(a={"detectors": ["backwards"]}), "inform(a=dog)", "god") == []


def test_a_detector_plugs_in_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "initials.py").write_text("def detect(query):\n    return [query.value[0]]\n")
    info = tmp_path / "initials-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: initials\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cznlg.detectors]\ninitials = initials:detect\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert findings(english(a={"detectors": ["initials"]}), "inform(a=dog)", "a d") == []


@pytest.mark.parametrize("tagger", ["czech-pdt-small.tagger", "czech-pdtc-small.tagger"])
def test_morphodita_lemmas_find_irregular_forms_but_not_negations(shared, monkeypatch, tagger):
    monkeypatch.setenv("CZNLG_MORPHODITA", str(shared / "morphodita" / tagger))
    slots = {name: {"detectors": ["lemma"]} for name in "abc"}
    text = "S lidmi z Malé Strany je to nedrahé."
    lexicon = load_lexicon("cs").merged(Lexicon.model_validate({"slots": slots}))
    found = findings(
        Domain(lexicon, tokenize(text)), "inform(a=lidé,b='Malá Strana',c=drahý)", text
    )
    assert found == [("missing", "c")]


def test_stanza_lemmas_find_irregular_forms(stanza_folder, monkeypatch):
    monkeypatch.setenv("CZNLG_STANZA", str(stanza_folder))
    text = "The children ran."
    domain = english(text, **{name: {"detectors": ["lemma"]} for name in "abc"})
    assert findings(domain, "inform(a=child,b=run,c=dog)", text) == [("missing", "c")]


LETTERS = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(tuple)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sets(LETTERS, max_size=5), st.lists(st.sampled_from("abc"), max_size=12))
def test_the_streaming_matcher_finds_the_leftmost_longest_phrases(phrases, text):
    table = Phrases()
    for phrase in phrases:
        table.add(" ".join(phrase), Sense(Concept("value", "".join(phrase))))
    expected, at = [], 0
    while at < len(text):
        fitting = [p for p in phrases if tuple(text[at : at + len(p)]) == p]
        tokens = max(fitting, key=len, default=(text[at],))
        expected.append((tokens, bool(fitting)))
        at += len(tokens)
    assert [(m.tokens, bool(m.senses)) for m in Matcher([table]).scan(text)] == expected


WORDS = "Ananta Anantě je není děti a , . nezáleží na ceně cenové kategorii řecká 7 žádné"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=14))
def test_stepping_agrees_with_reading_and_flags_never_flip_back(restaurants, tokens):
    mr = parse_mr("inform_no_match(name=Ananta,kids_allowed=no,price_range=dont_care)")
    tracker, state = restaurants.tracker(mr), State()
    for token in (*tokens, None):
        before, state = state.met, tracker.step(state, token)
        assert state.met & before == before
    reading = tracker.read(tokens)
    pending = [c for c, f in zip(tracker.constraints, tracker.flags(state), strict=True) if f == 1]
    assert (tuple(pending), state.faults) == (reading.missing, reading.faults)
