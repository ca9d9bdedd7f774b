"""Wall time and peak memory of the Czech commands, start-up included, and the API's latency.

Usage: CZNLG_DATA=... python benchmarks/commands.py WORK_DIR

It trains four models, about ten minutes on two cores. Those already in WORK_DIR are reused.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path


def measure(label: str, *arguments: str | Path, repeats: int = 3) -> None:
    seconds, memory = [], 0
    for _ in range(repeats):
        start = time.perf_counter()
        command = [sys.executable, "-m", "cznlg", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (
            (0, 1) if "check-slots" in arguments else (0,)
        ):
            sys.exit(f"Failed: {' '.join(command)}")
        seconds.append(time.perf_counter() - start)
        memory = max(memory, usage.ru_maxrss)
    print(f"| {label} | {statistics.median(seconds):.2f} s | {memory / 1024:.0f} MB |", flush=True)


def latency(label: str, folder: Path, file: Path) -> None:
    import cznlg
    from cznlg.corpora import read_rows

    generator = cznlg.load(folder)
    mrs = {generator.sources(row.mr): row.mr for row in read_rows(file)}.values()
    for kind in ("new", "seen"):
        seconds = []
        for mr in mrs:
            start = time.perf_counter()
            generator.generate(mr)
            seconds.append(time.perf_counter() - start)
        print(
            f"| API, {label}, one {kind} pattern | {1000 * statistics.median(seconds):.1f} ms | |"
        )


def main(work: Path) -> None:
    test = Path(os.environ["CZNLG_DATA"], "cs-restaurant", "test.csv")
    mr = "inform(name=Ananta,area=Karlín)"
    for name, options in {
        "word-forms": ["--lang", "cs", "--mode", "word-forms"],
        "lemma-tag": ["--lang", "cs", "--mode", "lemma-tag"],
        "fast": ["--lang", "cs", "--preset", "fast"],
        "sample": ["--data", "sample"],
    }.items():
        if not (work / name).exists():
            measure(
                f"train {' '.join(options)}", "train", *options, "--out", work / name, repeats=1
            )
    header, *rows = test.read_text("utf-8").splitlines(keepends=True)
    tenfold = work / "tenfold.csv"
    tenfold.write_text("".join([header, *rows * 10]), "utf-8")
    measure("--help", "--help")
    measure("lexicalize, one template", "lexicalize", "--mr", mr, "X-name je v X-area .")
    measure("generate, one MR", "generate", work / "word-forms", mr)
    for size, file in ((len(rows), test), (10 * len(rows), tenfold)):
        measure(f"check-slots, {size} rows", "check-slots", file)
        measure(f"lexicalize, {size} rows", "lexicalize", "--input", file)
        for name in ("lemma-tag", "word-forms", "fast"):
            measure(
                f"generate, {name}, {size} rows",
                "generate",
                work / name,
                "--input",
                file,
                repeats=1,
            )
    for name in ("lemma-tag", "word-forms", "fast"):
        latency(name, work / name, test)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
