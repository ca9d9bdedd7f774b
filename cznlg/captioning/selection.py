"""Which objects a caption must name: what the selector sees, its training, and its choice."""

import math
import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from ..decoding.texts import TextGenerator
from ..models.selector import Selector, SelectorShape
from ..training.batches import Epochs
from ..training.loop import Run, Schedule, fit, seeded
from .scenes import Kind

MOST_PICKED = 2
_MOST_KINDS, _MEASURES = 32, 12
_EPOCHS, _BATCH, _LEARNING_RATE = 8, 64, 2e-3
_THRESHOLD = 0.3
# How often training hides a label, so that boxes alone must do, as they must for a new label.
_HIDDEN = 0.6

# An image's kinds, and the share of its captions that names each.
Judged = tuple[Sequence[Kind], Sequence[float]]


def described(generator: TextGenerator, kinds: Sequence[Kind]) -> Tensor:
    """[kinds, inputs]. A label is its pretrained embedding, so one never seen is like its kin."""
    embeddings, size = generator.network.embed.weight.detach(), generator.vector_size
    rows = []
    for rank, kind in enumerate(kinds[:_MOST_KINDS]):
        tokens = list(generator.vocabulary.spell(kind.label) or ())
        seen = bytearray(b"".join(kind.objects[0].vectors[:1]) if size else b"") or bytearray(
            4 * size + 4
        )
        vector = torch.frombuffer(seen, dtype=torch.float32)[:size]
        meaning = [F.normalize(each, dim=0) for each in (embeddings[tokens].sum(0).cpu(), vector)]
        rows.append(torch.cat([torch.tensor(_measures(kind, rank, kinds[0])), *meaning]))
    return torch.stack(rows)


def _measures(kind: Kind, rank: int, first: Kind) -> list[float]:
    largest = kind.objects[0]
    left, top, right, bottom = largest.box
    x, y = left + right - 1, top + bottom - 1
    return [
        *(1.0, x, y, math.hypot(x, y), right - left, bottom - top),
        math.log(largest.area + 1e-4) / 3 + 1,
        math.log(kind.area + 1e-4) / 3 + 1,
        math.sqrt((kind.area + 1e-4) / (first.area + 1e-4)),
        math.log(len(kind.objects)) / 2,
        1 / (1 + rank),
        sum(min(side, 1 - side) < 0.01 for side in largest.box) / 2,
    ]


@torch.no_grad()
def pick(generator: TextGenerator, kinds: Sequence[Kind]) -> list[str]:
    """The likeliest label to be mentioned, and the next if it is likely enough."""
    assert generator.selector
    chances = generator.selector(described(generator, kinds)[None])[0].sigmoid()
    # An object that may not be there is that much less likely to be named.
    chances *= torch.tensor([max(o.score for o in k.objects) for k in kinds[: len(chances)]])
    first, *rest = chances.argsort(descending=True, stable=True)[:MOST_PICKED].tolist()
    likely = [i for i in rest if chances[i] >= generator.selector.shape.threshold]
    return [kinds[i].label for i in (first, *likely)]


def train_selector(
    generator: TextGenerator, train: Sequence[Judged], dev: Sequence[Judged], run: Run
) -> Selector:
    seed = generator.settings.seed
    examples, held_out = (
        [
            (described(generator, kinds), torch.tensor(shares[:_MOST_KINDS]))
            for kinds, shares in part
        ]
        for part in (train, dev)
    )
    with seeded(seed):
        selector = Selector(SelectorShape(examples[0][0].shape[1], _THRESHOLD))
    epochs = Epochs([len(shares) for _, shares in examples], [1.0] * len(train), _BATCH, seed)

    def loss_at(model: Selector, epoch: int, step: int) -> Tensor:
        chooser = torch.Generator().manual_seed(
            random.Random(f"{seed} {epoch} {step}").getrandbits(60)
        )
        return _loss(model, [examples[i] for i in epochs.batches(epoch)[step]], chooser)

    schedule = Schedule(_EPOCHS, epochs.steps, _LEARNING_RATE, seed)
    fit(selector, loss_at, lambda model: float(_loss(model, held_out)), schedule, run, "selector")
    return selector


def _loss(
    model: Selector, batch: Sequence[tuple[Tensor, Tensor]], chooser: torch.Generator | None = None
) -> Tensor:
    """Binary cross-entropy for each image. With a `chooser`, some labels are hidden."""
    objects, shares = (pad_sequence(list(each), True) for each in zip(*batch, strict=True))
    present = objects.any(-1)
    if chooser:
        objects[..., _MEASURES:] *= torch.rand(*present.shape, 1, generator=chooser) >= _HIDDEN
    logits = model(objects)[present]
    return F.binary_cross_entropy_with_logits(logits, shares[present], reduction="sum") / len(batch)
