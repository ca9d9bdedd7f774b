"""Training TGen's reranking classifier."""

from torch import Tensor
from torch.nn import functional as F

from ..models.tgen import Reranker
from .batches import Epochs, TemplateTensors
from .loop import Run, Schedule, fit, seeded

_EPOCHS, _BATCH, _RATE = 20, 64, 1e-2
_DEV_WEIGHT = 10


def train_reranker(
    train: TemplateTensors, dev: TemplateTensors, tokens: int, seed: int, run: Run
) -> Reranker:
    """The classifier with the fewest errors, those on dev counting ten times."""
    with seeded(seed):
        model = Reranker(tokens, sorted({label for p in train.pairs for label in p.source.labels}))
    targets = {part: model.targets([p.source.labels for p in part.pairs]) for part in (train, dev)}
    epochs = Epochs([len(each) for each in train.tokens], [1.0] * len(train), _BATCH, seed)

    def loss_at(model: Reranker, epoch: int, step: int) -> Tensor:
        rows = epochs.batches(epoch)[step]
        logits = model([train.tokens[i] for i in rows])
        return (
            F.binary_cross_entropy_with_logits(
                logits, targets[train][rows].float(), reduction="sum"
            )
            / _BATCH
        )

    def errors(model: Reranker, part: TemplateTensors) -> float:
        chunks = [list(range(i, min(i + 512, len(part)))) for i in range(0, len(part), 512)]
        return sum(
            float(model.errors([part.tokens[i] for i in rows], targets[part][rows]).sum())
            for rows in chunks
        )

    def validate(model: Reranker) -> float:
        return errors(model, train) + _DEV_WEIGHT * errors(model, dev)

    fit(model, loss_at, validate, Schedule(_EPOCHS, epochs.steps, _RATE, seed), run, "reranker")
    return model
