"""Time and peak memory of grid and constrained beam search beside flags, on CommonGen dev.

Usage: python benchmarks/searches.py MODEL_WITH_FLAGS MODEL_WITHOUT [SETS]

Each search runs in a process of its own, on one thread, and is timed by the CPU's clock.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from decode import peak_megabytes


def measure(model: str, search: str, guard: bool, count: int) -> tuple[float, float]:
    import torch

    import cznlg
    from cznlg.corpora import load_corpus

    torch.set_num_threads(1)
    first, *mrs = dict.fromkeys(row.mr for row in load_corpus("commongen").dev)
    mrs = mrs[:: len(mrs) // count][:count]
    generator = cznlg.load(model, search=search, guard=guard)
    generator.generate(first)
    start = time.process_time()
    list(generator.generate_all(mrs))
    return 1000 * (time.process_time() - start) / len(mrs), peak_megabytes()


def main(flagged: str, plain: str, count: str = "32") -> None:
    print("| Search | ms a text | Peak MB |\n|---|---:|---:|")
    for label, *options in (
        ("Beam, no flags", plain, "beam", False),
        ("Beam, flags and guard", flagged, "beam", True),
        ("Grid, no flags", plain, "grid", False),
        ("Constrained, no flags", plain, "constrained", False),
    ):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            milliseconds, memory = pool.submit(measure, *options, int(count)).result()
        print(f"| {label} | {milliseconds:.0f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
