"""A system's outputs, lined up with the rows of a corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..meaning import MR
from ..text import normalize
from .reading import MR_COLUMNS, TEXT_COLUMNS, mr_text_pairs, table_rows
from .rows import Row
from .tables import (
    Document,
    Table,
    find_header,
    json_records,
    json_table,
    read_document,
    single_column,
    table_under,
)

OUTPUT_COLUMNS = ("output", "out", "hypothesis", "prediction", "generated", "výstup", *TEXT_COLUMNS)


@dataclass(frozen=True)
class Outputs:
    """`groups[i]` holds the rows that are the references of `texts[i]`; they share one MR."""

    texts: list[str]
    groups: list[tuple[Row, ...]]


def read_outputs(path: str | Path, rows: Sequence[Row], lang: str | None = None) -> Outputs:
    """Read one text for each row, or one for each distinct MR in order of first appearance."""
    document = read_document(path, lang)
    table = _output_table(document)
    if table is None:
        return align_outputs(single_column(document), rows, document.source)
    column = table.find(OUTPUT_COLUMNS)
    if column is None:
        raise InputError(f"{table.source} has no column called output or text")
    outputs = align_outputs([cells[column] for cells in table.rows], rows, table.source)
    if table.find(MR_COLUMNS) is not None:
        for given, (row, *_) in zip(table_rows(table), outputs.groups, strict=True):
            if _meaning(given.mr) != _meaning(row.mr):
                raise InputError(f"{given.where} is for {given.mr}, but {row.where} has {row.mr}")
    return outputs


def align_outputs(texts: Sequence[str], rows: Sequence[Row], source: str = "the list") -> Outputs:
    """Pair texts with their references, by the rule of `read_outputs`."""
    texts = [normalize(text) for text in texts]
    groups: dict[MR, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.mr, []).append(row)
    # An empty line is an empty output, unless only leaving them out gives a count that fits.
    for kept in (texts, *_without_blanks(texts, {len(rows), len(groups)})):
        if len(kept) == len(rows):
            return Outputs(kept, [(row,) for row in rows])
        if len(kept) == len(groups):
            return Outputs(kept, [tuple(group) for group in groups.values()])
    empty = texts.count("")
    raise InputError(
        f"{source} has {len(texts)} outputs{f' ({empty} of them empty lines)' if empty else ''}, "
        f"but {rows[0].source if rows else 'the corpus'} has {len(rows)} rows and "
        f"{len(groups)} distinct MRs; give one output for each row or for each distinct MR"
    )


def _without_blanks(texts: list[str], counts: set[int]) -> list[list[str]]:
    """The texts without all their empty lines or, failing that, without those at the end."""
    filled = [text for text in texts if text]
    end = max((i for i, text in enumerate(texts, 1) if text), default=0)
    if len(filled) in counts:
        # Three texts, an empty output, one more text and a last empty line could also be five.
        return [] if end in counts - {len(filled)} else [filled]
    return [texts[:end]]


def _output_table(document: Document) -> Table | None:
    if document.is_json:
        records = [{"text": r} if isinstance(r, str) else r for r in json_records(document)]
        return json_table(records, document.source)
    if not document.sheets and not document.text.strip():
        return None
    # Only an MR column marks a header: a line that reads "text" may well be an output.
    known = (*MR_COLUMNS, *OUTPUT_COLUMNS) if document.sheets else MR_COLUMNS
    header = find_header(document, known) or mr_text_pairs(document)
    return table_under(header, document) if header else None


def _meaning(mr: MR) -> Counter[tuple[str, str | None, str | None]]:
    """The order of the items and the kind of quotes do not make another MR."""
    return Counter((item.act, item.slot, item.value) for item in mr.items)
