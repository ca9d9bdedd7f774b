"""One batched beam search: plain, stochastic, grid or constrained.

Stochastic beam search (Kool et al., 2019) ranks hypotheses by Gumbel-perturbed scores, which makes
its results samples without replacement. Unlike plain sampling it never spends a place on a
duplicate, and a hypothesis that the guard ends gives its place to another.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from ..models.network import Network, Steps
from .automaton import Automaton
from .beams import Banks, Beam, Hypothesis, Ranked
from .consensus import Array

# A hypothesis is continued by its likeliest tokens only, which also cuts sampling's unlikely tail.
BRANCHES = 10
_BLOCK = 64


@dataclass(frozen=True, slots=True)
class Result:
    """`weight` is the text's share in an estimate of the model's distribution."""

    tokens: tuple[int, ...]
    log_probability: float
    weight: float


@torch.inference_mode()
def search(
    network: Network,
    source: Tensor,
    guards: Sequence[Automaton],
    width: int,
    seed: int | None = None,
    branches: int = BRANCHES,
    banks: Literal["grid", "constrained"] | None = None,
) -> list[list[Result]]:
    """Up to `width` distinct texts for each input, best first; sampled if there is a seed.

    An input's texts do not depend on the others in its batch.
    """
    device, items = network.device, max(len(guard.flags[0]) for guard in guards)
    widest = width * (items + 1 if banks else 1)
    steps = network.start(source.to(device), widest, [guard.needed for guard in guards])
    noise = None if seed is None else torch.Generator().manual_seed(seed)
    beams = [
        Banks(guard, width, banks == "constrained") if banks else Beam(guard, width, bool(noise))
        for guard in guards
    ]
    active, kept = beams, None
    while active:
        size = max(len(beam.live) for beam in active)
        padded = [each for beam in active for each in _padded(beam.live, size)]
        moves = np.array([[each.tokens[-1] for each in padded], [each.parent for each in padded]])
        tokens, parents = torch.from_numpy(moves.reshape(2, -1, size)).to(device).unbind()
        if kept is not None:
            steps.select(torch.tensor(kept, device=device), parents)
        chances = steps.step(tokens, _flags(active, size, items).to(device))
        ranked = _rank(chances, steps.tokens, padded, branches, width, noise)
        for row, beam in enumerate(active):
            beam.grow(ranked[row], partial(_chances_of, steps, chances, row, len(beam.live)))
        kept = [row for row, beam in enumerate(active) if beam.live]
        active = [active[row] for row in kept]
    return [_weighed(beam.finished, -math.inf if seed is None else beam.cutoff) for beam in beams]


def _padded(live: list[Hypothesis], size: int) -> list[Hypothesis]:
    if len(live) == size:
        return live
    return live + [live[0]._replace(score=-math.inf, rank=-math.inf)] * (size - len(live))


def _flags(beams: Sequence[Beam], size: int, items: int) -> Tensor:
    rows = bytearray()
    for beam in beams:
        flags = beam.guard.flags
        own = b"".join([flags[each.node].ljust(items, b"\0") for each in beam.live])
        rows += own.ljust(size * items, b"\0")
    return torch.frombuffer(rows, dtype=torch.uint8).view(-1, size, items).long()


def _chances_of(
    steps: Steps, chances: Tensor, row: int, live: int, tokens: Sequence[int]
) -> list[list[float]]:
    columns = torch.tensor(tokens, dtype=torch.long, device=chances.device)
    if steps.tokens is not None:
        # A token that is not in the shortlist is as unlikely as padding, which is in column 0.
        columns = (steps.tokens[row] == columns[:, None]).byte().argmax(1)
    found: list[list[float]] = chances[row, :live, columns].tolist()
    return found


def _top(chances: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, which is quicker by far on the few blocks of columns that can hold the answer."""
    size = chances.shape[-1]
    if size < 4 * count * _BLOCK:
        return chances.topk(min(count, size))
    whole = size - size % _BLOCK
    blocks = chances[..., :whole].view(*chances.shape[:2], -1, _BLOCK).amax(-1).topk(count).indices
    columns = (blocks[..., None] * _BLOCK + torch.arange(_BLOCK, device=blocks.device)).flatten(2)
    rest = torch.arange(whole, size, device=blocks.device).expand(*blocks.shape[:2], -1)
    columns = torch.cat([columns, rest], -1)
    top, places = chances.gather(-1, columns).topk(count)
    return top, columns.gather(-1, places)


def _rank(
    chances: Tensor,
    names: Tensor | None,
    parents: list[Hypothesis],
    branches: int,
    width: int,
    noise: torch.Generator | None,
) -> list[Ranked]:
    """In NumPy, which is several times as fast as torch on so few numbers."""
    top, columns = _top(chances, branches)  # [inputs, beam, branches]
    columns, branches = columns.flatten(1), top.shape[-1]
    tokens = (columns if names is None else names.gather(1, columns)).cpu().numpy()
    own = np.array([[each.score for each in parents], [each.rank for each in parents]])
    before = own.reshape(2, len(tokens), -1, 1)
    ranks = scores = top.cpu().numpy() + before[0]
    if noise is not None:
        uniform = torch.rand(width, branches, generator=noise, dtype=torch.double).numpy()
        with np.errstate(divide="ignore", invalid="ignore"):
            noisy = scores - np.log(-np.log(uniform[: scores.shape[1]]))
            # Shifted so that the best child keeps its parent's rank.
            gap = np.log(-np.expm1(noisy - noisy.max(-1, keepdims=True))) - noisy
            # fmax gives padding, whose rank is not a number, the lowest one.
            ranks = np.fmax(-np.logaddexp(-before[1], gap), -np.inf)
    ranks, scores = (each.reshape(tokens.shape) for each in (ranks, scores))
    return [
        _best_first(*row, branches, 2 * width) for row in zip(ranks, scores, tokens, strict=True)
    ]


def _best_first(ranks: Array, scores: Array, tokens: Array, branches: int, usual: int) -> Ranked:
    """Only the `usual` number is made ready at first, as a beam seldom reads further."""
    order = np.argsort(-ranks, kind="stable")
    for part in (order[:usual], order[usual:]):
        columns = ranks[part], scores[part], part // branches, tokens[part]
        yield from zip(*[each.tolist() for each in columns], strict=True)


def _weighed(finished: list[Hypothesis], cutoff: float) -> list[Result]:
    """Each probability over the chance of that text's being drawn, scaled to sum to 1.

    Texts below the cutoff only filled places that the guard freed. They are no fair sample, so
    they count for just their own probability.
    """
    scores = torch.tensor([each.score for each in finished], dtype=torch.double)
    fair = torch.tensor([each.rank > cutoff for each in finished], dtype=torch.bool)
    drawn = (-(-(scores - cutoff).exp()).expm1()).log().where(fair, 0)
    weights = (scores - drawn).softmax(0).tolist()
    return [Result(h.tokens[1:-1], h.score, w) for h, w in zip(finished, weights, strict=True)]
