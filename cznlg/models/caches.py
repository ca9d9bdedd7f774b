"""The keys and values that a beam's hypotheses have written so far."""

from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional as F

from .attention import Mix, mix_with
from .shape import Shape

# Sharing costs attention work that grows with the square of the beam, and spares all copying.
_WIDEST_SHARED = 12
_SLOTS = 64


class Cache(Protocol):
    def mixes(self, inputs: int, beam: int, bias: Tensor) -> list[Mix]:
        """Each layer's attention for one step. `bias` is [1, heads, 1, steps so far]."""
        ...

    def select(self, inputs: Tensor, parents: Tensor) -> None: ...


def cache_for(shape: Shape, beam: int) -> Cache:
    return _Shared(shape) if beam <= _WIDEST_SHARED else _Copied(shape)


class _Shared:
    """A pool of slots for each input, of which a hypothesis sees those of its ancestors.

    A slot that no hypothesis sees any longer is used again, so few more than one text's are read.
    """

    def __init__(self, shape: Shape) -> None:
        self.shape, self.used = shape, 0
        self.stored: dict[int, Tensor] = {}  # [inputs, 2 * heads, slots, head width]
        self.seen = torch.empty(0)  # [inputs, beam, slots]
        self.written = torch.empty(0)  # [inputs, slots]: the step that filled each

    def mixes(self, inputs: int, beam: int, bias: Tensor) -> list[Mix]:
        heads = self.shape.heads
        if not self.used:
            self.seen = bias.new_zeros(inputs, beam, _SLOTS, dtype=torch.bool)
            self.written = bias.new_zeros(inputs, _SLOTS, dtype=torch.long)
        while self.used + beam > self.seen.shape[-1]:
            self.seen, self.written = (F.pad(x, (0, _SLOTS)) for x in (self.seen, self.written))
            self.stored = {i: F.pad(x, (0, 0, 0, _SLOTS)) for i, x in self.stored.items()}
        free = self.seen.any(1).argsort(stable=True)[:, :beam]
        self.used = used = max(self.used, int(free.max()) + 1)
        self.seen.scatter_(2, free[..., None], True)
        self.written.scatter_(1, free, bias.shape[-1] - 1)
        biases = bias[0, :, 0, self.written[:, None, :used]].transpose(0, 1)
        attend = mix_with(self.shape, biases.where(self.seen[:, None, :, :used], -torch.inf))
        slots = self.seen.shape[-1]
        starts = torch.arange(0, inputs * 2 * heads * slots, slots, device=free.device)
        rows = (starts.view(inputs, 1, -1) + free[..., None]).flatten()

        def layer(i: int) -> Mix:
            def mix(q: Tensor, kv: Tensor) -> Tensor:
                if i not in self.stored:
                    self.stored[i] = kv.new_zeros(inputs, 2 * heads, slots, kv.shape[-1])
                new = kv.transpose(1, 2).flatten(0, 2)
                self.stored[i].flatten(0, 2).index_copy_(0, rows, new)
                return attend(q, self.stored[i][:, :, :used])

            return mix

        return [layer(i) for i in range(self.shape.decoder_layers)]

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        if len(inputs) < len(self.seen):
            self.stored = {i: each.index_select(0, inputs) for i, each in self.stored.items()}
            self.written = self.written[inputs]
        self.seen = self.seen[inputs[:, None], parents]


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
            def mix(q: Tensor, kv: Tensor) -> Tensor:
                both = kv.new_empty(bias.shape[-1], inputs * beam, 2 * heads, kv.shape[-1])
                if rows is not None:
                    torch.index_select(self.past[i], 1, rows, out=both[:-1])
                both[-1].view(inputs, beam, 2 * heads, -1).copy_(kv.transpose(1, 2))
                self.past[i] = both
                queries = q.transpose(1, 2).reshape(inputs * beam, heads, 1, -1)
                mixed = attend(queries, both.permute(1, 2, 0, 3))
                return mixed.reshape(inputs, beam, heads, -1).transpose(1, 2)

            return mix

        return [layer(i) for i in range(self.shape.decoder_layers)]

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        self.rows = (inputs[:, None] * self.beam + parents).flatten()
