"""A 5-gram language model that tells a corpus's usual wordings from its odd ones."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

ORDER = 5
_EDGE = ""  # which no token is


def held_out_scores(texts: Sequence[Sequence[str]]) -> list[float]:
    """Each text's mean log-probability per token, by a Witten-Bell model of the other texts.

    A 5-gram model that has seen a text finds it likely however odd it is.
    """
    following: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    totals: Counter[tuple[str, ...]] = Counter()

    def learn(text: Sequence[str], sign: int) -> None:
        for contexts, token in _events(text):
            for context in contexts:
                totals[context] += sign
                following[context][token] += sign
                if not following[context][token]:
                    del following[context][token]

    for text in texts:
        learn(text, 1)
    uniform, scores = 1 / max(len(following[()]), 1), []
    for text in texts:
        learn(text, -1)
        total = 0.0
        for contexts, token in _events(text):
            p = uniform
            for context in contexts:
                if kinds := len(following[context]):
                    p = (following[context][token] + kinds * p) / (totals[context] + kinds)
            total += math.log(p)
        scores.append(total / (len(text) + 1))
        learn(text, 1)
    return scores


def _events(text: Sequence[str]) -> Iterator[tuple[list[tuple[str, ...]], str]]:
    """Each token and the end, with the contexts before it from the shortest to the longest."""
    padded = (*[_EDGE] * (ORDER - 1), *text, _EDGE)
    for i in range(ORDER - 1, len(padded)):
        yield [padded[i - n : i] for n in range(ORDER)], padded[i]
