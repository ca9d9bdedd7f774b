"""The network that a model's settings describe."""

from ..settings import Settings
from .network import Network
from .transformer import Shape, Transformer


def build_member(settings: Settings, features: int, tokens: int) -> Network:
    shape = Shape(
        features,
        tokens,
        settings.width,
        encoder_layers=settings.encoder_layers,
        decoder_layers=settings.decoder_layers,
        dropout=settings.dropout,
        flags=settings.flags,
    )
    return Transformer(shape)
