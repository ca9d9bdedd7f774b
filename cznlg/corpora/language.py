"""The language of a corpus that names none."""

from collections.abc import Sequence

from ..text import PLACEHOLDER
from .rows import Row

_TEXTS = 300
_FEWEST_LETTERS = 60
# The lead in log-probability that the best language must have. Czech has it over Slovak after two
# or three sentences.
_LEAD = 15


class LikelyLanguage(str):
    """A code that was told from the texts, so it gives way to one that a lexicon names."""


def likely_language(rows: Sequence[Row]) -> LikelyLanguage | None:
    """None where the texts are too few to tell, or are templates."""
    text = " ".join(row.text for row in rows[:: len(rows) // _TEXTS + 1])
    if sum(map(str.isalpha, text)) < _FEWEST_LETTERS or len(PLACEHOLDER.findall(text)) * 2 >= min(
        len(rows), _TEXTS
    ):
        return None
    import py3langid

    (best, score), (_, second), *_ = py3langid.rank(text)
    return LikelyLanguage(best) if score - second >= _LEAD else None
