"""Counting the marks on filled rating sheets."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from ..corpora import Table, read_table
from ..corpora.tables import column_key
from ..errors import InputError
from ..text import normalize
from .sheet import ERRORS, ID, KEY_SUFFIX, MARKS, NO_ERROR, PREFERENCES, TEXTS, Key, read_key
from .significance import sign_test

_YES = {"x", "×", "✓", "✔", "y", "yes", "true", "ano", "pravda"}
_NO = {"", "-", "n", "no", "false", "ne", "nepravda"}
_HEADINGS = {ID, *(column_key(name) for names in MARKS.values() for name in names)}

# For each row id that one rater marked, the columns marked and their counts.
Ratings = dict[str, Counter[str]]


@dataclass(frozen=True)
class ErrorCounts:
    """A system's texts, once for each sheet. An unmarked text counts as neither right nor wrong."""

    system: str
    texts: int
    errors: dict[str, int]
    no_error: int
    unmarked: int


@dataclass(frozen=True)
class Preference:
    """Rows won by each system, by the raters' majority, and the sign test's two-sided p-value."""

    first: str
    second: str
    first_better: int
    second_better: int
    same: int
    unmarked: int
    p: float


@dataclass(frozen=True)
class Tally:
    sheets: int
    errors: tuple[ErrorCounts, ...] = ()
    preferences: tuple[Preference, ...] = ()


def tally(sheets: Sequence[str | Path], key: str | Path | None = None) -> Tally:
    """Count copies of one sheet, one for each rater. The key is looked for beside them."""
    paths = [Path(sheet) for sheet in sheets]
    if not paths:
        raise InputError("give at least one sheet")
    for path, count in Counter(path.resolve() for path in paths).items():
        if count > 1:
            raise InputError(f"{path} is given {count} times")
    tables = [read_table(path, _HEADINGS) for path in paths]
    found = read_key(key) if key else _find_key(paths, tables[0])
    raters = [_ratings(table, found) for table in tables]
    if found.task == "errors":
        return Tally(len(raters), errors=tuple(_errors(s, found, raters) for s in found.systems))
    pairs = combinations(found.systems, 2)
    return Tally(len(raters), preferences=tuple(_preference(*p, found, raters) for p in pairs))


def _column(table: Table, name: str) -> list[str]:
    index = table.find([column_key(name)])
    if index is None:
        raise InputError(f"{table.source} has no column called {name!r}")
    return [row[index] for row in table.rows]


def _find_key(paths: list[Path], table: Table) -> Key:
    """Raters rename their copies, so a key is known by its ids."""
    ids = set(_column(table, ID))
    for folder in dict.fromkeys(path.parent for path in paths):
        for path in sorted(folder.glob(f"*{KEY_SUFFIX}")):
            try:
                key = read_key(path)
            except InputError:
                continue  # some other program's file
            if ids & key.entries.keys():
                return key
    raise InputError(f"the key of {table.source} is not beside it; name the key with --key")


def _ratings(table: Table, key: Key) -> Ratings:
    marks = {name: _column(table, name) for name in MARKS[key.task]}
    shown = zip(*(_column(table, name) for name in TEXTS[key.task]), strict=True)
    known = {entry.texts for entry in key.entries.values()}
    ratings: Ratings = {}
    for i, (name, cells) in enumerate(zip(_column(table, ID), shown, strict=True)):
        where = f"{table.source}, row {i + 1}"
        if name not in key.entries:
            raise InputError(f"{where}: the id {name!r} is not in the key")
        where += f" (id {name})"
        if name in ratings:
            raise InputError(f"{where}: this row is in the sheet twice")
        # Saving can damage letters, so only a text that belongs to another row is an error.
        texts = tuple(map(normalize, cells))
        if texts != key.entries[name].texts and texts in known:
            raise InputError(f"{where}: the text is another row's; were only some columns sorted?")
        row = +Counter({c: _mark(cells[i], f"{where}, column {c!r}") for c, cells in marks.items()})
        if len(row) > 1 and (key.task == "preference" or NO_ERROR in row):
            raise InputError(f"{where}: the marks for {' and '.join(row)} contradict each other")
        ratings[name] = row
    return {name: row for name, row in ratings.items() if row}


def _mark(cell: str, where: str) -> int:
    mark = cell.casefold().removesuffix(".0").removesuffix(",0")
    if mark in _YES or mark in _NO:
        return int(mark in _YES)
    if mark.isdecimal() and len(mark) <= 2:
        return int(mark)
    raise InputError(f"{where}: {cell!r} is not a mark; type x or a count, or leave it empty")


def _errors(system: str, key: Key, raters: list[Ratings]) -> ErrorCounts:
    ids = [name for name, entry in key.entries.items() if system in entry.systems]
    rows = [rater[name] for rater in raters for name in ids if name in rater]
    errors = {kind: sum(row[kind] for row in rows) for kind in ERRORS}
    texts = len(ids) * len(raters)
    return ErrorCounts(system, texts, errors, sum(NO_ERROR in r for r in rows), texts - len(rows))


def _preference(first: str, second: str, key: Key, raters: list[Ratings]) -> Preference:
    # Raters of one row are not independent trials, so each row gets one verdict.
    outcomes: dict[str | None, int] = defaultdict(int)
    unmarked = 0
    for name, entry in key.entries.items():
        if set(entry.systems) == {first, second}:
            votes = Counter(mark for rater in raters for mark in rater.get(name, ()))
            a, b, _ = (votes[mark] for mark in PREFERENCES)
            if votes:
                outcomes[None if a == b else entry.systems[b > a]] += 1
            else:
                unmarked += 1
    wins, losses = outcomes[first], outcomes[second]
    p = sign_test(wins, losses)
    return Preference(first, second, wins, losses, outcomes[None], unmarked, p)
