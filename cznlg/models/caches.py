"""The keys and values that a beam's hypotheses have written so far."""

from typing import Protocol

import torch
from torch import Tensor

from .attention import Mix, mix_with
from .shape import Shape

# Sharing costs attention work that grows with the square of the beam, and spares all copying.
_WIDEST_SHARED = 12
_FIRST_STEPS = 32


class Cache(Protocol):
    def mixes(self, inputs: int, beam: int, bias: Tensor) -> list[Mix]:
        """Each layer's attention for one step. `bias` is [1, heads, 1, steps so far]."""
        ...

    def select(self, inputs: Tensor, parents: Tensor) -> None: ...


def cache_for(shape: Shape, beam: int) -> Cache:
    return _Shared(shape, beam) if beam <= _WIDEST_SHARED else _Copied(shape)


class _Shared:
    """One growing list of slots for each input. A hypothesis sees the slots of its ancestors."""

    def __init__(self, shape: Shape, beam: int) -> None:
        self.shape, self.room = shape, _FIRST_STEPS * beam
        self.stored: dict[int, Tensor] = {}  # [inputs, keys' and values' heads, room, head width]
        self.steps: list[int] = []
        self.hidden: Tensor | None = None  # [inputs, beam, slots], -inf for the others' slots

    def mixes(self, inputs: int, beam: int, bias: Tensor) -> list[Mix]:
        start, heads = len(self.steps), self.shape.heads
        self.steps += [bias.shape[-1] - 1] * beam
        end = len(self.steps)
        own = bias.new_full((beam, beam), -torch.inf).fill_diagonal_(0).expand(inputs, -1, -1)
        self.hidden = own if self.hidden is None else torch.cat([self.hidden, own], -1)
        attend = mix_with(self.shape, self.hidden[:, None] + bias[..., self.steps])

        def layer(i: int) -> Mix:
            def mix(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
                if i not in self.stored:
                    self.stored[i] = k.new_empty(inputs, 2 * heads, self.room, k.shape[-1])
                while self.stored[i].shape[2] < end:
                    self.stored[i] = self.stored[i].repeat(1, 1, 2, 1)
                keys, values = self.stored[i][:, :heads, :end], self.stored[i][:, heads:, :end]
                keys[:, :, start:], values[:, :, start:] = k, v
                return attend(q, keys, values)

            return mix

        return [layer(i) for i in range(self.shape.decoder_layers)]

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        assert self.hidden is not None
        if len(inputs) < len(self.hidden):
            moved = (inputs != torch.arange(len(inputs), device=inputs.device)).nonzero()[:, 0]
            for i, stored in self.stored.items():
                used = stored[:, :, : len(self.steps)]
                used[moved] = used[inputs[moved]]
                self.stored[i] = stored[: len(inputs)]
        self.hidden = self.hidden[inputs[:, None], parents]


class _Copied:
    """Each hypothesis has keys and values of its own, copied from its parent's at each step."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.beam = shape, 1
        self.past: dict[int, Tensor] = {}  # [steps, inputs * beam, 2 * heads, head width]
        self.rows: Tensor | None = None

    def mixes(self, inputs: int, beam: int, bias: Tensor) -> list[Mix]:
        self.beam, heads, rows = beam, self.shape.heads, self.rows
        attend = mix_with(self.shape, bias if self.shape.t5 else None)

        def layer(i: int) -> Mix:
            def mix(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
                both = k.new_empty(bias.shape[-1], inputs * beam, 2 * heads, k.shape[-1])
                if rows is not None:
                    torch.index_select(self.past[i], 1, rows, out=both[:-1])
                newest = both[-1].view(inputs, beam, 2 * heads, -1).transpose(1, 2)
                newest[:, :heads], newest[:, heads:] = k, v
                self.past[i] = both
                queries = q.transpose(1, 2).reshape(inputs * beam, heads, 1, -1)
                mixed = attend(queries, *both.permute(1, 2, 0, 3).chunk(2, 1))
                return mixed.reshape(inputs, beam, heads, -1).transpose(1, 2)

            return mix

        return [layer(i) for i in range(self.shape.decoder_layers)]

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        self.rows = (inputs[:, None] * self.beam + parents).flatten()
