"""What a model's encoder knows."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..realization.sources import FEATURES, Source


@dataclass(frozen=True)
class Inventory:
    """What training saw: the encoder's features, and the sequences of acts in one MR."""

    features: Sequence[str]
    acts: Sequence[Sequence[str]]

    def encode(self, sources: Sequence[Source]) -> Tensor:
        ids = {feature: i for i, feature in enumerate(self.features, 1)}
        longest = max(len(source.features) for source in sources)
        rows = [
            [[ids.get(feature, 0) for feature in item] for item in source.features]
            + [[0] * len(FEATURES)] * (longest - len(source.features))
            for source in sources
        ]
        return torch.tensor(rows)

    def names(self, feature: str) -> set[str]:
        pairs = (each.split("=", 1) for each in self.features)
        return {name for kind, name in pairs if kind == feature and name}
