"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Lang = Annotated[str | None, typer.Option(metavar="CODE", help="The language, such as cs.")]
LexiconFile = Annotated[
    Path | None,
    typer.Option("--lexicon", metavar="FILE", help="A lexicon.toml or a surface_forms.json."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DecodingSettings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A decoding setting, such as beam=5."),
]
Guard = Annotated[
    bool | None,
    typer.Option("--guard/--no-guard", help="Enforce the constraints.", show_default=False),
]
Photos = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Detect the objects of the files' images, which are here."),
]
Detector = Annotated[
    str | None,
    typer.Option(metavar="HUB_NAME|PATH", help="An object detector; else facebook/detr-resnet-50."),
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=256, metavar="N", help="Processes for a long file; else one a core."),
]


def one_source(arguments: object, file: Path | None, what: str) -> None:
    from cznlg.errors import InputError

    if bool(arguments) == (file is not None):
        raise InputError(f"Give either {what} or --input FILE.")
