"""BLEU, chrF, NIST, ROUGE-L and CIDEr.

Each metric is a pair of functions: `*_statistics` gives a row of numbers for each segment (an
output with its references), and `*_from` turns the sum of any rows into a score. The statistics
functions expect normalized texts and at least one reference a segment, which `segments` ensures.

BLEU takes its tokenizer and formula from sacreBLEU. Only the counting is done here, for speed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain

import numpy as np

from ..errors import InputError
from ..text import normalize
from .ngrams import Floats, Order, common_characters, count_ngrams, segment_of, totals
from .ptb import ptb_words

Sums = Sequence[float]

BLEU_ORDER, CHRF_ORDER, NIST_ORDER, CIDER_ORDER = 4, 6, 5, 4
CHRF_BETA, ROUGE_BETA, CIDER_SIGMA = 2, 1.2, 6.0


@dataclass(frozen=True)
class Words:
    outputs: list[list[str]]
    references: list[list[list[str]]]


@dataclass(frozen=True)
class Segments:
    """Outputs with their references. `kept` gives the position of each in the caller's list."""

    outputs: list[str]
    references: list[list[str]]
    kept: list[int]

    def split(self, tokenize: Callable[[str], list[str]]) -> Words:
        return Words(
            [tokenize(text) for text in self.outputs],
            [[tokenize(text) for text in texts] for texts in self.references],
        )

    @cached_property
    def ptb(self) -> Words:
        return self.split(ptb_words)

    @cached_property
    def mteval(self) -> Words:
        return self.split(_words_13a)

    @cached_property
    def mteval_ngrams(self) -> list[Order]:
        return list(count_ngrams(self.mteval.outputs, self.mteval.references, NIST_ORDER))


