import json
import shutil
from collections import Counter

import pytest
from cznlg.cli.corpus import app
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import cznlg
from cznlg.corpora import Row, load_corpus, read_rows, write_rows
from cznlg.curation import (
    corpus_statistics,
    deduplicate,
    expand_corpus,
    expand_rows,
    split_corpus,
    split_rows,
    write_forms,
)
from cznlg.curation.language_model import held_out_scores
from cznlg.errors import InputError
from cznlg.mentions import Domain, load_lexicon
from cznlg.realization.delexicalize import delexicalize_mr

SAMPLE = load_corpus("sample")
DOMAIN = Domain(load_lexicon("cs", SAMPLE.lexicons))


def rows_of(*pairs):
    return [Row(cznlg.parse_mr(mr), text, i, "rows") for i, (mr, text) in enumerate(pairs, 1)]


def run(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments])


@pytest.fixture
def file(tmp_path):
    write_rows(tmp_path / "rows.csv", SAMPLE.train[:120])
    shutil.copy(SAMPLE.lexicons[0], tmp_path)
    return tmp_path / "rows.csv"


REPEATS = rows_of(
    ("inform(name=Slunce,area=Brno)", "Slunce je v Brně."),
    ("inform(area=Brno,name=Slunce)", "Slunce je v Brně ."),
    ("inform(name=Luna,area=Zlín)", "Luna je v Zlíně."),
    ("inform(name=Luna,area=Zlín)", "Luna stojí v Zlíně."),
    ("inform(name=Luna,area=dont_care)", "Luna je kdekoli."),
)


def test_statistics_give_the_published_counts(shared):
    result = corpus_statistics(shared / "cs-restaurant")
    assert (result.total.rows, result.total.delexicalized_mrs) == (5192, 248)
    assert [each.delexicalized_mrs for each in result.splits.values()] == [144, 51, 53]
    assert result.shared_mrs == 0


def test_statistics_count_mrs_whatever_their_order_and_see_a_leak(tmp_path):
    write_rows(tmp_path / "train.csv", REPEATS[:2])
    write_rows(tmp_path / "test.csv", REPEATS[2:])
    result = json.loads(run("stats", tmp_path, "--lang", "cs", "--json").stdout)
    keys = ("rows", "mrs", "delexicalized_mrs", "texts", "delexicalized_texts", "shared_mrs")
    assert [result[key] for key in keys] == [5, 3, 2, 4, 3, 1]
    assert result["splits"]["test"]["values"] == {"area": 2, "name": 1}
    assert "Delexicalized MRs" in run("stats", tmp_path, "--lang", "cs").stdout


def test_deduplication_keeps_the_first_of_each_exact_or_delexicalized_repeat():
    assert [row.number for row in deduplicate(REPEATS)] == [1, 3, 4, 5]
    assert [row.number for row in deduplicate(REPEATS, DOMAIN)] == [1, 4, 5]


SLOTS = ("name", "area", "near", "phone")
PATTERNS = st.dictionaries(
    st.tuples(
        st.sampled_from(["inform", "confirm", "offer"]),
        st.frozensets(st.sampled_from(SLOTS), min_size=1),
    ),
    st.integers(1, 12),
    min_size=1,
    max_size=20,
)


def rows_with(patterns):
    return rows_of(
        *(
            (f"{act}({','.join(f'{slot}=V{i}' for slot in sorted(slots)[:: (-1) ** i])})", "Ano.")
            for (act, slots), count in patterns.items()
            for i in range(count)
        )
    )


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(PATTERNS, st.tuples(*[st.integers(1, 9)] * 3), st.integers(0, 99))
def test_a_split_loses_no_row_shares_no_mr_and_spreads_every_act(patterns, ratio, seed):
    rows, per_act = rows_with(patterns), Counter(act for act, _ in patterns)
    if max(per_act.values()) < 3:
        with pytest.raises(InputError, match="leave nothing for"):
            split_rows(DOMAIN, rows, ratio, seed)
        return
    parts = split_rows(DOMAIN, rows, ratio, seed)
    assert sorted((r for part in parts.values() for r in part), key=lambda r: r.number) == rows
    mrs = [{delexicalize_mr(DOMAIN, row.mr) for row in part} for part in parts.values()]
    assert sum(map(len, mrs)) == len(patterns)
    for act, count in per_act.items():
        homes = {name for name, part in parts.items() if any(act in r.mr.acts for r in part)}
        assert homes == set(("train", "test", "dev")[:count])


@pytest.mark.parametrize("ratio", [(3, 1, 1), (8, 1, 1), (2, 1, 2)])
def test_a_split_is_near_the_ratio_and_depends_only_on_its_seed(ratio):
    parts = split_rows(DOMAIN, SAMPLE.train, ratio)
    for part, share in zip(parts.values(), ratio, strict=True):
        assert len(part) / len(SAMPLE.train) == pytest.approx(share / sum(ratio), abs=0.02)
    assert split_rows(DOMAIN, SAMPLE.train[::-1], ratio)["test"][::-1] == parts["test"]
    assert split_rows(DOMAIN, SAMPLE.train, ratio, seed=2) != parts


def test_a_split_folder_is_a_corpus_with_its_lexicon_and_tags(file):
    split_corpus(file, file.parent / "parts")
    corpus = load_corpus(file.parent / "parts")
    assert corpus.lang == "cs" and file.parent / "parts/lexicon.toml" in corpus.lexicons
    assert len(corpus.train + corpus.dev + corpus.test) == 120 and corpus.test[0].analysis


