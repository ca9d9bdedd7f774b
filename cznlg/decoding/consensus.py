"""Minimum Bayes risk reranking: the text that agrees most with the others drawn."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

# BLEU is a corpus measure, so a text is scored as if beside one more of the expected length, with
# these usual n-gram precisions. Scored alone, a short text would win on one lucky 4-gram.
_PRECISIONS = np.array([0.55, 0.3, 0.17, 0.1])
# Drawing only likely tokens, and ranking by likelihood too, gives texts shorter than people's.
_LENGTH_RATIO = 1.1


def agreement(
    texts: Sequence[Sequence[str]], weights: Sequence[float], sizes: Mapping[str, int]
) -> list[float]:
    """Each text's log BLEU, from its expected matches with a reference drawn by the weights.

    `sizes` tells how many words a placeholder usually stands for.
    """
    spelt = [[(word, i) for word in text for i in range(sizes.get(word, 1))] for text in texts]
    lengths = np.array([len(text) for text in spelt])
    usual = max(float(lengths @ np.array(weights)), 1)
    orders = range(1, len(_PRECISIONS) + 1)
    matches = np.array([_expected_matches(spelt, weights, n) for n in orders]).T
    ngrams = np.maximum(lengths[:, None] + 1 - np.array(orders), 1)
    precision = np.log((matches + _PRECISIONS * usual) / (ngrams + usual)).mean(1)
    brevity = np.minimum(0, 1 - (_LENGTH_RATIO + 1) * usual / (lengths + usual))
    return [float(score) for score in precision + brevity]


def _expected_matches(
    texts: Sequence[Sequence[object]], weights: Sequence[float], n: int
) -> list[float]:
    counts = [Counter(zip(*(text[i:] for i in range(n)), strict=False)) for text in texts]
    # Numbering an n-gram's repeats makes clipped counting a matter of sets.
    grams = [[(gram, k) for gram, times in own.items() for k in range(times)] for own in counts]
    chances: dict[object, float] = {}
    for own, weight in zip(grams, weights, strict=True):
        for gram in own:
            chances[gram] = chances.get(gram, 0) + weight
    return [sum(chances[gram] for gram in own) for own in grams]
