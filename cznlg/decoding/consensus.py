"""Minimum Bayes risk reranking: the text that agrees most with the others drawn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# BLEU is a corpus measure, so a text is scored as if beside one more of the expected length, with
# these usual n-gram precisions. Scored alone, a short text would win on one lucky 4-gram.
_PRECISIONS = np.array([0.55, 0.3, 0.17, 0.1])
# Drawing only likely tokens, and ranking by likelihood too, gives texts shorter than people's.
_LENGTH_RATIO = 1.1
# Against a panel, an n-gram counts if any of this many of its texts has it. More would reward
# rare wordings, of which a panel of a few dozen knows too little.
_REFERENCES = 2


def agreement(
    texts: Sequence[Sequence[str]], weights: Sequence[float], sizes: Mapping[str, int]
) -> list[float]:
    """Each text's log BLEU, from its expected matches with a reference drawn by the weights.

    `sizes` tells how many words a placeholder usually stands for.
    """
    lengths, ngrams, matches = _expected(texts, weights, sizes, references=1)
    usual = max(float(lengths @ np.array(weights)), 1)
    precision = np.log((matches + _PRECISIONS * usual) / (ngrams + usual)).mean(1)
    brevity = np.minimum(0, 1 - (_LENGTH_RATIO + 1) * usual / (lengths + usual))
    return [float(score) for score in precision + brevity]


def panel_agreement(
    texts: Sequence[Sequence[str]], on_panel: Sequence[bool], sizes: Mapping[str, int]
) -> list[float]:
    """Each text's log BLEU against several references, for which the panel's texts stand.

    Some reference is then always about as long as the text, so there is no brevity penalty.
    """
    weights = np.array(on_panel) / max(sum(on_panel), 1)
    lengths, ngrams, matches = _expected(texts, weights.tolist(), sizes, _REFERENCES)
    usual = max(float(lengths @ weights), 1)
    precisions = (weights @ matches + 1) / (weights @ ngrams + 1)
    return [float(s) for s in np.log((matches + precisions * usual) / (ngrams + usual)).mean(1)]


def _expected(
    texts: Sequence[Sequence[str]],
    weights: Sequence[float],
    sizes: Mapping[str, int],
    references: int,
) -> tuple[Array, Array, Array]:
    """Each text's length [texts], and its n-grams and their expected matches [texts, orders]."""
    spelt = [[(word, i) for word in text for i in range(sizes.get(word, 1))] for text in texts]
    lengths = np.array([len(text) for text in spelt])
    orders = range(1, len(_PRECISIONS) + 1)
    matches = np.array([_expected_matches(spelt, weights, n, references) for n in orders]).T
    return lengths, np.maximum(lengths[:, None] + 1 - np.array(orders), 1), matches


def _expected_matches(
    texts: Sequence[Sequence[object]], weights: Sequence[float], n: int, references: int
) -> list[float]:
    counts = [Counter(zip(*(text[i:] for i in range(n)), strict=False)) for text in texts]
    # Numbering an n-gram's repeats makes clipped counting a matter of sets.
    grams = [[(gram, k) for gram, times in own.items() for k in range(times)] for own in counts]
    chances: dict[object, float] = {}
    for own, weight in zip(grams, weights, strict=True):
        for gram in own:
            chances[gram] = chances.get(gram, 0) + weight
    if references > 1:
        chances = {gram: 1 - (1 - chance) ** references for gram, chance in chances.items()}
    return [sum(chances[gram] for gram in own) for own in grams]
