"""The quick ways to read an MR or a text give what the general ones do."""

import gc
import os
import pickle
import random
import subprocess
import sys
import unicodedata
import weakref

import pytest
from many_mrs import MODEL

import cznlg
from cznlg.corpora import load_corpus
from cznlg.evaluation import report
from cznlg.meaning import acts, notation
from cznlg.meaning.scanning import Scanner
from cznlg.mentions import Domain, State, Tracker, load_lexicon
from cznlg.text import normalize, token_spans, tokenize
from cznlg.workers import default_workers


@pytest.mark.parametrize(
    ("quick", "general", "whole", "pair", "joint"),
    [
        (acts.parse_acts, acts._scan_acts, "?a.b({})", ("{}={}", "{}='{}'", "{}"), (",", ", ")),
        (notation._parse_e2e, notation._scan_e2e, "{}", ("{}[{}]",), (", ",)),
    ],
)
def test_a_plain_mr_is_read_as_any_other(quick, general, whole, pair, joint):
    pick = random.Random(0).choice
    bits = ("a", "Žď", "b c", "3", "none", "dontcare") * 8 + (*" ,.=-&'[]()_", " or ")

    def outcome(parse, text):
        try:
            return parse(Scanner(text))
        except cznlg.InputError as error:
            return str(error)

    def word():
        return "".join(pick(bits) for _ in range(pick((1, 1, 2, 3))))

    for _ in range(5000):
        items = (pick(pair).format(word(), word()) for _ in range(pick((1, 2, 3))))
        text = normalize(whole.format(pick(joint).join(items)))
        assert outcome(quick, text) == outcome(general, text)


def test_reading_a_text_with_a_shared_tracker_is_stepping_through_it_with_a_new_one():
    corpus, pick = load_corpus("sample"), random.Random(0)
    domain = Domain(load_lexicon(corpus.lang, corpus.lexicons))
    for row in corpus.train:
        tokens, other = tokenize(row.text), tokenize(pick.choice(corpus.train).text)
        tokens[pick.randrange(len(tokens)) :] = other[pick.randrange(len(other)) :]
        shared = domain.tracker(row.mr)
        own, state = Tracker(shared.constraints, shared.matcher, domain.lexicon), State()
        for token in (*tokens, None):
            state = own.step(state, token)
        unmet = [c for i, c in enumerate(own.constraints) if c.ways and not state.met >> i & 1]
        reading = shared.read(tokens)
        assert (reading.faults, [*reading.missing]) == (state.faults, unmet)


def test_an_mr_from_another_process_finds_its_equal():
    code = (
        "import cznlg, pickle, sys; mr = cznlg.parse_mr('a(b=c)'); hash(mr); "
        "pickle.dump(mr, sys.stdout.buffer)"
    )
    sent = subprocess.check_output([sys.executable, "-c", code])
    assert pickle.loads(sent) in {cznlg.parse_mr("a(b=c)")}


def test_english_has_no_cases(run):
    status, _, error = run("inflect", "--lang", "en", "--case", "2", "London")
    assert status == 2 and "no inflection for the language 'en'" in error


