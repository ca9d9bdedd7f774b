"""Matrix products in fewer bits, where the hardware is fast at them."""

import copy
from contextlib import AbstractContextManager
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import InputError
from ..settings import Precision
from .transformer import Transformer

_MIDDLE = torch.tensor(128.5)


def fast_at_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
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
def for_decoding(network: Transformer, wanted: Precision, pretrained: bool = True) -> Transformer:
    """A copy that shares the network's weights, except in the products that it converts."""
    precision = decoding_precision(network.device, wanted)
    shared = {id(each): each for each in (*network.parameters(), *network.buffers())}
    fast = copy.deepcopy(network.eval(), shared)

    def converted(weight: Tensor) -> nn.Module:
        if precision == "int8":
            return _Int8(weight.detach())
        return _Plain(weight.detach().to(torch.bfloat16 if precision == "bf16" else torch.float))

    for layer in (*fast.encoder, *fast.decoder):
        up, activation, down = layer.feed
        if pretrained and isinstance(activation, nn.ReLU) and network.device.type == "cpu":
            layer.feed = nn.Sequential(up, _Sparse(down.get_parameter("weight").detach()))
    for name, module in list(fast.layers.named_modules()):
        if isinstance(module, nn.Linear):
            fast.layers.set_submodule(name, converted(module.weight))
    fast.output = converted(network.output_layer()[0])
    return fast


class _Sparse(nn.Module):
    """A ReLU and the product after it, exactly. Pretraining leaves about 1 unit in 20 active."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.rows = weight.T.contiguous()

    def forward(self, x: Tensor) -> Tensor:
        flat, width = x.numpy().ravel(), len(self.rows)
        active = np.flatnonzero(flat > 0)
        starts = np.searchsorted(active, np.arange(0, len(flat), width))
        units, offsets, sizes = map(torch.from_numpy, (active % width, starts, flat[active]))
        summed = F.embedding_bag(units, self.rows, offsets, mode="sum", per_sample_weights=sizes)
        return summed.view(*x.shape[:-1], -1)


class _Plain(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = weight

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x.to(self.weight), self.weight).float()


class _Int8(nn.Module):
    """Each row of the input has its own scale, so no text depends on the others in its batch."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        # Without VNNI, pairs of products are summed in 16 bits, which leaves the weights 7.
        largest = 127 if torch.cpu._is_vnni_supported() else 63
        scales = weight.abs().amax(1).clamp(min=1e-12) / largest
        whole = (weight / scales[:, None]).round_().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(whole, None)
        zeros = torch.zeros(len(weight), dtype=torch.long)
        self.rest: tuple[object, ...] = (1 / 127, 128, packed, scales, zeros, None, 1.0, 0)
        self.multiply = torch.ops.onednn.qlinear_pointwise.default

    def forward(self, x: Tensor) -> Tensor:
        scale = x.abs().amax(-1, keepdim=True).clamp_(min=1e-12)
        # NumPy casts to bytes several times as fast as torch does. The half is for rounding.
        shifted = torch.add(_MIDDLE, x / scale, alpha=127).numpy()
        whole = torch.from_numpy(shifted.astype(np.uint8))
        product: Tensor = self.multiply(whole, *self.rest, torch.float32, "none", [], "")
        return product.mul_(scale)
