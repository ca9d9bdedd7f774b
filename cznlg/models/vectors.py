"""Vectors that enter the encoder as tokens, such as what a detector saw of an object."""

from torch import Tensor, nn
from torch.nn import functional as F


class Vectors(nn.Module):
    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width, bias=False)

    def forward(self, embedded: Tensor, vectors: Tensor) -> Tensor:
        """[inputs, items, width] and [inputs, items, size]. A subword's vector is all zeros."""
        # Detectors differ in scale, and T5-small's embeddings are about 20 times those of a new
        # network. So a vector takes the scale of the embedding that it is added to.
        scale = embedded.detach().square().mean(-1, keepdim=True).sqrt()
        added: Tensor = embedded + scale * self.project(F.rms_norm(vectors, vectors.shape[-1:]))
        return added
