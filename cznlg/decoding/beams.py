"""One input's hypotheses, and which of them go on: one beam, or a bank for each stage."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

from .automaton import FORBIDDEN, Automaton

Ranked = Iterable[tuple[float, float, int, int]]  # rank, score, parent, token
# For each live hypothesis, the log-probabilities of some tokens.
Chances = Callable[[Sequence[int]], list[list[float]]]
_RANK = attrgetter("rank")


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]
    node: int = 0
    score: float = 0.0
    # What the beam is ranked by: the score, perturbed in stochastic search.
    rank: float = 0.0
    parent: int = 0
    # Tokens that are already laid down, such as the rest of a text that ran out of length.
    steered: tuple[int, ...] = ()


# A rank, the constraints met, and a hypothesis or the parent, phrase and gain to make it from.
_Place = tuple[float, int, Hypothesis | tuple[int, Sequence[int], float]]


class Beam:
    def __init__(self, guard: Automaton, width: int, sampled: bool = False) -> None:
        self.guard, self.width, self.sampled = guard, width, sampled
        self.live = [Hypothesis((guard.start,))]
        self.finished: list[Hypothesis] = []
        # The best rank that had to give way: every text above it is sure to have been kept.
        self.cutoff = -math.inf

    def grow(self, ranked: Ranked, chances: Chances) -> None:
        """Take one step. `ranked` has the likeliest continuations, best first."""
        if len(self.live[0].tokens) > self.guard.limit:
            rests = [each.steered or self.guard.completion(each.node) for each in self.live]
            best = self._prune(self.finished + self._steer(rests, chances))
        else:
            best = self._choose(ranked, chances)
        self.finished = [each for each in best if each.tokens[-1] == self.guard.end]
        self.live = [each for each in best if each.tokens[-1] != self.guard.end]

    def _choose(self, ranked: Ranked, chances: Chances) -> list[Hypothesis]:
        # One more than fits sets the cutoff, which only a sample needs.
        best, room = list(self.finished), self.width + self.sampled
        for child in self._children(ranked):
            best.append(child)
            if not (room := room - 1):
                break
        return self._prune(best)

    def _children(self, ranked: Ranked) -> Iterator[Hypothesis]:
        guard = self.guard
        for rank, score, parent, token in ranked:
            if score == -math.inf:
                break
            tokens, node = self.live[parent][:2]
            if token in tokens and guard.loops(tokens, token):
                continue
            if (node := guard.advance(node, token)) != FORBIDDEN:
                yield Hypothesis((*tokens, token), node, score, rank, parent)

    def _prune(self, best: list[Hypothesis]) -> list[Hypothesis]:
        best.sort(key=_RANK, reverse=True)
        if len(best) > self.width:
            self.cutoff = max(self.cutoff, best[self.width].rank)
        return best[: self.width]

    def _steer(self, rests: Sequence[Sequence[int] | None], chances: Chances) -> list[Hypothesis]:
        """Continue each hypothesis by the first of the tokens laid down for it."""
        gains = chances([rest[0] if rest else self.guard.end for rest in rests])
        children = (self._forced(i, rest, gains[i][i]) for i, rest in enumerate(rests) if rest)
        return [child for child in children if child.node != FORBIDDEN]

    def _forced(self, parent: int, tokens: Sequence[int], gain: float) -> Hypothesis:
        each = self.live[parent]
        node, rest = self.guard.advance(each.node, tokens[0]), tuple(tokens[1:])
        written = (*each.tokens, tokens[0])
        return Hypothesis(written, node, each.score + gain, each.rank + gain, parent, rest)


class Banks(Beam):
    """A beam for each bank, and the phrases of each pending constraint tried at every step.

    Grid beam search (Hokamp and Liu, 2017) has a bank for each number of constraints met, and
    constrained beam search (Anderson et al., 2017) one for each set of them.
    """

    def __init__(self, guard: Automaton, width: int, by_set: bool) -> None:
        super().__init__(guard, width)
        self.bank: Callable[[int], int] = int if by_set else int.bit_count
        constraints = enumerate(guard.tracker.constraints)
        self.phrases = [(1 << i, each) for i, c in constraints for each in guard.wordings(c)]

    def _choose(self, ranked: Ranked, chances: Chances) -> list[Hypothesis]:
        guard, live = self.guard, self.live
        # `ranked` also has the rows that pad this input to the batch's largest beam.
        unsteered = {parent for parent, each in enumerate(live) if not each.steered}
        free = self._children(each for each in ranked if each[2] in unsteered)
        steered = self._steer([each.steered for each in live], chances)
        # A hypothesis that is inside a phrase is already in the bank that the phrase leads to.
        places: list[_Place] = [
            (each.rank, guard.met(guard.follow(each.node, each.steered)), each)
            for each in (*self.finished, *free, *steered)
        ]
        places += [
            (live[parent].rank + gain, met | bit, (parent, phrase, gain))
            for parent, gains in enumerate(chances([phrase[0] for _, phrase in self.phrases]))
            if not live[parent].steered
            for met in [guard.met(live[parent].node)]
            for (bit, phrase), gain in zip(self.phrases, gains, strict=True)
            if not met & bit
        ]
        taken: Counter[int] = Counter()
        best: dict[object, Hypothesis] = {}
        ended = 0
        for _, met, each in sorted(places, key=itemgetter(0), reverse=True):
            if ended == self.width:  # Scores only fall, so nothing below can win.
                break
            if taken[self.bank(met)] == self.width:
                continue
            child = each if isinstance(each, Hypothesis) else self._forced(*each)
            ends = child.tokens[-1] == guard.end
            if guard.follow(child.node, child.steered) == FORBIDDEN:
                continue
            early = ends and guard.pending(child.node)
            if not early and best.setdefault((child.tokens, child.steered), child) is child:
                taken[self.bank(met)] += 1
                ended += ends
        return list(best.values())
