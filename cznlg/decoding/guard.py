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


class _Node(NamedTuple):
    state: State
    # The lemma that waits for its tag, or 0; and the placeholders already written.
    lemma: int = 0
    used: frozenset[str] = frozenset()


class Guard(Automaton):
    def __init__(self, tracker: Tracker, vocabulary: Vocabulary, enforce: bool = True) -> None:
        super().__init__(tracker, enforce, START, END, vocabulary.tokens_per_word)
        self.vocabulary = vocabulary
        self._nodes: list[_Node] = []
        self._numbers: dict[_Node, int] = {}
        self._moves: dict[tuple[int, int], int] = {}
        self._number(_Node(State()))

    def advance(self, node: int, token: int) -> int:
        move = self._moves.get((node, token))
        if move is None:
            following = self._follow(self._nodes[node], token)
            move = FORBIDDEN if following is None else self._number(following)
            self._moves[node, token] = move
        return move

    def met(self, node: int) -> int:
        return self._settled(self._nodes[node]).met

    def spoilt(self, node: int) -> bool:
        return bool(self._settled(self._nodes[node]).faults)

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

    def _number(self, node: _Node) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
            self.flags.append(bytes(self.tracker.flags(node.state)))
        return self._numbers[node]

    def _settled(self, node: _Node) -> State:
        return self.tracker.step(node.state, None)

    def _follow(self, node: _Node, token: int) -> _Node | None:
        if token == END and not node.lemma:
            state = self._settled(node)
            complete = not state.faults and not self.tracker.required & ~state.met
            return node if complete or not self.enforce else None
        if self.vocabulary.table and not node.lemma:
            usable = any(self._write(node, form) for form in self.vocabulary.forms_of(token))
            return node._replace(lemma=token) if usable else None
        word = self.vocabulary.words.get((node.lemma, token) if node.lemma else (token,))
        return self._write(node, word.text) if word else None

    def _write(self, node: _Node, word: str) -> _Node | None:
        state = self.tracker.step(node.state, word)
        if not self.enforce:
            return _Node(state._replace(faults=()))
        if state.faults or word in node.used:
            return None
        return _Node(state, 0, node.used | {word} if word.startswith("X-") else node.used)

    @cached_property
    def _negations(self) -> list[str]:
        return [word for word in self.vocabulary.spellings if self.tracker.is_negative(word)][:5]
