"""The feed-forward part of a layer, and its quicker form for a pretrained ReLU.

Pretraining leaves about 1 unit in 20 active. On a CPU it pays to read only their rows of weights,
which gives the same result.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .shape import Shape


class Gate(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        gate, value = x.chunk(2, -1)
        return F.gelu(gate, approximate="tanh") * value


class Feed(nn.Sequential):
    """The product up, the activation, and the product down."""

    # Whether so few units are active that training should read only those.
    sparse = False

    @classmethod
    def of(cls, shape: Shape) -> Feed:
        t5 = shape.t5
        inner, gated = (t5.feed_width, t5.gated) if t5 else (2 * shape.width, False)
        return cls(
            nn.Linear(shape.width, inner * (1 + gated), not t5),
            Gate() if gated else nn.ReLU(inplace=True),
            nn.Linear(inner, shape.width, not t5),
        )

    def forward(self, x: Tensor) -> Tensor:
        if not (self.sparse and self.training and x.is_cpu) or torch.is_autocast_enabled("cpu"):
            return super().forward(x)  # type: ignore[no-any-return,no-untyped-call]
        arguments = x.flatten(0, -2), self[0].weight, self[2].weight
        fed: Tensor = _SparseFeed.apply(*arguments)
        return fed.view(x.shape)


class SparseDown(nn.Module):
    """The ReLU and the product after it, for decoding."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.rows = weight.T.contiguous()

    def forward(self, x: Tensor) -> Tensor:
        active, sizes = _active(x)
        return active.times(sizes.to(self.rows), self.rows).float().view(*x.shape[:-1], -1)


class _Places(NamedTuple):
    """Some places in a matrix, row by row: the column of each, and where each row starts."""

    columns: Tensor
    starts: Tensor

    def times(self, values: Tensor, matrix: Tensor) -> Tensor:
        return F.embedding_bag(
            self.columns, matrix, self.starts, mode="sum", per_sample_weights=values
        )


def _active(x: Tensor) -> tuple[_Places, Tensor]:
    """The positive entries. NumPy finds them several times as fast as torch does."""
    flat, width = x.numpy().ravel(), x.shape[-1]
    found = np.flatnonzero(flat > 0)
    starts = np.searchsorted(found, np.arange(0, len(flat), width))
    columns, offsets, sizes = map(torch.from_numpy, (found % width, starts, flat[found]))
    return _Places(columns, offsets), sizes


class _SparseFeed(torch.autograd.Function):
    """Of the six products forward and back, only the first is dense."""

    @staticmethod
    def forward(context: Any, x: Tensor, up: Tensor, down: Tensor) -> Tensor:
        (active, sizes), down = _active(F.linear(x, up)), down.detach().T.contiguous()
        context.save_for_backward(x, up, down, sizes, *active)
        return active.times(sizes, down)

    @staticmethod
    def backward(context: Any, *outer: Tensor) -> tuple[Tensor, Tensor | None, Tensor | None]:
        x, up, down, sizes, units, starts = (each.detach() for each in context.saved_tensors)
        gradient = outer[0].contiguous()
        rows = torch.repeat_interleave(starts.diff(append=starts.new_tensor([len(units)])))
        inner = torch.ops.aten._embedding_bag_per_sample_weights_backward(
            gradient, down, units, starts, rows, 0
        )
        to_x = _Places(units, starts).times(inner, up)
        if not any(context.needs_input_grad[1:]):
            return to_x, None, None
        ordered, order = units.sort(stable=True)
        by_unit = _Places(rows[order], torch.searchsorted(ordered, torch.arange(len(up))))
        return to_x, by_unit.times(inner[order], x), by_unit.times(sizes[order], gradient).T
