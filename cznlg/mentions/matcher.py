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
        key = tuple(map(str.lower, tokenize(phrase)))
        if key and sense not in self.senses.get(key, ()):
            self.senses[key] = (*self.senses.get(key, ()), sense)
            self.phrases.setdefault(sense.concept, []).append(key)
            self.texts.setdefault(sense.concept, []).append(phrase)
            self.starts.add(key[0])
            for end in range(1, len(key)):
                self.prefixes.add(key[:end])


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
            matches.append(self.longest(held, key))
            held = held[len(matches[-1].tokens) :]
        return held, matches

    def scan(self, tokens: Sequence[str]) -> list[Match]:
        """Matches that cover the whole text, in order."""
        words, start, matches = [*map(str.lower, tokens)], 0, []
        while start < len(tokens):
            matches.append(self.longest(tokens, words, start))
            start += len(matches[-1].tokens)
        return matches

    def longest(self, tokens: Sequence[str], words: Sequence[str], start: int = 0) -> Match:
        """The longest phrase from one token on, or else that token. `words` are in lower case."""
        word, last = words[start], start + 1
        senses: tuple[Sense, ...] = ()
        for table in self.tables:
            if word not in table.starts:
                continue
            key: Tokens = (word,)
            end = start + 1
            while True:
                if end >= last and (found := table.senses.get(key)):
                    if not tokens[start][0].isupper():
                        found = tuple([sense for sense in found if not sense.capital])
                    if found:
                        senses, last = senses + found if end == last else found, end
                if end == len(words) or key not in table.prefixes:
                    break
                key += (words[end],)
                end += 1
        return Match(tuple(tokens[start:last]), senses)
