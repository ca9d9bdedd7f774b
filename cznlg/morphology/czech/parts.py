"""A parsed phrase: fixed text and words that inflect, ready to be spelled in any case."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from ..base import Form
from .sounds import Cells, recase

_WORD = re.compile(r"(\w+(?:['’./-]\w+)*\.?)")
NOUN_TAG = "NN{}-----A----"
# Gives a word's cases for a gender and number such as "FS".
Inflector = Callable[[str], Cells]


@dataclass(frozen=True, slots=True)
class Words:
    """The words of a phrase. `gaps[i]` is the text before word i, and the last gap ends it."""

    words: list[str]
    gaps: list[str]

    @classmethod
    def split(cls, text: str) -> Words:
        pieces = _WORD.split(text)
        return cls(pieces[1::2], pieces[::2])

    def joined(self, index: int) -> bool:
        """Whether there is a word at this index with only a space before it."""
        return 0 < index < len(self.words) and self.gaps[index] == " "


@dataclass(frozen=True, slots=True)
class Group:
    """A head with the words that agree with it, which end before word `end`."""

    inflectors: dict[int, Inflector]
    head: int
    end: int
    # The genders and numbers that it can take, the given one first, each with its source.
    slots: dict[str, str]
    tag: str = NOUN_TAG


def constant(cells: Cells) -> Inflector:
    return lambda slot: cells


def spell(phrase: str, text: Words, group: Group, slot: str) -> list[list[Form]]:
    """The phrase in each case: the usual wording, then one for each variant of each word."""
    pieces = [*text.gaps, *text.words]
    pieces[::2], pieces[1::2] = text.gaps, text.words
    cells = [(2 * at + 1, text.words[at], each(slot)) for at, each in group.inflectors.items()]
    source, as_given, cases = group.slots[slot], slot == next(iter(group.slots)), []
    for case, tag in enumerate(_case_tags(group.tag, slot)):
        variants = []
        for at, word, own in cells:
            if as_given and not case:
                # Of equal nominatives (moje, má), the one that was given is the usual one.
                forms = {recase(form, word): None for form in own[0]}
                pieces[at] = word
                variants += [(at, form) for form in forms if form != word]
            else:
                pieces[at] = recase(own[case][0], word)
                for form in own[case][1:]:
                    variants.append((at, recase(form, word)))
        wordings = [Form("".join(pieces), phrase, tag, source)]
        for at, form in variants:
            wording = "".join([*pieces[:at], form, *pieces[at + 1 :]])
            wordings.append(Form(wording, phrase, tag, source))
        cases.append(wordings)
    return cases


@lru_cache(maxsize=256)
def _case_tags(tag: str, slot: str) -> tuple[str, ...]:
    return tuple(tag.format(f"{slot}{case}") for case in range(1, 8))
