"""Rows from a corpus file in any supported layout."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..meaning import INFORM, MR, Item, parse_mr
from ..meaning.scanning import SLOT, make_item
from ..text import normalize, tokenize
from .files import read_lines
from .rows import Row
from .tables import (
    Document,
    Header,
    Table,
    column_key,
    find_header,
    implied_header,
    json_records,
    json_table,
    likely_header,
    read_document,
    single_column,
    table_under,
)

# In order of preference, for a table that has several.
MR_COLUMNS = (
    *("da", "mr", "meaning_representation", "dialogue_act", "dialog_act"),
    *("concept_set", "meaning", "význam"),
)
TEXT_COLUMNS = (
    *("text", "ref", "reference", "human_reference", "target", "sentence", "utterance"),
    *("response", "scene", "texts", "refs", "references", "output", "věta", "veta", "odpověď"),
)
ACT_COLUMNS = ("act", "akt", "intent")
# In a table with a column for each slot, these are about the row and not part of its meaning.
NOTE_COLUMNS = (
    *("", "#", "id", "note", "notes", "comment", "comments", "remark", "remarks"),
    *("poznámka", "poznámky", "komentář"),
)
_ANNOTATIONS = ("delex_text", "lemmas", "tags")
_KNOWN = frozenset((*MR_COLUMNS, *TEXT_COLUMNS, *ACT_COLUMNS, *_ANNOTATIONS))
# What people and spreadsheets put in a slot's cell for nothing, for yes and for no.
_CELLS = {
    **dict.fromkeys(("-", "–", "—"), ""),
    **dict.fromkeys(("TRUE", "PRAVDA"), "yes"),
    **dict.fromkeys(("FALSE", "NEPRAVDA"), "no"),
}
_BLANKS = frozenset(("", *(cell for cell, meaning in _CELLS.items() if not meaning)))
_CELL_ERROR = re.compile(r"#[^\W\d][\w/]*[!?]|#N/A|#NENÍ_K_DISPOZICI|#{3,}")
_FLOAT = re.compile(r"(\d+)\.0")
_TGEN_HALF = re.compile(r"(?P<stem>.*[-_.]|)(?P<half>das|text)\.txt")


def read_rows(path: str | Path, need_text: bool = True, lang: str | None = None) -> list[Row]:
    """Read a corpus file. Without `need_text`, a list of MRs will do.

    A row whose text is blank is kept, so that rows and outputs stay aligned. For `lang`, see
    `read_text`.
    """
    table = tgen_table(Path(path), lang) or corpus_table(read_document(path, lang))
    rows = table_rows(table)
    if need_text and not any(row.text for row in rows):
        raise InputError(
            f"{table.source} has MRs but no texts; put them in a column called text or ref"
        )
    return rows


def tgen_pair(path: Path) -> tuple[Path, Path] | None:
    """TGen's `NAME-das.txt` and `NAME-text.txt`, given either, if both exist."""
    if match := _TGEN_HALF.fullmatch(path.name):
        das, texts = (path.with_name(f"{match['stem']}{half}.txt") for half in ("das", "text"))
        if das.is_file() and texts.is_file():
            return das, texts
    return None


def tgen_table(path: Path, lang: str | None) -> Table | None:
    if not (pair := tgen_pair(path)):
        return None
    das = [line for line in read_lines(pair[0], lang) if line.strip()]
    lines = [line.strip() for line in read_lines(pair[1], lang)]
    groups = [[line] for line in lines]
    if len(lines) != len(das):  # several references for each MR, with an empty line between MRs
        blocks = re.split(r"\n\n+", "\n".join(lines).strip())
        groups = [block.split("\n") for block in blocks]
        if len(blocks) == 1:
            groups = [[line] for line in groups[0]]
    if len(groups) != len(das):
        raise InputError(f"{pair[0]} has {len(das)} MRs, but {pair[1]} has {len(groups)} texts")
    rows = tuple((da, text) for da, texts in zip(das, groups, strict=True) for text in texts)
    return Table(str(path), ("mr", "text"), rows)


def corpus_table(document: Document) -> Table:
    """Bring any layout to a table with named columns."""
    if document.is_json:
        return json_corpus(document)
    header = corpus_header(document)
    return table_under(header, document) if header else mr_lines(document)


def json_corpus(
    document: Document, earlier: Iterable[str] = (), first: int = 1, whole: bool = True
) -> Table:
    """See `json_records` and `json_table` for a part of a file."""
    records = list(_one_text_each(json_records(document, whole)))
    return json_table(records, document.source, earlier, first)


def corpus_header(document: Document) -> Header | None:
    """None for one MR a line."""
    if header := find_header(document, _KNOWN) or mr_text_pairs(document):
        return header
    cells = likely_header(document)
    if len(cells) > 1 and all(map(SLOT.fullmatch, cells)):
        raise InputError(
            f"{document.source}: none of the columns {', '.join(cells)} is known; "
            "call the MRs' column mr, and the texts' column text"
        )
    return None


def mr_lines(document: Document) -> Table:
    lines = tuple((_unquoted(line.strip()),) for line in single_column(document) if line.strip())
    return Table(document.source, ("mr",), lines)


def _unquoted(line: str) -> str:
    """A spreadsheet puts quotes around an MR that holds a comma."""
    return line[1:-1].replace('""', '"') if line[0] == '"' == line[1:][-1:] else line


