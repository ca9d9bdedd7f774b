"""A drafted lexicon without training, and the spreadsheet to try it on."""

from importlib.resources import files
from pathlib import Path

from ..corpora.writing import write_whole
from ..errors import InputError
from ..evaluation.consistency import review_rows
from ..mentions import Domain
from ..training.draft import draft_lexicon
from ..training.draft_file import draft_toml
from .material import Material


def write_draft(
    data: str | Path,
    out: str | Path,
    *,
    lang: str | None = None,
    lexicon: str | Path | None = None,
    overwrite: bool = False,
) -> str:
    """Write the lexicon that training would draft. Returns what it would say of slots and rows."""
    material, out = Material.load(data, lang, lexicon), Path(out)
    if out.suffix.lower() != ".toml":
        raise InputError(f"{out}: the name must end in .toml, as in lexicon.toml.")
    material.check_free(out, overwrite)
    if out.exists():  # A lexicon that is being replaced has no say in the new one.
        kept = (path for path in material.lexicons if not out.samefile(path))
        material = Material(material.corpus, tuple(kept))
    corpus, given = material.corpus, material.domain
    draft = draft_lexicon(given.lexicon, corpus)
    if draft is None:
        raise InputError(
            f"The lexicon of {data} lists all its slots, so there is nothing to draft."
        )
    write_whole(out, draft_toml(draft).encode())
    domain = Domain(given.lexicon.merged(draft.lexicon), given.words)
    review = review_rows(domain, [row for row in (*corpus.train, *corpus.dev) if row.text])
    return f"{draft}\n{review}"


def write_example(out: str | Path, *, overwrite: bool = False) -> None:
    """Write the tutorial's spreadsheet of Czech sentences about trains."""
    out = Path(out)
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out}: the name must end in .csv, as in vlaky.csv.")
    if out.exists() and not overwrite:
        raise InputError(f"{out} already exists. Choose another --out, or add --overwrite.")
    write_whole(out, (files("cznlg.data") / "tutorial" / "vlaky.csv").read_bytes())
