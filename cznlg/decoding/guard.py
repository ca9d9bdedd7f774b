"""One input's flags and guard, as a lazily built automaton over the decoder's tokens.

A hypothesis carries one node number. Each transition is worked out once, so no step of search
rescans a prefix.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ..mentions import Constraint, State, Tracker
from ..mentions.matcher import Concept
from ..realization.vocabulary import END, Vocabulary

FORBIDDEN = -1
_BASE_WORDS, _WORDS_PER_CONSTRAINT = 16, 8


class _Node(NamedTuple):
    state: State
    # The lemma that waits for its tag, or 0; and the placeholders already written.
    lemma: int = 0
    used: frozenset[str] = frozenset()


class Guard:
    """Node 0 is the start. With `enforce` off it only follows the flags."""

    def __init__(self, tracker: Tracker, vocabulary: Vocabulary, enforce: bool = True) -> None:
        self.tracker, self.vocabulary, self.enforce = tracker, vocabulary, enforce
        words = _BASE_WORDS + _WORDS_PER_CONSTRAINT * len(tracker.constraints)
        # After this many tokens, a text is steered to what is pending and then ended.
        self.limit = words * vocabulary.tokens_per_word
        self.flags: list[list[int]] = []
        self._nodes: list[_Node] = []
        self._numbers: dict[_Node, int] = {}
        self._moves: dict[tuple[int, int], int] = {}
        self._number(_Node(State()))

    def advance(self, node: int, token: int) -> int:
        """The node after a token, or FORBIDDEN."""
        move = self._moves.get((node, token))
        if move is None:
            following = self._follow(self._nodes[node], token)
            move = FORBIDDEN if following is None else self._number(following)
            self._moves[node, token] = move
        return move

    def completion(self, node: int) -> list[int] | None:
        """Few tokens that say all that is pending, and the end; None where there are none."""
        current: _Node | None = self._nodes[node]
        tokens: list[int] = []
        assert current is not None
        if current.lemma:
            return None
        for i, constraint in enumerate(self.tracker.constraints):
            if self.enforce and constraint.ways and not self._settled(current).met >> i & 1:
                found = self._say(current, i)
                if found is None:
                    return None
                current = found[0]
                tokens += found[1]
        return [*tokens, END] if self._follow(current, END) else None

    def unsayable(self) -> list[Constraint]:
        """The constraints that the vocabulary has no words for."""
        return [c for c in self.tracker.constraints if c.ways and not any(self._wordings(c))]

    def _number(self, node: _Node) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
            self.flags.append(self.tracker.flags(node.state))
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

    def _say(self, node: _Node, index: int) -> tuple[_Node, list[int]] | None:
        constraint = self.tracker.constraints[index]
        # A yes or no needs a clause of its own, and a no needs a negation in it.
        leads = [[], [","], ["."], *([",", word] for word in self._negations)]
        for lead, wording in product(leads, list(self._wordings(constraint))):
            words = [*lead, *wording]
            current: _Node | None = node
            for word in words:
                known = current and word in self.vocabulary.spellings
                current = self._write(current, word) if current and known else None
            if current and (end := self._settled(current)).met >> index & 1 and not end.faults:
                return current, [t for word in words for t in self.vocabulary.spellings[word]]
        return None

    def _wordings(self, constraint: Constraint) -> Iterator[list[str]]:
        for way in constraint.ways:
            phrases = [self._phrase(concept) for concept in sorted(way)]
            if all(phrases):
                yield [word for phrase in phrases for word in phrase]

    def _phrase(self, concept: Concept) -> Sequence[str]:
        """The shortest phrase for a concept that the vocabulary can spell."""
        cased = self.vocabulary.by_lower_case
        phrases = (
            [cased[token] for token in key]
            for table in self.tracker.matcher.tables
            for key in table.phrases.get(concept, ())
            if all(token in cased for token in key)
        )
        return min(phrases, key=len, default=())

    @cached_property
    def _negations(self) -> list[str]:
        return [word for word in self.vocabulary.spellings if self.tracker.is_negative(word)][:5]
