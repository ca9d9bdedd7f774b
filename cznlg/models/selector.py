"""The salient object selector: a Transformer without positions over an image's objects."""

from dataclasses import dataclass

from torch import Tensor, nn

from .attention import mix_with, padding_mask
from .shape import Shape
from .transformer import Layer

_LAYERS = Shape(0, 0, width=64, encoder_layers=3, dropout=0.1)


@dataclass(frozen=True)
class SelectorShape:
    # The numbers that describe an object: its measures first, and then its label and vectors.
    inputs: int
    # A second object is picked if at least this share of captions is expected to name it.
    threshold: float


class Selector(nn.Module):
    def __init__(self, shape: SelectorShape) -> None:
        super().__init__()
        self.shape, width = shape, _LAYERS.width
        self.read = nn.Linear(shape.inputs, width)
        self.layers = nn.ModuleList(Layer(_LAYERS, False) for _ in range(_LAYERS.encoder_layers))
        self.score = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 1))

    def forward(self, objects: Tensor) -> Tensor:
        """[images, objects, inputs], all 0 for padding -> each one's logit of being mentioned."""
        x, mask = self.read(objects), padding_mask(objects)
        for layer in self.layers:
            x = layer(x, mix_with(_LAYERS, mask))
        logits: Tensor = self.score(x)[..., 0]
        return logits