def test_the_shortest_windows_file_is_read_as_czech_unless_it_is_english(run, tmp_path):
    def saved(name, text, encoding="cp1250"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    templates = saved("templates.csv", "mr;text\ninform(name=Krč);X-name .")
    assert run("lexicalize", "--input", templates)[1] == "Krč.\n"
    assert run("inflect", "--case=1", "--input", saved("phrases.txt", "Krč"))[1] == "Krč\n"
    corpus = saved("rows.csv", "mr;text\ninform(name=Krč,food=pizza);Krč a pizza.")
    report = cznlg.check_slots(corpus, saved("outputs.txt", "Krč a pizza."))
    assert report.texts == [report.rows[0].text] == ["Krč a pizza."] and not report.check.findings
    same = saved("unicode.txt", "Krč a pizza.", "utf-8")
    assert cznlg.evaluate(corpus, [same], meteor=False).to_json()["bleu"] == pytest.approx(100)
    english = saved("english.csv", "mr;text\npriceRange[£20-25];It is £20-25.", "cp1252")
    assert cznlg.check_slots(english).texts == ["It is £20-25."]


@pytest.mark.skipif(default_workers() < 2, reason="needs Linux and a second core")
def test_a_command_line_gets_the_dictionary_s_forms_without_loading_it(shared):
    code = (
        "import atexit; from cznlg.cli.main import main; from cznlg.morphology import morphodita; "
        "atexit.register(lambda: print(morphodita._load.cache_info().currsize)); main()"
    )
    mr = "inform(name=Kropenatka,area=Vysočany)"
    settings = os.environ | {"CZNLG_DATA": str(shared), "CZNLG_MORPHODITA": ""}
    command = [sys.executable, "-c", code, "generate", MODEL, mr, "--json"]
    reply, loaded = subprocess.check_output(command, env=settings, text=True).splitlines()
    assert "ve Vysočanech" in reply and '"source": "dictionary"' in reply and loaded == "0"


def test_splitting_at_spaces_gives_the_pattern_s_tokens():
    pick = random.Random(0).choices
    bits = ("a", "Žď", "X-a", "3", "-s", "'s", "ly", *"  \t\u00a0.,:-'’_²\u0301")
    for _ in range(5000):
        text = "".join(pick(bits, k=6))
        composed = unicodedata.normalize("NFC", text)
        assert tokenize(text) == [composed[start:end] for start, end in token_spans(composed)]
        assert normalize(text) == " ".join(composed.split())


NAMES = (
    *("Lev", "Dům U Kamene", "Kámen", "Čest", "Frýdek-Místek", "Nové Město na Moravě 12/3"),
    *("Místo", "Tři růže", "Můj dům", "McDonald's", "Sv. Anna", "Pavel Němec", "Karlín", "iPub"),
)


@pytest.mark.parametrize("slot", ["name", "area", "undescribed", "phone"])
def test_a_value_that_is_inflected_on_demand_is_found_in_all_its_forms(slot):
    domain, pick = Domain(load_lexicon("cs")), random.Random(0).choice
    for name in NAMES:
        mr = cznlg.parse_mr(f'inform({slot}="{name}",count=17)')
        for form in domain.value_phrases(slot, name):
            other = pick(domain.value_phrases(slot, pick(NAMES)))
            texts = (f"{form} má 17.", f"Karel a {other}, {form}", f"{form} ne {name}")
            for text in (*texts, f"{form} ne {form}".lower()):
                whole = domain.tracker(mr, text.islower()).read(tokenize(text))
                assert domain.read(mr, text) == whole, text


def test_a_check_leaves_no_domain_behind(tmp_path):
    (tmp_path / "rows.csv").write_text("mr,text\ninform(name=Krč),Krč je tu.", "utf-8")
    domain = cznlg.check_slots(tmp_path / "rows.csv", lang="cs").domain
    left = [weakref.ref(each) for each in (domain, domain.matcher.tables[-1])]
    del domain
    gc.collect()
    assert [each() for each in left] == [None, None]


def test_names_that_the_rules_account_for_are_checked_without_the_dictionary(tmp_path, monkeypatch):
    (tmp_path / "damaged.dict").write_bytes(b"")
    monkeypatch.setenv("CZNLG_MORPHODITA", str(tmp_path / "damaged.dict"))
    mr = cznlg.parse_mr("inform(name=Kropenatka,area=Vysočany)")
    assert Domain(load_lexicon("cs")).read(mr, "Kropenatka je ve Vysočanech.").ok


def test_the_notes_on_a_corpus_are_the_same_from_another_process(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "_LONG", 0)
    for split in ("train", "test"):
        (tmp_path / f"{split}.csv").write_text("mr,text\n" + "inform(name=Krč),Je to Krč.\n" * 2)
    alone, beside = (
        cznlg.check_slots(tmp_path / "train.csv", lang="cs", workers=n) for n in (1, 2)
    )
    assert alone == beside and alone.duplicates and alone.shared_mrs
    (tmp_path / "test.csv").write_text("mr,text\ninform(name=,Krč.\n")
    with pytest.raises(cznlg.InputError, match=r"test\.csv, row 1"):
        cznlg.check_slots(tmp_path / "train.csv", lang="cs", workers=2)
