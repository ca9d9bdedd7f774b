"""The matcher: finds the leftmost, longest phrases in a stream of tokens, one token at a time."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..text import tokenize

Tokens = tuple[str, ...]


class Concept(NamedTuple):
    """What a phrase stands for. `role`: value, topic, act, stance, choice, concord, idiom, part."""

    role: str
    name: str = ""
    value: str = ""


class Sense(NamedTuple):
    concept: Concept
    # Too common to prove that the concept was said when the MR does not ask for it.
    loose: bool = False
    # A name, which needs its capital: Místo is a restaurant, and místo an ordinary word.
    capital: bool = False


class Match(NamedTuple):
    """A phrase with its senses, or one token that is in no phrase."""

    tokens: Tokens
    senses: tuple[Sense, ...] = ()


class Phrases:
    """A trie over lower-case tokens, held as its words and their proper prefixes."""

    def __init__(self) -> None:
        self.senses: dict[Tokens, tuple[Sense, ...]] = {}
        self.prefixes: set[Tokens] = set()
        self.phrases: dict[Concept, list[Tokens]] = {}
        # The phrases as they were written, and the tokens that they start with.
        self.texts: dict[Concept, list[str]] = {}
        self.starts: set[str] = set()

    def add(self, phrase: str, sense: Sense) -> None:
        key = tuple(token.lower() for token in tokenize(phrase))
        if key and sense not in self.senses.get(key, ()):
            self.senses[key] = (*self.senses.get(key, ()), sense)
            self.phrases.setdefault(sense.concept, []).append(key)
            self.texts.setdefault(sense.concept, []).append(phrase)
            self.starts.add(key[0])
            self.prefixes.update(key[:end] for end in range(1, len(key)))


class Matcher:
    """Its state is the tokens that may still grow into a longer phrase."""

    def __init__(self, tables: Iterable[Phrases]) -> None:
        self.tables = tuple(tables)

    def feed(self, held: Tokens, token: str | None) -> tuple[Tokens, list[Match]]:
        """Read a token, or None at the end; give the new state and the matches now settled."""
        if token is not None:
            held += (token,)
        matches = []
        while held:
            key = tuple(map(str.lower, held))
            if token is not None and any(key in table.prefixes for table in self.tables):
                break
            matches.append(self._longest(held, key))
            held = held[len(matches[-1].tokens) :]
        return held, matches

    def scan(self, tokens: Sequence[str]) -> list[Match]:
        """Matches that cover the whole text, in order."""
        held: Tokens = ()
        matches: list[Match] = []
        for token in (*tokens, None):
            held, settled = self.feed(held, token)
            matches += settled
        return matches

    def _longest(self, held: Tokens, key: Tokens) -> Match:
        lower = not held[0][0].isupper()
        for end in range(len(held), 0, -1):
            senses = [
                sense
                for table in self.tables
                for sense in table.senses.get(key[:end], ())
                if not (sense.capital and lower)
            ]
            if senses:
                return Match(held[:end], tuple(senses))
        return Match(held[:1])
