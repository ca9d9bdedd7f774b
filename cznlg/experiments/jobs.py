"""Training each model once, and generating with it for all the variants that share it."""

import multiprocessing
import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..corpora.writing import write_whole
from ..errors import InputError, located
from ..settings import Settings
from .config import Experiment
from .store import DECODING_ONLY, Generated, Run, Store, training_key
from .table import Results

if TYPE_CHECKING:
    from ..decoding.generator import Generator


@dataclass(frozen=True)
class Job:
    """A model to train or load, and its runs that have no outputs yet."""

    label: str
    training: Settings
    runs: tuple[Settings, ...]


class Bench(Protocol):
    """What all the jobs of an experiment share: a corpus of MRs, or one of images."""

    @property
    def store(self) -> Store: ...

    def train(self, folder: Path, settings: Settings, progress: bool) -> None: ...

    def generate(self, generator: "Generator") -> dict[str, Generated]: ...

    def score(self, experiment: Experiment, runs: Mapping[str, Sequence[Run]]) -> Results: ...


def pending_jobs(experiment: Experiment, store: Store) -> list[Job]:
    """Seed by seed, so that a stopped experiment has whole tables for its first seeds."""
    sharing = defaultdict(list)
    for variant in experiment.variants:
        sharing[training_key(variant.settings)].append(variant)
    jobs = []
    for seed in experiment.seeds:
        for variants in sharing.values():
            runs = [variant.settings.changed(seed=seed) for variant in variants]
            rnnlm = any(run.lexicalizer == "rnnlm" for run in runs)
            training = runs[0].changed(lexicalizer="rnnlm" if rnnlm else "frequent")
            others = f" and {len(variants) - 1} more" if variants[1:] else ""
            if missing := tuple(run for run in runs if not _has_outputs(store, run)):
                jobs.append(Job(f"{variants[0].name}{others}, seed {seed}", training, missing))
    return jobs


def _has_outputs(store: Store, settings: Settings) -> bool:
    return store.run(settings).is_file()


def run_jobs(bench: Bench, jobs: Sequence[Job], processes: int, progress: bool) -> None:
    processes = min(processes, len(jobs))
    finished = (
        _in_parallel(bench, jobs, processes)
        if processes > 1
        else (_work(bench, job, progress) for job in jobs)
    )
    for number, job in enumerate(finished, 1):
        if progress:
            print(f"Finished {number} of {len(jobs)}: {job.label}.", file=sys.stderr)


def _in_parallel(bench: Bench, jobs: Sequence[Job], processes: int) -> Iterator[Job]:
    import torch

    threads = max(1, torch.get_num_threads() // processes)
    # A forked process would inherit torch's thread pools, and could not use a GPU.
    context = multiprocessing.get_context("spawn")
    waiting = iter(jobs)
    running: set[Future[Job]] = set()
    try:
        with ProcessPoolExecutor(processes, context, _use_threads, (threads,)) as pool:
            while True:
                # Nothing is queued ahead, so that no job starts after an error or Ctrl-C.
                for job in islice(waiting, processes - len(running)):
                    running.add(pool.submit(_work, bench, job, False))
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
    except BrokenProcessPool as error:
        raise InputError(
            "A training process ended abruptly, perhaps for lack of memory. Finished runs are "
            "kept; run the same command again, with fewer --jobs."
        ) from error


def _use_threads(threads: int) -> None:
    import torch

    torch.set_num_threads(threads)


def _work(bench: Bench, job: Job, progress: bool) -> Job:
    with located(job.label):
        model, seconds = _model(bench, job.training, progress)
        morphodita = os.environ.get("CZNLG_MORPHODITA")
        for settings in job.runs:
            generator = model.configured(**settings.model_dump(include={*DECODING_ONLY}))
            run = Run(
                settings=settings.model_dump(mode="json"),
                morphodita=Path(morphodita).name if morphodita else None,
                train_seconds=seconds,
                curves=model.curves,
                splits=bench.generate(generator),
            )
            bench.store.write(settings, run)
    return job


def _model(bench: Bench, settings: Settings, progress: bool) -> tuple["Generator", float | None]:
    from ..training.folder import MANIFEST, load_model

    folder = bench.store.model(settings)
    clock = folder / "train-seconds.txt"
    if not (folder / MANIFEST).is_file():
        # Checkpoints beside the folder mean that part of the time was spent by an earlier process.
        resumed = any(folder.parent.glob(f"{folder.name}.*/*/*"))
        start = time.monotonic()
        bench.train(folder, settings, progress)
        if not resumed:
            write_whole(clock, f"{time.monotonic() - start:.2f}\n".encode())
    # Always from the folder: the texts are then those of `cznlg generate`, resumed or not.
    return load_model(folder), float(clock.read_bytes()) if clock.is_file() else None
