"""The flags and the guard over whole words, or over a lemma and a tag for each.

Each transition is worked out once, so no step of search rescans a prefix.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..mentions import State, Tracker
from ..mentions.matcher import Concept
from ..realization.vocabulary import END, START, Vocabulary
from .automaton import FORBIDDEN, Automaton


class _Text(NamedTuple):
    """What matters of the words so far: the tracker's state, and the placeholders used."""

    state: State
    used: frozenset[str] = frozenset()


class Guard(Automaton):
    def __init__(self, tracker: Tracker, vocabulary: Vocabulary, enforce: bool = True) -> None:
        super().__init__(tracker, enforce, START, END, vocabulary.tokens_per_word)
        self.vocabulary = vocabulary
        # A node that waits for a lemma's tag has the node before the lemma, and the lemma.
        self._nodes: list[tuple[_Text, int, int]] = []
        self._numbers: dict[_Text, int] = {}
        self._moves: dict[tuple[int, int | str], int] = {}
        self._number(_Text(State()))

    def advance(self, node: int, token: int) -> int:
        move = self._moves.get((node, token))
        if move is None:
            move = self._moves[node, token] = self._follow(node, token)
        return move

    def met(self, node: int) -> int:
        return self._settled(node).met

    def spoilt(self, node: int) -> bool:
        return bool(self._settled(node).faults)

    def spellings(self, concept: Concept) -> list[Sequence[int]]:
        cased = self.vocabulary.by_lower_case
        phrases = (
            self._spell([cased[token] for token in key])
            for table in self.tracker.matcher.tables
            for key in table.phrases.get(concept, ())
            if all(token in cased for token in key)
        )
        return sorted(phrases, key=len)

    def leads(self) -> Iterator[Sequence[int]]:
        for words in ([], [","], ["."], *([",", word] for word in self._negations)):
            if all(word in self.vocabulary.spellings for word in words):
                yield self._spell(words)

    def _spell(self, words: Sequence[str]) -> Sequence[int]:
        return [token for word in words for token in self.vocabulary.spellings[word]]

    def _number(self, text: _Text) -> int:
        number = self._numbers.setdefault(text, len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append((text, number, 0))
            self.flags.append(bytes(self.tracker.flags(text.state)))
        return number

    def _settled(self, node: int) -> State:
        return self.tracker.step(self._nodes[node][0].state, None)

    def _follow(self, node: int, token: int) -> int:
        text, before, lemma = self._nodes[node]
        if token == END and not lemma:
            return node if self.may_end(node) else FORBIDDEN
        if self.vocabulary.table and not lemma:
            for form in self.vocabulary.forms_of(token):
                if self._write(node, form) != FORBIDDEN:
                    self._nodes.append((text, node, token))
                    self.flags.append(self.flags[node])
                    return len(self._nodes) - 1
            return FORBIDDEN
        word = self.vocabulary.words.get((lemma, token) if lemma else (token,))
        return self._write(before, word.text) if word else FORBIDDEN

    def _write(self, node: int, word: str) -> int:
        if (node, word) not in self._moves:
            text = self._nodes[node][0]
            state = self.tracker.step(text.state, word)
            if not self.enforce:
                move = self._number(_Text(state._replace(faults=())))
            elif state.faults or word in text.used:
                move = FORBIDDEN
            elif word.startswith("X-"):
                move = self._number(_Text(state, text.used | {word}))
            else:
                move = node if state is text.state else self._number(_Text(state, text.used))
            self._moves[node, word] = move
        return self._moves[node, word]

    @cached_property
    def _negations(self) -> list[str]:
        return [word for word in self.vocabulary.spellings if self.tracker.is_negative(word)][:5]
