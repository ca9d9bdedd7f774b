"""The one training loop: generators, rerankers and lexicalizers all go through it."""

import copy
import io
import math
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

from ..corpora.writing import write_whole
from ..models.dropout import seed_dropout
from ..team import ALONE, Team
from ..workers import threads

_GLOBAL_RANDOM = threading.Lock()
# The most steps that an interruption can cost.
_STRETCH = 250


@dataclass(frozen=True)
class Run:
    """What the parts of one training run share."""

    checkpoints: Path
    progress: bool = True
    team: Team = ALONE
    # Each part's dev cost after each epoch.
    curves: dict[str, list[float]] = field(default_factory=dict)
    stop: threading.Event = field(default_factory=threading.Event)

    def say(self, message: str) -> None:
        if self.progress:
            print(message, file=sys.stderr)

    def side_by_side(self, jobs: Sequence[Callable[[], nn.Module]]) -> list[Any]:
        """Give each job a core. Networks this small gain far more from that than from sharing.

        Several processes divide the jobs, and each gets all the results.
        """
        with threads(torch.get_num_threads()) as pool:
            try:
                futures = [pool.submit(job) for job in self.team.share(jobs)]
                own = [future.result() for future in futures]
            except BaseException:
                self.stop.set()
                raise
        for curves in self.team.gathered(dict(self.curves)):
            self.curves.update(curves)
        return self.team.joined([each.cpu() for each in own])


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """For making a network: torch draws its first weights from the global generator."""
    with _GLOBAL_RANDOM, torch.random.fork_rng([]):
        torch.default_generator.manual_seed(seed)
        yield


@dataclass(frozen=True)
class Schedule:
    """The learning rate warms up, and then falls to 0."""

    epochs: int
    steps_per_epoch: int
    learning_rate: float
    seed: int
    # Validate and keep a running mean of the weights over about this share of all steps.
    averaging: float = 0.0
    weight_decay: float = 0.01

    def rate(self, step: int) -> float:
        total = self.epochs * self.steps_per_epoch
        shape = min((step + 1) / (0.05 * total + 1), (total - step) / (0.95 * total))
        return self.learning_rate * shape


def fit[Model: nn.Module](
    model: Model,
    loss_at: Callable[[Model, int, int], Tensor],
    validate: Callable[[Model], float],
    schedule: Schedule,
    run: Run,
    name: str,
    team: Team = ALONE,
) -> None:
    """Train, and leave the model with the weights that had the lowest dev cost.

    `loss_at(model, epoch, step)` must depend on nothing else. Each stretch of steps is seeded on
    its own and ends by writing a checkpoint, so a resumed run equals one that never stopped.
    In a team, each process gives the loss of its share of the batch.
    """
    weights = _trained(model)
    optimizer = torch.optim.AdamW(
        weights, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )
    averaged = copy.deepcopy(model) if schedule.averaging else model
    checkpoint, steps = run.checkpoints / f"{name}.pt", schedule.steps_per_epoch
    first, costs, best = 0, [], _copied(model)
    if stored := team.leaders(checkpoint.read_bytes() if checkpoint.is_file() else b""):
        saved = torch.load(io.BytesIO(stored), map_location="cpu", weights_only=True)
        first, costs, best = saved["steps"], saved["costs"], saved["best"]
        _restore(model, saved["model"])
        _restore(averaged, saved["averaged"])
        optimizer.load_state_dict(saved["optimizer"])
    bar = tqdm(
        range(first, schedule.epochs * steps),
        f"Training {name}",
        schedule.epochs * steps,
        initial=first,
        unit="step",
        disable=not run.progress,
        mininterval=0.1 if sys.stderr.isatty() else 15,
        maxinterval=60,
    )
    for done in bar:
        epoch, step = divmod(done, steps)
        if run.stop.is_set():
            raise KeyboardInterrupt
        if step % _STRETCH == 0:
            stretch = step // _STRETCH * team.size + team.rank
            seed_dropout(model.train(), schedule.seed * 10_007 + epoch + 1_000_003 * stretch)
        optimizer.zero_grad()
        torch.autograd.backward(loss_at(model, epoch, step))
        team.add_up([each.grad for each in weights if each.grad is not None])
        _update(model, averaged, optimizer, schedule, done)
        if step + 1 == steps:
            with torch.no_grad():
                cost = validate(averaged.eval())
            if cost <= min(costs, default=math.inf):
                best = _copied(averaged)
            costs.append(cost)
            bar.set_postfix_str(f"dev cost {cost:.3f}, best {min(costs):.3f}", refresh=False)
        if team.leads and (step + 1 == steps or (step + 1) % _STRETCH == 0):
            state = {"model": weights, "averaged": _trained(averaged), "best": best}
            content = io.BytesIO()
            more = {"optimizer": optimizer.state_dict(), "steps": done + 1, "costs": costs}
            torch.save(state | more, content)
            write_whole(checkpoint, content.getvalue())
    _restore(model.eval(), best)
    run.curves[name] = costs


def _trained(model: nn.Module) -> list[Tensor]:
    return [each for each in model.parameters() if each.requires_grad]


def _copied(model: nn.Module) -> list[Tensor]:
    return [each.detach().clone() for each in _trained(model)]


@torch.no_grad()
def _restore(model: nn.Module, weights: Sequence[Tensor]) -> None:
    for own, saved in zip(_trained(model), weights, strict=True):
        own.copy_(saved)


def _update(
    model: nn.Module,
    averaged: nn.Module,
    optimizer: torch.optim.Optimizer,
    schedule: Schedule,
    done: int,
) -> None:
    weights = optimizer.param_groups[0]["params"]
    optimizer.param_groups[0]["lr"] = schedule.rate(done)
    nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
    optimizer.step()
    if averaged is not model:
        window = schedule.averaging * schedule.epochs * schedule.steps_per_epoch
        with torch.no_grad():
            torch._foreach_lerp_(_trained(averaged), weights, 1 / max(1, min(window, done / 3)))