@pytest.mark.parametrize("ratio", ["3:1", "1:0:1", "nan:1:1", "inf:1:1", "-1:1:1", "most"])
def test_a_bad_ratio_is_refused(file, ratio):
    result = run("split", file, "--out", file.parent / "parts", f"--ratio={ratio}")
    assert result.exit_code and "3:1:1" in result.output + str(result.exception)
    assert not (file.parent / "parts").exists()


def test_the_language_model_prefers_usual_wordings_and_gives_no_credit_for_being_seen():
    texts = ["X je v Y .", "X je blízko Y .", "X je v Y a Z .", "Y v . je X", "zcela jiná slova"]
    scores = held_out_scores([text.split() for text in texts])
    assert min(scores[:3]) > max(scores[3:])


def test_expansion_inflects_other_values_and_stops_when_there_are_no_more():
    rows = rows_of(
        ("inform(name=Slunce,area=Brno)", "Hotel Slunce je v Brně."),
        ("inform(name=Luna,area=Zlín)", "Hotel Luna je ve Zlíně."),
        ("inform(name=Luna,area=Brno)", "Hotel Luna stojí u řeky."),
    )
    expansion = expand_rows(DOMAIN, rows, 100)
    assert (expansion.usable, expansion.templates) == (2, 3)
    assert {row.text for row in expansion.rows} == {
        "Hotel Slunce je ve Zlíně.",
        "Hotel Luna je v Brně.",
    }


def test_expansion_does_not_put_a_noun_after_an_adjective_of_another_gender(tmp_path):
    (tmp_path / "lexicon.toml").write_text('slots.meal.kind = "word"')
    rows = rows_of(
        ("inform(meal=oběd)", "Máme dobrý oběd."),
        ("inform(meal=večeře)", "Chystá se večeře."),
        ("inform(meal=dezert)", "Chystá se dezert."),
    )
    made = expand_rows(Domain(load_lexicon("cs", [tmp_path / "lexicon.toml"])), rows, 10).rows
    assert [row.text for row in made if "dobrý" in row.text] == ["Máme dobrý dezert."]


def test_expanded_rows_are_new_pass_the_slot_check_and_follow_the_seed(file):
    out = file.parent / "more.csv"
    made = expand_corpus(file, out, 60).rows
    rows = read_rows(out)
    assert [row.text for row in rows] == [row.text for row in (*SAMPLE.train[:120], *made)]
    assert len(deduplicate(rows)) == len(deduplicate(rows[:120])) + 60
    assert cznlg.check_slots(out).check.findings == []
    known = {delexicalize_mr(DOMAIN, row.mr) for row in rows[:120]}
    assert {delexicalize_mr(DOMAIN, row.mr) for row in rows[120:]} <= known
    assert expand_corpus(file, out, 60, overwrite=True).rows == made
    assert expand_corpus(file, out, 60, seed=2, overwrite=True).rows != made


def test_a_form_list_grows_from_the_misses_but_takes_no_negation(tmp_path):
    rows = rows_of(
        ("inform(area=Brno)", "Je to v Brně."),
        ("inform(area=Olomouc)", "Je to v Holomócu."),
        ("inform(area=Pardubice)", "Je to mezi Pardubicema."),
        ("inform(price_range=drahý)", "Je nedrahý."),
        ("inform(phone=123456)", "Volejte 123456."),
    )
    write_rows(file := tmp_path / "rows.csv", rows)
    lexicon = tmp_path / "lexicon.toml"
    lexicon.write_text(
        'lang = "cs"\nslots.area = { kind = "place", values = ["Zlín"] }\n'
        'slots.price_range.kind = "word"',
        encoding="utf-8",
    )
    assert [f.row for f in cznlg.check_slots(file).check.findings] == [2, 3, 4]
    result = write_forms(file, tmp_path / "surface_forms.json")
    assert [each.form for each in result.guessed] == ["Pardubicema"]
    assert [each.form for each in result.rejected] == ["nedrahý"]
    assert "phone" not in result.forms
    assert "Zlíně" in {form for _, form, _ in result.forms["area"]["Zlín"]}
    assert [f.row for f in cznlg.check_slots(file).check.findings] == [2, 4]
    forms = tmp_path / "surface_forms.json"
    text = cznlg.lexicalize("inform(area=Pardubice)", "Je to v X-area.", lang="cs", lexicon=forms)
    assert text == "Je to v Pardubicích."


def test_the_published_form_list_gains_the_form_that_it_lacks(shared, tmp_path):
    result = write_forms(shared / "cs-restaurant", tmp_path / "forms.json")
    assert "Hradčanech" in [each.form for each in result.attested]
    train = shared / "cs-restaurant/train.csv"
    report = cznlg.check_slots(train, lexicon=tmp_path / "forms.json")
    assert "Hradčanech" not in [each.form for each in report.likely_forms]


@pytest.mark.parametrize(
    ("command", "name", "written"),
    [
        (["dedup"], "out.json", "out.json"),
        (["expand", "--rows", 2], "out.json", "out.json"),
        (["forms"], "out.json", "out.json"),
        (["split"], ".", "test.csv"),
    ],
)
def test_no_tool_replaces_a_file_unasked(file, command, name, written):
    (precious := file.parent / written).write_text("precious")
    before = set(file.parent.iterdir())
    arguments = (*command, file, "--out", file.parent / name)
    assert "already exists" in str(run(*arguments).exception)
    assert precious.read_text() == "precious" and set(file.parent.iterdir()) == before
    assert run(*arguments, "--overwrite").exit_code == 0
    assert precious.read_bytes() != b"precious"


def test_an_input_is_not_replaced_unasked_and_splits_are_not_mixed(file):
    assert "is an input" in str(run("dedup", file, "--out", file).exception)
    assert "several splits" in str(run("dedup", "sample", "--out", "x.csv").exception)
