"""Dropout with its own random numbers, so that networks can train side by side repeatably."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Drawing a byte, not a float, for each unit makes it several times faster on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.threshold = round(rate * 256)
        self.generator: torch.Generator | None = None

    def keep(self, like: Tensor) -> Tensor:
        """A random mask, True for the units that stay."""
        bits = torch.empty((like.numel() + 7) // 8, dtype=torch.int64, device=like.device)
        bits.random_(-(2**63), None, generator=self.generator)
        return bits.view(torch.uint8)[: like.numel()].view(like.shape) >= self.threshold

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.threshold):
            return x
        return x * (self.keep(x) * (256 / (256 - self.threshold)))


def seed_dropout(model: nn.Module, seed: int) -> None:
    generator = torch.Generator(next(model.parameters()).device).manual_seed(seed)
    for module in model.modules():
        if isinstance(module, Dropout):
            module.generator = generator
