"""The Transformer with Mention Flags (Wang et al., 2021), small or as T5.

The small one reads a vector of features for each constraint, without positions, as an MR has no
order. T5 reads rows of a subword, the number of its constraint or 0, and any vector.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .attention import (
    FlagAttention,
    Mix,
    Pair,
    RelativePositions,
    SelfAttention,
    mix_with,
    padding_mask,
)
from .caches import cache_for
from .dropout import Dropout
from .feed import Feed
from .network import Network, Steps
from .shape import Shape
from .vectors import Vectors

# What the paper's ablations make of the flags free, pending and mentioned.
_ABLATED = {"static": [0, 1, 1], "merged": [0, 0, 2]}
# The products of a layer that follow a norm, and the number of that norm.
NORM_BEFORE = {"attend.project": 0, "feed.0": 1, "cross.query": 2}


class Memory(NamedTuple):
    """What the decoder needs of an encoded source."""

    pairs: list[Pair]
    mask: Tensor  # [inputs, 1, 1, items]
    # For subwords: the constraint that each belongs to [inputs, 1, items], from 1.
    owners: Tensor | None

    def of(self, inputs: Tensor) -> Memory:
        owners = None if self.owners is None else self.owners[inputs]
        return Memory([(k[inputs], v[inputs]) for k, v in self.pairs], self.mask[inputs], owners)


def _norm(shape: Shape) -> nn.Module:
    return nn.RMSNorm(shape.width, shape.t5.epsilon) if shape.t5 else nn.LayerNorm(shape.width)


class Layer(nn.Module):
    """Normalized before each part. An encoder layer has no cross-attention."""

    def __init__(self, shape: Shape, decoder: bool) -> None:
        super().__init__()
        self.norms = nn.ModuleList(_norm(shape) for _ in range(2 + decoder))
        self.attend = SelfAttention(shape)
        if decoder:
            self.cross = FlagAttention(shape)
        self.feed = Feed.of(shape)
        self.drop = Dropout(shape.dropout)

    def forward(self, x: Tensor, mix: Mix, *cross: Pair | Tensor) -> Tensor:
        # A small network's step is so short that calling a module, not its method, would show.
        (attend_norm, feed_norm, *cross_norm), drop = self.norms, self.drop.forward
        x = x + drop(self.attend.forward(attend_norm(x), mix))
        if cross:
            x = x + drop(self.cross(cross_norm[0](x), *cross))
        return x + drop(self.feed.forward(feed_norm(x)))


class Transformer(Network):
    shortlist: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, t5 = shape, shape.t5
        if not t5:
            self.describe = nn.Embedding(shape.features, shape.width, padding_idx=0)
        self.embed = nn.Embedding(shape.tokens, shape.width)
        nn.init.normal_(self.embed.weight, std=shape.width**-0.5)
        self.encoder = [Layer(shape, decoder=False) for _ in range(shape.encoder_layers)]
        self.decoder = [Layer(shape, decoder=True) for _ in range(shape.decoder_layers)]
        self.layers = nn.ModuleList([*self.encoder, *self.decoder])
        self.encoder_norm, self.decoder_norm = _norm(shape), _norm(shape)
        self.drop = Dropout(shape.dropout)
        # The output layer as decoding uses it, once `for_decoding` has cut it out.
        self.output: nn.Module | None = None
        if t5:
            self.encoder_places = RelativePositions(shape.heads, t5, causal=False)
            self.decoder_places = RelativePositions(shape.heads, t5, causal=True)
            self.untied = None if t5.tied else nn.Embedding(shape.tokens, shape.width)
            self.see = Vectors(t5.vectors, shape.width) if t5.vectors else None
            self.register_buffer("shortlist", torch.arange(t5.shortlist or shape.tokens))
        else:
            self.bias = nn.Parameter(torch.zeros(shape.tokens))
        if shape.flags and shape.flag_kind == "shared":
            first = self.decoder[0].cross
            for layer in self.decoder:
                layer.cross.flag_keys, layer.cross.flag_values = first.flag_keys, first.flag_values

    @property
    def head(self) -> nn.Embedding:
        """T5's output layer."""
        return self.untied or self.embed

    def encode(self, source: Tensor) -> Memory:
        bias = mask = padding_mask(source)
        if self.shape.t5:
            x, owners = self.embed(source[..., 0].long()), source[:, None, :, 1].long()
            x = x * self.shape.t5.embedding_gain
            x = self.see(x, source[..., 2:]) if self.see else x
            places = torch.arange(x.shape[1], device=x.device)
            bias = mask + self.encoder_places(places - places[:, None])
        else:
            x, owners = self.describe(source).sum(2), None
        x = self.drop(x)
        for layer in self.encoder:
            x = layer(x, mix_with(self.shape, bias))
        x = self.encoder_norm(x)
        return Memory([layer.cross.memorize(x) for layer in self.decoder], mask, owners)

    def decode(
        self, tokens: Tensor, places: Tensor, flags: Tensor, memory: Memory, mixes: Sequence[Mix]
    ) -> Tensor:
        """The output layer's input for tokens [inputs, queries] at these places in their texts."""
        shape, x = self.shape, self.embed(tokens)
        if shape.t5:
            x = x * shape.t5.embedding_gain
        else:
            x = x * shape.width**0.5 + _sinusoids(places, shape.width)
        if shape.flag_kind in _ABLATED:
            flags = flags.new_tensor(_ABLATED[shape.flag_kind])[flags]
        if shape.flags and memory.owners is not None:
            flags = F.pad(flags, (1, 0)).gather(2, memory.owners.expand(-1, flags.shape[1], -1))
        x, marked = self.drop(x), self.decoder[0].cross.places(memory.mask, flags)
        for layer, mix, pair in zip(self.decoder, mixes, memory.pairs, strict=True):
            x = layer(x, mix, pair, *marked)
        states: Tensor = self.decoder_norm(x)
        return states * shape.width**-0.5 if shape.t5 and shape.t5.scaled else states

    def output_layer(self) -> tuple[Tensor, Tensor | None]:
        if self.shape.t5:
            return self.head.weight[self.shortlist], None
        return self.embed.weight, self.bias

    def logits(self, states: Tensor) -> Tensor:
        return self.output(states) if self.output else F.linear(states, *self.output_layer())

    def forward(self, source: Tensor, tokens: Tensor, flags: Tensor) -> Tensor:
        places = torch.arange(tokens.shape[1], device=tokens.device)
        bias = self.decoder_places(places - places[:, None]) if self.shape.t5 else None
        mixes = [mix_with(self.shape, bias, causal=bias is None)] * len(self.decoder)
        return self.logits(self.decode(tokens, places, flags, self.encode(source), mixes))

    def columns(self, tokens: Tensor) -> Tensor:
        if not self.shape.t5:
            return tokens
        found = torch.searchsorted(self.shortlist, tokens.contiguous()) % len(self.shortlist)
        return found * (self.shortlist[found] == tokens)

    def start(self, source: Tensor, beam: int, needed: Sequence[Collection[int]] = ()) -> Steps:
        steps = TransformerSteps(self, self.encode(source), beam)
        if self.shape.t5 and self.shape.t5.shortlist:
            steps.admit(self._unlisted(source[..., 0].long(), needed))
        return steps

    def _unlisted(self, tokens: Tensor, needed: Sequence[Collection[int]]) -> Tensor:
        """Each input's own tokens that the shortlist lacks, once each, and then padding."""
        longest = max(map(len, needed), default=0)
        more = [[*each, *[0] * (longest - len(each))] for each in needed] or [[]] * len(tokens)
        own = torch.cat([tokens, tokens.new_tensor(more)], 1)
        own = own.where(self.columns(own) == 0, 0).sort(descending=True).values
        own[:, 1:] *= own[:, 1:] != own[:, :-1]
        return own.sort(descending=True).values[:, : int((own > 0).sum(1).max())]


