"""The matcher: finds the leftmost, longest phrases in a stream of tokens, one token at a time."""

from collections.abc import Callable, Iterable, Sequence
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


# A match by its start and its end among the tokens, and its senses.
Found = tuple[int, int, tuple[Sense, ...]]


class _Node:
    __slots__ = ("has_name", "next", "senses")

    def __init__(self) -> None:
        self.senses: tuple[Sense, ...] = ()
        self.has_name = False
        self.next: dict[str, _Node] = {}


class Phrases:
    """A trie over lower-case tokens."""

    def __init__(self) -> None:
        self.trie: dict[str, _Node] = {}
        self.senses: dict[Tokens, tuple[Sense, ...]] = {}
        self.phrases: dict[Concept, list[Tokens]] = {}
        # The phrases as they were written.
        self.texts: dict[Concept, list[str]] = {}

    def add(self, phrase: str, sense: Sense) -> None:
        key = tuple(map(str.lower, tokenize(phrase)))
        if not key or sense in self.senses.get(key, ()):
            return
        branches = self.trie
        for word in key:
            node = branches.get(word) or branches.setdefault(word, _Node())
            branches = node.next
        node.senses = self.senses[key] = (*node.senses, sense)
        node.has_name |= sense.capital
        self.phrases.setdefault(sense.concept, []).append(key)
        self.texts.setdefault(sense.concept, []).append(phrase)

    def goes_on(self, words: Iterable[str]) -> bool:
        """Whether a longer phrase starts with these lower-case words."""
        branches = self.trie
        for word in words:
            if word not in branches:
                return False
            branches = branches[word].next
        return bool(branches)


class Matcher:
    """Over tables to which nothing more is added."""

    def __init__(self, tables: Iterable[Phrases]) -> None:
        self.tables = tuple(tables)
        self._tries = [table.trie for table in self.tables]
        # The last table is a whole lexicon's, too large to copy for each MR as the others are.
        self._last = self._tries[-1] if self._tries else {}
        self._starts = set[str]().union(*self._tries[:-1])

    def starts_a_phrase(self, word: str) -> bool:
        return word in self._last or word in self._starts

    def settled(self, held: Tokens, ended: bool) -> list[Found]:
        """The matches that cover the start of some tokens, and that no later token can change."""
        words = [*map(str.lower, held)]
        found = self.find(held, words, bool)
        for i, (start, _, _) in enumerate(() if ended else found):
            rest = words[start:]
            for table in self.tables:
                if rest[0] in table.trie and table.goes_on(rest):
                    return found[:i]
        return found

    def scan(self, tokens: Sequence[str]) -> list[Match]:
        """Matches that cover the whole text, in order."""
        words = [*map(str.lower, tokens)]
        found = self.find(tokens, words, bool)
        return [Match(tuple(tokens[start:end]), senses) for start, end, senses in found]

    def find(
        self, tokens: Sequence[str], words: list[str], also: Callable[[str], bool]
    ) -> list[Found]:
        """A text's phrases, and other `words` (its tokens in lower case) to find `also`."""
        found: list[Found] = []
        end, padded = 0, [*words, ""]
        tries, starts, last = self._tries, self._starts, self._last
        for start, word in enumerate(words):
            if word in last or word in starts:
                if start < end:
                    continue
                senses: tuple[Sense, ...] = ()
                end = start + 1
                for trie in tries if word in starts else (last,):
                    if word not in trie:
                        continue
                    node: _Node | None = trie[word]
                    at = start
                    while node:
                        at += 1
                        if (own := node.senses) and at >= end:
                            if node.has_name and not tokens[start][0].isupper():
                                own = tuple([sense for sense in own if not sense.capital])
                            if own:
                                senses, end = senses + own if at == end else own, at
                        node = node.next.get(padded[at])
                if senses or also(word):
                    found.append((start, end, senses))
            elif also(word) and start >= end:
                found.append((start, start + 1, ()))
        return found
