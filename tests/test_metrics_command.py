import json

import pytest
import typer
from cznlg.cli.evaluate import evaluate as command
from typer.testing import CliRunner

from cznlg.corpora import read_outputs, read_rows
from cznlg.errors import InputError
from cznlg.evaluation.evaluate import evaluate
from cznlg.evaluation.slots import check_outputs, domain_for

TEST = """mr,text
inform(city=Brno),Vlak jede do Brna ráno.
inform(city=Brno),Do Brna jede vlak ráno.
inform(city=Opava),Vlak jede do Opavy ráno.
inform(city=Jihlava),Vlak jede do Jihlavy ráno.
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "test.csv": TEST,
        "good.txt": "".join(f"Vlak jede do {c} ráno.\n" for c in ("Brna", "Opavy", "Jihlavy")),
        "poor.txt": "Vlak jede do Brna ráno.\nVlak jede do Opavy ráno.\nNic.\n",
        "rows.txt": "a\nb\nc\nd\n",
        "empty.txt": "\n\n\n",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


def run(*arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def figures(*arguments, **options):
    return evaluate("test.csv", *arguments, meteor=False, **options).to_json()


def test_json_is_alone_on_standard_output_and_notes_go_to_standard_error(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run("test.csv", "--outputs", "good.txt", "--json")
    record = json.loads(result.stdout)
    assert (record["bleu"], record["rouge_l"]) == pytest.approx((100, 100))
    assert record["meteor"] is None
    assert "METEOR was skipped" in result.stderr


def test_without_a_lexicon_or_language_slot_figures_are_null_with_a_note():
    record = figures("good.txt")
    assert record["ser"] is record["met"] is None
    assert "Slots were not checked" in record["notes"][0]


def test_constraints_met_are_split_by_the_training_file_beside_the_test_file(tmp_path):
    assert figures("poor.txt", "cs")["met_seen"] is None
    (tmp_path / "train.csv").write_text("mr,text\ninform(city=Brno),Do Brna.\n", encoding="utf-8")
    record = figures("poor.txt", "cs")
    assert (record["slots"], record["missing"], record["seen"], record["unseen"]) == (3, 1, 1, 2)
    assert (record["met_seen"], record["met_unseen"]) == (100, 50)
    assert (record["met"], record["ser"]) == pytest.approx((200 / 3, 100 / 3))
    assert figures("poor.txt", "cs", train="test.csv")["unseen"] == 0


def test_later_systems_are_compared_with_the_first():
    record = figures(["good.txt", "poor.txt"], samples=50)
    [poor] = record["compared"]
    assert poor["versus_first"]["bleu"]["difference"] == pytest.approx(poor["bleu"] - 100)
    table = run("test.csv", "--outputs", "good.txt", "--outputs", "poor.txt", "--no-meteor").stdout
    assert "poor minus good" in table
    assert "METEOR" not in table


def test_a_file_of_empty_lines_scores_zero():
    record = figures("empty.txt", "cs")
    assert [record[key] for key in ("bleu", "chrf", "nist", "rouge_l", "cider", "met")] == [0] * 6


def test_bad_input_is_refused_with_its_cause(tmp_path):
    (tmp_path / "two.txt").write_text("a\nb\n")
    with pytest.raises(InputError, match=r"2 outputs.*4 rows and 3 distinct"):
        figures("two.txt")
    with pytest.raises(InputError, match=r"good.txt has 3 outputs and rows.txt has 4"):
        figures(["good.txt", "rows.txt"])
    (tmp_path / "long.txt").write_text("a\n" + "word " * 3000 + "\nc\n")
    with pytest.raises(InputError, match=r"output 2: .* over the limit"):
        figures("long.txt")
    (tmp_path / "bare.csv").write_text("mr\ninform(city=Brno)\ninform(city=Cheb)\n")
    with pytest.raises(InputError, match=r"bare\.csv has MRs but no texts"):
        evaluate("bare.csv", "two.txt")


def test_the_czech_test_set_is_recognised_without_options(shared):
    outputs = shared.parent / "expected/cs-restaurant-weak-system.txt"
    file = shared / "cs-restaurant/test.json"
    record = evaluate(file, outputs, meteor=False).to_json()
    assert record["bleu"] == pytest.approx(21.14, abs=0.05)
    rows = read_rows(file)
    report = check_outputs(domain_for(file, rows), rows, read_outputs(outputs, rows).texts)
    assert record["ser"] == report.ser > 0
    assert (record["missing"], record["added"]) == (report.missing, report.added)
    assert record["seen"] + record["unseen"] == record["slots"]
