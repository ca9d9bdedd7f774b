"""Training one generator network, small or pretrained, on tensors."""

from collections.abc import Callable, Sequence

from torch import Tensor

from ..models.network import Network
from ..models.precision import training_precision
from ..settings import Settings
from ..team import ALONE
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
    # Small networks are too quick to divide a batch; their team divides the ensemble instead.
    team = run.team if settings.pretrained else ALONE

    def loss_at(model: Network, epoch: int, step: int) -> Tensor:
        # Dividing by rows, not tokens, weighs a token the same in short and long batches.
        batch = epochs.batches(epoch)[step]
        rows = team.share(batch)
        with training_precision(model.device, precision):
            loss = train.loss(model, rows or batch[:1], settings.smoothing) * bool(rows)
        return loss / (10 * settings.batch)

    schedule = Schedule(
        settings.epochs, epochs.steps, settings.learning_rate, seed, settings.averaging
    )
    fit(network, loss_at, validate, schedule, run, f"generator-{number}", team)
