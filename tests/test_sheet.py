import csv
import json
from pathlib import Path

import openpyxl
import pytest
from cznlg.cli.sheet import app
from typer.testing import CliRunner

from cznlg.errors import InputError
from cznlg.evaluation.sheet import make_sheet
from cznlg.evaluation.tally import tally

SYSTEMS = ["alpha.txt", "beta.txt"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Ten inputs. Alpha's texts say "dobře" and beta's "špatně"."""
    monkeypatch.chdir(tmp_path)
    write("test.csv", ["mr,text", *(f"inform(line={n}),Linka {n}." for n in range(10))])
    write("alpha.txt", [f"Linka {n} jede dobře, žádné zpoždění." for n in range(10)])
    write("beta.txt", [f"Linka {n} jede špatně; žádné zpoždění." for n in range(10)])


def write(name, lines):
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def load(name="sheet.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def make(task="errors", **options):
    make_sheet("test.csv", SYSTEMS, "sheet.csv", task, **options)
    return load()


def save(rows, name="sheet.csv", delimiter=",", encoding="utf-8"):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return name


def prefer(rows, word):
    return [row | {"A better" if word in row["text A"] else "B better": "x"} for row in rows]


def test_a_sheet_is_blind_shuffled_and_repeatable():
    rows = make()
    data = Path("sheet.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    assert b"alpha" not in data and b"beta" not in data
    order = ["dobře" in row["text"] for row in rows]
    assert sum(order) == 10
    assert order not in (sorted(order), sorted(order)[::-1]) and len(set(order[::2])) == 2
    make_sheet("test.csv", SYSTEMS, "same.csv")
    make_sheet("test.csv", SYSTEMS, "other.csv", seed=1)
    assert load("same.csv") == rows != load("other.csv")


def test_every_system_is_rated_on_the_same_drawn_inputs():
    rows = make(rows=3)
    assert (len(rows), len({row["mr"] for row in rows})) == (6, 3)


def test_neither_a_sheet_nor_its_key_is_overwritten():
    save([row | {"meaning": "x"} for row in make()])
    before = Path("sheet.csv").read_bytes(), Path("sheet.key.json").read_bytes()
    for name, seed in ("sheet.csv", 0), ("sheet.csv", 1), ("sheet.xlsx", 1):
        with pytest.raises(InputError, match="already exists"):
            make_sheet("test.csv", SYSTEMS, name, seed=seed)
    assert (Path("sheet.csv").read_bytes(), Path("sheet.key.json").read_bytes()) == before
    assert not Path("sheet.xlsx").exists()


def test_a_text_that_looks_like_a_formula_stays_text():
    texts = ["=1+1", "+420 je předvolba", "-5 stupňů", "@nádraží", "#N/A"]
    write("beta.txt", texts * 2)
    assert not any(row["text"].startswith(("=", "+", "-", "@")) for row in make())
    make_sheet("test.csv", SYSTEMS, "sheet.xlsx")
    cells = openpyxl.load_workbook("sheet.xlsx").active["B"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert set(texts) <= {cell.value for cell in cells}
    assert tally(["sheet.csv", "sheet.xlsx"]).errors[1].unmarked == 20


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1250"), ("\t", "utf-16")]
)
def test_errors_are_counted_however_the_sheet_was_sorted_and_saved(delimiter, encoding):
    rows = sorted(make(), key=lambda row: row["text"])
    bad = [row for row in rows if "špatně" in row["text"]]
    for row, mark in zip(bad, ["x", "X", "1", " x ", "2", "0"], strict=False):
        row["wrong form"] = mark
    rows[0]["no error"] = "x"
    rows.remove(bad[-1])
    alpha, beta = tally([save(rows, "Rater 1.csv", delimiter, encoding)]).errors
    assert (alpha.system, alpha.no_error, alpha.unmarked) == ("alpha", 1, 9)
    assert not any(alpha.errors.values())
    assert (beta.texts, beta.errors["wrong form"], beta.unmarked) == (10, 6, 5)


def test_a_filled_workbook_is_counted():
    make_sheet("test.csv", SYSTEMS, "sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    for _, text, meaning, *_ in book.active.iter_rows(min_row=2):
        meaning.value = 1 if "špatně" in text.value else None
    book.save("sheet.xlsx")
    assert [each.errors["meaning"] for each in tally(["sheet.xlsx"]).errors] == [0, 10]


def test_a_text_shared_by_systems_is_rated_once_and_counts_for_each():
    write("beta.txt", Path("alpha.txt").read_text(encoding="utf-8").splitlines())
    rows = [row | {"fluency": "x"} for row in make()]
    assert len(rows) == 10
    assert [each.errors["fluency"] for each in tally([save(rows)]).errors] == [10, 10]
    with pytest.raises(InputError, match="identical"):
        make_sheet("test.csv", SYSTEMS, "pairs.csv", "preference")


def test_preferences_are_unblinded_and_tested():
    rows = make("preference")
    assert {"dobře" in row["text A"] for row in rows} == {True, False}
    marked = [*prefer(rows[:7], "dobře"), *prefer(rows[7:8], "špatně"), rows[8] | {"same": "x"}]
    [p] = tally([save([*marked, rows[9]])]).preferences
    assert (p.first, p.first_better, p.second_better, p.same, p.unmarked) == ("alpha", 7, 1, 1, 1)
    assert p.p == 18 / 256


def test_more_raters_of_the_same_rows_do_not_inflate_significance():
    rows = make("preference")
    copies = [save(prefer(rows, w), f"{i}.csv") for i, w in enumerate(["dobře", "dobře", "špatně"])]
    assert tally(copies).preferences == tally(copies[:1]).preferences
    assert tally(copies[1:]).preferences[0].same == 10


def test_a_sheet_that_cannot_be_trusted_is_refused():
    rows = make()
    first, second, *rest = rows
    for faulty, message in [
        ([first | {"meaning": "maybe"}], r"row 1 .*'meaning': 'maybe' is not a mark"),
        ([first | {"meaning": "x", "no error": "x"}], "contradict"),
        ([first, second, first], r"row 3 .* twice"),
        ([first | {"text": second["text"]}, *rest], "only some columns sorted"),
        ([second, first | {"id": "7"}], "row 2: the id '7'"),
        ([{k: v for k, v in first.items() if k != "fluency"}], "no column called 'fluency'"),
    ]:
        with pytest.raises(InputError, match=message):
            tally([save(faulty)])
    with pytest.raises(InputError, match="given 2 times"):
        tally([save(rows), "./sheet.csv"])


def test_only_its_own_key_opens_a_sheet():
    make()
    other = make_sheet("test.csv", SYSTEMS, "other.csv", seed=1)
    with pytest.raises(InputError, match="not in the key"):
        tally(["sheet.csv"], other)
    Path("sheet.key.json").rename("hidden")
    with pytest.raises(InputError, match="--key"):
        tally(["sheet.csv"])
    with pytest.raises(InputError, match="not the key"):
        tally(["sheet.csv"], "test.csv")
    assert tally(["sheet.csv"], "hidden").sheets == 1


@pytest.mark.parametrize(("task", "key"), [("errors", "errors"), ("preference", "preferences")])
def test_the_commands_make_and_tally_a_sheet(task, key):
    def run(line):
        result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    run(f"make test.csv --outputs alpha.txt --outputs beta.txt --out s.xlsx --task {task} --rows 4")
    assert "alpha" in run("tally s.xlsx")
    assert json.loads(run("tally s.xlsx --json"))[key][0]["unmarked"] == 4
