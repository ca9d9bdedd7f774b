"""The rows of a file of any length, a batch at a time."""

import hashlib
import io
import itertools
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from ..errors import InputError
from .files import MAX_BYTES, STDIN, composed, encoding_of, opened, read_limited, source_name
from .reading import (
    corpus_header,
    corpus_table,
    is_filled,
    json_corpus,
    mr_column,
    mr_lines,
    numbered_rows,
    tgen_table,
)
from .rows import Row
from .tables import Document, Table, document_of, rows_under
from .workbooks import is_workbook

# The most that is taken from a pipe, which has to be copied to disk to be read twice.
MAX_PIPED = 10 * 10**9
_BLOCK = 1 << 18


@dataclass(frozen=True)
class Batch:
    """Rows as cells, which are quick to read and to hand to another process."""

    table: Table
    first: int
    column: int | None

    def rows(self) -> list[Row]:
        return numbered_rows(self.table, self.first, self.column)

    def checksum(self) -> bytes:
        return hashlib.sha256(json.dumps([self.table.columns, self.table.rows]).encode()).digest()


@contextmanager
def batches_of(
    path: str | Path, size: int, lang: str | None = None
) -> Iterator[Callable[[], Iterator[Batch]]]:
    """A function that goes through the rows that `read_rows` would give, as often as it is called.

    One MR a line, CSV, TSV and JSON Lines are never held whole, so they may have any size.
    """
    source = source_name(path)
    if pair := tgen_table(Path(path), lang):
        yield lambda: _batches([pair], size)
        return
    with opened(path) as given, _seekable(given, source, str(path) == STDIN) as file:
        if not (start := file.read(_BLOCK)):
            raise InputError(f"{source} is empty")
        if len(start) == _BLOCK and not is_workbook(start):
            lines = partial(_lines, file, encoding_of(_sample(start, file), source, lang), source)
            if tables := _reader(lines, source):
                yield lambda: _batches(tables(), size)
                return
        with _from_start(file) as again:
            whole = corpus_table(document_of(read_limited(again, source), source, lang))
    yield lambda: _batches([whole], size)


@contextmanager
def _seekable(file: IO[bytes], source: str, copy: bool) -> Iterator[IO[bytes]]:
    if file.seekable() and not copy:
        yield file
        return
    with tempfile.TemporaryFile() as spool:
        while block := file.read(_BLOCK):
            spool.write(block)
            if spool.tell() > MAX_PIPED:
                raise InputError(f"{source} is longer than the limit of {MAX_PIPED // 10**9} GB")
        spool.seek(0)
        yield spool


def _sample(start: bytes, file: IO[bytes]) -> bytes:
    """The start of a file, and the first of it that is not ASCII, which tells nothing."""
    blocks = iter(partial(file.read, _BLOCK), b"")
    if start.isascii():
        start += next((block for block in blocks if not block.isascii()), b"")
    # Whole lines, as a character that is cut in two would speak against UTF-8.
    return start + file.readline(_BLOCK) if b"\0" not in start else start


def _from_start(file: IO[bytes]) -> io.BufferedReader:
    """A new reader of an open file, which closing it leaves open. Earlier ones lose their place."""
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    return open(file.fileno(), "rb", closefd=False)


def _lines(file: IO[bytes], encoding: str, source: str) -> Iterator[str]:
    with io.TextIOWrapper(_from_start(file), encoding) as text:
        try:
            for line in iter(partial(text.readline, MAX_BYTES), ""):
                if len(line) == MAX_BYTES:
                    raise InputError(f"{source} has a line of over {MAX_BYTES // 10**6} MB")
                yield composed(line)
        except UnicodeDecodeError as error:
            raise InputError(
                f"{source} starts as {encoding}, but goes on in another encoding; save it as UTF-8"
            ) from error


def _blocks(lines: Iterable[str], source: str) -> Iterator[Document]:
    block: list[str] = []
    size, first = 0, 1
    for line in lines:
        block.append(line)
        if (size := size + len(line)) >= _BLOCK:
            yield Document(source, "".join(block), first_line=first)
            block, size, first = [], 0, first + len(block)
    if block:
        yield Document(source, "".join(block), first_line=first)


def _reader(
    lines: Callable[[], Iterator[str]], source: str
) -> Callable[[], Iterator[Table]] | None:
    """What reads the file in parts, by the layout of its start; None for one JSON document."""
    head = next(_blocks(lines(), source))
    if head.is_json:
        return (lambda: _json_tables(_blocks(lines(), source))) if _is_json_lines(head) else None
    if header := corpus_header(head):
        columns = header.columns
        return lambda: (
            Table(source, columns, rows) for rows in _chunks(rows_under(header, lines()), 4096)
        )
    return lambda: map(mr_lines, _blocks(lines(), source))


def _is_json_lines(head: Document) -> bool:
    first, _, rest = head.text.lstrip().partition("\n")
    try:
        json.loads(first)
    except ValueError, RecursionError:
        return False
    return bool(rest)


def _json_tables(blocks: Iterable[Document]) -> Iterator[Table]:
    columns: tuple[str, ...] = ()
    first = 1
    for block in blocks:
        table = json_corpus(block, columns, first, whole=False)
        columns, first = table.columns, first + len(table.rows)
        yield table


def _batches(tables: Iterable[Table], size: int) -> Iterator[Batch]:
    """Batches of `size` rows, however the tables were cut."""
    rows: list[tuple[str, ...]] = []
    first, column, table = 1, None, None
    for table in tables:
        # Later JSON objects may bring keys that earlier ones lack.
        width = len(table.columns)
        rows = [row + ("",) * (width - len(row)) for row in rows]
        rows += filter(is_filled, table.rows)
        if first == 1:
            column = mr_column(replace(table, rows=tuple(rows)))
        whole = len(rows) - len(rows) % size
        for chunk in _chunks(rows[:whole], size):
            yield Batch(replace(table, rows=chunk), first, column)
            first += size
        rows = rows[whole:]
    if table and rows:
        yield Batch(replace(table, rows=tuple(rows)), first, column)


def _chunks(rows: Iterable[tuple[str, ...]], size: int) -> Iterator[tuple[tuple[str, ...], ...]]:
    stream = iter(rows)
    return iter(lambda: tuple(itertools.islice(stream, size)), ())
