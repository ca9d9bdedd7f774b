"""Removing rows that repeat an earlier one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..corpora import Row, write_rows
from ..evaluation.consistency import duplicates
from ..mentions import Domain
from ..realization.delexicalize import delexicalize
from .material import Material, patterns_of


def deduplicate(rows: Sequence[Row], domain: Domain | None = None) -> list[Row]:
    """The first row with each MR and text; given a domain, whatever their values."""
    compared = rows
    if domain is not None:
        compared = [
            Row(pattern, delexicalize(domain, row.mr, row.text))
            for row, pattern in zip(rows, patterns_of(domain, rows), strict=True)
        ]
    numbered = [replace(row, number=i) for i, row in enumerate(compared)]
    repeats = {i for same in duplicates(numbered) for i in same[1:]}
    return [row for i, row in enumerate(rows) if i not in repeats]


def dedup_corpus(
    file: str | Path,
    out: str | Path,
    *,
    delexicalized: bool = False,
    lang: str | None = None,
    lexicon: str | Path | None = None,
    overwrite: bool = False,
) -> tuple[int, int]:
    """Write the rows that are no repeats. Returns how many were kept, and how many removed."""
    material = Material.load(file, lang, lexicon)
    rows = material.one_split("dedup")
    material.check_free(Path(out), overwrite)
    kept = deduplicate(rows, material.domain if delexicalized else None)
    write_rows(out, kept)
    return len(kept), len(rows) - len(kept)
