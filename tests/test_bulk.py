"""Generating for long files: order, workers, resuming, and memory."""

import csv
import gc
import io
import json
import multiprocessing
import subprocess
import sys
import time

import psutil
import pytest
from many_mrs import MODEL, hotel_mrs

import cznlg
from cznlg.corpora import Row, read_rows, resuming, streams
from cznlg.decoding import bulk
from cznlg.decoding import generator as generating
from cznlg.evaluation import slots
from cznlg.mentions import Domain, load_lexicon
from cznlg.realization.realizer import Realizer

MRS = hotel_mrs(70)


@pytest.fixture
def mrs(tmp_path, monkeypatch):
    """A file of nine batches, read in many parts."""
    for module in (bulk, generating):
        monkeypatch.setattr(module, "MRS_IN_BATCH", 8)
    monkeypatch.setattr(streams, "_BLOCK", 256)
    (tmp_path / "mrs.txt").write_text("\n".join(MRS), "utf-8")
    return tmp_path / "mrs.txt"


def delimited(header, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*header, *rows])
    return text.getvalue()


PAIRS = [(mr, f'Věta {i},\n"druhá".') for i, mr in enumerate(MRS)]
OBJECTS = [{"mr": mr} | ({"text": text} if "20" in text else {}) for mr, text in PAIRS]
LAYOUTS = {
    "lines": "\n\n".join(MRS),
    "late accent": "goodbye()\n" * 100 + "inform(name=Krč)",
    "csv": delimited([["Hotely"], ["mr", "text"]], PAIRS),
    "tsv": delimited([["", "vstup", "text"]], [("", *p) for p in PAIRS], delimiter="\t"),
    "no header": delimited([], [(mr, "Věta.") for mr in MRS], delimiter=";"),
    "slots": delimited([["act", "name"]], [("inform", "Krč"), ("-", "-"), ("goodbye", "")] * 40),
    "json lines": "\n".join(json.dumps(each, ensure_ascii=False) for each in OBJECTS),
    "json": json.dumps(OBJECTS, indent=1),
}


def streamed(path):
    with streams.batches_of(path, 8, "cs") as batches:
        first, again = ([row for batch in batches() for row in batch.rows()] for _ in range(2))
    assert first == again
    return first


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_streamed_file_has_the_rows_of_one_read_whole(mrs, layout, encoding):
    mrs.write_bytes(LAYOUTS[layout].encode(encoding))
    assert streamed(mrs) == read_rows(mrs, need_text=False, lang="cs")


@pytest.mark.parametrize(
    ("layout", "ending"),
    [("lines", "\ninform(name="), ("csv", "a(),b,c"), ("csv", '"a()'), ("json lines", '\n{"mr"')],
)
def test_a_fault_late_in_a_streamed_file_is_named_as_in_a_short_one(mrs, layout, ending):
    mrs.write_bytes((LAYOUTS[layout] + ending).encode())
    with pytest.raises(cznlg.InputError, match=r"(row|line) 71") as whole:
        read_rows(mrs, need_text=False)
    with pytest.raises(cznlg.InputError) as in_parts:
        streamed(mrs)
    assert str(in_parts.value) == str(whole.value)


def test_a_file_that_changes_its_encoding_is_refused(mrs):
    mrs.write_bytes("inform(name=Krč)\n".encode() * 900 + "inform(name=Krč)".encode("cp1250"))
    with pytest.raises(cznlg.InputError, match="another encoding"):
        streamed(mrs)


@pytest.mark.parametrize("workers", [1, 3])
def test_any_number_of_workers_prints_what_the_api_gives(mrs, run, workers):
    texts = [each[0].text for each in cznlg.load(MODEL).generate_all(MRS, seed=5)]
    status, out, _ = run("generate", MODEL, "--input", mrs, "--seed=5", "--workers", workers)
    assert (status, out.splitlines()) == (0, texts)


def test_standard_input_is_streamed_too(mrs, run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(mrs.read_bytes())))
    assert run("generate", MODEL, "--input", "-") == run("generate", MODEL, "--input", mrs)


def test_a_bad_last_row_is_an_error_before_anything_is_written(mrs, run, tmp_path):
    mrs.write_text("\n".join([*MRS, "inform(colour=red)"]), "utf-8")
    for options in ([], ["--output", tmp_path / "out", "--workers=2"]):
        status, out, error = run("generate", MODEL, "--input", mrs, *options)
        assert (status, out) == (2, "") and "row 71: Unknown slot 'colour'" in error
    assert [*tmp_path.iterdir()] == [mrs]


