"""What a model remembers of its corpus, besides its weights."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import torch
from torch import Tensor

from ..realization.sources import FEATURES, Source


@dataclass(frozen=True)
class Inventory:
    """What training saw."""

    # The encoder's features, and the sequences of acts in one MR.
    features: Sequence[str]
    acts: Sequence[Sequence[str]]
    # How many words each placeholder usually stood for.
    sizes: Mapping[str, int] = field(default_factory=dict)
    # The words that followed each word; "" is the start of a text.
    followers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The checksum of each whole text.
    templates: frozenset[int] = frozenset()

    def attests(self, words: Iterable[str]) -> bool:
        return checksum(words) in self.templates

    def novelty(self, words: Sequence[str]) -> int:
        """How many of a text's word pairs are new. In a narrow domain, most such are slips."""
        return sum(b not in self.followers.get(a, ()) for a, b in pairwise(["", *words]))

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


def checksum(words: Iterable[str]) -> int:
    return zlib.crc32(" ".join(words).encode())
