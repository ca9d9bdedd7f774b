"""Examples as tensors, with their flags, and each epoch's draw of them."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from ..mentions import Domain
from ..models.inventory import Inventory
from ..models.network import Network
from ..realization.sources import Source
from ..realization.vocabulary import END, PAD, START, Vocabulary, Word

# Batches are cut from this many at a time, sorted by length, so that little of them is padding.
_POOL = 8


@dataclass(frozen=True)
class Pair:
    source: Source
    words: tuple[Word, ...]


@dataclass(eq=False)
class Tensors:
    """For each row: [items, features], [tokens with the start and end], and [steps, flags]."""

    sources: list[Tensor]
    tokens: list[Tensor]
    flags: list[Tensor]

    def __len__(self) -> int:
        return len(self.tokens)

    def batch(self, rows: Sequence[int], device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
        source = pad_sequence([self.sources[i] for i in rows], batch_first=True)
        tokens = pad_sequence([self.tokens[i] for i in rows], batch_first=True)
        items = max(self.flags[i].shape[1] for i in rows)
        flags = torch.zeros(len(rows), tokens.shape[1] - 1, items, dtype=torch.long)
        for place, i in enumerate(rows):
            own = self.flags[i]
            flags[place, : own.shape[0], : own.shape[1]] = own
        return source.to(device), tokens.to(device), flags.to(device)

    def loss(self, network: Network, rows: Sequence[int], smoothing: float = 0.0) -> Tensor:
        """The summed cross-entropy of some rows."""
        source, tokens, flags = self.batch(rows, network.device)
        logits = network(source, tokens[:, :-1], flags).flatten(0, 1)
        return F.cross_entropy(
            logits.float(),
            network.columns(tokens[:, 1:]).flatten(),
            ignore_index=PAD,
            reduction="sum",
            label_smoothing=smoothing,
        )

    def mean_loss(self, network: Network) -> float:
        """Cross-entropy per token."""
        rows = sorted(range(len(self)), key=lambda i: len(self.tokens[i]))
        total = sum(float(self.loss(network, rows[i : i + 128])) for i in range(0, len(rows), 128))
        return total / sum(int((tokens[1:] != PAD).sum()) for tokens in self.tokens)


class TemplateTensors(Tensors):
    def __init__(
        self, pairs: Sequence[Pair], domain: Domain, vocabulary: Vocabulary, inventory: Inventory
    ) -> None:
        self.pairs, self.domain = pairs, domain
        self.vocabulary, self.inventory = vocabulary, inventory
        distinct = list(dict.fromkeys(pair.source for pair in pairs))
        encoded = dict(zip(distinct, inventory.encode(distinct), strict=True))
        # A lemma writes nothing until its tag follows.
        waits = [None] * (vocabulary.tokens_per_word - 1)
        steps = ([t for w in p.words for t in (*waits, w.text)] for p in pairs)
        trackers = (domain.tracker(p.source.mr) for p in pairs)
        flags = (each.training_flags(own) for each, own in zip(trackers, steps, strict=True))
        super().__init__(
            [encoded[p.source][: len(p.source.features)] for p in pairs],
            [torch.tensor([START, *vocabulary.encode(p.words), END]) for p in pairs],
            [flag_tensor(each) for each in flags],
        )


def flag_tensor(steps: Sequence[Sequence[int]]) -> Tensor:
    flat = bytearray().join(map(bytes, steps))
    return torch.frombuffer(flat, dtype=torch.int8).view(len(steps), -1)


def capped(sources: Sequence[Source], cap: float) -> list[float]:
    """Each row's chance of being in an epoch, so that no MR has more than `cap` rows in one."""
    counts = Counter(source.mr for source in sources)
    return [min(1.0, cap / counts[source.mr]) if cap else 1.0 for source in sources]


class Epochs:
    """The same number of batches in every epoch, drawn by the rows' chances."""

    def __init__(
        self,
        lengths: Sequence[int],
        chances: Sequence[float],
        size: int,
        seed: int,
        fewest: int = 30,
        pool: int = _POOL,
    ) -> None:
        self.pool = pool
        self.lengths, self.chances, self.size, self.seed = lengths, chances, size, seed
        self.rows = max(1, round(sum(chances)))
        self.steps = max(math.ceil(self.rows / size), fewest)
        self.batches = lru_cache(1)(self._batches)

    def _batches(self, epoch: int) -> list[list[int]]:
        chooser = random.Random(f"{self.seed} {epoch}")
        batches: list[list[int]] = []
        while len(batches) < self.steps:
            batches += self._one_pass(chooser)
        return batches

    def _one_pass(self, chooser: random.Random) -> list[list[int]]:
        # Priority sampling: a row of chance 1 is nearly always in, and none is in twice.
        priorities = [chooser.random() / chance for chance in self.chances]
        rows = sorted(range(len(priorities)), key=priorities.__getitem__)[: self.rows]
        chooser.shuffle(rows)
        batches = []
        for start in range(0, len(rows), self.pool * self.size):
            pool = sorted(rows[start : start + self.pool * self.size], key=self.lengths.__getitem__)
            batches += [pool[i : i + self.size] for i in range(0, len(pool), self.size)]
        chooser.shuffle(batches)
        return batches
