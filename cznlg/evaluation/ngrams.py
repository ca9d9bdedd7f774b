"""N-gram counts of a whole test set as arrays.

Counting with dictionaries, as the reference scorers do, takes seconds on thousands of references.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Counts:
    """A sparse table: `gram[i]` occurs `count[i]` times in `text[i]`. Sorted by text, then gram."""

    text: Ints
    gram: Ints
    count: Ints


@dataclass(frozen=True)
class Order:
    """The n-grams of one length."""

    outputs: Counts
    references: Counts
    # For each n-gram, the number that it has, less its last symbol, in the order before.
    prefix: Ints
    # Entry `in_output[i]` of `outputs` and entry `in_reference[i]` of `references` are the same
    # n-gram in the same segment.
    in_output: Ints
    in_reference: Ints


def segment_of(references: Sequence[Sequence[object]]) -> Ints:
    """The segment of each reference, with the references numbered straight through."""
    return np.repeat(np.arange(len(references)), [len(texts) for texts in references])


def totals(index: Ints, weights: Ints | Floats, size: int) -> Floats:
    """The sum of the weights at each index."""
    return np.bincount(index, weights, size).astype(np.float64)


def count_ngrams(
    outputs: Sequence[Sequence[str]], references: Sequence[Sequence[Sequence[str]]], longest: int
) -> Iterator[Order]:
    """The 1-grams to `longest`-grams of texts given as lists of words or strings of characters."""
    texts = [*outputs, *chain.from_iterable(references)]
    segment = segment_of(references)
    ids = {symbol: i for i, symbol in enumerate(dict.fromkeys(chain.from_iterable(texts)))}
    symbols = np.fromiter(map(ids.__getitem__, chain.from_iterable(texts)), np.int64)
    lengths = [len(text) for text in texts]
    text_at = np.repeat(np.arange(len(texts)), lengths)
    end_at = np.cumsum(lengths)[text_at]

    start = np.arange(len(symbols))
    gram = np.zeros_like(start)
    for last in range(longest):
        fits = start + last < end_at[start]
        start = start[fits]
        keys, gram = np.unique(gram[fits] * len(ids) + symbols[start + last], return_inverse=True)
        pairs, count = np.unique(text_at[start] * len(keys) + gram, return_counts=True)
        text, which = np.divmod(pairs, len(keys))
        cut = int(np.searchsorted(text, len(outputs)))
        said = Counts(text[:cut], which[:cut], count[:cut])
        wanted = Counts(text[cut:] - len(outputs), which[cut:], count[cut:])

        sought = segment[wanted.text] * len(keys) + wanted.gram
        place = np.searchsorted(pairs[:cut], sought)
        # The -1 answers for whatever sorts after the last output.
        found = np.flatnonzero(np.append(pairs[:cut], -1)[place] == sought)
        yield Order(said, wanted, keys // len(ids), place[found], found)
