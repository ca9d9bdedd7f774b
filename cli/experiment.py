"""cznlg experiment."""

from pathlib import Path
from typing import Annotated

import typer


def experiment(
    config: Annotated[
        str,
        typer.Argument(metavar="CONFIG", help="A TOML file, or a packaged one such as tgen-paper."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to keep it all.  [default: experiments/NAME]"),
    ] = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", help="Models trained at once, sharing the cores.")
    ] = 1,
    seed: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Only this seed; may be repeated.")
    ] = None,
    no_score: Annotated[
        bool, typer.Option("--no-score", help="Only train and generate; make no table.")
    ] = False,
    no_train: Annotated[
        bool, typer.Option("--no-train", help="Only score; a missing run is an error.")
    ] = False,
) -> None:
    """Train and score a grid of settings and seeds. Run it again, and it resumes."""
    from cznlg.experiments import run_experiment

    results = run_experiment(
        config, out, jobs=jobs, seeds=seed or (), train=not no_train, score=not no_score
    )
    if results is not None:
        print(results)
