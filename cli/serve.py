"""cznlg serve."""

from pathlib import Path
from typing import Annotated

import typer

from .options import DecodingSettings, LexiconFile


def serve(
    model: Annotated[Path, typer.Argument(metavar="MODEL_DIR")],
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A host name to answer to, such as a proxy's."),
    ] = None,
    rasa: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file of Rasa's responses, for /nlg.")
    ] = None,
    lexicon: LexiconFile = None,
    settings: DecodingSettings = None,
) -> None:
    """Serve a model over HTTP, with a page that shows how each text came about."""
    from cznlg.serving.server import serve
    from cznlg.settings import Decoding, parse_assignments

    decoding = parse_assignments(settings or [], Decoding)
    serve(model, host, port, rasa=rasa, allow_hosts=allow_host or (), lexicon=lexicon, **decoding)
