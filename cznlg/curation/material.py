"""What the corpus tools read, and where they may write."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..corpora import Corpus, Row, load_corpus
from ..errors import InputError, located
from ..meaning import MR
from ..mentions import Domain, load_lexicon
from ..realization.delexicalize import delexicalize_mr
from ..text import check_length, tokenize


@dataclass(frozen=True)
class Material:
    """A named corpus, a folder or a file, with its lexicons and the user's."""

    corpus: Corpus
    lexicons: tuple[Path, ...]

    @classmethod
    def load(cls, data: str | Path, lang: str | None, lexicon: str | Path | None) -> Material:
        corpus = load_corpus(data, lang)
        material = cls(corpus, (*corpus.lexicons, *([Path(lexicon)] if lexicon else [])))
        for row in material.rows:
            check_length(row.text, row.where)
        return material

    @property
    def splits(self) -> dict[str, tuple[Row, ...]]:
        splits = {"train": self.corpus.train, "dev": self.corpus.dev, "test": self.corpus.test}
        return {name: rows for name, rows in splits.items() if rows}

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.splits.values() for row in rows]

    @cached_property
    def domain(self) -> Domain:
        chunks = {chunk for row in self.rows for chunk in row.text.split()}
        return Domain(load_lexicon(self.corpus.lang, self.lexicons), tokenize(" ".join(chunks)))

    def one_split(self, tool: str) -> tuple[Row, ...]:
        """For tools that write one file, in which several splits would be mixed."""
        if len(self.splits) > 1:
            raise InputError(
                f"{self.corpus.name} has several splits, and {tool} would mix them. "
                f"Give one file, such as {self.corpus.train[0].source}."
            )
        return self.corpus.train

    def check_free(self, out: Path, overwrite: bool) -> None:
        if not out.exists():
            return
        if out.is_dir():
            raise InputError(f"{out} is a folder, and a file is needed here.")
        inputs = (*{Path(row.source) for row in self.rows}, *self.lexicons)
        if not overwrite:
            is_input = any(path.exists() and out.samefile(path) for path in inputs)
            what = "is an input" if is_input else "already exists"
            raise InputError(f"{out} {what}. Choose another --out, or add --overwrite.")


def patterns_of(domain: Domain, rows: Sequence[Row]) -> list[MR]:
    """Each row's delexicalized MR."""
    known: dict[MR, MR] = {}
    for row in rows:
        if row.mr not in known:
            with located(row.where):
                known[row.mr] = delexicalize_mr(domain, row.mr)
    return [known[row.mr] for row in rows]
