import itertools
from pathlib import Path

import pytest
import stanza_model

import cznlg
from cznlg.corpora import Corpus, Row, load_corpus
from cznlg.corpora.language import likely_language
from cznlg.evaluation.consistency import review_rows
from cznlg.mentions import Domain, Lexicon, load_lexicon
from cznlg.mentions.lexicon import Slot
from cznlg.mentions.lexicon_files import read_lexicon
from cznlg.training.draft import draft_lexicon
from cznlg.training.draft_file import save_draft
from cznlg.training.examples import make_examples
from cznlg.training.grafting import grafted

DATA = Path(__file__).parents[1] / "data"
TRAINS = DATA / "tutorial" / "vlaky.csv"
TINY = {"width": 16, "decoder_layers": 1, "epochs": 1, "members": 1, "lexicalizer": "frequent"}


def rows(*pairs):
    return tuple(Row(cznlg.parse_mr(mr), text, n, "f") for n, (mr, text) in enumerate(pairs, 1))


def drafted(given, lang="cs"):
    base = load_lexicon(lang)
    draft = draft_lexicon(base, Corpus("", lang, given))
    return draft, Domain(base.merged(draft.lexicon))


@pytest.fixture(scope="module")
def trains():
    return drafted(load_corpus(TRAINS, "cs").train)


def test_each_column_gets_its_kind(trains):
    assert {name: slot.kind for name, slot in trains[0].lexicon.slots.items()} == {
        "vlak": "name",
        **dict.fromkeys(("odkud", "kam", "přes"), "place"),
        **dict.fromkeys(("zpoždění", "přestupy"), "count"),
        **dict.fromkeys(("odjezd", "příjezd", "nástupiště", "cena"), "verbatim"),
        **dict.fromkeys(("wifi", "kolo"), "boolean"),
    }


def test_just_the_wrong_rows_are_found(trains):
    review = review_rows(trains[1], load_corpus(TRAINS, "cs").train)
    assert [(each.row.number, each.faulty) for each in review.verdicts] == [
        (17, True),
        (58, True),
        (112, True),
    ]


@pytest.mark.parametrize(
    ("mr", "text", "ok"),
    [
        ("nenalezeno(kam=Telč,kolo=ano)", "Nenašla jsem žádný spoj do Telče, který veze kola.", 1),
        ("nenalezeno(kam=Telč)", "Spoj jede do Telče.", 0),
        ("inform(kam=Telč)", "Spoj do Telče má wifi.", 0),
        ("inform(kam=Telč,kolo=ne)", "Spoj do Telče přepravuje kola.", 0),
        ("request(odkud)", "Kam chcete jet?", 0),
        ("inform(kam=Telč)", "Vlak jede tam, kam chcete, do Telče.", 1),
    ],
)
def test_a_draft_checks_new_texts(trains, mr, text, ok):
    assert trains[1].read(cznlg.parse_mr(mr), text).ok == ok


def test_a_draft_of_the_hotel_sample_faults_no_good_row_that_it_has_not_seen():
    corpus = load_corpus("sample")
    domain = drafted(corpus.train[:200])[1]
    review = review_rows(domain, corpus.train + corpus.dev + corpus.test)
    assert [str(each) for each in review.verdicts if each.faulty or each.stray] == []
    assert domain.lexicon.slots["type"].implied
    assert "levný" in domain.lexicon.slots["price_range"].values["cheap"]


def test_people_codes_and_fixed_numbers_are_drafted():
    people = [("Novák", "Novákovi"), ("Malá", "Malé"), ("Zeman", "Zemanovi")]
    queues = [("low", "krátká"), ("mid", "středně dlouhá"), ("high", "dlouhá")]
    pairs = [
        (f"inform(lékař={name},fronta={code})", f"K {form} je {words} fronta.")
        for (name, form), (code, words) in itertools.product(people, queues)
    ]
    given = rows(*pairs, *[("nouze()", "Volejte 155.")] * 2)
    draft, domain = drafted(given)
    assert draft.lexicon.slots["lékař"].kind == "person"
    assert not review_rows(domain, given).verdicts
    high = cznlg.parse_mr("inform(fronta=high)")
    assert domain.read(high, "Je dlouhá.").ok and not domain.read(high, "Je středně dlouhá.").ok


