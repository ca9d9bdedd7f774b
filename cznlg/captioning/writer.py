"""T5's decoding, changed in one way for captions: they seldom say a thing twice.

A model that knows only labels has little to add to them, and left alone it ends with the likeliest
noun, which is the one that it has just written: "a man riding a horse on a horse".
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

from ..decoding.ranking import Candidate
from ..decoding.search import Result
from ..decoding.subword_guard import SubwordGuard
from ..decoding.texts import TextGenerator
from ..realization.sources import Source
from ..text import tokenize

# The words of three letters or more that a caption may repeat.
_FUNCTION_WORDS = frozenset({"the", "and", "with", "are", "his", "her", "its", "their", "some"})


def _has_content(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in _FUNCTION_WORDS


class _Guard(SubwordGuard):
    def loops(self, written: tuple[int, ...], token: int) -> bool:
        piece = (self.vocabulary.piece(token) or b"").decode(errors="ignore")
        if piece[:1] == " " and _has_content(piece[1:].lower()):
            return written.count(token) >= max(1, self._in_labels[token])
        return super().loops(written, token)

    @cached_property
    def _in_labels(self) -> Counter[int]:
        """A dog and a hot dog need the word twice."""
        values = (each.value for each in self.tracker.constraints if each.ways)
        return Counter(token for value in values for token in self.vocabulary.spell(value) or ())


@dataclass(kw_only=True)
class Writer(TextGenerator):
    @classmethod
    def of(cls, generator: TextGenerator) -> Self:
        own = (each.name for each in fields(generator) if each.init and each.name[0] != "_")
        return cls(**{name: getattr(generator, name) for name in own})

    def _guard(self, source: Source) -> SubwordGuard:
        return _Guard(self.domain.tracker(source.mr), self.vocabulary, self.settings.guard)

    def _rank(self, source: Source, results: Sequence[Result]) -> list[Candidate]:
        """Search sees tokens, and so misses a word in several, or a plural."""
        return sorted(super()._rank(source, results), key=_repeats)


def _repeats(candidate: Candidate) -> int:
    words = filter(_has_content, tokenize(candidate.words[0].text.lower()))
    stems = [word.removesuffix("s") for word in words]
    return len(stems) - len(set(stems))
