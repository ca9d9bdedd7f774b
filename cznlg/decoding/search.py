"""One batched beam search, plain or stochastic.

Stochastic beam search (Kool et al., 2019) ranks hypotheses by Gumbel-perturbed scores, which makes
its results samples without replacement. Unlike plain sampling it never spends a place on a
duplicate, and a hypothesis that the guard ends gives its place to another.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ..models.network import Network
from ..realization.vocabulary import END, START
from .guard import FORBIDDEN, Guard

# A hypothesis is continued by its likeliest tokens only, which also cuts sampling's unlikely tail.
BRANCHES = 10


@dataclass(frozen=True, slots=True)
class Result:
    """`weight` is the text's share in an estimate of the model's distribution."""

    tokens: tuple[int, ...]
    log_probability: float
    weight: float


class _Hypothesis(NamedTuple):
    tokens: tuple[int, ...] = (START,)
    node: int = 0
    score: float = 0.0
    # What the beam is ranked by: the score, perturbed in stochastic search.
    rank: float = 0.0
    parent: int = 0
    # The tokens that the guard has laid down for a text that ran out of length.
    steered: tuple[int, ...] = ()


_NOBODY = _Hypothesis(score=-math.inf, rank=-math.inf)


@torch.inference_mode()
def search(
    network: Network,
    source: Tensor,
    guards: Sequence[Guard],
    width: int,
    seed: int | None = None,
    branches: int = BRANCHES,
) -> list[list[Result]]:
    """Up to `width` distinct texts for each input, best first; sampled if there is a seed.

    An input's texts do not depend on the others in its batch.
    """
    device, items = network.device, source.shape[1]
    steps = network.start(source.to(device))
    noise = None if seed is None else torch.Generator().manual_seed(seed)
    active = list(range(len(guards)))
    kept: list[int] = []
    beams = [[_Hypothesis()] for _ in guards]
    finished: list[list[_Hypothesis]] = [[] for _ in guards]
    # The best rank that had to give way: every text above it is sure to have been kept.
    cutoffs = [-math.inf] * len(guards)
    while active:
        size = max(len(beams[i]) for i in active)
        padded = [beams[i] + [_NOBODY] * (size - len(beams[i])) for i in active]
        if kept:
            parents = torch.tensor([[h.parent for h in beam] for beam in padded], device=device)
            steps.select(torch.tensor(kept, device=device), parents)
        tokens = torch.tensor([[h.tokens[-1] for h in beam] for beam in padded], device=device)
        flags = torch.zeros(len(active), size, items, dtype=torch.long)
        for row, (i, beam) in enumerate(zip(active, padded, strict=True)):
            own = torch.tensor([guards[i].flags[h.node] for h in beam])
            flags[row, :, : own.shape[1]] = own
        chances = steps.step(tokens, flags.to(device))
        ranked = _rank(chances, padded, min(branches, chances.shape[-1]), width, noise)
        for row, i in enumerate(active):
            if len(beams[i][0].tokens) > guards[i].limit:
                children = _steer(beams[i], chances[row], guards[i])
            else:
                children = _extend(beams[i], ranked[row], guards[i], width)
            best = sorted(finished[i] + children, key=lambda h: -h.rank)
            if len(best) > width:
                cutoffs[i] = max(cutoffs[i], best[width].rank)
                del best[width:]
            finished[i] = [h for h in best if h.tokens[-1] == END]
            beams[i] = [h for h in best if h.tokens[-1] != END]
        kept = [row for row, i in enumerate(active) if beams[i]]
        active = [active[row] for row in kept]
    sampled = seed is not None
    return [_weighed(each, cutoffs[i] if sampled else -math.inf) for i, each in enumerate(finished)]


_Ranked = list[tuple[float, float, int, int]]  # rank, score, parent, token


def _rank(
    chances: Tensor,
    beams: list[list[_Hypothesis]],
    branches: int,
    width: int,
    noise: torch.Generator | None,
) -> list[_Ranked]:
    top, tokens = (part.cpu() for part in chances.topk(branches))  # [inputs, beam, branches]
    before = torch.tensor([[(h.score, h.rank) for h in beam] for beam in beams], dtype=torch.double)
    ranks = scores = top + before[..., :1]
    if noise is not None:
        uniform = torch.rand(width, branches, generator=noise, dtype=torch.double)
        noisy = scores - (-uniform[: top.shape[1]].log()).log()
        # Shifted so that the best child keeps its parent's rank.
        gap = (-(noisy - noisy.amax(-1, keepdim=True)).expm1()).log() - noisy
        ranks = -torch.logaddexp(-before[..., 1:], gap).nan_to_num(math.inf, math.inf)
    ranks, order = ranks.flatten(1).sort(descending=True, stable=True)
    columns = (
        ranks,
        scores.flatten(1).gather(1, order),
        order // branches,
        tokens.flatten(1).gather(1, order),
    )
    return [
        list(zip(*row, strict=True)) for row in zip(*(c.tolist() for c in columns), strict=True)
    ]


def _extend(
    beam: list[_Hypothesis], ranked: _Ranked, guard: Guard, width: int
) -> list[_Hypothesis]:
    children: list[_Hypothesis] = []
    for rank, score, parent, token in ranked:
        if len(children) > width or score == -math.inf:
            break
        node = guard.advance(beam[parent].node, token)
        if node != FORBIDDEN:
            children.append(_Hypothesis((*beam[parent].tokens, token), node, score, rank, parent))
    return children


def _steer(beam: list[_Hypothesis], chances: Tensor, guard: Guard) -> list[_Hypothesis]:
    children = []
    for parent, each in enumerate(beam):
        if rest := each.steered or guard.completion(each.node):
            token, gain = rest[0], float(chances[parent, rest[0]])
            node, tokens = guard.advance(each.node, token), (*each.tokens, token)
            score, rank = each.score + gain, each.rank + gain
            children.append(_Hypothesis(tokens, node, score, rank, parent, tuple(rest[1:])))
    return children


def _weighed(finished: list[_Hypothesis], cutoff: float) -> list[Result]:
    """Each probability over the chance of that text's being drawn, scaled to sum to 1.

    Texts below the cutoff only filled places that the guard freed. They are no fair sample, so
    they count for just their own probability.
    """
    scores = torch.tensor([each.score for each in finished], dtype=torch.double)
    fair = torch.tensor([each.rank > cutoff for each in finished], dtype=torch.bool)
    drawn = (-(-(scores - cutoff).exp()).expm1()).log().where(fair, 0)
    weights = (scores - drawn).softmax(0).tolist()
    return [Result(h.tokens[1:-1], h.score, w) for h, w in zip(finished, weights, strict=True)]
