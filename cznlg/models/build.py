"""The network that a model's settings describe."""

from ..realization.vocabulary import Vocabulary
from ..settings import Settings
from .inventory import Inventory
from .network import Network
from .shape import Shape
from .tgen import Seq2Seq
from .transformer import Transformer


def build_member(settings: Settings, inventory: Inventory, vocabulary: Vocabulary) -> Network:
    features, tokens = len(inventory.features) + 1, len(vocabulary.tokens)
    if settings.model == "tgen":
        return Seq2Seq(features, tokens, settings.width, settings.dropout)
    return Transformer(Shape.of(settings, features, tokens))
