"""A bidirectional LSTM over padded rows. Packed sequences are several times slower on a CPU."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, size, batch_first=True)
        self.leftward = nn.LSTM(inputs, size, batch_first=True)

    def forward(self, x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, length, inputs] -> each direction's states, [batch, length, size]."""
        mirror = (lengths[:, None] - 1 - torch.arange(x.shape[1], device=x.device)).clamp(min=0)
        rows = torch.arange(len(x), device=x.device)[:, None]
        return self.rightward(x)[0], self.leftward(x[rows, mirror])[0][rows, mirror]
