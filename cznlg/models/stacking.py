"""An ensemble of small Transformers decoded as one, whose batch has each member's rows in turn.

Networks this small spend their time on calls, not on arithmetic, and this makes each call once.
"""

import copy
from collections.abc import Collection, Sequence

import torch
from torch import Tensor, nn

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
        rows = x.reshape(len(self.weight), -1, x.shape[-1])
        return torch.baddbmm(self.bias, rows, self.weight).view(*x.shape[:2], -1)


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
            layer.norms = nn.ModuleList([bare] * 3)
        outputs = [member.output_layer() for member in members]
        self.model.output = _Linear(outputs, [member.decoder_norm for member in members])
        self.model.decoder_norm = bare
        self.model.embed.weight = nn.Parameter(torch.cat([each.embed.weight for each in members]))

    def start(self, source: Tensor, beam: int, needed: Sequence[Collection[int]] = ()) -> Steps:
        memories = [member.encode(source) for member in self.members]
        layers = zip(*(each.pairs for each in memories), strict=True)
        pairs = [(torch.cat([k for k, _ in own]), torch.cat([v for _, v in own])) for own in layers]
        memory = Memory(pairs, torch.cat([each.mask for each in memories]), None)
        return _StackSteps(TransformerSteps(self.model, memory, beam), len(self.members))


_LINEARS = (*NORM_BEFORE, "attend.out", "cross.out", "feed.2")


class _StackSteps:
    tokens: Tensor | None = None

    def __init__(self, steps: TransformerSteps, members: int) -> None:
        self.steps, self.members = steps, members
        self.numbers = torch.arange(members, device=steps.memory.mask.device)[:, None]

    def step(self, tokens: Tensor, flags: Tensor) -> Tensor:
        own = tokens + self.numbers[..., None] * self.steps.model.shape.tokens
        each = self.steps.step(own.flatten(0, 1), flags.repeat(self.members, 1, 1))
        return each if self.members == 1 else mean_of(each.view(self.members, *tokens.shape, -1))

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        count = len(self.steps.memory.mask) // self.members
        self.steps.select(
            (inputs + self.numbers * count).flatten(), parents.repeat(self.members, 1)
        )
