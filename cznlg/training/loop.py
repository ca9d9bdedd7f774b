"""The one training loop: generators, rerankers and lexicalizers all go through it."""

import copy
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

Model = TypeVar("Model", bound=nn.Module)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    steps_per_epoch: int
    learning_rate: float
    seed: int
    # With `decay`, the rate warms up and then falls to 0; otherwise it is constant.
    decay: bool = True
    # Validate and keep a running mean of the weights over about this share of all steps.
    averaging: float = 0.0
    weight_decay: float = 0.01

    def rate(self, step: int) -> float:
        total = self.epochs * self.steps_per_epoch
        shape = min((step + 1) / (0.05 * total + 1), (total - step) / (0.95 * total))
        return self.learning_rate * (shape if self.decay else 1)


def fit(
    model: Model,
    loss_at: Callable[[Model, int, int], Tensor],
    validate: Callable[[Model], float],
    schedule: Schedule,
    checkpoint: Path,
    label: str,
    progress: bool = True,
) -> list[float]:
    """Train, and leave the model with the weights that had the lowest dev cost.

    `loss_at(model, epoch, step)` must depend on nothing else. Each epoch is seeded on its own and
    ends by writing `checkpoint`, so a resumed run equals one that was never interrupted. Returns
    the dev cost after each epoch.
    """
    optimizer = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )
    averaged = copy.deepcopy(model) if schedule.averaging else model
    parts: dict[str, Any] = {"model": model, "averaged": averaged, "optimizer": optimizer}
    costs: list[float] = []
    best = copy.deepcopy(model.state_dict())
    if checkpoint.is_file():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        costs, best = saved["costs"], saved["best"]
    bar = tqdm(
        range(len(costs), schedule.epochs),
        label,
        schedule.epochs,
        initial=len(costs),
        unit="epoch",
        file=sys.stderr,
        disable=not progress,
        mininterval=0.1 if sys.stderr.isatty() else 15,
    )
    for epoch in bar:
        with torch.random.fork_rng():
            torch.manual_seed(schedule.seed * 100_003 + epoch)
            _run_epoch(model, averaged, optimizer, loss_at, schedule, epoch)
        with torch.no_grad():
            cost = validate(averaged.eval())
        if cost <= min(costs, default=math.inf):
            best = copy.deepcopy(averaged.state_dict())
        costs.append(cost)
        bar.set_postfix_str(f"dev {cost:.3f}, best {min(costs):.3f}", refresh=False)
        state = {name: part.state_dict() for name, part in parts.items()}
        _save(state | {"costs": costs, "best": best}, checkpoint)
    model.load_state_dict(best)
    model.eval()
    return costs


def _run_epoch(
    model: Model,
    averaged: Model,
    optimizer: torch.optim.Optimizer,
    loss_at: Callable[[Model, int, int], Tensor],
    schedule: Schedule,
    epoch: int,
) -> None:
    model.train()
    weights, means = list(model.parameters()), list(averaged.parameters())
    window = schedule.averaging * schedule.epochs * schedule.steps_per_epoch
    for step in range(schedule.steps_per_epoch):
        done = epoch * schedule.steps_per_epoch + step
        optimizer.param_groups[0]["lr"] = schedule.rate(done)
        optimizer.zero_grad()
        loss_at(model, epoch, step).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        optimizer.step()
        if averaged is not model:
            with torch.no_grad():
                torch._foreach_lerp_(means, weights, 1 / max(1, min(window, done / 3)))


def _save(state: dict[str, Any], path: Path) -> None:
    """Whole or not at all, whenever the process is killed."""
    unfinished = path.with_suffix(".tmp")
    with unfinished.open("wb") as file:
        torch.save(state, file)
    unfinished.replace(path)
