"""`cznlg evaluate`: overlap metrics, slot errors and significance."""

from pathlib import Path
from typing import Annotated

import typer


def evaluate(
    file: Annotated[Path, typer.Argument(help="A corpus file, whose texts are the references.")],
    outputs: Annotated[
        list[Path], typer.Option(help="A system's outputs. Repeat to compare with the first.")
    ],
    lang: Annotated[str | None, typer.Option(help="The language code, such as cs.")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="A lexicon, for the slot check.")] = None,
    train: Annotated[
        Path | None, typer.Option(help="Training data, if it is not the split beside FILE.")
    ] = None,
    meteor: Annotated[
        bool | None, typer.Option(help="Require or skip METEOR. By default it runs where it can.")
    ] = None,
    spice: Annotated[bool, typer.Option("--spice", help="Add SPICE (untested).")] = False,
    samples: Annotated[int, typer.Option(min=1, max=100_000, help="Bootstrap samples.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="Seed of the bootstrap.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score outputs by BLEU, chrF, NIST, METEOR, ROUGE-L, CIDEr and slot errors."""
    import json

    from cznlg.evaluation.evaluate import evaluate as run
    from cznlg.evaluation.tables import format_evaluation

    result = run(
        file, outputs, lang, lexicon, train, meteor=meteor, spice=spice, samples=samples, seed=seed
    )
    for note in result.notes:
        typer.echo(note, err=True)
    typer.echo(
        json.dumps(result.to_json(), ensure_ascii=False) if as_json else format_evaluation(result)
    )
