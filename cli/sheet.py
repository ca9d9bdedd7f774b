"""`cznlg sheet`: outputs for people to rate."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Make a blinded rating sheet, and count its marks.", no_args_is_help=True)


class Task(StrEnum):
    errors = "errors"
    preference = "preference"


@app.command()
def make(
    file: Annotated[Path, typer.Argument(help="The corpus file that the outputs are for.")],
    outputs: Annotated[list[Path], typer.Option(help="A system's outputs. Repeat for each.")],
    out: Annotated[Path, typer.Option(help="The new sheet, .xlsx or .csv.")],
    task: Annotated[Task, typer.Option(help="Mark errors, or choose of two texts.")] = Task.errors,
    rows: Annotated[int | None, typer.Option(min=1, help="Draw this many inputs.")] = None,
    seed: Annotated[int, typer.Option(help="Seed of the draw and the order.")] = 0,
    delimiter: Annotated[str, typer.Option(help="Of a CSV; Czech Excel expects ';'.")] = ",",
) -> None:
    """Write a shuffled sheet without system names, and its key."""
    from cznlg.evaluation.sheet import make_sheet

    key = make_sheet(file, outputs, out, task.value, rows, seed, delimiter)
    typer.echo(f"Give raters {out}, and keep {key} from them.", err=True)


@app.command()
def tally(
    sheets: Annotated[list[Path], typer.Argument(help="Filled copies, one for each rater.")],
    key: Annotated[Path | None, typer.Option(help="The key, if not beside the sheets.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Count each system's errors, or its wins with a sign test."""
    import json
    from dataclasses import asdict

    from cznlg.evaluation.tables import format_tally
    from cznlg.evaluation.tally import tally as count

    result = count(sheets, key)
    typer.echo(json.dumps(asdict(result), ensure_ascii=False) if as_json else format_tally(result))