class TransformerSteps:
    def __init__(self, model: Transformer, memory: Memory, beam: int) -> None:
        self.model, self.memory = model, memory
        self.cache = cache_for(model.shape, len(memory.mask), beam, memory.mask.device)
        self.length = 0
        self.tokens: Tensor | None = None

    def admit(self, own: Tensor) -> None:
        """Give each input these tokens, in columns after the shortlist's."""
        self.tokens = torch.cat([self.model.shortlist.expand(len(own), -1), own], 1)
        self.own = self.model.head(own), torch.where(own > 0, 0, -torch.inf)[:, None]

    def step(self, tokens: Tensor, flags: Tensor) -> Tensor:
        return self.logits(tokens, flags).log_softmax(-1)

    def logits(self, tokens: Tensor, flags: Tensor) -> Tensor:
        model, self.length = self.model, self.length + 1
        offsets = torch.arange(1 - self.length, 1, device=tokens.device)[None]
        bias = model.decoder_places(offsets) if model.shape.t5 else 0.0 * offsets[None, None]
        mixes = self.cache.mixes(len(tokens), tokens.shape[1], bias)
        states = model.decode(tokens, -offsets[:, 0], flags, self.memory, mixes)
        logits = model.logits(states)
        if self.tokens is not None and self.own[0].shape[1]:
            logits = torch.cat([logits, torch.baddbmm(self.own[1], states, self.own[0].mT)], -1)
        return logits

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        self.cache.select(inputs, parents)
        if len(inputs) < len(self.memory.mask):
            self.memory = self.memory.of(inputs)
            if self.tokens is not None:
                self.tokens = self.tokens[inputs]
                self.own = self.own[0][inputs], self.own[1][inputs]


def _sinusoids(places: Tensor, width: int) -> Tensor:
    angles = places[:, None] * _frequencies(width, places.device)
    return torch.cat([angles.sin(), angles.cos()], -1)


@cache
def _frequencies(width: int, device: torch.device) -> Tensor:
    return 1000 ** -torch.linspace(0, 1, width // 2, device=device)
