"""Wall time and peak memory of every command and of the Python API, start-up included.

Usage: CZNLG_DATA=... python benchmarks/commands.py WORK_DIR [--only PART,...] [--rows N,...]

Each is timed on one item, on the usual size (that of the Czech test set) and on ten times that. The
rows have new values, drawn by inputs.py from `--seed`. Models that WORK_DIR lacks are trained
first, which takes about ten minutes on two cores.
"""

import argparse
import compileall
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from dataclasses import replace
from functools import cache
from multiprocessing.pool import Pool
from pathlib import Path
from typing import TYPE_CHECKING

import cznlg.cli
from inputs import Values, renamed, varied

import cznlg
from cznlg.corpora import Row, load_corpus, read_rows, write_rows
from cznlg.workers import default_workers

if TYPE_CHECKING:
    from cznlg.decoding.generator import Generator

TEST_ROWS = 842
TRAINING = {
    "lemma-tag": ["--lang", "cs", "--mode", "lemma-tag"],
    "word-forms": ["--lang", "cs", "--mode", "word-forms"],
    "fast": ["--lang", "cs", "--preset", "fast"],
    "fastest": ["--lang", "cs", "--preset", "fastest"],
    "sample": ["--data", "sample"],
}
KNOWN, UNSEEN = "inform(name=Ananta,area=Karlín)", "inform(name=Kropenatka,area=Vysočany)"
QUICK = ("start", "generate", "lexicalize", "inflect", "check-slots", "evaluate", "corpus", "api")
SLOW = ("reuse", "latency", "bulk", "check-long", "complete", "train")
# What a program does, given a file and a model.
PROGRAMS = {
    "generate_all": "[*cznlg.load(model).generate_all(r.mr for r in read_rows(file))]",
    "lexicalize_rows": "cznlg.lexicalize_rows(read_rows(file))",
    "inflect_all": "cznlg.inflect_all(read_lines(file), 6)",
    "check_slots": "cznlg.check_slots(file)",
    "evaluate": "cznlg.evaluate(file, file, meteor=False)",
}


