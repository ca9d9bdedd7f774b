"""Training one generator network, small or pretrained, on tensors."""

from collections.abc import Callable, Sequence

from torch import Tensor

from ..models.network import Network
from ..models.precision import training_precision
from ..settings import Settings
from .batches import Epochs, Tensors
from .loop import Run, Schedule, fit

# Padding costs a large network far more than it does a small one.
_PRETRAINED_POOL = 64


def member_seed(settings: Settings, number: int) -> int:
    return settings.seed * 100 + number


def train_network(
    network: Network,
    train: Tensors,
    chances: Sequence[float],
    validate: Callable[[Network], float],
    settings: Settings,
    run: Run,
    number: int,
) -> None:
    seed = member_seed(settings, number)
    lengths = [len(each) for each in train.tokens]
    options = {"fewest": settings.fewest_steps}
    if settings.pretrained:
        sizes = zip(lengths, map(len, train.sources), strict=True)
        lengths = [text // 2 * 10_000 + source for text, source in sizes]
        options["pool"] = _PRETRAINED_POOL
    epochs = Epochs(lengths, chances, settings.batch, seed, **options)
    precision = settings.precision if settings.pretrained else "fp32"

    def loss_at(model: Network, epoch: int, step: int) -> Tensor:
        # Dividing by rows, not tokens, weighs a token the same in short and long batches.
        rows = epochs.batches(epoch)[step]
        with training_precision(model.device, precision):
            return train.loss(model, rows, settings.smoothing) / (10 * settings.batch)

    schedule = Schedule(
        settings.epochs, epochs.steps, settings.learning_rate, seed, settings.averaging
    )
    fit(network, loss_at, validate, schedule, run, f"generator-{number}")