def test_a_form_or_synonym_that_several_texts_have_is_drafted_but_a_typo_is_not():
    towns = [("Brno", "Brna"), ("Kolín", "Kolína"), ("Praha", "Prahy"), ("Tábor", "Tábora")] * 3
    towns += [("Frýdlant", "Frýdlanta")] * 2 + [("Beroun", "Berounna")]
    given = rows(*((f"inform(kam={town})", f"Jedete do {form}.") for town, form in towns))
    draft, domain = drafted(given)
    assert draft.lexicon.forms == {"Frýdlant": {"2": "Frýdlanta"}}
    assert [each.stray for each in review_rows(domain, given).verdicts] == ["Berounna"]
    kinds = [("autobus", "autobus")] * 4 + [("autobus", "bus")] * 3 + [("vlak", "vlak")] * 4
    given = rows(*((f"inform(druh={kind})", f"Přijede {word}.") for kind, word in kinds))
    assert drafted(given)[0].lexicon.slots["druh"].values["autobus"] == ("autobus", "bus")


def test_a_saved_draft_reads_back_the_same_and_an_edited_one_is_kept(trains, tmp_path):
    path, _ = save_draft(trains[0], tmp_path)
    assert read_lexicon(path).model_dump() == trains[0].lexicon.model_dump()
    assert '"Plzeň", # Plzni, Plzně' in path.read_text("utf-8")
    assert save_draft(trains[0], tmp_path) == (path, [])
    edited = path.read_text("utf-8").replace('kind = "name"', 'kind =\u00a0"verbatim"')
    path.write_text(edited, "utf-8")
    assert save_draft(trains[0], tmp_path) == (tmp_path / "lexicon-2.toml", [path])
    assert read_lexicon(path).slots["vlak"].kind == "verbatim"


def test_only_the_slots_that_a_lexicon_lacks_are_drafted():
    given = Corpus("", "cs", rows(("inform(a=Brno,b=5)", "V Brně je 5 hotelů.")))
    own = load_lexicon("cs").merged(Lexicon(slots={"a": Slot()}))
    assert list(draft_lexicon(own, given).lexicon.slots) == ["b"]
    assert draft_lexicon(own.merged(Lexicon(slots={"b": Slot()})), given) is None


def test_the_draft_command_replaces_no_file_by_accident(run, tmp_path):
    arguments = ("corpus", "draft", DATA / "sample-de" / "train.csv", "--out", tmp_path / "a.toml")
    (tmp_path / "a.toml").write_text("# mine")
    assert run(*arguments)[0] == 2 and (tmp_path / "a.toml").read_text() == "# mine"


def test_the_language_is_told_from_the_texts_unless_a_lexicon_names_it(tmp_path):
    lang = load_corpus(TRAINS).lang
    (tmp_path / "own.toml").write_text('lang = "sk"')
    assert load_lexicon(lang).lang == "cs"
    assert load_lexicon(lang, [tmp_path / "own.toml"]).lang == "sk"
    assert likely_language(rows(("hello()", "Ahoj."))) is None


def test_grafts_give_sets_of_slots_that_the_corpus_lacks(trains):
    examples = make_examples(trains[1], load_corpus(TRAINS, "cs").train, False, True)[0]
    made = {" ".join(e.tokens): e.mr for e in grafted(trains[1], examples, 300, seed=1)}
    assert {item.slot for item in made["vlak jede z X-odkud do X-kam ."].items} == {"odkud", "kam"}
    assert "vlak z X-odkud do X-kam ." not in made


def test_german_trains_with_exact_synonym_and_lemma_detectors(tmp_path, monkeypatch):
    words = "sonnig sonniger heiter heiterer regnerisch regnerischer neblig nebliger"
    pairs = zip(*[iter(words.split())] * 2, strict=True)
    tagged = (f"{base}/{base}/ADJ {form}/{base}/ADJ Tag/Tag/NOUN" for base, form in pairs)
    monkeypatch.setattr(stanza_model, "SENTENCES", "\n".join(tagged))
    models = stanza_model.train_stanza_model(tmp_path / "stanza")
    (models / "en").rename(models / "de")
    resources = models / "resources.json"
    resources.write_text(resources.read_text().replace('"en"', '"de"'))
    monkeypatch.setenv("CZNLG_STANZA", str(models))
    settings = TINY | {"width": 32, "epochs": 8}
    model = cznlg.train(DATA / "sample-de", tmp_path / "m", progress=False, **settings)
    text = model.generate("inform(stadt=Graz,wetter=rain,grad=31)").text
    assert text == "In Graz wird es regnerisch bei 31 Grad."
    assert "nicht windig" in model.generate("inform(stadt=Graz,wind=nein)").text
    sunny = cznlg.parse_mr("inform(wetter=sun)")
    said = [model.domain.read(sunny, f"Ein {word} Tag.").ok for word in words.split()]
    assert said == [True] * 4 + [False] * 4
