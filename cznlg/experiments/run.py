"""An experiment as a whole: train what is missing, score, and write the results."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..corpora.writing import write_whole
from ..errors import InputError, unknown
from .captions import CaptionBench
from .config import Experiment, read_experiment
from .curves import plot_curves
from .jobs import Bench, pending_jobs, run_jobs
from .rows import RowBench
from .store import Run, training_key
from .table import Results


def run_experiment(
    config: str | Path | Experiment,
    out: str | Path | None = None,
    *,
    jobs: int = 1,
    seeds: Sequence[int] = (),
    train: bool = True,
    score: bool = True,
    progress: bool = True,
) -> Results | None:
    """Make the runs that `out` lacks and then, with `score`, the table and the curves.

    `out` defaults to experiments/NAME. `seeds` picks some of the config's seeds. Without `train`,
    a missing run is an error.
    """
    experiment = config if isinstance(config, Experiment) else read_experiment(config)
    if jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, not {jobs}.")
    for seed in set(seeds) - set(experiment.seeds):
        raise unknown("seed", str(seed), map(str, experiment.seeds))
    if seeds:
        experiment = replace(experiment, seeds=tuple(s for s in experiment.seeds if s in seeds))
    out = Path("experiments", experiment.name) if out is None else Path(out)
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Choose a folder for the experiment with --out.")

    bench: Bench = (CaptionBench if experiment.captions else RowBench).of(experiment, out)
    pending = pending_jobs(experiment, bench.store)
    if pending and not train:
        raise InputError(
            f"{out / 'runs'} lacks {sum(len(job.runs) for job in pending)} runs for these settings "
            f"and this corpus; the first is that of {pending[0].label}."
        )
    run_jobs(bench, pending, jobs, progress)
    if not score:
        return None
    runs = {
        variant.name: [bench.store.read(variant.settings.changed(seed=s)) for s in experiment.seeds]
        for variant in experiment.variants
    }
    results = bench.score(experiment, runs)
    # Without the byte order mark, Excel misreads UTF-8.
    write_whole(out / "results.csv", results.to_csv().encode("utf-8-sig"))
    write_whole(out / "results.md", results.to_markdown().encode())
    _write_texts_and_curves(experiment, runs, out)
    return results


def _write_texts_and_curves(
    experiment: Experiment, runs: Mapping[str, Sequence[Run]], out: Path
) -> None:
    models: dict[str, tuple[str, str, dict[int, dict[str, list[float]]]]] = {}
    for number, variant in enumerate(experiment.variants, 1):
        # The number keeps apart names that differ only in case or punctuation.
        stem = "-".join([f"{number:02}", *re.findall(r"\w+", variant.name[:60].lower())])
        key = training_key(variant.settings)
        _, _, curves = models.setdefault(key, (stem, variant.name, {}))
        for seed, run in zip(experiment.seeds, runs[variant.name], strict=True):
            curves.setdefault(seed, {}).update(run.curves)
            lines = "".join(f"{text}\n" for text in run.splits[experiment.split].texts)
            path = out / "texts" / f"{stem}-seed{seed}.txt"
            write_whole(path, lines.encode())
    for stem, name, curves in models.values():
        path = out / "curves" / f"{stem}.png"
        write_whole(path, plot_curves(name, curves))
