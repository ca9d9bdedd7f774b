"""T5's decoding for captions, which keeps to real words and seldom says one twice.

A model that knows only labels has little to add to them. Left alone, it ends with the likeliest
noun, which it has just written: "a man riding a horse on a horse". It also makes words such as
"zobra" from the tokens of a novel label. These rules ask for no mention, so they hold without the
guard too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Self

from ..decoding.automaton import FORBIDDEN
from ..decoding.ranking import Candidate
from ..decoding.search import Result
from ..decoding.subword_guard import SubwordGuard
from ..decoding.texts import TextGenerator
from ..meaning import MR
from ..realization.english import indefinite_article
from ..realization.realizer import Realized
from ..realization.sources import Source
from ..text import CACHED
from .labels import LISTED, UNLISTED

# The words of three letters or more that a caption may repeat.
_FUNCTION_WORDS = frozenset({"the", "and", "with", "are", "his", "her", "its", "their", "some"})
_LETTERS = re.compile(r"[^\W\d_]+")
_PLURAL = re.compile(r"(?:ies|y|e?s|e)$")
_ARTICLE = re.compile(r"(?<!\S)(^A|a)n? (?=(\w\S*))")


def _has_content(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in _FUNCTION_WORDS


def _spellings(texts: Iterable[str]) -> frozenset[str]:
    """Each word with a space after it, and all the starts of that."""
    words = set(_LETTERS.findall(" ".join(texts).lower()))
    return frozenset(f"{word} "[: end + 1] for word in words for end in range(len(word) + 1))


@lru_cache(CACHED)
def _runs(tail: bytes) -> list[str]:
    """The runs of letters, each with a space after it once it has ended."""
    text = tail.decode(errors="ignore").lower()
    return [run[0] + " " * (run.end() < len(text)) for run in _LETTERS.finditer(text)]


class _Guard(SubwordGuard):
    # The spellings of the corpus, and of this input.
    known: frozenset[str]
    own: frozenset[str]

    def advance(self, node: int, token: int) -> int:
        for run in _runs(self.tail(node) + (self.vocabulary.piece(token) or b" ")):
            if run not in self.known and run not in self.own:
                return FORBIDDEN
        return super().advance(node, token)

    def loops(self, written: tuple[int, ...], token: int) -> bool:
        piece = (self.vocabulary.piece(token) or b"").decode(errors="ignore")
        if piece[:1] == " " and _has_content(piece[1:].lower()) and token not in self._unlimited:
            return written.count(token) >= max(1, self._in_labels[token])
        return super().loops(written, token)

    @cached_property
    def _unlimited(self) -> set[int]:
        """After "a table with a lamp", a table lamp is still to be named, and has no synonym."""
        values = (each.value for each in self.tracker.constraints if each.slot == UNLISTED)
        return {t for value in values if " " in value for t in self.vocabulary.spell(value) or ()}

    @cached_property
    def _in_labels(self) -> Counter[int]:
        """A dog and a hot dog need the word twice."""
        values = (each.value for each in self.tracker.constraints if each.ways)
        return Counter(token for value in values for token in self.vocabulary.spell(value) or ())


@dataclass(kw_only=True)
class Writer(TextGenerator):
    # The same model without these rules.
    plain: TextGenerator

    @classmethod
    def of(cls, generator: TextGenerator) -> Self:
        own = (each.name for each in fields(generator) if each.name != "_decoded")
        return cls(plain=generator, **{name: getattr(generator, name) for name in own})

    @cached_property
    def _known(self) -> frozenset[str]:
        labels = self.domain.lexicon.slot(LISTED).values
        listed = (each for label in labels for each in self.domain.value_phrases(LISTED, label))
        return _spellings([*self.domain.words, *listed])

    def _guard(self, source: Source) -> SubwordGuard:
        guard = _Guard(self.domain.tracker(source.mr), self.vocabulary, self.settings.guard)
        own = [words for (words,) in source.features]
        for item in source.mr.items:
            if item.slot and item.value and item.slot != LISTED:
                own += self.domain.value_phrases(item.slot, item.value)
        guard.known, guard.own = self._known, _spellings(own)
        return guard

    def _search(self, batch: list[Source], width: int) -> list[list[Result]]:
        """The rules can leave every text stuck inside a word, and then they give way."""
        found = zip(batch, super()._search(batch, width), strict=True)
        return [results or self.plain._search([source], width)[0] for source, results in found]

    def _rank(self, source: Source, results: Sequence[Result]) -> list[Candidate]:
        """Search misses a repeat that takes several tokens, or that is a plural."""
        return sorted(super()._rank(source, results), key=_repeats)

    def _realize(self, mr: MR, candidate: Candidate) -> Realized:
        """Training captions have "a umbrella", and a model learns it."""
        realized = super()._realize(mr, candidate)
        text = _ARTICLE.sub(lambda m: f"{m[1]}{indefinite_article(m[2])[1:]} ", realized.text)
        return realized._replace(text=text)


def _repeats(candidate: Candidate) -> int:
    words = filter(_has_content, _LETTERS.findall(candidate.words[0].text.lower()))
    stems = [_PLURAL.sub("", word) for word in words]
    return len(stems) - len(set(stems))
