"""Which objects a caption must name: what the selector sees, its training, and its choice."""

import math
import random
from collections.abc import Sequence
from functools import cache, partial

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from ..decoding.texts import TextGenerator
from ..models.selector import Selector, SelectorShape
from ..training.batches import Epochs
from ..training.loop import Run, Schedule, fit, seeded
from .scenes import Kind
from .stand_ins import StandIns

MOST_PICKED = 2
_MOST_KINDS, _MEASURES = 32, 12
_EPOCHS, _BATCH, _LEARNING_RATE = 20, 64, 2e-3
_THRESHOLD = 0.3
# Of the times that training shows a label, it is itself in these many, and a stand-in in those.
# A label that the selector never saw is then judged by its boxes and its likeness to others.
_ITSELF, _STAND_INS = 18, 42
# How often training hides an image's vectors, which a file of boxes lacks too.
_UNSEEN = 0.3

# An image's kinds, and the share of its captions that names each.
Judged = tuple[Sequence[Kind], Sequence[float]]


def described(generator: TextGenerator, kinds: Sequence[Kind]) -> Tensor:
    """[kinds, inputs]. A label is its pretrained embedding, so one never seen is like its kin."""
    size, rows = generator.vector_size, []
    for rank, kind in enumerate(kinds[:_MOST_KINDS]):
        seen = bytearray(b"".join(kind.objects[0].vectors[:1]) if size else b"") or bytearray(
            4 * size + 4
        )
        vector = F.normalize(torch.frombuffer(seen, dtype=torch.float32)[:size], dim=0)
        measures = torch.tensor(_measures(kind, rank, kinds[0]))
        rows.append(torch.cat([measures, _meaning(generator, kind.label), vector]))
    return torch.stack(rows)


def _meaning(generator: TextGenerator, label: str) -> Tensor:
    tokens = list(generator.vocabulary.spell(label) or ())
    return F.normalize(generator.network.embed.weight.detach()[tokens].sum(0).cpu(), dim=0)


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
    generator: TextGenerator,
    train: Sequence[Judged],
    dev: Sequence[Judged],
    stand_ins: StandIns,
    run: Run,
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
    meaning = cache(partial(_meaning, generator))

    @cache
    def guises(label: str) -> list[str]:
        chooser = random.Random(f"{seed} {label}")
        return [label] * _ITSELF + stand_ins.guises(label, _STAND_INS, chooser)

    def disguised(image: int, chooser: random.Random) -> tuple[Tensor, Tensor]:
        objects, shares = examples[image]
        kinds = train[image][0][:_MOST_KINDS]
        labels = torch.stack([meaning(chooser.choice(guises(kind.label))) for kind in kinds])
        end = _MEASURES + labels.shape[1]
        vectors = objects[:, end:] * (generator.vector_size and chooser.random() >= _UNSEEN)
        return torch.cat([objects[:, :_MEASURES], labels, vectors], 1), shares

    def loss_at(model: Selector, epoch: int, step: int) -> Tensor:
        chooser = random.Random(f"{seed} {epoch} {step}")
        return _loss(model, [disguised(i, chooser) for i in epochs.batches(epoch)[step]])

    schedule = Schedule(_EPOCHS, epochs.steps, _LEARNING_RATE, seed)
    fit(selector, loss_at, lambda model: float(_loss(model, held_out)), schedule, run, "selector")
    return selector


def _loss(model: Selector, batch: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
    """Binary cross-entropy for each image."""
    objects, shares = (pad_sequence(list(each), True) for each in zip(*batch, strict=True))
    present = objects.any(-1)
    logits = model(objects)[present]
    return F.binary_cross_entropy_with_logits(logits, shares[present], reduction="sum") / len(batch)
