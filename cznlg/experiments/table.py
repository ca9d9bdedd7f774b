"""The results table, for a terminal, a spreadsheet and a README."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean, stdev

from .columns import COLUMNS
from .config import Experiment, Variant

_LEVELS = (0.05, 0.01)


@dataclass(frozen=True)
class Cell:
    """A figure for each seed (None if unknown), and the p-value against the baseline."""

    values: tuple[float | None, ...]
    p: float | None = None

    @property
    def mean(self) -> float | None:
        return fmean(self._known) if self._known else None

    @property
    def deviation(self) -> float | None:
        """The sample standard deviation, which one seed does not have."""
        return stdev(self._known) if len(self._known) > 1 else None

    @property
    def _known(self) -> list[float]:
        return [value for value in self.values if value is not None]

    def format(self, decimals: int) -> str:
        if self.mean is None:
            return "-"
        spread = "" if self.deviation is None else f" ±{self.deviation:.{decimals}f}"
        marks = "*" * sum(self.p is not None and self.p < level for level in _LEVELS)
        return f"{self.mean:.{decimals}f}{spread}{marks}"


@dataclass(frozen=True)
class Results:
    """`cells[variant][column]`. `str()` gives the table for a terminal."""

    experiment: Experiment
    cells: Mapping[str, Mapping[str, Cell]]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        table = self._table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in table)
        return "\n".join([*lines, "", *self._legend()])

    def to_markdown(self) -> str:
        header, *rows = ([*map(_escaped, row)] for row in self._table())
        rule = ["---", *["---:"] * (len(header) - 1)]
        lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
        return "\n".join([*lines, "", *(f"- {_escaped(note)}" for note in self._legend()), ""])

    def to_csv(self) -> str:
        """Plain numbers: each figure's mean, deviation, p-value, published value and seeds."""
        records = [dict(self._record(variant)) for variant in self.experiment.variants]
        used = [key for key in records[0] if any(each[key] is not None for each in records)]
        text = io.StringIO()
        writer = csv.DictWriter(text, used, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
        return text.getvalue()

    def _record(self, variant: Variant) -> Iterator[tuple[str, str | float | None]]:
        # The space keeps a spreadsheet from running the name as a formula.
        yield "variant", " " * variant.name.startswith(("=", "+", "-", "@")) + variant.name
        cells = self.cells[variant.name]
        for key, cell in cells.items():
            yield key, _rounded(cell.mean)
            yield f"{key}_sd", _rounded(cell.deviation)
            yield f"{key}_p", _rounded(cell.p)
            yield f"{key}_published", variant.published.get(key)
        for key, cell in cells.items():
            for seed, value in zip(self.experiment.seeds, cell.values, strict=True):
                yield f"{key}_seed{seed}", _rounded(value)

    def _table(self) -> list[list[str]]:
        variants = self.experiment.variants
        columns = [["Variant", *(variant.name for variant in variants)]]
        for key in self.experiment.columns:
            ours = [self.cells[variant.name][key] for variant in variants]
            theirs = [Cell((variant.published.get(key),)) for variant in variants]
            label, decimals = COLUMNS[key].label, COLUMNS[key].decimals
            for title, cells in ((label, ours), (f"{label} (published)", theirs)):
                if any(cell.mean is not None for cell in cells):
                    columns.append([title, *(cell.format(decimals) for cell in cells)])
        return [list(row) for row in zip(*columns, strict=True)]

    def _legend(self) -> Iterator[str]:
        experiment = self.experiment
        seeds = ", ".join(map(str, experiment.seeds))
        over = "mean ± standard deviation over seeds" if experiment.seeds[1:] else "seed"
        yield f"The {experiment.split} split; {over} {seeds}."
        if experiment.baseline is not None:
            yield (
                f"Overlap scores that differ from those of '{experiment.baseline}' by paired "
                f"bootstrap: * p < {_LEVELS[0]}, ** p < {_LEVELS[1]}."
            )
        yield from self.notes


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _escaped(text: str) -> str:
    return re.sub(r"[\\|*_`\[\]]|<(?! )", r"\\\g<0>", text)
