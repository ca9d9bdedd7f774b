"""cznlg lexicalize."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .options import Lang, LexiconFile, one_source


def lexicalize(
    text: Annotated[str | None, typer.Argument(help="A template: 'X-name je v X-area:6 .'")] = None,
    mr: Annotated[
        str | None, typer.Option("--mr", metavar="MR", help="The values for TEXT.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--input", metavar="FILE", help="A table of MRs and templates.")
    ] = None,
    lang: Lang = None,
    model: Annotated[
        Path | None, typer.Option(metavar="MODEL_DIR", help="Use this model's lexicalizer.")
    ] = None,
    lexicon: LexiconFile = None,
) -> None:
    """Fill templates with inflected values, and make the sentence agree with them."""
    from cznlg import api
    from cznlg.errors import InputError

    if (mr is None) != (text is None):
        raise InputError("--mr and TEXT go together: --mr 'inform(area=Brno)' 'Je v X-area .'")
    one_source(mr, file, "--mr MR TEXT")
    options: dict[str, Any] = {"lang": lang, "model": model, "lexicon": lexicon}
    if file:
        print(*api.lexicalize_file(file, **options), sep="\n")
    else:
        print(api.lexicalize(mr or "", text or "", **options))
