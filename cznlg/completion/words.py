"""From a user's words to the tracker that finds them, and nothing else, in free text."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import InputError, located
from ..mentions import Constraint, Domain, Lexicon, Tracker, load_lexicon
from ..mentions.lexicon import Slot
from ..mentions.matcher import Concept, Matcher, Phrases, Sense
from ..text import normalize, tokenize

MAX_WORDS, MAX_LETTERS = 1000, 200
# The slots of words that the lexicon does not list.
_WORD, _NAME = "any word", "any name"


def check_encoding(text: str, what: str) -> None:
    """Python keeps a command line's stray bytes as surrogates, which no tokenizer takes."""
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"{what} has bytes that are not UTF-8.")


def checked_words(words: Sequence[str], what: str) -> tuple[str, ...]:
    """The distinct words, with their accents composed."""
    if isinstance(words, str) or not all(isinstance(word, str) for word in words):
        raise InputError(f"Give the {what} words as a list of strings, or a list for each row.")
    if len(words) > MAX_WORDS:
        raise InputError(f"{len(words):,} {what} words are over the limit of {MAX_WORDS:,}.")
    for word in words:
        check_encoding(word, f"A {what} word")
        if not 0 < len(normalize(word)) <= MAX_LETTERS:
            raise InputError(
                f"A {what} word or phrase has 1 to {MAX_LETTERS} characters, not '{word[:50]}'."
            )
    return tuple(dict.fromkeys(map(normalize, words)))


class Wordbook:
    """`known` are the words that detectors which only analyse words choose from."""

    def __init__(
        self,
        lang: str | None,
        lexicon: str | Path | None = None,
        detectors: Sequence[str] | None = None,
        known: Iterable[str] = (),
    ) -> None:
        given = load_lexicon(lang, [Path(lexicon)] if lexicon else [], default="en")
        self.lang, self._listed = given.lang, tuple(given.slots)
        usual = given.detectors or Slot().detectors
        slots = {_WORD: Slot(kind="word", detectors=usual), _NAME: Slot(detectors=usual)}
        merged = given.merged(Lexicon(slots=slots))
        self._domain = Domain(
            merged.with_detectors(tuple(detectors)) if detectors else merged, known
        )

    def tracker(self, words: Sequence[str]) -> Tracker:
        """It has a constraint for each word, in order.

        It is not an MR's tracker, for which "none" is no word and "a or b" is two.
        """
        table, constraints = Phrases(), []
        for word in words:
            concept = Concept("value", _WORD, word)
            with located(f"'{word}'"):
                phrases = self._domain.value_phrases(self._slot(word), word)
            for phrase in phrases:
                table.add(
                    phrase, Sense(concept, capital=phrase[:1].isupper() and " " not in phrase)
                )
            if concept not in table.texts:
                raise InputError(f"The detectors give no phrase for '{word}'.")
            constraints.append(Constraint("", _WORD, word, "value", (frozenset([concept]),)))
        return Tracker(constraints, Matcher([table]), Lexicon(lang=self.lang))

    def _slot(self, word: str) -> str:
        listing = (name for name in self._listed if self._domain.inflector.key(name, word))
        return next(listing, _NAME if word[0].isupper() else _WORD)


def said(tracker: Tracker, text: str) -> list[str]:
    """The tracker's words that a finished text has."""
    missing = tracker.read(tokenize(text)).missing
    return [each.value for each in tracker.constraints if each not in missing]
