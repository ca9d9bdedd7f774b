"""Self-attention, T5's relative positions, and cross-attention with Mention Flags."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .shape import T5, Shape

FLAGS = 3
Pair = tuple[Tensor, Tensor]
# From queries [batch, heads, queries, head width], and keys and values with twice the heads, to the
# mixed values.
Mix = Callable[[Tensor, Tensor], Tensor]


def split_heads(x: Tensor, heads: int) -> Tensor:
    """[batch, length, width] -> [batch, heads, length, width / heads]"""
    return x.view(*x.shape[:2], heads, -1).transpose(1, 2)


def padding_mask(source: Tensor) -> Tensor:
    """[batch, items, features] -> [batch, 1, 1, items], which is -inf for an item of all 0."""
    padding = ~source.any(-1)[:, None, None]
    return torch.zeros_like(padding, dtype=torch.float).masked_fill(padding, -torch.inf)


def mix_with(shape: Shape, mask: Tensor | None, causal: bool = False) -> Mix:
    scale = shape.score_scale

    def attend(q: Tensor, kv: Tensor) -> Tensor:
        k, v = kv.chunk(2, 1)
        return F.scaled_dot_product_attention(q, k, v, mask, is_causal=causal, scale=scale)

    def mix(q: Tensor, kv: Tensor) -> Tensor:
        if not (q.is_cpu and torch.is_autocast_enabled("cpu")):
            return attend(q, kv)
        # On texts this short, the CPU's bf16 kernel takes four times as long as its fp32 one.
        with torch.autocast("cpu", enabled=False):
            return attend(q.float(), kv.float())

    return mix


class SelfAttention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.project = nn.Linear(shape.width, 3 * shape.inner_width, not shape.t5)
        self.out = nn.Linear(shape.inner_width, shape.width, not shape.t5)

    def forward(self, x: Tensor, mix: Mix) -> Tensor:
        parts = split_heads(self.project(x), 3 * self.heads)
        mixed = mix(*parts.split_with_sizes([self.heads, 2 * self.heads], 1))
        out: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return out


class RelativePositions(nn.Module):
    """A score bias for each head and distance. Long distances share buckets."""

    def __init__(self, heads: int, t5: T5, causal: bool) -> None:
        super().__init__()
        self.t5, self.causal = t5, causal
        self.weight = nn.Parameter(torch.zeros(t5.buckets, heads))

    def forward(self, offsets: Tensor) -> Tensor:
        """Each key's place minus its query's [queries, keys] -> [1, heads, queries, keys]."""
        count = self.t5.buckets if self.causal else self.t5.buckets // 2
        exact, distance = count // 2, offsets.abs()
        share = (distance.clamp(min=exact) / exact).log() / math.log(self.t5.max_distance / exact)
        far = (exact + (share * (count - exact)).long()).clamp(max=count - 1)
        buckets = distance.where(distance < exact, far)
        bias = self.weight[buckets if self.causal else buckets + count * (offsets > 0)]
        if self.causal:
            bias = bias.masked_fill(offsets[..., None] > 0, -torch.inf)
        return bias.permute(2, 0, 1)[None]


class FlagAttention(nn.Module):
    """Cross-attention in which each item's key and value get a row for its flag at that step."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.flagged = shape.heads, shape.flags
        self.scalar = shape.flag_kind == "scalar"
        self.scale = shape.score_scale
        self.gain = shape.t5.flag_gain if shape.t5 else 1.0
        self.query = nn.Linear(shape.width, shape.inner_width, not shape.t5)
        self.project = nn.Linear(shape.width, 2 * shape.inner_width, not shape.t5)
        self.out = nn.Linear(shape.inner_width, shape.width, not shape.t5)
        if shape.flags and self.scalar:
            self.flag_scores = nn.Parameter(torch.zeros(shape.heads, 1, FLAGS))
        elif shape.flags:
            # Pretrained heads share no space, so each gets its own rows.
            size = (FLAGS, shape.head_width)
            self.flag_keys, self.flag_values = (
                nn.Parameter(torch.zeros(shape.heads, *size) if shape.t5 else torch.randn(size))
                for _ in range(2)
            )

    def memorize(self, items: Tensor) -> Pair:
        """Transposed keys, and values [batch, heads, items and then flags, head width]."""
        k, v = split_heads(self.project(items), 2 * self.heads).chunk(2, 1)
        k = k.mT
        if self.flagged and not self.scalar:
            flag_keys, flag_values = (
                (table * self.gain).to(v).expand(*v.shape[:2], -1, -1)
                for table in (self.flag_keys, self.flag_values)
            )
            k, v = torch.cat([k, flag_keys.mT], 3), torch.cat([v, flag_values], 2)
        return k.contiguous() if self.scale == 1 else k.contiguous() * self.scale, v.contiguous()

    def places(self, mask: Tensor, flags: Tensor) -> Pair:
        """What `forward` takes in every layer, from flags [batch, queries, items].

        These are the mask, which is -inf for padding and for the flags' own keys, and the column
        that has the score of each item's flag.
        """
        if not self.flagged or self.scalar:
            return mask, flags[:, None]
        columns = F.pad(flags + flags.shape[-1], (0, FLAGS))
        return F.pad(mask, (0, FLAGS), value=-torch.inf), columns[:, None]

    def forward(self, x: Tensor, memory: Pair, mask: Tensor, columns: Tensor) -> Tensor:
        """x [batch, queries, width]

        The queries are a text's positions in training and a beam's hypotheses in decoding, which
        therefore share one copy of the keys. No [queries, items, width] tensor is ever built.
        """
        scores = split_heads(self.query(x), self.heads) @ memory[0]
        if self.flagged:
            columns = columns.expand_as(scores)
            table = (self.flag_scores * self.gain) if self.scalar else scores
            scores = table.expand(*scores.shape[:3], -1).gather(-1, columns) + scores
        weights = (scores + mask).softmax(-1)
        if self.flagged and not self.scalar:
            # A flag's value gets the weights of all the items that have it.
            weights = weights.scatter_add(-1, columns, weights)
        out: Tensor = self.out((weights @ memory[1]).transpose(1, 2).flatten(2))
        return out
