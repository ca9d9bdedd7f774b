"""Pretrained T5 weights in the one Transformer, and the paper's freezing."""

from collections.abc import Iterator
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
_SCRATCH_GAIN = 8.0


def t5_config(name: str) -> Any:
    try:
        config = from_hub("AutoConfig", name)
    except InputError as error:
        raise InputError(f"The model must be mf, tgen or a T5. {error}") from error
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
    shape = Shape.of(settings, 0, config.vocab_size)
    t5 = T5(
        shape.head_width, 4 * shape.width, scaled=False, shortlist=len(shortlist), vectors=vectors
    )
    if settings.scratch:
        t5 = replace(t5, flag_gain=_SCRATCH_GAIN, embedding_gain=shape.width**0.5)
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
    with torch.no_grad():
        for own, theirs in corresponding(network, model):
            own.copy_(torch.cat(theirs))
    for layer in (*network.encoder, *network.decoder):
        layer.feed.sparse = not t5.gated
    return network


def corresponding(network: Transformer, model: Any) -> Iterator[tuple[Tensor, list[Tensor]]]:
    """Each weight of ours, and those of a transformers model that are stacked in it."""
    for own, *theirs in _modules(network, model):
        yield own.weight, [each.weight for each in theirs]


def _modules(network: Transformer, model: Any) -> Iterator[tuple[Any, ...]]:
    yield network.embed, model.shared
    yield network.head, model.lm_head
    for layers, norm, places, stack in (
        (network.encoder, network.encoder_norm, network.encoder_places, model.encoder),
        (network.decoder, network.decoder_norm, network.decoder_places, model.decoder),
    ):
        yield norm, stack.final_layer_norm
        yield places, stack.block[0].layer[0].SelfAttention.relative_attention_bias
        for layer, block in zip(layers, stack.block, strict=True):
            first, *middle, last = block.layer
            for own, part in zip(layer.norms, (first, last, *middle), strict=True):
                yield own, part.layer_norm
            attend, feed = first.SelfAttention, last.DenseReluDense
            yield layer.attend.project, attend.q, attend.k, attend.v
            yield layer.attend.out, attend.o
            yield layer.feed[0], *((feed.wi,) if hasattr(feed, "wi") else (feed.wi_0, feed.wi_1))
            yield layer.feed[2], feed.wo
            for cross in (part.EncDecAttention for part in middle):
                yield layer.cross.query, cross.q
                yield layer.cross.project, cross.k, cross.v
                yield layer.cross.out, cross.o


def _freeze(network: Transformer) -> None:
    """The decoder's language model stays as it is, with the embeddings and the output layer."""
    frozen: list[nn.Module] = [network.embed, network.head, network.decoder_places]
    for layer in network.decoder:
        frozen += [layer.attend, layer.feed, layer.norms[:2]]
    for module in frozen:
        module.requires_grad_(False)
