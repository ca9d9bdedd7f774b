"""Whether a difference between two systems is more than chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ..errors import InputError
from .ngrams import Floats
from .scores import METRICS, Scores


@dataclass(frozen=True)
class Comparison:
    """The system's score minus the baseline's, its 95% interval, and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def paired_bootstrap(
    baseline: Scores | Sequence[Scores],
    system: Scores | Sequence[Scores],
    metric: str = "bleu",
    *,
    samples: int = 1000,
    seed: int = 0,
) -> Comparison:
    """Compare two systems scored on the same segments, each as one run or as a run for each seed.

    A sample draws the same segments for both, and draws each system's runs anew, so that a lucky
    training seed counts as chance too.
    """
    if samples < 1:
        raise InputError("a bootstrap needs at least one sample")
    sides = [_statistics(runs, metric) for runs in (baseline, system)]
    sizes = sorted({len(rows) for runs in sides for rows in runs})
    if len(sizes) > 1:
        raise InputError(f"runs scored on {sizes[0]} and {sizes[-1]} segments cannot be paired")
    [size], formula = sizes, METRICS[metric].from_sums

    def difference(weights: Floats, sides: list[list[Floats]]) -> float:
        old, new = (fmean(formula((weights @ rows).tolist()) for rows in runs) for runs in sides)
        return new - old

    random = np.random.default_rng(seed)
    drawn = np.empty(samples)
    for sample in range(samples):
        weights = np.bincount(random.integers(size, size=size), minlength=size)
        runs = [[side[i] for i in random.integers(len(side), size=len(side))] for side in sides]
        drawn[sample] = difference(weights.astype(np.float64), runs)
    low, high = np.percentile(drawn, [2.5, 97.5])
    rarer = min(int((drawn <= 0).sum()), int((drawn >= 0).sum()))
    p = min(1.0, 2 * (rarer + 1) / (samples + 1))
    return Comparison(difference(np.ones(size), sides), float(low), float(high), p)


def _statistics(runs: Scores | Sequence[Scores], metric: str) -> list[Floats]:
    runs = [runs] if isinstance(runs, Scores) else runs
    if not runs:
        raise InputError("each system needs at least one run")
    known = [name for name in METRICS if all(name in run.statistics for run in runs)]
    if metric not in known:
        raise InputError(f"no statistics for {metric!r}; choose from {', '.join(known)}")
    return [run.statistics[metric] for run in runs]


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value of so uneven a split between two equally good systems."""
    trials = wins + losses
    tail = sum(math.comb(trials, k) for k in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << trials))
