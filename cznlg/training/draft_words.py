"""Which words go with which rows: the evidence for a draft's topics, synonyms and act phrases."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

Rows = frozenset[int]
GAP = "_"
_SHORTEST = 3
_MOST_FAMILIES = 8


def are_kin(a: str, b: str) -> bool:
    """Whether two words may differ only in their endings."""
    differing = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    shared = next(differing, min(len(a), len(b)))
    return a == b or shared >= max(_SHORTEST, max(len(a), len(b)) - 3, min(len(a), len(b)) - 2)


class WordIndex:
    """The rows that have each word. Texts are lower-case tokens, with GAP for each value."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        self.texts = texts
        found = defaultdict(set)
        for number, tokens in enumerate(texts):
            for token in tokens:
                if len(token) >= _SHORTEST and token[0].isalpha():
                    found[token].add(number)
        self.rows = {word: frozenset(numbers) for word, numbers in sorted(found.items())}

    def having(self, words: Iterable[str]) -> Rows:
        return frozenset().union(*(self.rows[word] for word in words))

    def precision(self, word: str, own: Rows) -> float:
        return len(self.rows[word] & own) / len(self.rows[word])

    def typical(self, own: Rows, precision: float) -> list[str]:
        """The words that have this share of their uses in `own`, and more than chance gives."""
        chance = len(own) / len(self.texts)
        least = max(precision, min(1.0, chance + 0.2))
        return [word for word in self.rows if self.precision(word, own) >= least]

    def is_telling(self, words: Sequence[str], own: Rows) -> bool:
        """Whether so many of the words' uses are in `own` that chance cannot explain it."""
        uses = len(self.having(words) & own)
        return uses >= 4 and (len(own) / len(self.texts)) ** uses < 1e-3

    def is_varied(self, words: Sequence[str]) -> bool:
        """Whether the words are in several wordings, and not just in one that is repeated."""
        texts = (self.texts[number] for number in self.having(words))
        return len({frozenset(word for word in text if word in self.rows) for text in texts}) > 3

    def cover(
        self,
        wanted: Rows,
        own: Rows,
        words: Sequence[str],
        fewest: int = 1,
        accept: Callable[[str], bool] = bool,
    ) -> list[list[str]]:
        """Few families of kindred words, such that most of the `wanted` rows have one of them."""
        by_start = defaultdict(list)
        for word in words:
            if not self.rows[word].isdisjoint(wanted):
                by_start[word[:_SHORTEST]].append(word)
        families = {
            word: [other for other in alike if are_kin(word, other)]
            for alike in by_start.values()
            for word in alike
        }

        def merit(word: str) -> tuple[float, int, int]:
            rows = self.having(families[word])
            gain = len(rows & wanted) * (len(rows & own) / len(rows)) ** 2
            return gain, len(self.rows[word] & own), len(word)

        chosen: list[list[str]] = []
        while families and wanted and len(chosen) < _MOST_FAMILIES:
            best = max(families, key=merit)
            if len(self.having(families[best]) & wanted) < fewest:
                break
            family = [word for word in families.pop(best) if accept(word)]
            if len(self.having(family) & wanted) >= fewest:
                chosen.append(sorted(family, key=lambda word: -len(self.rows[word])))
                wanted -= self.having(family)
        return chosen


def flat(families: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(word for family in families for word in family))
