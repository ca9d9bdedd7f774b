"""cznlg complete."""

import sys
from typing import Annotated

import typer

from .options import LexiconFile


def complete(
    model: Annotated[str, typer.Argument(metavar="HUB_NAME|PATH")],
    prompt: Annotated[str, typer.Option(metavar="TEXT", help="A text to continue or to answer.")],
    mention: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="A word or phrase to say, in any form. Repeat for more."),
    ] = None,
    forbid: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="A word or phrase not to say.")
    ] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="The words' language.  [default: en]")
    ] = None,
    detector: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="What counts as a word: exact allows no other form."),
    ] = None,
    lexicon: LexiconFile = None,
    max_new_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="By default it grows with the words.")
    ] = None,
    beams: Annotated[int, typer.Option(metavar="N", help="1 is greedy search.")] = 4,
    n_best: Annotated[int, typer.Option(metavar="N", help="Print N lines of distinct texts.")] = 1,
    temperature: Annotated[
        float | None, typer.Option(metavar="T", help="Sample at this temperature.")
    ] = None,
    top_p: Annotated[float, typer.Option(metavar="P", help="The nucleus, when sampling.")] = 0.95,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Sample, repeatably.")] = None,
    chat: Annotated[
        bool | None,
        typer.Option("--chat/--no-chat", help="Use the chat template, if there is one."),
    ] = None,
    echo: Annotated[
        bool, typer.Option("--echo/--no-echo", help="Start with the prompt that is continued.")
    ] = True,
) -> None:
    """Make any pretrained model write a sentence that has the required words."""
    from cznlg.errors import InputError

    if not (mention or forbid):
        raise InputError("Give at least one --mention or --forbid.")

    from cznlg.completion import lines

    found = lines.complete(
        model,
        prompt,
        mention or (),
        forbid or (),
        lang=lang,
        lexicon=lexicon,
        detectors=detector,
        max_new_tokens=max_new_tokens,
        beams=beams,
        n_best=n_best,
        temperature=temperature,
        top_p=top_p,
        seed=seed,
        chat=chat,
    )
    shown = [each.text if echo else each.new for each in found if each.ok]
    print(*shown, *[""] * (n_best - len(shown)), sep="\n")
    if not found[0].ok:
        print(f"Failed: {', '.join(found[0].problems)}", file=sys.stderr)
        raise typer.Exit(1)
