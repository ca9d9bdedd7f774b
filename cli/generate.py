"""cznlg generate."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .options import Json, LexiconFile, one_source


def generate(
    model: Annotated[Path, typer.Argument(metavar="MODEL_DIR")],
    mrs: Annotated[list[str] | None, typer.Argument(metavar="[MR]...")] = None,
    file: Annotated[
        Path | None,
        typer.Option("--input", metavar="FILE", help="A corpus file, or one MR a line."),
    ] = None,
    as_json: Json = False,
    n_best: Annotated[
        int, typer.Option(metavar="N", help="Print N lines of distinct texts for each MR.")
    ] = 1,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Draw a good text at random, not the best.")
    ] = None,
    guard: Annotated[
        bool | None,
        typer.Option("--guard/--no-guard", help="Enforce the constraints.", show_default=False),
    ] = None,
    templates: Annotated[
        bool, typer.Option("--templates", help="Print the texts before lexicalization.")
    ] = False,
    lexicon: LexiconFile = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A decoding setting, such as beam=5."),
    ] = None,
) -> None:
    """Print a text for each MR. One that fails its check is an empty line, and exit status 1."""
    from cznlg import api
    from cznlg.corpora import Row, read_rows
    from cznlg.errors import located
    from cznlg.meaning import parse_mr
    from cznlg.settings import parse_assignments

    one_source(mrs, file, "MRs")
    generator = api.load(model, lexicon, **{"guard": guard} | parse_assignments(settings or []))
    lang = generator.domain.lexicon.lang
    rows = (
        read_rows(file, need_text=False, lang=lang)
        if file
        else [Row(parse_mr(mr)) for mr in mrs or []]
    )
    for row in rows:
        with located(row.where if file else str(row.mr)):
            generator.validate(row.mr)
    failed = False
    results = generator.generate_all((row.mr for row in rows), n_best, seed)
    for row, outputs in zip(rows, results, strict=True):
        best, *others = outputs
        if as_json:
            more = {"alternatives": [asdict(each) for each in others]} if n_best > 1 else {}
            print(json.dumps(asdict(best) | more, ensure_ascii=False))
        else:
            shown = [each for each in outputs if each.ok or not generator.settings.guard]
            lines = [each.template if templates else each.text for each in shown]
            print(*lines, *[""] * (n_best - len(lines)), sep="\n")
        if not best.ok:
            failed = True
            print(
                f"Failed: {row.where if file else row.mr}: {', '.join(best.problems)}",
                file=sys.stderr,
            )
    raise typer.Exit(failed)
