"""How search and training see a generator, whatever its architecture."""

from collections.abc import Collection, Sequence
from typing import Protocol

import torch
from torch import Tensor, nn


class Steps(Protocol):
    """One decoding run over a batch of inputs, with the same number of hypotheses for each."""

    # The token of each column of the log-probabilities [inputs, columns], or None for all in order.
    tokens: Tensor | None

    def step(self, tokens: Tensor, flags: Tensor) -> Tensor:
        """[inputs, beam] and [inputs, beam, flags] -> log-probabilities [inputs, beam, columns]."""
        ...

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        """Keep these inputs [kept], and continue these of their hypotheses [kept, beam]."""
        ...


class Network(nn.Module):
    """A source is [inputs, items, features]; 0 is an unknown feature, and all 0 is padding."""

    def forward(self, source: Tensor, tokens: Tensor, flags: Tensor) -> Tensor:
        """With [inputs, length] and [inputs, length, items]: the logits of each next token."""
        raise NotImplementedError

    def columns(self, tokens: Tensor) -> Tensor:
        """Where tokens are among the logits; 0 for any that are not."""
        return tokens

    def start(self, source: Tensor, beam: int, needed: Sequence[Collection[int]] = ()) -> Steps:
        """`beam` is the usual number of hypotheses, and `needed` each input's own tokens."""
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


class Ensemble(Network):
    """Decodes with the mean of its members' probabilities."""

    def __init__(self, members: Sequence[Network]) -> None:
        super().__init__()
        self.members = list(members)
        self.held = nn.ModuleList(members)

    def start(self, source: Tensor, beam: int, needed: Sequence[Collection[int]] = ()) -> Steps:
        runs = [member.start(source, beam) for member in self.members]
        return runs[0] if len(runs) == 1 else _EnsembleSteps(runs)


class _EnsembleSteps:
    tokens: Tensor | None = None

    def __init__(self, runs: Sequence[Steps]) -> None:
        self.runs = runs

    def step(self, tokens: Tensor, flags: Tensor) -> Tensor:
        return mean_of(torch.stack([run.step(tokens, flags) for run in self.runs]))

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        for run in self.runs:
            run.select(inputs, parents)


def mean_of(logits: Tensor) -> Tensor:
    """The log of the members' mean probability. The floor keeps every token possible."""
    return logits.softmax(-1).mean(0).clamp_(min=1e-35).log_()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
