"""The keys and values that a beam's hypotheses have written so far."""

import warnings
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from .attention import Mix, mix_with
from .shape import Shape

# Up to this many numbers in a step's new keys, copying takes less time than keeping accounts.
_MOST_COPIED = 4096

with warnings.catch_warnings(action="ignore"):
    torch.zeros(1, 1).to_sparse_csr()  # The first one in a process warns that the layout is new.


class Cache(Protocol):
    def mixes(self, inputs: int, beam: int, bias: Tensor) -> list[Mix]:
        """Each layer's attention for one step. `bias` is [1, heads, 1, steps so far]."""
        ...

    def select(self, inputs: Tensor, parents: Tensor) -> None: ...


def cache_for(shape: Shape, inputs: int, beam: int, device: torch.device) -> Cache:
    if device.type == "cpu" and inputs * beam * shape.inner_width > _MOST_COPIED:
        return _Shared(shape, inputs, beam)
    return _Copied(shape)


class _Shared:
    """Keys and values stay where they were written, and a hypothesis reads only its ancestors'.

    Each input has a pool of slots. One that no hypothesis reads any longer is used again.
    """

    def __init__(self, shape: Shape, inputs: int, beam: int) -> None:
        # Memory that is never written costs nothing, so there is room to spare.
        self.shape, self.inputs, self.slots, self.used = shape, inputs, 32 * beam, 0
        self.stored = self._room()
        # The accounts are in NumPy, which is several times as fast as torch on so few numbers.
        self.pools = np.arange(inputs)[:, None, None]
        self.paths = np.empty((inputs, 1, 0), np.int64)  # [inputs, beam, steps] of slots

    def mixes(self, inputs: int, beam: int, bias: Tensor) -> list[Mix]:
        heads, width, steps = self.shape.heads, self.shape.head_width, bias.shape[-1]
        free = self._free(beam)[..., None]
        before = np.broadcast_to(self.paths, (inputs, beam, steps - 1))
        self.paths = np.concatenate([before, free], -1)
        rows = torch.from_numpy((free * self.inputs + self.pools).ravel())
        # A sparse matrix with a row for each hypothesis and head, and a column for each key.
        first = (np.sort(self.paths) * self.inputs + self.pools) * (2 * heads)
        columns = torch.from_numpy((first[:, :, None] + np.arange(heads)[:, None]).ravel())
        starts = torch.arange(0, len(columns) + 1, steps)
        if self.shape.t5:
            order = torch.from_numpy(self.paths.argsort())
            biases = bias[0, :, 0, order].permute(1, 2, 0, 3).flatten()
        else:
            biases = torch.zeros(len(columns))
        size = (inputs * beam * heads, self.slots * self.inputs * 2 * heads)
        read = torch.sparse_csr_tensor(starts, columns, biases, size, check_invariants=False)
        scale, starts = self.shape.score_scale, starts[:-1]

        def layer(stored: Tensor) -> Mix:
            def mix(q: Tensor, kv: Tensor) -> Tensor:
                stored.index_copy_(0, rows, kv.transpose(1, 2).reshape(inputs * beam, -1))
                queries, keys = q.transpose(1, 2).reshape(-1, width), stored.view(-1, width)
                scores = torch.sparse.sampled_addmm(read, queries, keys.T, alpha=scale).values()
                weights = scores.view(-1, steps).softmax(-1).view(-1)
                mixed = F.embedding_bag(
                    columns, keys[heads:], starts, mode="sum", per_sample_weights=weights
                )
                return mixed.view(inputs, beam, heads, width).transpose(1, 2)

            return mix

        return [layer(stored) for stored in self.stored]

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        kept = inputs.numpy()
        self.paths, self.pools = self.paths[kept[:, None], parents.numpy()], self.pools[kept]

    def _room(self) -> Tensor:
        """For the batch's first inputs. NumPy asks for huge pages, which are quicker to fill."""
        size = (self.shape.decoder_layers, self.slots * self.inputs, 2 * self.shape.inner_width)
        return torch.from_numpy(np.empty(size, np.float32))

    def _free(self, count: int) -> NDArray[np.int64]:
        """Each input's first free slots."""
        taken = np.zeros((len(self.paths), self.used + count), bool)
        taken[np.arange(len(taken))[:, None, None], self.paths] = True
        free = taken.argsort(kind="stable")[:, :count]
        self.used = max(self.used, int(free.max()) + 1)
        if self.used > self.slots:
            self.slots = 2 * self.used
            old, self.stored = self.stored, self._room()
            self.stored[:, : old.shape[1]] = old
        return free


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
