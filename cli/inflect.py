"""cznlg inflect."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .options import Json, Lang, LexiconFile, one_source


def inflect(
    phrases: Annotated[list[str] | None, typer.Argument(metavar="[PHRASE]...")] = None,
    case: Annotated[
        str | None, typer.Option(metavar="1..7|NAME", help="Such as 2 or genitive.")
    ] = None,
    where: Annotated[bool, typer.Option("--where", help="The place adverbial: ve Zlíně.")] = False,
    file: Annotated[
        Path | None, typer.Option("--input", metavar="FILE", help="One phrase a line.")
    ] = None,
    lang: Lang = None,
    kind: Annotated[
        str, typer.Option(metavar="name|place|person|word", help="What the phrases are, if known.")
    ] = "",
    lexicon: LexiconFile = None,
    as_json: Json = False,
) -> None:
    """Inflect names and noun phrases. --json also says where each form came from."""
    from cznlg import api
    from cznlg.corpora import read_lines
    from cznlg.errors import InputError

    if where == (case is not None):
        raise InputError("Give either --case or --where.")
    one_source(phrases, file, "phrases")
    lang = lang or api.DEFAULT_LANG
    given = read_lines(file, lang) if file else phrases or []
    if not any(phrase.strip() for phrase in given):
        raise InputError(f"{file or 'The command line'} has no phrases.")
    asked = "where" if case is None else case
    for form in api.inflect_all(given, asked, lang=lang, lexicon=lexicon, kind=kind):
        print(json.dumps(asdict(form), ensure_ascii=False) if as_json else form.text)
