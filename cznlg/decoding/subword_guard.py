"""The flags and the guard over subwords, however a model splits a word.

A node is the tracker's state at the last space, and the bytes written since. Its flags are those of
the text as it stands: "art" is a mention as soon as it is written, and stops being one if the next
token makes it "artist".
"""

import string
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache

from ..mentions import State, Tracker
from ..mentions.matcher import Concept
from ..realization.subwords import Subwords
from ..text import tokenize
from .automaton import FORBIDDEN, Automaton

# Room for long words, which take more tokens than most.
_TOKENS_PER_WORD, _BYTES_PER_WORD = 1.5, 7


@lru_cache(1 << 16)
def _words(tail: bytes) -> tuple[str, ...]:
    return tuple(tokenize(tail.decode(errors="ignore")))


class SubwordGuard(Automaton):
    def __init__(self, tracker: Tracker, vocabulary: Subwords, enforce: bool = True) -> None:
        size = _BYTES_PER_WORD if vocabulary.bytewise else _TOKENS_PER_WORD
        super().__init__(tracker, enforce, vocabulary.start, vocabulary.end, size)
        self.vocabulary = vocabulary
        # The tracker's states have numbers too, as hashing a number is much quicker.
        self._states: list[State] = []
        self._state_numbers: dict[State, int] = {}
        self._flags_when: dict[int, bytes] = {}
        self._met: list[int] = []
        # For each node: the state before its tail, the tail, and the state after it.
        self._nodes = [(self._number(State()), b"", 0)]
        self._numbers: dict[tuple[int, bytes], int] = {}
        self.flags.append(self._flags_when[0])

    def advance(self, node: int, token: int) -> int:
        before, tail, after = self._nodes[node]
        piece = self.vocabulary.piece(token)
        if piece is None:
            return node if token == self.end and self.may_end(node) else FORBIDDEN
        key = (after, piece) if piece[:1].isspace() else (before, tail + piece)
        move = self._numbers.get(key)
        if move is None:
            move = self._numbers[key] = self._add(*key)
        return move

    def met(self, node: int) -> int:
        return self._met[self._nodes[node][2]]

    def kept(self, node: int) -> int:
        """The bit mask of the constraints that stay met whatever comes next."""
        return self._states[self._nodes[node][0]].met

    def tail(self, node: int) -> bytes:
        """What has been written since the last token that began with a space."""
        return self._nodes[node][1]

    def spoilt(self, node: int) -> bool:
        return bool(self.tracker.step(self._states[self._nodes[node][2]], None).faults)

    def spellings(self, concept: Concept) -> list[Sequence[int]]:
        spelt = map(self.vocabulary.spell, self._phrases(concept))
        return sorted((tokens for tokens in spelt if tokens), key=len)

    def leads(self) -> Iterator[Sequence[int]]:
        yield ()
        negations = filter(self.tracker.is_negative, ("not", "no", "non"))
        for lead in (",", ".", *(f", {word}" for word in negations)):
            if tokens := self.vocabulary.spell(lead, True):
                yield [token for token in tokens if self.vocabulary.piece(token) != b" "]

    @cached_property
    def needed(self) -> Collection[int]:
        phrases = map(self._phrases, self._concepts())
        return frozenset().union(*map(self.vocabulary.tokens_of, phrases))

    def loops(self, written: tuple[int, ...], token: int) -> bool:
        period = written[::-1].index(token) + 1
        # Letters repeat in ordinary words, and a value may repeat anything: 777 777 777.
        short = period < (_BYTES_PER_WORD if self.vocabulary.bytewise else 1)
        if short or written[1 - 2 * period : -period] != written[len(written) + 1 - period :]:
            return False
        return self.vocabulary.text(2 * written[-period:]).lower() not in self._wanted_text

    def training_flags(self, tokens: Sequence[int]) -> list[bytes]:
        """The flags before the first token and after each. What is never met is never pending."""
        nodes = [0]
        for token in tokens:
            nodes.append(self.advance(nodes[-1], token))
        met = self.met(nodes[-1])
        if met == self.tracker.required:
            return [self.flags[node] for node in nodes]
        settled = (State(met=self.met(node)) for node in nodes)
        return [bytes(self.tracker.flags(state, self.tracker.required & met)) for state in settled]

    def _add(self, before: int, tail: bytes) -> int:
        start = state = self._states[before]
        if start.faults:
            return FORBIDDEN
        for word in _words(tail):
            state = self.tracker.step(state, word)
        if state.faults and not self.enforce:
            state = state._replace(faults=())
        if state.faults and not self._may_grow(tail):
            return FORBIDDEN
        after = before if state is start else self._number(state)
        self._nodes.append((before, tail, after))
        self.flags.append(self._flags_when[self._met[after]])
        return len(self._nodes) - 1

    def _may_grow(self, tail: bytes) -> bool:
        """Whether a word that is not allowed may be the start of one that is, as 2 is of 20.

        Otherwise it is refused at once. A model that had written it could only go on to nonsense.
        """
        core = tail.decode(errors="ignore").lstrip(string.whitespace + string.punctuation).lower()
        return self.vocabulary.bytewise or core in self._wanted_text

    @cached_property
    def _wanted_text(self) -> str:
        return "\n".join(p for each in self._concepts() for p in self._phrases(each)).lower()

    def _number(self, state: State) -> int:
        number = self._state_numbers.setdefault(state, len(self._states))
        if number == len(self._states):
            met = self.tracker.step(state, None).met if state.held else state.met
            if met not in self._flags_when:
                self._flags_when[met] = bytes(self.tracker.flags(State(met=met)))
            self._states.append(state)
            self._met.append(met)
        return number

    def _concepts(self) -> set[Concept]:
        return {c for each in self.tracker.constraints for way in each.ways for c in way}

    def _phrases(self, concept: Concept) -> tuple[str, ...]:
        tables = self.tracker.matcher.tables
        return tuple(phrase for table in tables for phrase in table.texts.get(concept, ()))