def segments(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Segments:
    """Normalize texts. A blank is no reference, and an output with none cannot be scored."""
    if len(outputs) != len(references):
        raise InputError(f"{len(outputs)} outputs for {len(references)} sets of references")
    if any(isinstance(texts, str) for texts in references):
        raise InputError("each output needs a list of references, not one string")
    filled = [[text for text in map(normalize, texts) if text] for texts in references]
    kept = [i for i, texts in enumerate(filled) if texts]
    if not kept:
        raise InputError("there are no references to score against")
    return Segments([normalize(outputs[i]) for i in kept], [filled[i] for i in kept], kept)


def bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU in percent. `references[i]` holds the references of `outputs[i]`."""
    return bleu_from(bleu_statistics(segments(outputs, references)).sum(0).tolist())


@cache
def _tokenizer_13a() -> Callable[[str], list[str]]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    tokenizer: Callable[[str], str] = Tokenizer13a()  # type: ignore[no-untyped-call]
    return lru_cache(maxsize=2**16)(lambda chunk: tokenizer(chunk).split())


def _words_13a(text: str) -> list[str]:
    # No rule of 13a looks past a space, so each distinct chunk is tokenized only once.
    return list(chain.from_iterable(map(_tokenizer_13a(), text.lower().split())))


def bleu_signature(data: Segments) -> str:
    """The sacreBLEU settings that give the same BLEU."""
    from sacrebleu.metrics.bleu import BLEU

    metric = BLEU(lowercase=True, tokenize="13a")
    counts = {len(texts) for texts in data.references}
    metric.num_refs = counts.pop() if len(counts) == 1 else -1
    return str(metric.get_signature())


def bleu_statistics(data: Segments) -> Floats:
    """Output length, closest reference length, matches and n-grams of each order."""
    lengths = [
        (len(output), min(sorted(map(len, texts)), key=lambda n: abs(n - len(output))))
        for output, texts in zip(data.mteval.outputs, data.mteval.references, strict=True)
    ]
    orders, size = data.mteval_ngrams[:BLEU_ORDER], len(lengths)
    matches = [totals(order.outputs.text, order.clipped, size) for order in orders]
    ngrams = [totals(order.outputs.text, order.outputs.count, size) for order in orders]
    return np.column_stack([lengths, *matches, *ngrams])


def bleu_from(sums: Sums, effective_order: bool = False) -> float:
    from sacrebleu.metrics.bleu import BLEU

    length, wanted, *counts = map(round, sums)
    matches, ngrams = counts[:BLEU_ORDER], counts[BLEU_ORDER:]
    result = BLEU.compute_bleu(
        matches, ngrams, length, wanted, "exp", effective_order=effective_order
    )
    # A perfect score comes out of the logarithms a rounding error above 100.
    return min(result.score, 100.0)


def chrf_statistics(data: Segments) -> Floats:
    """Output, reference and matching character n-grams, against the best reference."""
    outputs = [text.replace(" ", "") for text in data.outputs]
    references = [[text.replace(" ", "") for text in texts] for texts in data.references]
    ours = np.array([len(text) for text in outputs])[segment_of(references)]
    theirs = np.array([len(text) for text in chain.from_iterable(references)])
    columns = []
    for last, common in enumerate(common_characters(outputs, references, CHRF_ORDER)):
        wanted = np.maximum(theirs - last, 0)
        columns += [np.maximum(ours - last, 0) * (wanted > 0), wanted, common]
    rows = iter(np.column_stack(columns).tolist())
    return np.array([max((next(rows) for _ in texts), key=chrf_from) for texts in references])


def chrf_from(sums: Sums) -> float:
    triples = zip(sums[::3], sums[1::3], sums[2::3], strict=True)
    rates = [(hits / said, hits / wanted) for said, wanted, hits in triples if said and wanted]
    if not rates:
        return 0.0
    precision, recall = (sum(column) / len(rates) for column in zip(*rates, strict=True))
    return 100 * _f_score(precision, recall, CHRF_BETA)


def nist_statistics(data: Segments) -> Floats:
    """1, references, their words, then information matched and n-grams of each order."""
    words, size = data.mteval, len(data.outputs)
    sizes = np.array([[1, len(texts), sum(map(len, texts))] for texts in words.references], float)
    columns = [sizes]
    shorter = sizes[:, 2].sum(keepdims=True)
    for order in data.mteval_ngrams:
        said, wanted = order.outputs, order.references
        frequency = totals(wanted.gram, wanted.count, len(order.prefix))
        information = np.log2(np.maximum(shorter[order.prefix], 1) / np.maximum(frequency, 1))
        matched = order.clipped * information[said.gram]
        columns += [totals(said.text, matched, size), totals(said.text, said.count, size)]
        shorter = frequency
    return np.column_stack(columns)


def nist_from(sums: Sums) -> float:
    outputs, references, reference_words = sums[:3]
    information, ngrams = sums[3::2], sums[4::2]
    # The mean is over all references at once, not over each segment's mean.
    wanted = outputs * reference_words / references
    if not ngrams[0] or not wanted:
        return 0.0
    # The penalty is one half where the output has two thirds of the references' length.
    penalty = math.pow(0.5, math.log(min(ngrams[0] / wanted, 1), 2 / 3) ** 2)
    return penalty * sum(bits / max(n, 1) for bits, n in zip(information, ngrams, strict=True))


def rouge_statistics(data: Segments) -> Floats:
    """The F-score of the best precision and the best recall over the references."""
    scores = []
    for output, texts in zip(data.ptb.outputs, data.ptb.references, strict=True):
        common = _common_subsequences(output, texts)
        precision = max(common) / max(len(output), 1)
        recall = max(n / max(len(text), 1) for n, text in zip(common, texts, strict=True))
        scores.append(100 * _f_score(precision, recall, ROUGE_BETA))
    return mean_statistics(scores)


def _common_subsequences(output: list[str], texts: list[list[str]]) -> list[int]:
    """Longest common subsequence lengths, with a row of the usual table held in one integer."""
    places: dict[str, int] = {}
    for i, word in enumerate(output):
        places[word] = places.get(word, 0) | 1 << i
    everywhere = (1 << len(output)) - 1
    lengths = []
    for text in texts:
        row = everywhere
        for place in filter(None, map(places.get, text)):
            hits = row & place
            row = (row + hits) | (row - hits)
        lengths.append((~row & everywhere).bit_count())
    return lengths


def cider_statistics(data: Segments) -> Floats:
    """CIDEr-D: clipped tf-idf cosines with a length penalty, averaged over the references."""
    words, size = data.ptb, len(data.outputs)
    segment = segment_of(words.references)
    cosines = np.zeros(len(segment))
    for order in count_ngrams(words.outputs, words.references, CIDER_ORDER):
        said, wanted, grams = order.outputs, order.references, len(order.prefix)
        documents, _ = np.unique(segment[wanted.text] * grams + wanted.gram, return_counts=True)
        idf = np.log(size / np.maximum(np.bincount(documents % grams, minlength=grams), 1))
        ours, theirs = said.count * idf[said.gram], wanted.count * idf[wanted.gram]
        shared = theirs[order.in_reference]
        products = np.minimum(ours[order.in_output], shared) * shared
        dot = totals(wanted.text[order.in_reference], products, len(segment))
        norms = totals(said.text, ours**2, size)[segment]
        norms *= totals(wanted.text, theirs**2, len(segment))
        cosines += dot / np.sqrt(np.where(norms > 0, norms, 1))
    # The official scorer measures length in bigrams.
    ours_long = np.array([max(len(text), 1) for text in words.outputs])
    theirs_long = np.array([max(len(text), 1) for text in chain.from_iterable(words.references)])
    penalty = np.exp(-((ours_long[segment] - theirs_long) ** 2) / (2 * CIDER_SIGMA**2))
    means = totals(segment, cosines * penalty, size) / np.bincount(segment)
    return mean_statistics(10 * means / CIDER_ORDER)


def mean_statistics(scores: Sequence[float] | Floats) -> Floats:
    """Statistics of a metric that is the mean of its segments' scores."""
    return np.column_stack([scores, np.ones(len(scores))])


def mean_from(sums: Sums) -> float:
    return sums[0] / sums[1]


def _f_score(precision: float, recall: float, beta: float) -> float:
    if not precision or not recall:
        return 0.0
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)
