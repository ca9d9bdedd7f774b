"""Pretrained T5 weights in the one Transformer, and the paper's freezing."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import InputError
from ..settings import Settings
from .hub import from_hub
from .shape import T5, Shape
from .transformer import Transformer

_FAMILY = ("t5", "mt5")


def t5_config(name: str) -> Any:
    config = from_hub("AutoConfig", name)
    if config.model_type not in _FAMILY or config.feed_forward_proj not in ("relu", "gated-gelu"):
        raise InputError(
            f"{name} is a {config.model_type} model, and only T5, Flan-T5, mT5 and ByT5 can be "
            "trained. `cznlg complete` works with any model."
        )
    return config


def build_t5(settings: Settings, shortlist: list[int], vectors: int = 0) -> Transformer:
    """`settings.model` with flag tables of zeros, or a new network of its kind for `scratch`.

    Its output layer is cut down to the shortlist, unless that is empty.
    """
    config = t5_config(settings.model)
    shape = Shape(
        0,
        config.vocab_size,
        settings.width,
        encoder_layers=settings.encoder_layers,
        decoder_layers=settings.decoder_layers,
        dropout=settings.dropout,
        flags=settings.flags,
        flag_kind=settings.flag_kind,
    )
    t5 = T5(shape.head_width, 4 * shape.width, shortlist=len(shortlist), vectors=vectors)
    if settings.scratch:
        network = Transformer(replace(shape, t5=t5))
        _scale_queries(network)
    else:
        network = _pretrained(from_hub("AutoModelForSeq2SeqLM", settings.model), shape, t5)
        _freeze(network)
    if shortlist:
        network.shortlist = torch.tensor(sorted(shortlist))
    return network


@torch.no_grad()
def _scale_queries(network: Transformer) -> None:
    """T5 has no division by the root of the head width; its queries start smaller instead."""
    scale, rows = network.shape.head_width**-0.5, network.shape.inner_width
    for layer in (*network.encoder, *network.decoder):
        layer.attend.project.weight[:rows] *= scale
    for layer in network.decoder:
        layer.cross.query.weight *= scale


def _pretrained(model: Any, shape: Shape, t5: T5) -> Transformer:
    config = model.config
    t5 = replace(
        t5,
        head_width=config.d_kv,
        feed_width=config.d_ff,
        gated=config.is_gated_act,
        tied=torch.equal(model.lm_head.weight, model.shared.weight),
        scaled=config.model_type == "t5" and config.scale_decoder_outputs,
        buckets=config.relative_attention_num_buckets,
        max_distance=config.relative_attention_max_distance,
        epsilon=config.layer_norm_epsilon,
    )
    network = Transformer(
        replace(
            shape,
            width=config.d_model,
            heads=config.num_heads,
            encoder_layers=config.num_layers,
            decoder_layers=config.num_decoder_layers,
            t5=t5,
        )
    )
    _copy(network.embed, model.shared)
    _copy(network.head, model.lm_head)
    for layers, norm, places, stack in (
        (network.encoder, network.encoder_norm, network.encoder_places, model.encoder),
        (network.decoder, network.decoder_norm, network.decoder_places, model.decoder),
    ):
        _copy(norm, stack.final_layer_norm)
        _copy(places, stack.block[0].layer[0].SelfAttention.relative_attention_bias)
        for layer, block in zip(layers, stack.block, strict=True):
            first, *middle, last = block.layer
            for own, part in zip(layer.norms, (first, last, *middle), strict=True):
                _copy(own, part.layer_norm)
            attend, feed = first.SelfAttention, last.DenseReluDense
            _copy(layer.attend.project, attend.q, attend.k, attend.v)
            _copy(layer.attend.out, attend.o)
            _copy(layer.feed[0], *((feed.wi_0, feed.wi_1) if t5.gated else (feed.wi,)))
            _copy(layer.feed[2], feed.wo)
            for cross in (part.EncDecAttention for part in middle):
                _copy(layer.cross.query, cross.q)
                _copy(layer.cross.project, cross.k, cross.v)
                _copy(layer.cross.out, cross.o)
    return network


@torch.no_grad()
def _copy(own: nn.Module, *theirs: Any) -> None:
    weight: Tensor = own.get_parameter("weight")
    weight.copy_(torch.cat([each.weight for each in theirs]))


def _freeze(network: Transformer) -> None:
    """The decoder's language model stays as it is, with the embeddings and the output layer."""
    frozen: list[nn.Module] = [network.embed, network.head, network.decoder_places]
    for layer in network.decoder:
        frozen += [layer.attend, layer.feed, layer.norms[:2]]
    for module in frozen:
        module.requires_grad_(False)
