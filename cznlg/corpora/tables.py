"""Any file with a header and rows: CSV, TSV, xlsx, JSON and JSON Lines."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import decode, read_bytes, source_name, split_lines
from .workbooks import is_workbook, read_sheets

_DELIMITERS = "\t;,|"
_HEADER_WITHIN = 30  # records; titles and notes may stand above the header
_LINE = re.compile(r".*\n|.+")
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
    # Above 1 for a later part of a long file.
    first_line: int = 1

    @property
    def is_json(self) -> bool:
        return bool(_JSON_START.match(_COMMENTS.sub("", self.text)))


@dataclass(frozen=True)
class Header:
    """Where a table starts: its sheet or delimiter, and how many records are above its rows."""

    source: str
    name: str
    above: int
    cells: list[str]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.cells[: max(i for i, name in enumerate(self.cells, 1) if name)])


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """`Delex text` and `delex_text` name the same column."""
    return "_".join(name.casefold().replace("-", " ").split())


def read_document(path: str | Path, lang: str | None = None) -> Document:
    return document_of(read_bytes(path), source_name(path), lang)


def document_of(data: bytes, source: str, lang: str | None = None) -> Document:
    if is_workbook(data):
        return Document(source, sheets=read_sheets(data, source))
    return Document(source, decode(data, source, lang))


def read_table(path: str | Path, known: Collection[str] = (), lang: str | None = None) -> Table:
    """Read a table. The `known` column names, in lower case, help to find its header."""
    document = read_document(path, lang)
    if document.is_json:
        return json_table(json_records(document), document.source)
    return table_under(find_header(document, known) or _widest_header(document), document)


def find_header(document: Document, known: Collection[str]) -> Header | None:
    """The header that has the most `known` names, if any has one."""
    found, heads = [], dict(_heads(document))
    for name, head in heads.items():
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
    return Header(document.source, name, header + 1, heads[name][header])


def implied_header(
    document: Document, columns: tuple[str, ...], fits: Callable[[list[str]], bool]
) -> Header | None:
    """For a table that starts with its first row, if that row `fits` under some delimiter."""
    for name, head in _heads(document):
        if head and len(head[0]) == len(columns) and fits(head[0]):
            return Header(document.source, name, 0, list(columns))
    return None


def _widest_header(document: Document) -> Header:
    """The one that most of the first records agree on, for a header of unknown names."""
    name, start = _widest(document)
    return Header(document.source, name, start + 1, dict(_heads(document))[name][start])


def likely_header(document: Document) -> list[str]:
    """What `read_table` takes for the header when it knows none of the names."""
    return _widest_header(document).cells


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
        lines = (line.group() for line in _LINE.finditer(document.text))
        try:
            records = document.sheets[name] if document.sheets else _csv(lines, name, strict=False)
            for record in islice(_filled(records), _HEADER_WITHIN):
                head.append(record)
        except csv.Error:
            pass  # the wrong delimiter, or a fault that reading the whole file reports
        yield name, head


def _csv(lines: Iterable[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _filled(records: Iterable[list[str]]) -> Iterator[list[str]]:
    return filter(any, ([*map(str.strip, record)] for record in records))


def table_under(header: Header, document: Document) -> Table:
    """The whole table, less the columns that have neither a name nor a cell."""
    if document.sheets:
        rows = tuple(_rows(header, document.sheets[header.name]))
    else:
        rows = tuple(rows_under(header, io.StringIO(document.text)))
    columns = header.columns
    kept = [i for i, name in enumerate(columns) if name or any(row[i] for row in rows)]
    if len(kept) < len(columns):
        rows = tuple(tuple([row[i] for i in kept]) for row in rows)
    return Table(header.source, tuple(columns[i] for i in kept), rows)


def rows_under(header: Header, lines: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """The rows of a delimited text, as it is read."""
    return _rows(header, _csv(lines, header.name, strict=True))


def _rows(header: Header, records: Iterable[list[str]]) -> Iterator[tuple[str, ...]]:
    source, width, number = header.source, len(header.columns), 0
    for key, count in Counter(column_key(name) for name in header.cells if name).items():
        if count > 1:
            raise InputError(f"{source}: {count} columns are called {key}")
    try:
        for number, record in enumerate(islice(_filled(records), header.above, None), 1):
            if len(record) < width or any(record[width:]):
                cells = max(i for i, cell in enumerate(record, 1) if cell)
                hint = "; put quotes around a cell that holds the separator" * (cells > width)
                raise InputError(
                    f"{source}, row {number}: the header has {width} columns, "
                    f"but the row has {cells}{hint}"
                )
            yield tuple(record[:width])
    except csv.Error as error:
        raise InputError(
            f"{source}, row {number + 1}: a quoted cell is not closed properly "
            f'({error}); a " inside such a cell is written twice'
        ) from error


def json_records(document: Document, whole: bool = True) -> list[Any]:
    """The elements of a JSON array, or the lines of JSON Lines. Numbers stay as typed.

    Unless it is a `whole` file, the document is some lines of JSON Lines, perhaps only one.
    """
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
            f"{document.source}, line {error.lineno + document.first_line - 1}, "
            f"column {error.colno}: malformed JSON ({error.msg})"
        ) from error
    except RecursionError:
        raise InputError(f"{document.source}: the JSON is nested too deeply") from None
    if not whole:
        return values
    if len(values) == 1 and isinstance(values[0], dict) and len(values[0]) == 1:
        (inner,) = values[0].values()  # {"data": [...]}
        values = [inner] if isinstance(inner, list) else values
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def json_table(
    records: list[Any], source: str, earlier: Iterable[str] = (), first: int = 1
) -> Table:
    """Objects as rows. A key that an object lacks is an empty cell, as are `earlier` columns."""
    columns = {column_key(name): name for name in earlier}
    rows = []
    for number, record in enumerate(records, first):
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
