"""cznlg check-slots."""

import json
from pathlib import Path
from typing import Annotated

import typer

from .options import Json, Lang, LexiconFile


def check_slots(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A corpus file.")],
    outputs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A system's texts; else the corpus's own.")
    ] = None,
    lang: Lang = None,
    lexicon: LexiconFile = None,
    as_json: Json = False,
) -> None:
    """Find what texts miss, add or get wrong. Exit status 1 if there is any."""
    from cznlg.evaluation.report import check_slots

    report = check_slots(file, outputs, lang, lexicon)
    print(json.dumps(report.as_dict(), ensure_ascii=False) if as_json else report)
    raise typer.Exit(bool(report.check.findings))
