"""An ensemble of small Transformers decoded as one, whose batch has each member's rows in turn.

Networks this small spend their time on calls, not on arithmetic, and this makes each call once.
"""

import copy
from collections.abc import Collection, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .attention import FLAGS, Pair
from .network import Ensemble, Network, Steps, mean_of
from .transformer import NORM_BEFORE, Memory, Transformer, TransformerSteps


def stacked(network: Network) -> Network:
    """The quickest network that decodes as this one does."""
    members = network.members if isinstance(network, Ensemble) else []
    alike = [m for m in members if isinstance(m, Transformer) and m.shape.flag_kind != "scalar"]
    return _Stack(alike) if alike else network


class _Linear(nn.Module):
    """With the scale and shift of the norm before it folded in."""

    def __init__(
        self, parts: Sequence[tuple[Tensor, Tensor | None]], norms: Sequence[nn.Module] = ()
    ) -> None:
        super().__init__()
        self.weight = torch.stack([weight.T for weight, _ in parts])  # [members, in, out]
        self.bias = torch.stack([bias for _, bias in parts if bias is not None])[:, None]
        if norms:
            scale, shift = (
                torch.stack([norm.get_parameter(name) for norm in norms])
                for name in ("weight", "bias")
            )
            self.bias = self.bias + shift[:, None] @ self.weight
            self.weight = self.weight * scale[..., None]

    def forward(self, x: Tensor) -> Tensor:
        if len(x) == len(self.weight):  # One input, for which every call shows.
            return torch.baddbmm(self.bias, x, self.weight)
        rows = x.reshape(len(self.weight), -1, x.shape[-1])
        return torch.baddbmm(self.bias, rows, self.weight).view(*x.shape[:2], -1)


class _Cross(nn.Module):
    """Cross-attention whose query and output products are done once, on the keys and values.

    An MR has so few items that each can have a key and a value for every flag, of which a
    hypothesis sees one.
    """

    def __init__(self, query: Any, out: Any, heads: int) -> None:
        super().__init__()
        self.heads = heads
        # The query's bias is a last row. [members, 1, heads, ...], to meet the inputs' keys.
        weight = torch.cat([query.weight, query.bias], 1)
        self.query = torch.unflatten(weight, -1, (heads, -1)).transpose(1, 2)[:, None]
        self.out, self.bias = out.weight.unflatten(1, (heads, -1))[:, None], out.bias[:, None]
        self.only = torch.eye(FLAGS, device=weight.device).log()

    def fold(self, keys: Tensor, values: Tensor, mask: Tensor) -> Pair:
        """[batch, width + 1, heads * items * flags] and [batch, heads * items * flags, width]"""
        members = len(self.out), -1
        sums = (each[:, :, :-FLAGS, None] + each[:, :, None, -FLAGS:] for each in (keys.mT, values))
        keys, values = (torch.unflatten(each.flatten(2, 3), 0, members) for each in sums)
        keys = (self.query @ keys.mT).flatten(0, 1)
        keys[:, :, -1:] += mask.repeat_interleave(FLAGS, -1)
        # Each head's weights sum to 1, so each carries a share of the bias.
        values = (values @ self.out).flatten(2, 3) + self.bias / self.heads
        return keys.transpose(1, 2).flatten(2), values.flatten(0, 1)

    def places(self, mask: Tensor, flags: Tensor) -> tuple[Tensor]:
        """-inf for the keys of the flags that an item does not have."""
        return (F.embedding(flags, self.only).flatten(2)[:, :, None],)

    def forward(self, x: Tensor, memory: Pair, seen: Tensor) -> Tensor:
        keys, values = memory
        batch, queries, width = x.shape
        scores = torch.baddbmm(keys[:, width:], x, keys[:, :width])
        weights = scores.view(batch, queries, self.heads, -1).add_(seen).softmax(-1)
        return weights.view(batch, queries, -1).bmm(values)


class _Stack(Network):
    @torch.no_grad()
    def __init__(self, members: Sequence[Transformer]) -> None:
        super().__init__()
        self.members, self.model = list(members), copy.deepcopy(members[0])
        bare = nn.LayerNorm(self.model.shape.width, elementwise_affine=False)
        for i, layer in enumerate(self.model.decoder):
            own = [member.decoder[i] for member in members]
            for name in _LINEARS:
                linears = [each.get_submodule(name) for each in own]
                parts = [
                    (each.get_parameter("weight"), each.get_parameter("bias")) for each in linears
                ]
                norms = [each.norms[NORM_BEFORE[name]] for each in own if name in NORM_BEFORE]
                layer.set_submodule(name, _Linear(parts, norms))
            if self.model.shape.flags:
                cross = _Cross(layer.cross.query, layer.cross.out, self.model.shape.heads)
                layer.set_submodule("cross", cross)
            layer.norms = nn.ModuleList([bare] * 3)
        outputs = [member.output_layer() for member in members]
        self.model.output = _Linear(outputs, [member.decoder_norm for member in members])
        self.model.decoder_norm = bare
        self.model.embed.weight = nn.Parameter(torch.cat([each.embed.weight for each in members]))

    def start(self, source: Tensor, beam: int, needed: Sequence[Collection[int]] = ()) -> Steps:
        memories = [member.encode(source) for member in self.members]
        layers = zip(*(each.pairs for each in memories), strict=True)
        pairs = [(torch.cat([k for k, _ in own]), torch.cat([v for _, v in own])) for own in layers]
        mask = torch.cat([each.mask for each in memories])
        for i, layer in enumerate(self.model.decoder):
            if isinstance(cross := layer.get_submodule("cross"), _Cross):
                pairs[i] = cross.fold(*pairs[i], mask)
        steps = TransformerSteps(self.model, Memory(pairs, mask, None), beam)
        return steps if len(self.members) == 1 else _StackSteps(steps, len(self.members))


_LINEARS = (*NORM_BEFORE, "attend.out", "cross.out", "feed.2")


class _StackSteps:
    tokens: Tensor | None = None

    def __init__(self, steps: TransformerSteps, members: int) -> None:
        self.steps, self.members = steps, members
        self.numbers = torch.arange(members, device=steps.memory.mask.device)[:, None]

    def step(self, tokens: Tensor, flags: Tensor) -> Tensor:
        own = tokens + self.numbers[..., None] * self.steps.model.shape.tokens
        each = self.steps.logits(own.flatten(0, 1), torch.cat([flags] * self.members))
        return mean_of(each.view(self.members, *tokens.shape, -1))

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        count = len(self.steps.memory.mask) // self.members
        self.steps.select(
            (inputs + self.numbers * count).flatten(), torch.cat([parents] * self.members)
        )
