"""Grids of settings and seeds, from a config file to a results table."""

from .config import Experiment, Variant, packaged_experiments, read_experiment
from .run import run_experiment
from .table import Cell, Results

__all__ = [
    "Cell",
    "Experiment",
    "Results",
    "Variant",
    "packaged_experiments",
    "read_experiment",
    "run_experiment",
]
