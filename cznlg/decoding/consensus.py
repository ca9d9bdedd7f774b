"""Minimum Bayes risk reranking: the text that agrees most with the others drawn."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

ORDER = 4
_SMOOTHING = 0.1


def agreement(texts: Sequence[Sequence[str]], weights: Sequence[float]) -> list[float]:
    """Each text's BLEU, from its expected matches with a reference drawn by the weights."""
    chances, lengths = np.array(weights), np.array([max(len(text), 1) for text in texts])
    log_precision = np.zeros(len(texts))
    for n in range(1, ORDER + 1):
        # Numbering an n-gram's repeats makes clipped counting a matter of sets.
        grams = [
            [(gram, k) for gram, count in _ngrams(text, n).items() for k in range(count)]
            for text in texts
        ]
        expected: dict[tuple[tuple[str, ...], int], float] = {}
        for own, weight in zip(grams, weights, strict=True):
            for gram in own:
                expected[gram] = expected.get(gram, 0) + weight
        matches = np.array([sum(expected[gram] for gram in own) for own in grams])
        log_precision += np.log(
            (matches + _SMOOTHING) / (np.maximum(lengths - n + 1, 1) + _SMOOTHING)
        )
    brevity = np.minimum(0, 1 - chances @ lengths / lengths)
    return [float(score) for score in np.exp(log_precision / ORDER + brevity)]


def _ngrams(text: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(text[i : i + n]) for i in range(len(text) - n + 1))
