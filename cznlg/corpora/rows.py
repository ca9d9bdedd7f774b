"""What a corpus is made of."""

from dataclasses import dataclass
from pathlib import Path

from ..meaning import MR


@dataclass(frozen=True, slots=True)
class Row:
    """An MR with one text. `number` counts from 1, without the header."""

    mr: MR
    text: str = ""
    number: int = 0
    source: str = ""
    delex_text: str | None = None
    # One (lemma, tag) for each token of `tokenize(text)`, where the corpus brings them.
    analysis: tuple[tuple[str, str], ...] | None = None

    @property
    def where(self) -> str:
        return f"{self.source}, row {self.number}"


@dataclass(frozen=True)
class Corpus:
    """Splits, and the lexicon files that go with them, in the order in which they are merged."""

    name: str
    lang: str | None
    train: tuple[Row, ...]
    dev: tuple[Row, ...] = ()
    test: tuple[Row, ...] = ()
    lexicons: tuple[Path, ...] = ()
