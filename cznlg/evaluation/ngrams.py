"""N-gram counts of a whole test set as arrays.

Counting with dictionaries, as the reference scorers do, takes seconds on thousands of references.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_CHARACTER_BITS = 21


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

    @cached_property
    def clipped(self) -> Ints:
        """The outputs' counts, each limited to the most that any one reference has."""
        allowed = np.zeros_like(self.outputs.count)
        np.maximum.at(allowed, self.in_output, self.references.count[self.in_reference])
        return np.minimum(self.outputs.count, allowed)


def segment_of(references: Sequence[Sequence[object]]) -> Ints:
    """The segment of each reference, with the references numbered straight through."""
    return np.repeat(np.arange(len(references)), [len(texts) for texts in references])


def totals(index: Ints, weights: Ints | Floats, size: int) -> Floats:
    """The sum of the weights at each index."""
    return np.bincount(index, weights, size).astype(np.float64)


def count_ngrams(
    outputs: Sequence[Sequence[str]], references: Sequence[Sequence[Sequence[str]]], longest: int
) -> Iterator[Order]:
    """The 1-grams to `longest`-grams of texts given as lists of words."""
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
        yield Order(said, wanted, keys // len(ids), *_look_up(pairs[:cut], sought))


def common_characters(
    outputs: Sequence[str], references: Sequence[Sequence[str]], longest: int
) -> Iterator[Floats]:
    """For each order, how many character n-grams each reference has in common with its output.

    Characters far outnumber words, so only n-grams of a segment's own output are followed.
    """
    segment = segment_of(references)
    texts = [*outputs, *chain.from_iterable(references)]
    # Texts hold no line break, so one after each of them marks where n-grams stop.
    joined = "".join(text + "\n" for text in texts).encode("utf-32-le", "surrogatepass")
    symbols = np.frombuffer(joined, "<u4").astype(np.int64)
    reference_at = np.repeat(np.arange(-len(outputs), len(segment)), [len(t) + 1 for t in texts])
    ours, theirs = np.flatnonzero(reference_at < 0), np.flatnonzero(reference_at >= 0)
    # An n-gram is numbered by its prefix and last character, and the empty prefix by its segment.
    our_gram, their_gram = reference_at[ours] + len(outputs), segment[reference_at[theirs]]
    for last in range(longest):
        fits = symbols[ours + last] != ord("\n")
        ours = ours[fits]
        keys, our_gram, said = np.unique(
            our_gram[fits] << _CHARACTER_BITS | symbols[ours + last],
            return_inverse=True,
            return_counts=True,
        )
        place, found = _look_up(keys, their_gram << _CHARACTER_BITS | symbols[theirs + last])
        theirs, their_gram = theirs[found], place
        pairs, count = np.unique(reference_at[theirs] * len(keys) + place, return_counts=True)
        reference, gram = np.divmod(pairs, len(keys))
        yield totals(reference, np.minimum(count, said[gram]), len(segment))


def _look_up(keys: Ints, sought: Ints) -> tuple[Ints, Ints]:
    """Where the numbers that are among the sorted keys stand there, and where among the sought."""
    place = np.searchsorted(keys, sought)
    # The -1 answers for whatever sorts after the last key.
    found = np.flatnonzero(np.append(keys, -1)[place] == sought)
    return place[found], found
