"""Matrix products in fewer bits, where the hardware is fast at them."""

import copy
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import InputError
from ..settings import Precision
from .feed import Feed, SparseDown
from .transformer import NORM_BEFORE, Transformer


def fast_at_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def training_precision(device: torch.device, wanted: Precision) -> AbstractContextManager[object]:
    bf16 = wanted == "bf16" or (wanted == "auto" and fast_at_bf16(device))
    return torch.autocast(device.type, torch.bfloat16, enabled=bf16)


def decoding_precision(device: torch.device, wanted: Precision) -> Precision:
    if wanted == "int8" and device.type != "cpu":
        raise InputError("precision=int8 is for a CPU, not a GPU.")
    if wanted != "auto":
        return wanted
    if device.type == "cpu" and torch.cpu._is_avx2_supported():
        return "int8"
    return "bf16" if fast_at_bf16(device) else "fp32"


@torch.no_grad()
def for_decoding(network: Transformer, wanted: Precision, pretrained: bool = True) -> Transformer:
    """A copy that shares the network's weights, except in the products that it converts."""
    precision = decoding_precision(network.device, wanted)
    kind = torch.float if precision == "fp32" else torch.bfloat16
    shared = {id(each): each for each in (*network.parameters(), *network.buffers())}
    fast = copy.deepcopy(network.eval(), shared)

    def converted(weight: Tensor, norm: Any = None) -> nn.Module:
        if precision != "int8":
            return _Plain(weight.detach().to(kind), norm)
        from .int8 import Int8

        return Int8(weight.detach(), norm)

    for layer in (*fast.encoder, *fast.decoder):
        up, activation, down = layer.feed
        if pretrained and isinstance(activation, nn.ReLU) and network.device.type == "cpu":
            layer.feed = Feed(up, SparseDown(down.get_parameter("weight").detach().to(kind)))
        for name, module in list(layer.named_modules()):
            if isinstance(module, nn.Linear):
                norm = layer.norms[NORM_BEFORE[name]] if name in NORM_BEFORE else None
                layer.set_submodule(name, converted(module.weight, norm))
        layer.norms = nn.ModuleList(nn.Identity() for _ in layer.norms)
    fast.output = converted(network.output_layer()[0])
    return fast


class _Plain(nn.Module):
    def __init__(self, weight: Tensor, norm: nn.Module | None) -> None:
        super().__init__()
        self.weight, self.norm = weight, norm or nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(self.norm(x).to(self.weight), self.weight).float()
