"""Writing rows so that `read_rows` gets them back."""

import csv
import io
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from .rows import Row

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl")


def write_rows(path: str | Path, rows: Sequence[Row]) -> None:
    """Write the format that the suffix names. A failed write leaves an earlier file whole."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
    records = [_record(row) for row in rows]
    if suffix == ".json":
        text = json.dumps(records, ensure_ascii=False, indent=1) + "\n"
    elif suffix == ".jsonl":
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    else:
        text = _delimited(records, "\t" if suffix == ".tsv" else ",")
    write_whole(path, text.encode())


def write_whole(path: Path, content: bytes) -> None:
    """All of it or none, whenever the process is killed or the disk fills."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise InputError(f"{path} cannot be written: {error.strerror}") from error


def remove_leftovers(folder: Path) -> None:
    """Delete what `write_whole` left in a folder when it was killed. Nothing may be writing."""
    for file in folder.glob(".*.[0-9]*.partial"):
        file.unlink(missing_ok=True)


def _record(row: Row) -> dict[str, str]:
    record = {"mr": str(row.mr), "text": row.text}
    if row.delex_text is not None:
        record["delex_text"] = row.delex_text
    if row.analysis is not None:
        record["lemmas"] = " ".join(lemma for lemma, _ in row.analysis)
        record["tags"] = " ".join(tag for _, tag in row.analysis)
    return record


def _delimited(records: list[dict[str, str]], delimiter: str) -> str:
    columns = dict.fromkeys(["mr", "text", *(key for record in records for key in record)])
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel misreads UTF-8
    writer = csv.DictWriter(text, columns, delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    for record in records:
        # The space keeps a spreadsheet from running the cell as a formula; reading trims it.
        writer.writerow(
            {k: f" {v}" if v.startswith(("=", "+", "-", "@")) else v for k, v in record.items()}
        )
    return text.getvalue()
