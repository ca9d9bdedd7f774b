"""Putting the texts that search found in order."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from ..mentions import Domain
from ..models.inventory import Inventory
from ..models.tgen import Reranker
from ..realization.sources import Source
from ..realization.vocabulary import END, START, Vocabulary, Word
from .consensus import agreement, panel_agreement
from .search import Result

# What each difference between an MR and the reranker's reading of a text costs.
_MISFIT = 100
# What each likely slip, such as a word pair that training never saw, costs, in log BLEU.
_NOVELTY = 0.3
# Consensus alone can favour an unlikely patchwork of common phrases.
_LIKELIHOOD, _LIKELIHOOD_WITH_PANEL = 0.015, 0.0075
# A text in one of the lexicon's unclear wordings is a last resort.
_UNCLEAR = 1.0
# A text that training had whole has no slip between distant words.
_ATTESTED = 0.07


@dataclass(frozen=True, slots=True)
class Candidate:
    words: tuple[Word, ...]
    weight: float
    novelty: int


@dataclass(frozen=True)
class Ranker:
    domain: Domain
    vocabulary: Vocabulary
    inventory: Inventory
    by_consensus: bool
    reranker: Reranker | None
    # The results are drawn texts, which are the panel, and a beam's, which have no weight.
    by_panel: bool = False

    def rank(self, source: Source, results: Sequence[Result]) -> list[Candidate]:
        """Best first."""
        if not results:
            return []
        words = [self.vocabulary.decode(result.tokens) for result in results]
        texts = [[word.text for word in each] for each in words]
        novelties = [self.inventory.novelty(t) + self._open_list(source, t) for t in texts]
        if self.by_panel:
            merits = panel_agreement(texts, [r.weight > 0 for r in results], self.inventory.sizes)
            for i, result in enumerate(results):
                merits[i] += _LIKELIHOOD_WITH_PANEL * result.log_probability
                merits[i] -= _NOVELTY * novelties[i] + _UNCLEAR * self._unclear(texts[i])
        elif self.by_consensus:
            merits = agreement(texts, [result.weight for result in results], self.inventory.sizes)
            for i, result in enumerate(results):
                merits[i] += _LIKELIHOOD * result.log_probability - _NOVELTY * novelties[i]
                merits[i] += _ATTESTED * self.inventory.attests(texts[i])
                merits[i] -= _UNCLEAR * self._unclear(texts[i])
        else:
            merits = [result.log_probability / (len(result.tokens) + 1) for result in results]
        if self.reranker:
            with torch.inference_mode():
                tokens = [torch.tensor([START, *result.tokens, END]) for result in results]
                errors = self.reranker.errors(tokens, self.reranker.targets([source.labels]))
            merits = [merit - _MISFIT * n for merit, n in zip(merits, errors.tolist(), strict=True)]
        order = sorted(range(len(results)), key=lambda i: -merits[i])
        return [Candidate(words[i], results[i].weight, novelties[i]) for i in order]

    def _unclear(self, text: list[str]) -> bool:
        line = " ".join(text)
        return any(re.search(each, line, re.IGNORECASE) for each in self.domain.lexicon.unclear)

    def _open_list(self, source: Source, text: list[str]) -> bool:
        """Whether topics are listed with no last conjunction. A network cannot count them down."""
        tracker, listed = self.domain.tracker(source.mr), ("topic", "stance")
        if sum(each.role in listed for each in tracker.constraints) < 2:
            return False
        mentions = [each for each in tracker.read(text).mentions if each.constraint.role in listed]
        between = text[mentions[-2].end : mentions[-1].start] if len(mentions) > 1 else []
        # A comma, and perhaps a preposition.
        return between[:1] == [","] and len(between) <= 2


def drawn(candidates: list[Candidate], chooser: random.Random) -> list[Candidate]:
    """A weighted shuffle of the better half, and then the rest, among which are the slips."""
    half = candidates[: (len(candidates) + 1) // 2]
    shuffled = sorted(half, key=lambda c: (c.novelty, chooser.expovariate(1) / (c.weight + 1e-300)))
    return shuffled + candidates[len(half) :]
