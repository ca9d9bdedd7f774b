"""cznlg check-slots."""

import json
from pathlib import Path
from typing import Annotated

import typer

from .options import Json, Lang, LexiconFile, Workers


def check_slots(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A corpus file.")],
    outputs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A system's texts; else the corpus's own.")
    ] = None,
    lang: Lang = None,
    lexicon: LexiconFile = None,
    as_json: Json = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page of highlighted texts.")
    ] = None,
    workers: Workers = None,
) -> None:
    """Find what texts miss, add or get wrong. Exit status 1 if there is any."""
    from cznlg.errors import InputError
    from cznlg.evaluation.report import check_slots
    from cznlg.workers import default_workers

    if html and html.exists() and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--html would overwrite {html}, which is not an .html file.")
    report = check_slots(file, outputs, lang, lexicon, workers or default_workers())
    if html:
        html.write_text(
            report.as_html(f"Slot check of {(outputs or file).name}"), "utf-8", "replace"
        )
    print(json.dumps(report.as_dict(), ensure_ascii=False) if as_json else report)
    raise typer.Exit(bool(report.check.findings))
