"""The processes that torchrun or Accelerate started for one command, on one host or several."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from torch import Tensor

# A process may wait for another to train a whole network.
_PATIENCE = timedelta(days=7)


@dataclass(frozen=True)
class Team:
    """The default is one process, alone. All must make the same calls, in the same order."""

    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share[T](self, work: Sequence[T]) -> Sequence[T]:
        return work[self.rank :: self.size]

    def gathered[T](self, own: T) -> list[T]:
        """What each process has, in order of rank."""
        if self.size == 1:
            return [own]
        from torch import distributed

        every: list[Any] = [None] * self.size
        distributed.all_gather_object(every, own)
        return every

    def joined[T](self, results: Sequence[T]) -> list[T]:
        """The results of every process's `share`, in the order of the work."""
        every = self.gathered(results)
        return [every[i % self.size][i // self.size] for i in range(sum(map(len, every)))]

    def leaders[T](self, own: T) -> T:
        """What the first process has."""
        if self.size == 1:
            return own
        from torch import distributed

        box = [own]
        distributed.broadcast_object_list(box)
        return box[0]

    @contextmanager
    def together(self) -> Iterator[None]:
        """An InputError that one process meets inside is raised by all, so that none waits."""
        met = None
        try:
            yield
        except InputError as error:
            met = error
        if first := next(filter(None, self.gathered(met)), None):
            raise first

    def add_up(self, tensors: Sequence["Tensor"]) -> None:
        """Replace each tensor by its sum over the processes."""
        if self.size > 1:
            from torch import distributed

            for pending in [distributed.all_reduce(each, async_op=True) for each in tensors]:
                pending.wait()


ALONE = Team()


@contextmanager
def launched() -> Iterator[Team]:
    """Join the other processes of a launcher, if there are any."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1 or "MASTER_ADDR" not in os.environ:
        yield ALONE
        return
    import torch
    from torch import distributed

    if gpus := torch.cuda.device_count():
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", "0")) % gpus)
    distributed.init_process_group("cpu:gloo,cuda:nccl" if gpus else "gloo", timeout=_PATIENCE)
    try:
        yield Team(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