@pytest.fixture
def interrupt(run, monkeypatch):
    """Run a command whose disk fills after the text of its third batch, before the record."""

    def interrupt(*command):
        write = resuming.write_whole

        def failing(path, content):
            if json.loads(content)["batches"] == 3:
                raise OSError("No space left on device")
            write(path, content)

        with monkeypatch.context() as patch:
            patch.setattr(resuming, "write_whole", failing)
            assert run(*command)[0] == 2

    return interrupt


@pytest.mark.parametrize("options", [[], ["--seed=2", "--json"], ["--seed=2", "--n-best=2"]])
def test_an_interrupted_run_resumes_to_the_same_file(mrs, run, interrupt, tmp_path, options):
    command, out = ["generate", MODEL, "--input", mrs, "--workers=1", *options], tmp_path / "out"
    interrupt(*command, "--output", out)
    assert not out.exists()
    assert run(*command, "--output", out) == (0, "", "Resuming after row 16.\n")
    assert out.read_text("utf-8") == run(*command)[1]
    assert {*tmp_path.iterdir()} == {mrs, out}


def test_only_the_same_run_resumes_and_a_finished_file_is_kept(mrs, run, interrupt, tmp_path):
    command = ["generate", MODEL, "--input", mrs, "--workers=1", "--output", tmp_path / "out"]
    (tmp_path / "more.toml").write_text('[forms]\nBrno = { 2 = "Brna" }')
    interrupt(*command)
    for what, change in {
        "options": ["--seed=1"],
        "settings": ["--set=beam=3"],
        "lexicon": ["--lexicon", tmp_path / "more.toml"],
    }.items():
        status, _, error = run(*command, *change)
        assert status == 2 and f"differs in its {what}." in error
    other = cznlg.load(MODEL)
    next(other.network.parameters()).data += 1e-3
    with pytest.raises(cznlg.InputError, match="differs in its model"):
        bulk.generate_file(other, mrs, tmp_path / "out")
    mrs.write_text("\n".join(MRS[:-1]), "utf-8")
    assert "differs in its input" in run(*command)[2]
    assert run(*command, "--overwrite")[0] == 0
    assert len((tmp_path / "out").read_text("utf-8").splitlines()) == len(MRS) - 1
    assert "exists already" in run(*command)[2]
    assert "is the input" in run(*command, "--output", mrs, "--overwrite")[2]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers")
def test_a_killed_run_leaves_no_workers_and_resumes(mrs, tmp_path, run):
    mrs.write_text("\n".join(hotel_mrs(600)), "utf-8")
    command = ["generate", MODEL, "--input", mrs, "--workers=2", "--seed=1"]
    to_file = [*map(str, command), "--output", str(tmp_path / "out")]
    code = (
        "from cznlg.cli.main import main; from cznlg.decoding import bulk; "
        f"bulk.MRS_IN_BATCH = {bulk.MRS_IN_BATCH}; main()"
    )
    with subprocess.Popen([sys.executable, "-c", code, *to_file]) as process:
        while not (tmp_path / "out.cznlg-partial" / "progress.json").exists():
            assert process.poll() is None
            time.sleep(0.005)
        workers = psutil.Process(process.pid).children()
        process.kill()
    status, _, error = run(*to_file)
    assert status == 0 and error.startswith("Resuming")
    assert (tmp_path / "out").read_text("utf-8") == run(*command)[1]
    alive = psutil.wait_procs(workers, timeout=1)[1]
    assert len(workers) == 2 and all(each.status() == "zombie" for each in alive)


def objects_before_and_after_two_streams():
    realizer = Realizer(Domain(load_lexicon("cs")))

    def objects_after(seed):
        for mr in map(cznlg.parse_mr, hotel_mrs(3400, seed)):
            template = f"X-name je v X-{mr.items[1].slot} ."
            realizer.domain.read(mr, realizer.lexicalize(mr, template).text)
        gc.collect()
        return sys.getallocatedblocks()

    gc.collect()
    return sys.getallocatedblocks(), objects_after(1), objects_after(2)


def test_new_values_stop_taking_memory():
    # In a new process, as other tests have filled this one's caches.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        before, full, later = pool.apply(objects_before_and_after_two_streams)
    assert later - full < 0.15 * (full - before)


def test_workers_find_what_one_process_does(monkeypatch):
    monkeypatch.setattr(slots, "_TEXTS_IN_BATCH", 8)
    rows = [Row(cznlg.parse_mr(mr), number=i) for i, mr in enumerate(MRS * 2, 1)]
    domain, texts = Domain(load_lexicon("cs")), ["Máme 5 pokojů?"] * len(rows)
    alone = slots.check_outputs(domain, rows, texts)
    assert {finding.row for finding in alone.findings} == {row.number for row in rows}
    assert slots.check_outputs(domain, rows, texts, workers=2) == alone
