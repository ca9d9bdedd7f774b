"""What search needs of a guard, whatever the decoder's tokens are."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import product

from ..mentions import Constraint, Tracker
from ..mentions.matcher import Concept

FORBIDDEN = -1
_BASE_WORDS, _WORDS_PER_CONSTRAINT = 16, 8


class Automaton:
    """One input's flags and guard, built lazily. A hypothesis carries one node number.

    Node 0 is the start. With `enforce` off, the automaton only follows the flags.
    """

    def __init__(
        self, tracker: Tracker, enforce: bool, start: int, end: int, tokens_per_word: float
    ) -> None:
        self.tracker, self.enforce, self.start, self.end = tracker, enforce, start, end
        words = _BASE_WORDS + _WORDS_PER_CONSTRAINT * len(tracker.constraints)
        # After this many tokens, a text is steered to what is pending and then ended.
        self.limit = round(words * tokens_per_word)
        # For each node, a byte for each constraint.
        self.flags: list[bytes] = []

    def advance(self, node: int, token: int) -> int:
        """The node after a token, or FORBIDDEN."""
        raise NotImplementedError

    def met(self, node: int) -> int:
        """The bit mask of the constraints that are met if the text ends here."""
        raise NotImplementedError

    def spoilt(self, node: int) -> bool:
        """Whether the text adds or contradicts a fact if it ends here."""
        raise NotImplementedError

    def spellings(self, concept: Concept) -> list[Sequence[int]]:
        """The tokens of each phrase that says a concept, shortest first."""
        raise NotImplementedError

    def leads(self) -> Iterator[Sequence[int]]:
        """What may have to come before a phrase: a yes or no needs a clause of its own."""
        raise NotImplementedError

    @cached_property
    def needed(self) -> Collection[int]:
        """The tokens that a shortlist of the vocabulary must have for this input."""
        return ()

    def loops(self, written: tuple[int, ...], token: int) -> bool:
        """Whether a token, written before, would finish saying the last words a second time."""
        return False

    def follow(self, node: int, tokens: Sequence[int]) -> int:
        for token in tokens:
            if node != FORBIDDEN:
                node = self.advance(node, token)
        return node

    def pending(self, node: int) -> list[int]:
        """The numbers of the constraints that are still to be said."""
        unmet = self.tracker.required & ~self.met(node)
        return [i for i in range(unmet.bit_length()) if unmet >> i & 1]

    def may_end(self, node: int) -> bool:
        return not self.enforce or not (
            self.tracker.required & ~self.met(node) or self.spoilt(node)
        )

    def wordings(self, constraint: Constraint) -> Iterator[tuple[int, ...]]:
        """The tokens of each phrase for a constraint; of one only, for a way with several parts."""
        for way in constraint.ways:
            parts = [self.spellings(concept) for concept in sorted(way)]
            for chosen in product(*(parts if len(parts) == 1 else (each[:1] for each in parts))):
                yield tuple(token for part in chosen for token in part)

    def completion(self, node: int) -> list[int] | None:
        """Few tokens that say all that is pending, and the end; None where there are none."""
        tokens: list[int] = []
        for i in self.pending(node) if self.enforce else ():
            if not self.met(node) >> i & 1:
                if (said := self._say(node, i)) is None:
                    return None
                node, tokens = self.follow(node, said), [*tokens, *said]
        return None if self.advance(node, self.end) == FORBIDDEN else [*tokens, self.end]

    def unsayable(self) -> list[Constraint]:
        """The constraints that the vocabulary has no words for."""
        return [c for c in self.tracker.constraints if c.ways and not any(self.wordings(c))]

    def _say(self, node: int, index: int) -> tuple[int, ...] | None:
        wordings = list(self.wordings(self.tracker.constraints[index]))
        for lead, wording in ((a, b) for a in self.leads() for b in wordings):
            reached = self.follow(node, tokens := (*lead, *wording))
            if reached != FORBIDDEN and self.met(reached) >> index & 1 and not self.spoilt(reached):
                return tokens
        return None
