"""Any file with a header and rows: CSV, TSV, xlsx, JSON and JSON Lines."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import decode, read_bytes, source_name, split_lines
from .workbooks import is_workbook, read_sheets

_DELIMITERS = "\t;,|"
_HEADER_WITHIN = 30  # records; titles and notes may stand above the header
_COMMENTS = re.compile(r"\A(?:\s*(?:#|//).*\n)+")  # RNNLG's copyright notice
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:["\[{]|\]\s*\Z))')


@dataclass(frozen=True)
class Table:
    """Cells as typed, trimmed, without empty rows. Every row has a cell for each column."""

    source: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def find(self, names: Collection[str]) -> int | None:
        """The column with the first of these names that the table has, in any letter case."""
        keys = [column_key(column) for column in self.columns]
        return next((keys.index(name) for name in names if name in keys), None)


@dataclass(frozen=True)
class Document:
    """A file that has been read once, which is all that standard input allows."""

    source: str
    text: str = ""
    sheets: dict[str, list[list[str]]] | None = None

    @property
    def is_json(self) -> bool:
        return bool(_JSON_START.match(_COMMENTS.sub("", self.text)))


def column_key(name: str) -> str:
    """`Delex text` and `delex_text` name the same column."""
    return "_".join(name.casefold().replace("-", " ").split())


def read_document(path: str | Path, lang: str | None = None) -> Document:
    source, data = source_name(path), read_bytes(path)
    if is_workbook(data):
        return Document(source, sheets=read_sheets(data, source))
    return Document(source, decode(data, source, lang))


def read_table(path: str | Path, known: Collection[str] = (), lang: str | None = None) -> Table:
    """Read a table. The `known` column names, in lower case, help to find its header."""
    document = read_document(path, lang)
    if document.is_json:
        return json_table(json_records(document), document.source)
    return find_table(document, known) or _widest_table(document)


def find_table(document: Document, known: Collection[str]) -> Table | None:
    """The table whose header has the most `known` names, if any header has one."""
    found = []
    for name, head in _heads(document):
        scores = [sum(column_key(cell) in known for cell in record) for record in head]
        if any(scores):
            found.append((max(scores), name, scores.index(max(scores))))
    if not found:
        return None
    best, name, header = max(found, key=lambda candidate: candidate[0])
    sheets = [name for score, name, _ in found if score == best]
    if document.sheets and len(sheets) > 1:
        raise InputError(
            f"{document.source} has a table in each of the sheets {', '.join(sheets)}; "
            "save each as a file of its own"
        )
    first, *records = _records(document, name)[header:]
    return _table(document.source, first, records)


def headless_table(
    document: Document, columns: tuple[str, ...], fits: Callable[[list[str]], bool]
) -> Table | None:
    """A table that starts with its first row, if that row `fits` under some delimiter."""
    for name, head in _heads(document):
        if head and len(head[0]) == len(columns) and fits(head[0]):
            return _table(document.source, list(columns), _records(document, name))
    return None


def _widest_table(document: Document) -> Table:
    """The table that most of the first records agree on, for a header of unknown names."""
    name, start = _widest(document)
    first, *records = _records(document, name)[start:]
    return _table(document.source, first, records)


def likely_header(document: Document) -> list[str]:
    """What `read_table` takes for the header when it knows none of the names."""
    name, start = _widest(document)
    return dict(_heads(document))[name][start]


def _widest(document: Document) -> tuple[str, int]:
    candidates = []
    for name, head in _heads(document):
        if head:
            width, agreeing = max(Counter(map(len, head)).items(), key=lambda pair: pair[::-1])
            # A title fills one cell, even where a spreadsheet has padded its row.
            fits = (
                i for i, row in enumerate(head) if len(row) == width and sum(map(bool, row)) > 1
            )
            start = next(fits, None)
            candidates.append((0 if start is None else agreeing, name, start or 0))
    if not candidates:
        raise InputError(f"{document.source} is empty")
    _, name, start = max(candidates, key=lambda candidate: candidate[0])
    return name, start


def _heads(document: Document) -> Iterator[tuple[str, list[list[str]]]]:
    """The first records of each sheet, or under each delimiter."""
    for name in document.sheets or _DELIMITERS:
        head = []
        try:
            for record in islice(_cells(document, name, strict=False), _HEADER_WITHIN):
                head.append(record)
        except csv.Error:
            pass  # the wrong delimiter, or a fault that reading the whole file reports
        yield name, head


def _cells(document: Document, name: str, *, strict: bool) -> Iterator[list[str]]:
    records = (
        document.sheets[name]
        if document.sheets
        else csv.reader(
            io.StringIO(document.text), delimiter=name, skipinitialspace=True, strict=strict
        )
    )
    for record in records:
        cells = [cell.strip() for cell in record]
        if any(cells):
            yield cells


def _records(document: Document, name: str) -> list[list[str]]:
    records: list[list[str]] = []
    try:
        records.extend(_cells(document, name, strict=True))
    except csv.Error as error:
        raise InputError(
            f"{document.source}, row {len(records)}: a quoted cell is not closed properly "
            f'({error}); a " inside such a cell is written twice'
        ) from error
    return records


def _table(source: str, header: list[str], records: list[list[str]]) -> Table:
    named = [i for i, name in enumerate(header) if name]
    width = named[-1] + 1
    for key, count in Counter(column_key(header[i]) for i in named).items():
        if count > 1:
            raise InputError(f"{source}: {count} columns are called {key}")
    for number, record in enumerate(records, 1):
        if len(record) < width or any(record[width:]):
            cells = max(i for i, cell in enumerate(record, 1) if cell)
            hint = "; put quotes around a cell that holds the separator" if cells > width else ""
            raise InputError(
                f"{source}, row {number}: the header has {width} columns, "
                f"but the row has {cells}{hint}"
            )
    kept = [i for i in range(width) if header[i] or any(record[i] for record in records)]
    rows = tuple(tuple([record[i] for i in kept]) for record in records)
    return Table(source, tuple(header[i] for i in kept), rows)


def json_records(document: Document) -> list[Any]:
    """The elements of a JSON array, or the lines of JSON Lines. Numbers stay as typed."""
    text = _COMMENTS.sub(lambda comments: "\n" * comments.group().count("\n"), document.text)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        record = dict(pairs)
        if len(record) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError(f"{document.source}: an object has the key {key!r} twice")
        return record

    decoder = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=unique)
    values, position, content = [], 0, re.compile(r"\S")
    try:
        while start := content.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{document.source}, line {error.lineno}, column {error.colno}: "
            f"malformed JSON ({error.msg})"
        ) from error
    except RecursionError:
        raise InputError(f"{document.source}: the JSON is nested too deeply") from None
    if len(values) == 1 and isinstance(values[0], dict) and len(values[0]) == 1:
        (inner,) = values[0].values()  # {"data": [...]}
        values = [inner] if isinstance(inner, list) else values
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def json_table(records: list[Any], source: str) -> Table:
    """Objects as rows. A key that an object lacks is an empty cell."""
    columns: dict[str, str] = {}
    rows = []
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"{source}, row {number}: expected a JSON object")
        for key in record:
            columns.setdefault(column_key(key), key)
        rows.append({column_key(key): _json_cell(value) for key, value in record.items()})
    cells = tuple(tuple(row.get(key, "") for key in columns) for row in rows)
    return Table(source, tuple(columns.values()), cells)


def _json_cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return " ".join(value)
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def single_column(document: Document) -> list[str]:
    """The lines of a text file, or the first column of a workbook."""
    if not document.sheets:
        return split_lines(document.text)
    sheet = next(iter(document.sheets.values()))
    if any(any(record[1:]) for record in sheet):
        raise InputError(f"{document.source} has several columns, but no header that names them")
    return [record[0] for record in sheet]