def mr_text_pairs(document: Document) -> Header | None:
    """Rows of an MR and a text, with no header above them."""

    def fits(cells: list[str]) -> bool:
        # In `name[A], food[B` the second cell is the rest of a malformed MR, not a text.
        return _is_mr(cells[0]) and not re.search(r"[\[\]=#]|\w\(", cells[1])

    return implied_header(document, ("mr", "text"), fits)


def _is_mr(cell: str) -> bool:
    if re.fullmatch(r"[^(\[]* [(\[][^=]*", cell):
        return False  # "Praha (centrum)" would parse as an act
    try:
        parse_mr(cell)
    except InputError:
        return False
    return True


def _one_text_each(records: Iterable[Any]) -> Iterator[Any]:
    for record in records:
        if isinstance(record, str):
            record = {"mr": record}
        elif isinstance(record, list):  # RNNLG: the MR, a person's text, a rule-based system's
            record = dict(zip(("mr", "text"), record, strict=False))
        keys = {column_key(key): key for key in record} if isinstance(record, dict) else {}
        key = next((keys[name] for name in TEXT_COLUMNS if name in keys), None)
        if key is not None and isinstance(record[key], list):
            yield from ({**record, key: text} for text in record[key] or [""])
        else:
            yield record


def is_filled(cells: tuple[str, ...]) -> bool:
    return not _BLANKS.issuperset(cells)


def table_rows(table: Table) -> list[Row]:
    if not table.rows:
        raise InputError(f"{table.source} has no rows")
    return numbered_rows(table, 1, mr_column(table))


def numbered_rows(table: Table, first: int, column: int | None) -> list[Row]:
    """The rows of a part of a table, whose MRs are in `column`, or else a slot in each."""
    parse = cache(parse_mr)  # most MRs of a corpus come several times
    read_mr = _slot_reader(table) if column is None else lambda cells: parse(cells[column])
    columns = [table.find(names) for names in (TEXT_COLUMNS, ["delex_text"], ["lemmas"], ["tags"])]
    rows = []
    for number, cells in enumerate(filter(is_filled, table.rows), first):
        text, delex, lemmas, tags = ["" if i is None else normalize(cells[i]) for i in columns]
        try:
            analysis = _analysis(text, lemmas.split(), tags.split()) if lemmas or tags else None
            rows.append(Row(read_mr(cells), text, number, table.source, delex or None, analysis))
        except InputError as error:
            raise InputError(f"{table.source}, row {number}: {error}") from None
    return rows


def _analysis(text: str, lemmas: list[str], tags: list[str]) -> tuple[tuple[str, str], ...]:
    tokens = len(tokenize(text))
    if not tokens == len(lemmas) == len(tags):
        raise InputError(
            f"the text has {tokens} tokens, but {len(lemmas)} lemmas and {len(tags)} tags; "
            "give one of each for every word and punctuation mark, or empty both cells"
        )
    return tuple(zip(lemmas, tags, strict=True))


def mr_column(table: Table) -> int | None:
    column = table.find(MR_COLUMNS)
    if column is None:
        # Whatever it is called, a column of MRs is not a slot.
        others = (i for i, n in enumerate(table.columns) if column_key(n) not in TEXT_COLUMNS)
        column = next((i for i in others if any(_is_mr(row[i]) for row in table.rows[:20])), None)
    return column


def _slot_reader(table: Table) -> Callable[[tuple[str, ...]], MR]:
    """For a table with a column for each slot, where `?` is a slot without a value."""
    act_column, text_column = table.find(ACT_COLUMNS), table.find(TEXT_COLUMNS)
    slots = {
        i: _uncapitalized(normalize(name))
        for i, name in enumerate(table.columns)
        if i not in (act_column, text_column)
        and column_key(name) not in (*_ANNOTATIONS, *NOTE_COLUMNS)
    }
    if not slots and act_column is None:
        raise InputError(
            f"{table.source} has no MRs; add a column called mr, or a column for each slot"
        )
    for slot in slots.values():
        if not SLOT.fullmatch(slot):
            raise InputError(
                f"{table.source}: the column {slot!r} cannot name a slot; "
                "use up to four words of letters, digits and underscores"
            )

    def read(cells: tuple[str, ...]) -> MR:
        text = "" if text_column is None else cells[text_column]
        cells = tuple(_CELLS.get(cell, _whole_number(cell, text)) for cell in cells)
        for i in (i for i in slots if _CELL_ERROR.fullmatch(cells[i])):
            raise InputError(f"the column {slots[i]} holds the spreadsheet error {cells[i]}")
        act = "" if act_column is None else _uncapitalized(cells[act_column])
        items = tuple(
            Item(act or INFORM, slot)
            if cells[i] == "?"
            else make_item(act or INFORM, slot, cells[i])
            for i, slot in slots.items()
            if cells[i]
        )
        if not items and not act:
            raise InputError("the row has no act and no slot")
        # Through the notation, which checks the act's name and the limits.
        return parse_mr(str(MR(items or (Item(act),))))

    return read


def _whole_number(cell: str, text: str) -> str:
    """pandas writes 222333444.0 in a column that has a gap, but a price of 104.0 may be meant."""
    if not (found := _FLOAT.fullmatch(cell)) or cell in text:
        return cell
    return found[1] if len(found[1]) > 4 or found[1] in tokenize(text) else cell


def _uncapitalized(name: str) -> str:
    """`Name` and `NAME` are how a spreadsheet's author spells `name`; `eatType` stays."""
    return name.lower() if name.isupper() or name.lstrip("?")[1:].islower() else name
