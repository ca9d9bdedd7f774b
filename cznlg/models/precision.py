"""Matrix products in fewer bits, where the hardware is fast at them."""

import copy
from contextlib import AbstractContextManager
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import InputError
from ..settings import Precision
from .transformer import Transformer


def fast_at_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())


def training_precision(device: torch.device, wanted: Precision) -> AbstractContextManager[object]:
    bf16 = wanted == "bf16" or (wanted == "auto" and fast_at_bf16(device))
    return torch.autocast(device.type, torch.bfloat16, enabled=bf16)


def decoding_precision(device: torch.device, wanted: Precision) -> Precision:
    has_int8 = device.type == "cpu" and _has_int8()
    if wanted == "int8" and not has_int8:
        raise InputError("precision=int8 needs an x86 processor with AVX2, and no GPU.")
    if wanted != "auto":
        return wanted
    return "int8" if has_int8 else "bf16" if fast_at_bf16(device) else "fp32"


@cache
def _has_int8() -> bool:
    return bool(torch.cpu._is_avx2_supported() and hasattr(torch.ops.onednn, "qlinear_prepack"))


@torch.no_grad()
def for_decoding(network: Transformer, wanted: Precision) -> Transformer:
    """A copy that shares the network's weights, except in the products that it converts."""
    precision = decoding_precision(network.device, wanted)
    shared = {id(each): each for each in (*network.parameters(), *network.buffers())}
    fast = copy.deepcopy(network.eval(), shared)

    def converted(weight: Tensor, signed: bool = True) -> nn.Module:
        if precision == "int8":
            return _Int8(weight.detach(), signed)
        return _Plain(weight.detach().to(torch.bfloat16 if precision == "bf16" else torch.float))

    for parent in list(fast.layers.modules()):
        before = None
        for name, child in list(parent.named_children()):
            if isinstance(child, nn.Linear):
                setattr(parent, name, converted(child.weight, not isinstance(before, nn.ReLU)))
            before = child
    fast.output = converted(network.output_layer()[0])
    return fast


class _Plain(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = weight

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x.to(self.weight), self.weight).float()


class _Int8(nn.Module):
    """Each row of the input has its own scale, so no text depends on the others in its batch."""

    def __init__(self, weight: Tensor, signed: bool) -> None:
        super().__init__()
        # Without VNNI, pairs of products are summed in 16 bits, which leaves one side 7 bits.
        # After a ReLU that side is the input, as it needs no sign.
        largest = 63 if signed and not torch.cpu._is_vnni_supported() else 127
        scales = weight.abs().amax(1).clamp(min=1e-12) / largest
        whole = (weight / scales[:, None]).round_().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self.zero, zeros = 128 * signed, torch.zeros(len(weight), dtype=torch.long)
        self.rest: tuple[object, ...] = (packed, scales, zeros, None, 1.0, 0, torch.float32)

    def forward(self, x: Tensor) -> Tensor:
        scale = (x.abs() if self.zero else x).amax(-1, keepdim=True).clamp_(min=1e-12).div_(127)
        # NumPy casts to bytes several times as fast as torch does.
        whole = torch.from_numpy((x / scale).add_(self.zero + 0.5).numpy().astype("uint8"))
        multiply = torch.ops.onednn.qlinear_pointwise
        product: Tensor = multiply(whole, 1.0, self.zero, *self.rest, "none", [], "")
        return product.mul_(scale)
