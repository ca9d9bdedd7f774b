"""Vectors that enter the encoder as tokens, such as what a detector saw of an object."""

from torch import Tensor, nn


class Vectors(nn.Module):
    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width, bias=False)

    def forward(self, embedded: Tensor, vectors: Tensor) -> Tensor:
        """[inputs, items, width] and [inputs, items, size]. A subword's vector is all zeros."""
        added: Tensor = embedded + self.project(vectors)
        return added
