"""The Transformer with Mention Flags (Wang et al., 2021).

The encoder reads one vector for each constraint, without positions, as an MR has no order.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .dropout import Dropout
from .network import Network, Steps

FLAGS = 3
Pair = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class Shape:
    features: int
    tokens: int
    width: int = 128
    heads: int = 4
    encoder_layers: int = 1
    decoder_layers: int = 3
    dropout: float = 0.1
    flags: bool = True


def split_heads(x: Tensor, heads: int) -> Tensor:
    """[batch, length, width] -> [batch, heads, length, width / heads]"""
    return x.view(*x.shape[:2], heads, -1).transpose(1, 2)


class SelfAttention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.project = nn.Linear(shape.width, 3 * shape.width)
        self.out = nn.Linear(shape.width, shape.width)

    def forward(self, x: Tensor, mask: Tensor | None, past: Pair | None) -> tuple[Tensor, Pair]:
        """Causal unless given a mask. With `past`, x is the one position that follows it."""
        q, k, v = (split_heads(part, self.heads) for part in self.project(x).chunk(3, -1))
        if past is not None:
            k, v = torch.cat([past[0], k], 2), torch.cat([past[1], v], 2)
        mixed = F.scaled_dot_product_attention(q, k, v, mask, is_causal=mask is None and not past)
        return self.out(mixed.transpose(1, 2).flatten(2)), (k, v)


class FlagAttention(nn.Module):
    """Cross-attention in which each item's key and value get a row for its flag at that step."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.flagged = shape.heads, shape.flags
        self.query = nn.Linear(shape.width, shape.width)
        self.project = nn.Linear(shape.width, 2 * shape.width)
        self.out = nn.Linear(shape.width, shape.width)
        if shape.flags:
            self.flag_keys = nn.Parameter(torch.randn(FLAGS, shape.width // shape.heads))
            self.flag_values = nn.Parameter(torch.randn(FLAGS, shape.width // shape.heads))

    def memorize(self, items: Tensor) -> Pair:
        k, v = (split_heads(part, self.heads) for part in self.project(items).chunk(2, -1))
        return k.contiguous(), v.contiguous()

    def forward(self, x: Tensor, memory: Pair, mask: Tensor, flags: Tensor) -> Tensor:
        """x [batch, queries, width], flags [batch, queries, items].

        The queries are a text's positions in training and a beam's hypotheses in decoding, which
        therefore share one copy of the keys. No [queries, items, width] tensor is ever built.
        """
        q = split_heads(self.query(x), self.heads)
        q = q * q.shape[-1] ** -0.5
        scores = q @ memory[0].mT  # [batch, heads, queries, items]
        index = flags[:, None].expand_as(scores)
        if self.flagged:
            scores = scores + (q @ self.flag_keys.T).gather(-1, index)
        weights = scores.masked_fill(~mask, -torch.inf).softmax(-1)
        mixed = weights @ memory[1]
        if self.flagged:
            by_flag = [(weights * (index == flag)).sum(-1) for flag in range(FLAGS)]
            mixed = mixed + torch.stack(by_flag, -1) @ self.flag_values
        out: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return out


class Layer(nn.Module):
    """Normalized before each part. An encoder layer has no cross-attention."""

    def __init__(self, shape: Shape, decoder: bool) -> None:
        super().__init__()
        width = shape.width
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2 + decoder))
        self.attend = SelfAttention(shape)
        if decoder:
            self.cross = FlagAttention(shape)
        self.feed = nn.Sequential(
            nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.drop = Dropout(shape.dropout)

    def encode(self, x: Tensor, mask: Tensor) -> Tensor:
        return self._feed(x + self.drop(self.attend(self.norms[0](x), mask, None)[0]))

    def decode(
        self, x: Tensor, memory: Pair, mask: Tensor, flags: Tensor, past: Pair | None
    ) -> tuple[Tensor, Pair]:
        attended, present = self.attend(self.norms[0](x), None, past)
        x = x + self.drop(attended)
        queries = self.norms[2](x).view(*flags.shape[:2], -1)
        x = x + self.drop(self.cross(queries, memory, mask, flags)).view_as(x)
        return self._feed(x), present

    def _feed(self, x: Tensor) -> Tensor:
        fed: Tensor = self.drop(self.feed(self.norms[1](x)))
        return x + fed


class Transformer(Network):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.describe = nn.Embedding(shape.features, shape.width, padding_idx=0)
        self.embed = nn.Embedding(shape.tokens, shape.width)
        nn.init.normal_(self.embed.weight, std=shape.width**-0.5)
        self.encoder = [Layer(shape, decoder=False) for _ in range(shape.encoder_layers)]
        self.decoder = [Layer(shape, decoder=True) for _ in range(shape.decoder_layers)]
        self.layers = nn.ModuleList([*self.encoder, *self.decoder])
        self.encoder_norm = nn.LayerNorm(shape.width)
        self.decoder_norm = nn.LayerNorm(shape.width)
        self.bias = nn.Parameter(torch.zeros(shape.tokens))
        self.drop = Dropout(shape.dropout)

    def encode(self, source: Tensor) -> tuple[list[Pair], Tensor]:
        mask = source.any(-1)[:, None, None]  # [inputs, 1, 1, items]
        x = self.drop(self.describe(source).sum(2))
        for layer in self.encoder:
            x = layer.encode(x, mask)
        x = self.encoder_norm(x)
        return [layer.cross.memorize(x) for layer in self.decoder], mask

    def decode(
        self, tokens: Tensor, memories: list[Pair], mask: Tensor, flags: Tensor, past: list[Pair]
    ) -> tuple[Tensor, list[Pair]]:
        first = past[0][0].shape[2] if past else 0
        places = torch.arange(first, first + tokens.shape[1], device=tokens.device)
        x = self.drop(
            self.embed(tokens) * self.shape.width**0.5 + _sinusoids(places, self.shape.width)
        )
        present = []
        for i, layer in enumerate(self.decoder):
            x, pair = layer.decode(x, memories[i], mask, flags, past[i] if past else None)
            present.append(pair)
        return F.linear(self.decoder_norm(x), self.embed.weight, self.bias), present

    def forward(self, source: Tensor, tokens: Tensor, flags: Tensor) -> Tensor:
        return self.decode(tokens, *self.encode(source), flags, [])[0]

    def start(self, source: Tensor) -> Steps:
        return _Steps(self, source)


class _Steps:
    """Holds the key-value cache, [inputs * beam, heads, length, width / heads] for each layer."""

    def __init__(self, model: Transformer, source: Tensor) -> None:
        self.model = model
        self.memories, self.mask = model.encode(source)
        self.past: list[Pair] = []

    def step(self, tokens: Tensor, flags: Tensor) -> Tensor:
        flat = tokens.reshape(-1, 1)
        logits, self.past = self.model.decode(flat, self.memories, self.mask, flags, self.past)
        return logits.view(*tokens.shape, -1).log_softmax(-1)

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        beam = len(self.past[0][0]) // len(self.mask)
        rows = (inputs[:, None] * beam + parents).flatten()
        self.past = [(k.index_select(0, rows), v.index_select(0, rows)) for k, v in self.past]
        if len(inputs) < len(self.mask):
            self.memories = [(k[inputs], v[inputs]) for k, v in self.memories]
            self.mask = self.mask[inputs]


def _sinusoids(places: Tensor, width: int) -> Tensor:
    angles = places[:, None] * 1000 ** -torch.linspace(0, 1, width // 2, device=places.device)
    return torch.cat([angles.sin(), angles.cos()], -1)
