"""cznlg train, and cznlg demo."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from .options import Detector, Lang, LexiconFile, Photos


def train(
    lang: Lang = None,
    data: Annotated[
        str | None,
        typer.Option(metavar="NAME|PATH", help="A named corpus, or your file or folder."),
    ] = None,
    mode: Annotated[
        str | None, typer.Option(metavar="word-forms|lemma-tag", help="What the decoder writes.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="mf|tgen|HUB_NAME|PATH",
            help="Mention Flags, the TGen baseline, or a pretrained T5.",
        ),
    ] = None,
    lexicalizer: Annotated[
        str | None, typer.Option(metavar="random|frequent|rnnlm", help="What picks a value's form.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same model.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to save the model.")] = Path(
        "model"
    ),
    lexicon: LexiconFile = None,
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="default, fast, fastest (for low latency) or large.")
    ] = "default",
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Any other setting, such as flags=false."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the model in --out.")
    ] = False,
    photos: Photos = None,
    detector: Detector = None,
    novel: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="Train on no image with this object; may be repeated."),
    ] = None,
) -> None:
    """Train a generator. Run it again after an interruption, and it resumes."""
    from cznlg import api
    from cznlg.settings import parse_assignments
    from cznlg.team import launched

    named = {"mode": mode, "model": model, "lexicalizer": lexicalizer, "seed": seed}
    changes: dict[str, Any]
    changes = {k: v for k, v in named.items() if v is not None} | parse_assignments(settings or [])
    changes |= {"lang": lang, "lexicon": lexicon, "preset": preset, "overwrite": overwrite}
    with launched() as team:
        api.train(
            data, out, team=team, photos=photos, detector=detector, novel=novel or (), **changes
        )
    if team.leads:
        print(f"Saved the model in {out}.", file=sys.stderr)


def demo() -> None:
    """Train on the embedded hotel sample, and print Czech for some of its test MRs."""
    from tempfile import TemporaryDirectory

    from cznlg import api
    from cznlg.corpora import load_corpus

    with TemporaryDirectory() as folder:
        generator = api.train("sample", Path(folder, "model"), preset="fast")
    for row in load_corpus("sample").test[::5]:
        print(f"{row.mr}\n    {generator.generate(row.mr).text}")
