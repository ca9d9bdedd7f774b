import json

import pytest

import cznlg
from cznlg.corpora import read_rows
from cznlg.evaluation.slots import domain_for
from cznlg.realization.delexicalize import delexicalize
from cznlg.text import tokenize

CORPUS = """da,text
"inform(name=Ananta,kids_allowed=no)",Ananta není pro děti.
"inform(name=Lokál,food=Thai)",Lokál vaří thajská jídla.
"inform(name=Ananta,kids_allowed=no)",Ananta není pro děti .
"""


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "test.csv").write_text(CORPUS, "utf-8")
    return tmp_path / "test.csv"


def check(corpus, *texts):
    corpus.with_name("outputs").write_text("\n".join(texts) + "\n", "utf-8")
    return cznlg.check_slots(corpus, corpus.with_name("outputs")).as_dict()


def test_a_clean_corpus_exits_0_and_notes_duplicates_and_shared_mrs(run, corpus):
    corpus.with_name("train.csv").write_text('da,text\n"inform(food=Greek,name=A)",x\n')
    status, out, _ = run("check-slots", corpus, "--json")
    report = json.loads(out)
    assert (status, report["slots"], report["duplicates"]) == (0, 6, [[1, 3]])
    assert [(each["split"], each["rows"]) for each in report["shared_mrs"]] == [("train", [2])]


def test_outputs_get_both_error_rates(corpus):
    report = check(corpus, "Ananta je pro děti.", "Vaří thajská jídla.", "Ananta není pro děti.")
    found = [(each["row"], each["slot"], each["kind"]) for each in report["findings"]]
    assert found == [(1, "kids_allowed", "wrong"), (2, "name", "missing")]
    assert (report["ser"], report["placeholder_ser"]) == pytest.approx((100 * 2 / 6, 25))


def test_templates_are_checked_by_their_placeholders(corpus):
    report = check(corpus, "X-name není pro děti .", "X-name , X-name v X-area .")
    assert (report["missing"], report["added"], report["placeholder_ser"]) == (1, 1, 100)


def test_findings_exit_1_and_the_report_shows_the_row(run, corpus):
    corpus.write_text(CORPUS.replace("thajská", "thaiská"), "utf-8")
    status, out, _ = run("check-slots", corpus)
    assert status == 1 and "Row 2: missing food=Thai" in out
    assert 'may lack "thaiská" for food=Thai' in out


@pytest.mark.parametrize(
    "content", ["", "[slots.a]\nkinds = 1", "[slots", "[forms]\nA = { 9 = 'b' }"]
)
def test_a_bad_lexicon_is_an_error(run, corpus, content):
    corpus.with_name("my.toml").write_text(content)
    status, _, err = run("check-slots", corpus, "--lexicon", corpus.with_name("my.toml"))
    assert status == 2 and "my.toml" in err


def test_the_known_errors_of_the_test_set_are_found(shared):
    report = cznlg.check_slots(shared / "cs-restaurant" / "test.csv")
    found = {(each.row, each.slot, each.kind) for each in report.check.findings}
    assert {(54, "food", "added"), (192, "kids_allowed", "added")} <= found
    assert {(row, "kids_allowed", "wrong") for row in (679, 699, 775)} <= found
    assert len({row for row, _, _ in found}) <= 30
    assert "Hradčanech" in [each.form for each in report.likely_forms]


@pytest.mark.parametrize("split", ["train", "devel", "test"])
def test_delexicalization_reproduces_the_corpus_own(shared, split):
    file = shared / "cs-restaurant" / f"{split}.csv"
    rows = read_rows(file)
    domain = domain_for(file, rows)
    same = sum(delexicalize(domain, r.mr, r.text).split() == tokenize(r.delex_text) for r in rows)
    assert same >= 0.99 * len(rows)


def test_a_leftover_placeholder_spoils_no_other_value(corpus):
    report = check(corpus, "X-name:1 není pro děti.", "Lokál má X-food a X-area.")
    assert [(each["slot"], each["kind"]) for each in report["findings"]] == [("area", "added")]


def test_a_yes_or_no_that_no_lexicon_covers_is_unchecked_not_missing(tmp_path):
    (tmp_path / "a.csv").write_text('mr,text\n"inform(to=Brno,wifi=yes)",Do Brna s wifi.\n')
    report = cznlg.check_slots(tmp_path / "a.csv", lang="cs").as_dict()
    assert (report["findings"], report["unchecked"]) == ([], {"wifi": 1})


def test_a_value_added_in_words_is_no_placeholder_error(corpus):
    report = check(corpus, "X-name není pro děti a má řecká jídla.", "X-name má X-food jídla.")
    assert (report["added"], report["placeholder_ser"]) == (1, 0)


def test_a_corpus_with_a_form_list_is_checked_without_loading_morphodita(
    shared, tmp_path, monkeypatch
):
    (tmp_path / "unloadable.dict").write_text("damaged")
    monkeypatch.setenv("CZNLG_MORPHODITA", str(tmp_path / "unloadable.dict"))
    assert cznlg.check_slots(shared / "cs-restaurant" / "test.csv").check.slots == 2007
