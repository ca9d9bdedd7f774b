"""cznlg generate."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .options import DecodingSettings, Guard, Json, LexiconFile, Workers, one_source


def generate(
    model: Annotated[Path, typer.Argument(metavar="MODEL_DIR")],
    mrs: Annotated[list[str] | None, typer.Argument(metavar="[MR]...")] = None,
    file: Annotated[
        Path | None,
        typer.Option("--input", metavar="FILE", help="A corpus file, or one MR a line."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the lines here. Run it again, and it resumes."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace --output, or another unfinished run of it.")
    ] = False,
    workers: Workers = None,
    as_json: Json = False,
    n_best: Annotated[
        int, typer.Option(metavar="N", help="Print N lines of distinct texts for each MR.")
    ] = 1,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Draw a good text at random, not the best.")
    ] = None,
    guard: Guard = None,
    templates: Annotated[
        bool, typer.Option("--templates", help="Print the texts before lexicalization.")
    ] = False,
    lexicon: LexiconFile = None,
    settings: DecodingSettings = None,
) -> None:
    """Print a text for each MR. One that fails its check is an empty line, and exit status 1."""
    from cznlg import api
    from cznlg.corpora import Row
    from cznlg.errors import InputError
    from cznlg.meaning import parse_mr
    from cznlg.settings import Decoding, parse_assignments
    from cznlg.team import launched
    from cznlg.training.look_ahead import look_ahead
    from cznlg.workers import default_workers

    one_source(mrs, file, "MRs")
    if output and not file:
        raise InputError("--output needs --input FILE.")
    rows = [Row(parse_mr(mr)) for mr in mrs or []]
    changes = {"guard": guard} | parse_assignments(settings or [], Decoding)
    look_ahead(model, lexicon, [row.mr for row in rows])

    import torch

    from cznlg.decoding.bulk import Options, generate_file, print_rows
    from cznlg.decoding.templates import TemplateGenerator

    options = Options(n_best, seed, as_json, templates)
    with launched() as team:
        generator = api.load(model, lexicon, **changes)
        if isinstance(generator, TemplateGenerator):
            # Its steps are so small that threads mostly wait, on a busy machine for many seconds.
            torch.set_num_threads(1)
        if file:
            how: dict[str, Any] = {"workers": workers or default_workers(), "team": team}
            failed = generate_file(generator, file, output, options, overwrite=overwrite, **how)
        else:
            failed = team.leads and print_rows(generator, rows, options)
    raise typer.Exit(bool(failed))
