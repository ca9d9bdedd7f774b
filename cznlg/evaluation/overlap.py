"""Overlap between outputs and references."""

from collections.abc import Sequence
from itertools import zip_longest

from ..text import normalize


def bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU in percent. `references[i]` holds the references of `outputs[i]`."""
    from sacrebleu.metrics.bleu import BLEU

    kept = [[normalize(text) for text in texts if text.strip()] for texts in references]
    metric = BLEU(lowercase=True, force=True)
    return metric.corpus_score([normalize(t) for t in outputs], list(zip_longest(*kept))).score
