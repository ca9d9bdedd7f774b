"""Evaluations and tallies as plain text."""

from typing import TYPE_CHECKING

from .scores import METRICS

if TYPE_CHECKING:
    from .evaluate import Evaluation
    from .tally import Tally

# JSON key -> label and decimals.
_FIGURES = {name: (metric.label, metric.decimals) for name, metric in METRICS.items()} | {
    "bleu_by_mr": ("BLEU, mean over MRs", 2),
    "ser": ("Slot error rate %", 2),
    "slots": ("  slots", 0),
    "missing": ("  missing", 0),
    "added": ("  added", 0),
    "wrong": ("  wrong", 0),
    "met": ("Constraints met %", 2),
    "met_seen": ("  seen in training", 2),
    "met_unseen": ("  unseen", 2),
}


def format_evaluation(evaluation: "Evaluation") -> str:
    """A column for each system, and a row for each figure that was computed."""
    first, *others = evaluation.results
    records = [result.to_json() for result in evaluation.results]
    table = [["", *(result.system for result in evaluation.results)]]
    for key, (label, decimals) in _FIGURES.items():
        values = [record[key] for record in records]
        if any(value is not None for value in values):
            table.append([label, *("-" if v is None else f"{v:.{decimals}f}" for v in values)])
    parts = [_aligned(table)]
    for result in others:
        table = [[f"{result.system} minus {first.system}", "difference", "95% interval", "p"]]
        for key, each in result.versus_first.items():
            label, decimals = _FIGURES[key]
            gap, low, high = (f"{v:+.{decimals}f}" for v in (each.difference, each.low, each.high))
            table.append([label, gap, f"{low} to {high}", f"{each.p:.3f}"])
        parts.append(_aligned(table))
    return "\n\n".join([*parts, f"BLEU signature: {first.scores.signature}"])


def format_tally(tally: "Tally") -> str:
    rows: list[list[object]]
    if tally.errors:
        header = ["system", "texts", *tally.errors[0].errors, "no error", "unmarked"]
        rows = [
            [e.system, e.texts, *e.errors.values(), e.no_error, e.unmarked] for e in tally.errors
        ]
    else:
        header = ["systems", "first better", "second better", "same", "unmarked", "sign test p"]
        rows = [
            [
                f"{p.first} vs {p.second}",
                *(p.first_better, p.second_better, p.same, p.unmarked),
                f"{p.p:.3g}",
            ]
            for p in tally.preferences
        ]
    return _aligned([header, *([str(cell) for cell in row] for row in rows)])


def _aligned(table: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return "\n".join(
        "  ".join([label.ljust(first), *map(str.rjust, cells, widths, strict=True)])
        for label, *cells in table
    )