def show(label: str, seconds: float, rows: int = 0, memory: int = 0) -> None:
    cells = [
        label,
        f"{seconds:.2f} s" if seconds >= 0.5 or memory else f"{1000 * seconds:.2f} ms",
        f"{rows / seconds:,.0f}" if rows > 1 else "",
        f"{memory / 2**20:.0f} MB" if memory else "",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def run(command: list[str]) -> tuple[float, int]:
    """Seconds, and the peak memory of the largest process, workers included."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        errors.seek(0)
        said, status = errors.read().decode(), os.waitstatus_to_exitcode(status)
    # Status 1 is for findings and for texts that failed their check, unless Python crashed.
    if status not in (0, 1) or "Traceback" in said:
        # Not sys.exit, for which the pool would wait for ever.
        raise RuntimeError(f"Failed: {' '.join(command)}\n{said[-2000:]}")
    if failed := said.count("Failed: "):
        print(f"{failed:,} texts failed their check:\n{said[-500:]}", file=sys.stderr)
    return seconds, usage.ru_maxrss * 1024


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path, launcher: Pool) -> None:
        self.options, self.scratch, self.launcher = options, scratch, launcher
        corpus = load_corpus("cs-restaurant")
        self.known = [*corpus.train, *corpus.dev, *corpus.test]
        self.file = cache(self._file)
        self.sizes = (1, options.usual, 10 * options.usual)

    def python(self, label: str, *arguments: object, rows: int = 0, repeats: int = 1) -> None:
        command = [sys.executable, *map(str, arguments)]
        runs = [self.launcher.apply(run, [command]) for _ in range(repeats)]
        label += f", {rows:,} row{'s' * (rows > 1)}" if rows else ""
        show(label, statistics.median(s for s, _ in runs), rows, max(m for _, m in runs))

    def command(self, label: str, *arguments: object, **how: int) -> None:
        self.python(label, "-m", "cznlg", *arguments, **how)

    def model(self, name: str) -> Path:
        folder = self.options.work / name
        if not folder.exists():
            self.command(
                f"train {' '.join(TRAINING[name])}", "train", *TRAINING[name], "--out", folder
            )
        return folder

    def rows(self, count: int) -> list[Row]:
        if count == 1:
            return [Row(cznlg.parse_mr(UNSEEN), "X-name je v X-area .")]
        return list(varied(self.known, count, self.options.seed))

    def _file(self, kind: str, count: int) -> Path:
        """Templates, finished texts, one MR a line, or names to inflect."""
        path = self.scratch / f"{kind}-{count}.{'csv' if kind in ('templates', 'texts') else 'txt'}"
        if kind == "mrs":
            with path.open("w", encoding="utf-8") as file:
                rows = varied(self.known, count, self.options.seed)
                file.writelines(f"{row.mr}\n" for row in (self.rows(1) if count == 1 else rows))
        elif kind == "names":
            values = Values(self.options.seed)
            slots = ("name", "area", "near", "address")
            names = (values.draw(slots[i % 4], "") for i in range(count))
            path.write_text("".join(f"{name}\n" for name in names), "utf-8")
        elif kind == "templates":
            write_rows(path, self.rows(count))
        else:
            rows = self.rows(count)
            with warnings.catch_warnings(action="ignore"):
                texts = cznlg.lexicalize_rows(rows)
            write_rows(path, [replace(r, text=t) for r, t in zip(rows, texts, strict=True)])
        return path

    def start(self) -> None:
        model = self.model(self.options.models[0])
        self.command("--help", "--help", repeats=3)
        self.command("generate, listed values", "generate", model, KNOWN, repeats=3)
        self.command("generate, unseen values", "generate", model, UNSEEN, repeats=3)

    def generate(self) -> None:
        for name in self.options.models:
            for size in self.sizes[1:]:
                file = self.file("mrs", size)
                self.command(
                    f"generate, {name}", "generate", self.model(name), "--input", file, rows=size
                )

    def lexicalize(self) -> None:
        for size in self.sizes:
            file = self.file("templates", size)
            self.command("lexicalize", "lexicalize", "--input", file, rows=size)

    def inflect(self) -> None:
        for size in self.sizes:
            file = self.file("names", size)
            self.command("inflect", "inflect", "--case", 6, "--input", file, rows=size)

    def check_slots(self) -> None:
        for size in self.sizes:
            file = self.file("texts", size)
            self.command("check-slots, new values", "check-slots", file, "--lang=cs", rows=size)
        for times in (1, 10):
            write_rows(file := self.scratch / "corpus.csv", rows := self.known * times)
            self.command(f"check-slots, the corpus x {times}", "check-slots", file, rows=len(rows))

    def check_long(self) -> None:
        """Long files in which few rows are alike, by the command and from Python."""
        e2e = Path(os.environ["CZNLG_DATA"], "e2e", "trainset.csv")
        files = [("E2E", e2e, len(known := read_rows(e2e)))]
        for size in self.options.rows:
            write_rows(
                file := self.scratch / f"e2e-{size}.csv", [*renamed(known, size, self.options.seed)]
            )
            files += [
                ("E2E with new names", file, size),
                ("Czech, new values", self.file("texts", size), size),
            ]
        code = "import sys, cznlg; cznlg.check_slots(sys.argv[1], workers=int(sys.argv[2]))"
        for name, file, size in files:
            self.command(f"check-slots, {name}", "check-slots", file, rows=size)
            for workers in sorted({1, default_workers()}):
                label = f"API, check_slots with workers={workers}, {name}"
                self.python(label, "-c", code, file, workers, rows=size)

    def evaluate(self) -> None:
        for size in self.sizes:
            file = self.file("texts", size)
            self.command("evaluate", "evaluate", file, "--outputs", file, "--no-meteor", rows=size)

    def corpus(self) -> None:
        for size in self.sizes:
            self.command(
                "corpus stats", "corpus", "stats", self.file("texts", size), "--lang=cs", rows=size
            )
        for size in self.sizes[1:]:
            for tool, out in (("dedup", f"dedup-{size}.csv"), ("split", f"split-{size}")):
                arguments = ("corpus", tool, self.file("texts", size), "--out", self.scratch / out)
                self.command(f"corpus {tool}", *arguments, rows=size)

    def api(self) -> None:
        start = "import sys, cznlg; from cznlg.corpora import *; _, file, model = sys.argv; "
        kinds = {"lexicalize_rows": "templates", "inflect_all": "names"}
        for name, code in PROGRAMS.items():
            for size in self.sizes if self.options.all_sizes else self.sizes[1:2]:
                file, model = self.file(kinds.get(name, "texts"), size), self.model("fast")
                self.python(f"API, {name}", "-c", start + code, file, model, rows=size)

    def reuse(self) -> None:
        """Without reuse, every MR is decoded, in the same batches."""
        for name in self.options.models:
            mrs = [row.mr for row in self.rows(self.options.usual // 4)]
            # The values are inflected beforehand, or whichever came first would do that for both.
            list(self.warm(name).generate_all(mrs))
            generator, start = self.warm(name), time.perf_counter()
            sources = [generator.sources(mr) for mr in mrs]
            decoded = {}
            for batch in generator.search_batches(sources):
                decoded.update(zip(batch, generator.decode(batch), strict=True))
            for mr, source in zip(mrs, sources, strict=True):
                generator.finish(mr, decoded[source])
            label = f"API, {name}, {len(mrs)} rows"
            show(f"{label}, each decoded", time.perf_counter() - start, len(mrs))
            generator, start = self.warm(name), time.perf_counter()
            list(generator.generate_all(mrs))
            label += f", {len(decoded)} patterns decoded"
            show(label, time.perf_counter() - start, len(mrs))

    def warm(self, name: str) -> "Generator":
        generator = cznlg.load(self.model(name))
        generator.generate(UNSEEN)
        return generator

    def latency(self) -> None:
        """The median time of one call, for each pattern of the test set."""
        for name in self.options.models:
            generator, values = self.warm(name), Values(self.options.seed)
            mrs = {generator.sources(row.mr): row.mr for row in self.known[-TEST_ROWS:]}.values()
            for kind, each in {
                "a new pattern": mrs,
                "a seen pattern": mrs,
                "a seen pattern with new values": [*map(values.renewed, mrs)],
            }.items():
                seconds = []
                for mr in each:
                    start = time.perf_counter()
                    generator.generate(mr)
                    seconds.append(time.perf_counter() - start)
                show(f"API, {name}, {kind}", statistics.median(seconds))

    def bulk(self) -> None:
        model = self.model(name := self.options.models[0])
        generator = cznlg.load(model)
        for size in self.options.rows:
            values, patterns = set(), set()
            with (path := self.scratch / f"bulk-{size}.txt").open("w", encoding="utf-8") as file:
                for row in varied(self.known, size, self.options.seed):
                    values.update((item.slot, item.value) for item in row.mr.items if item.value)
                    patterns.update(generator.validate(row.mr))
                    file.write(f"{row.mr}\n")
            label = f"generate, {name}, {len(values):,} values in {len(patterns)} patterns"
            files = ("--input", path, "--output", self.scratch / f"out-{size}")
            self.command(label, "generate", model, *files, rows=size)

    def complete(self) -> None:
        words = ("--mention", "dog", "--mention", "river")
        self.command("complete", "complete", self.options.hub, "--prompt", "Yesterday", *words)

    def train(self) -> None:
        for name in TRAINING:
            self.model(name)


def main() -> None:
    def names(text: str) -> list[str]:
        return text.split(",")

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK_DIR")
    parser.add_argument("--only", type=names, default=QUICK, help=f"of {', '.join(QUICK + SLOW)}")
    parser.add_argument("--models", type=names, default=["lemma-tag"], help=", ".join(TRAINING))
    parser.add_argument(
        "--rows",
        type=lambda text: [*map(int, names(text))],
        default=[100_000],
        help="for bulk and check-long",
    )
    parser.add_argument("--usual", type=int, default=TEST_ROWS, help="the usual number of rows")
    parser.add_argument("--all-sizes", action="store_true", help="time the API on all three sizes")
    parser.add_argument("--hub", default="openai-community/gpt2", help="the model for complete")
    parser.add_argument("--seed", type=int, default=1, help="other seeds give other rows and names")
    options = parser.parse_args()
    if unknown := {*options.only} - {*QUICK, *SLOW} | {*options.models} - {*TRAINING}:
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    # As pip does on installing. A checkout would otherwise be compiled anew at each start wherever
    # Python may not write bytecode.
    for folder in (*cznlg.__path__, *cznlg.cli.__path__):
        compileall.compile_dir(folder, quiet=2)
    print("| | Time | Rows a second | Peak memory |\n|---|---:|---:|---:|")
    # A child starts with its parent's peak memory, so a small process starts the commands.
    with (
        multiprocessing.get_context("spawn").Pool(1) as launcher,
        tempfile.TemporaryDirectory() as scratch,
    ):
        bench = Bench(options, Path(scratch), launcher)
        for part in options.only:
            getattr(bench, part.replace("-", "_"))()


if __name__ == "__main__":
    main()
