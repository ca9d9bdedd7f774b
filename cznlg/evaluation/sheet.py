"""A blinded, shuffled sheet of outputs for people to rate, and its key."""

import csv
import hashlib
import io
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from string import ascii_uppercase
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from ..corpora import read_rows, read_text
from ..errors import InputError
from .systems import Systems, read_systems

Task = Literal["errors", "preference"]

ID, NO_ERROR, KEY_SUFFIX = "id", "no error", ".key.json"
ERRORS = {
    "meaning": "a fact is missing, added or wrong",
    "repetition": "a word or a fact is repeated",
    "fluency": "the sentence is ungrammatical or unnatural",
    "impossible to lexicalize": "no form of a value would fit where it stands",
    "wrong form": "a value is in the wrong form, and another would fit",
}
PREFERENCES = {
    "A better": "text A says the MR better",
    "B better": "text B says the MR better",
    "same": "neither is better",
}
MARKS: dict[Task, dict[str, str]] = {
    "errors": {**ERRORS, NO_ERROR: "you have read the text and found none of these"},
    "preference": PREFERENCES,
}
TEXTS: dict[Task, tuple[str, ...]] = {"errors": ("text",), "preference": ("text A", "text B")}


@dataclass(frozen=True)
class Entry:
    """A row of the sheet. One text is that of all `systems`; two are one for each."""

    mr: str
    texts: tuple[str, ...]
    systems: tuple[str, ...]


@dataclass(frozen=True)
class Key:
    """Who wrote each row, by the row's id."""

    task: Task
    systems: tuple[str, ...]
    entries: dict[str, Entry]


def make_sheet(
    file: str | Path,
    outputs: Sequence[str | Path],
    out: str | Path,
    task: Task = "errors",
    rows: int | None = None,
    seed: int = 0,
    delimiter: str = ",",
) -> Path:
    """Write a sheet for `rows` inputs drawn at random, or for all. Returns the path of its key."""
    out = Path(out)
    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{out}: the name must end in .csv or .xlsx")
    if task not in MARKS:
        raise InputError(f"there is no task {task!r}; choose from {', '.join(MARKS)}")
    if delimiter not in (",", ";"):
        raise InputError(f"the delimiter must be ',' or ';', not {delimiter!r}")
    if rows is not None and rows < 1:
        raise InputError("a sheet needs at least one row")
    key = _draw(read_systems(outputs, read_rows(file)), task, rows, random.Random(seed))

    # The id comes last, so that no row ends in the empty cells that Excel may leave out of a CSV.
    table = [["mr", *TEXTS[task], *MARKS[task], "comment", ID]]
    blanks = [""] * (len(MARKS[task]) + 1)
    table += [[entry.mr, *entry.texts, *blanks, name] for name, entry in key.entries.items()]
    sheet = _csv(table, delimiter) if out.suffix.lower() == ".csv" else _workbook(table, task)
    key_path = out.with_suffix(KEY_SUFFIX)
    _write_new(out, sheet, key_path, TypeAdapter(Key).dump_json(key, indent=1))
    return key_path


def read_key(path: str | Path) -> Key:
    try:
        key = TypeAdapter(Key).validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path} is not the key of a rating sheet") from error
    for name, entry in key.entries.items():
        paired = key.task == "errors" or len(set(entry.systems)) == len(entry.systems) == 2
        if not paired or not set(entry.systems) <= set(key.systems):
            raise InputError(f"{path}: the systems of row {name} are not those of the key")
    return key


def _draw(systems: Systems, task: Task, rows: int | None, chance: random.Random) -> Key:
    names = systems.names
    if len(set(names)) < len(names):
        raise InputError("the same file of outputs is given twice")
    if task == "preference" and len(names) < 2:
        raise InputError("a preference sheet needs the outputs of at least two systems")
    # A corpus repeats MRs, and nobody should have to rate the same thing twice.
    mrs = [str(group[0].mr) for group in systems.groups]
    inputs = list(dict.fromkeys(zip(mrs, zip(*systems.texts, strict=True), strict=True)))
    if task == "preference":
        inputs = [(mr, texts) for mr, texts in inputs if len(set(texts)) > 1]
        if not inputs:
            raise InputError("the systems' outputs are identical, so there is nothing to prefer")

    entries = []
    for mr, texts in chance.sample(inputs, min(rows or len(inputs), len(inputs))):
        said = dict(zip(names, texts, strict=True))
        if task == "errors":
            for text in dict.fromkeys(texts):
                entries.append(Entry(mr, (text,), tuple(n for n in names if said[n] == text)))
        else:
            for a, b in (chance.sample(pair, 2) for pair in combinations(names, 2)):
                if said[a] != said[b]:
                    entries.append(Entry(mr, (said[a], said[b]), (a, b)))
    chance.shuffle(entries)
    # With the digest in every id, a sheet cannot be tallied with another sheet's key.
    digest = hashlib.sha256(repr(entries).encode()).hexdigest()[:6]
    return Key(task, tuple(names), {f"r{digest}-{n}": e for n, e in enumerate(entries, 1)})


def _csv(table: list[list[str]], delimiter: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell for cell in row]
        for row in table
    )
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _workbook(table: list[list[str]], task: Task) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Ratings", "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for row in table:
        sheet.append([ILLEGAL_CHARACTERS_RE.sub("\ufffd", text) or None for text in row])
    for cells in sheet.iter_rows():
        for cell in cells:
            cell.alignment = wrapped
            if cell.value:
                cell.data_type, cell.quotePrefix = "s", True  # never a formula, even once edited
    for letter, cell in zip(ascii_uppercase, sheet[1], strict=False):
        cell.font = Font(bold=True)
        narrow = cell.value in (*MARKS[task], ID)
        sheet.column_dimensions[letter].width = 13 if narrow else 45
    sheet.auto_filter.ref = sheet.dimensions

    guide = book.create_sheet("Instructions")
    guide.append(["Compare each text with its MR, and type x in the columns that apply."])
    for name, meaning in MARKS[task].items():
        guide.append([f"{name}: {meaning}"])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _write_new(sheet_path: Path, sheet: bytes, key_path: Path, key: bytes) -> None:
    """Ratings cannot be made again, and are worthless without their key: replace neither."""
    created = []
    try:
        sheet_path.parent.mkdir(parents=True, exist_ok=True)
        same_key = key_path.is_file() and key_path.read_bytes() == key
        for path, data in [(sheet_path, sheet)] + ([] if same_key else [(key_path, key)]):
            with path.open("xb") as file:
                created.append(path)
                file.write(data)
    except OSError as error:
        for path in created:
            path.unlink()
        if isinstance(error, FileExistsError):
            raise InputError(
                f"{error.filename} already exists and is never overwritten; choose another name"
            ) from error
        raise InputError(f"{sheet_path} cannot be written: {error.strerror}") from error
