"""`cznlg corpus`: tools for building a corpus."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Json, Lang, LexiconFile

app = typer.Typer(
    help="Count, split and expand a corpus, or draft its lexicon.", no_args_is_help=True
)

Data = Annotated[str, typer.Argument(metavar="NAME|PATH", help="A corpus, a folder or a file.")]
File = Annotated[Path, typer.Argument(help="A corpus file.")]
Out = Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .tsv, .json or .jsonl file.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that exist.")]


@app.command()
def stats(
    data: Data, lang: Lang = None, lexicon: LexiconFile = None, as_json: Json = False
) -> None:
    """Count rows, MRs, texts, tokens, acts and values."""
    import json

    from cznlg.curation import corpus_statistics

    result = corpus_statistics(data, lang, lexicon)
    print(json.dumps(result.to_json(), ensure_ascii=False) if as_json else result)


@app.command()
def dedup(
    file: File,
    out: Out,
    delexicalized: Annotated[
        bool, typer.Option("--delexicalized", help="Rows that differ only in values are repeats.")
    ] = False,
    lang: Lang = None,
    lexicon: LexiconFile = None,
    overwrite: Overwrite = False,
) -> None:
    """Remove the rows that repeat an earlier one."""
    from cznlg.curation import dedup_corpus

    kept, removed = dedup_corpus(
        file, out, delexicalized=delexicalized, lang=lang, lexicon=lexicon, overwrite=overwrite
    )
    typer.echo(f"Kept {kept:,} rows in {out}, and left out {removed:,} repeats.", err=True)


@app.command()
def split(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For train.csv, dev.csv and test.csv.")],
    ratio: Annotated[str, typer.Option(metavar="TRAIN:DEV:TEST", help="Shares of rows.")] = "3:1:1",
    seed: Seed = 1,
    lang: Lang = None,
    lexicon: LexiconFile = None,
    overwrite: Overwrite = False,
) -> None:
    """Split so that no delexicalized MR is in two parts."""
    from cznlg.curation import split_corpus

    try:
        shares = [float(share) for share in ratio.split(":")]
    except ValueError:
        raise typer.BadParameter("write it as in 3:1:1.", param_hint="--ratio") from None
    parts = split_corpus(
        data, out, ratio=shares, seed=seed, lang=lang, lexicon=lexicon, overwrite=overwrite
    )
    total = sum(map(len, parts.values()))
    for name, rows in parts.items():
        typer.echo(f"{out / name}.csv: {len(rows):,} rows ({len(rows) / total:.1%})", err=True)


@app.command()
def expand(
    file: File,
    out: Out,
    rows: Annotated[int, typer.Option(metavar="N", help="How many new rows to add.")],
    seed: Seed = 1,
    lang: Lang = None,
    lexicon: LexiconFile = None,
    overwrite: Overwrite = False,
) -> None:
    """Add rows that say the corpus's own wordings with other values."""
    from cznlg.curation import expand_corpus

    made = expand_corpus(
        file, out, rows, seed=seed, lang=lang, lexicon=lexicon, overwrite=overwrite
    )
    typer.echo(
        f"Wrote {out} with {len(made.rows):,} new rows of the {rows:,} asked for, "
        f"drawing on {made.usable:,} of {made.templates:,} templates.",
        err=True,
    )


@app.command()
def forms(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The new surface_forms.json.")],
    lang: Lang = None,
    lexicon: LexiconFile = None,
    overwrite: Overwrite = False,
) -> None:
    """List every value's forms, with those that only the texts have."""
    from cznlg.curation import write_forms

    print(write_forms(data, out, lang=lang, lexicon=lexicon, overwrite=overwrite))


@app.command()
def draft(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The new lexicon.")] = Path(
        "lexicon.toml"
    ),
    lang: Lang = None,
    lexicon: LexiconFile = None,
    overwrite: Overwrite = False,
) -> None:
    """Draft a lexicon from the texts, and say which rows are wrong."""
    from cznlg.curation import write_draft

    print(write_draft(data, out, lang=lang, lexicon=lexicon, overwrite=overwrite))
    typer.echo(f"Wrote {out}.", err=True)


@app.command()
def example(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv file.")] = Path("vlaky.csv"),
    overwrite: Overwrite = False,
) -> None:
    """Write the tutorial's spreadsheet: 202 Czech sentences about trains."""
    from cznlg.curation import write_example

    write_example(out, overwrite=overwrite)
    typer.echo(f"Wrote {out}.", err=True)
