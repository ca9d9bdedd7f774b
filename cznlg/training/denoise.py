"""Making use of a crowd-written corpus, whose texts often say more than their MRs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ..corpora import Row
from ..meaning import MR, Item
from ..mentions import Domain, Reading
from ..realization.delexicalize import is_delexicalized

# A word is taken for a typo if it occurs less than once in this many texts.
_RARE = 5000


def relabelled(domain: Domain, row: Row, reading: Reading) -> tuple[Row, Reading]:
    """The row with an MR that has the listed values its text adds, or says in place of others.

    A second value for a slot that the text does say is a contradiction, and stays a fault.
    """
    if not reading.faults or len(row.mr.acts) > 1:
        return row, reading
    said = {each.constraint.slot for each in reading.mentions}
    new: dict[str, str] = {}
    for kind, (role, slot, value), text in reading.faults:
        boolean = domain.lexicon.slot(slot).kind == "boolean"
        if kind == "wrong":
            new.setdefault(slot, text)
        elif slot not in said and role == "value" and domain.inflector.key(slot, value):
            new.setdefault(slot, value)
        elif slot not in said and role == "topic" and boolean:
            # If it is a no, the next reading finds that.
            new.setdefault(slot, "yes")
    if not new:
        return row, reading
    kept = [item for item in row.mr.items if item.slot not in new]
    mr = MR((*kept, *(Item(row.mr.acts[0], slot, value, True) for slot, value in new.items())))
    return replace(row, mr=mr), domain.read(mr, row.text)


def misses_copied_value(domain: Domain, reading: Reading) -> bool:
    """A name that was not found is usually there, misspelt, and would be learnt as a word."""
    return any(
        each.role == "value" and is_delexicalized(domain, each.slot) for each in reading.missing
    )


def rare_words(texts: Iterable[Iterable[str]]) -> set[str]:
    """None in a corpus too small to tell a typo by its count."""
    words = [set(text) for text in texts]
    counts = Counter(word for each in words for word in each)
    return {word for word, count in counts.items() if count * _RARE < len(words)}
