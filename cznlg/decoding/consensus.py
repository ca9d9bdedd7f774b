"""Minimum Bayes risk reranking: the text that agrees most with the others drawn."""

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
    numbers: dict[tuple[str, int], int] = {}
    spelt = {
        word: [numbers.setdefault((word, i), len(numbers)) for i in range(sizes.get(word, 1))]
        for word in dict.fromkeys(word for text in texts for word in text)
    }
    rows = [[number for word in text for number in spelt[word]] for text in texts]
    lengths = np.array([len(row) for row in rows])
    words = grams = np.array([number for row in rows for number in row], dtype=np.int64)
    owners, matches = np.arange(len(rows)).repeat(lengths), []
    orders = np.arange(1, len(_PRECISIONS) + 1)
    for n in orders:
        whole = owners[: len(grams)] == owners[n - 1 :]
        found = grams[whole], owners[n - 1 :][whole]
        matches.append(_expected_matches(*found, np.array(weights), references))
        grams = np.unique(grams[:-1] * len(numbers) + words[n:], return_inverse=True)[1]
    return lengths, np.maximum(lengths[:, None] + 1 - orders, 1), np.array(matches).T


def _expected_matches(grams: Array, owners: Array, weights: Array, references: int) -> Array:
    """For each text, from the number of each n-gram and of the text that it is in."""
    pairs = np.sort(grams * len(weights) + owners)
    grams, owners = np.divmod(pairs, len(weights))
    # Numbering an n-gram's repeats in a text makes clipped counting a matter of sets.
    repeats = np.arange(len(pairs)) - np.searchsorted(pairs, pairs)
    kinds = np.unique(grams * len(pairs) + repeats, return_inverse=True)[1]
    chances = 1 - (1 - np.bincount(kinds, weights[owners])) ** references
    return np.bincount(owners, chances[kinds], len(weights))
