"""A parsed phrase: fixed text and words that inflect, ready to be spelled in any case."""

import re
import sys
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
    def split(cls, text: str) -> "Words":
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


def spell(phrase: str, text: Words, group: Group, slot: str) -> tuple[tuple[Form, ...], ...]:
    """The phrase in each case: the usual wording, then one for each variant of each word."""
    cells = tuple([(index, inflector(slot)) for index, inflector in group.inflectors.items()])
    pieces = [*text.gaps, *text.words]
    pieces[::2], pieces[1::2] = text.gaps, text.words
    tag, given = group.tag.format(slot + "{}"), slot == next(iter(group.slots))
    return _spell(phrase, tuple(pieces), cells, tag, group.slots[slot], given)


# Small, since it only spares the rules the spelling that the dictionary has just asked for.
@lru_cache(maxsize=64)
def _spell(
    phrase: str,
    pieces: tuple[str, ...],
    cells: tuple[tuple[int, Cells], ...],
    tag: str,
    source: str,
    as_given: bool,
) -> tuple[tuple[Form, ...], ...]:
    """`pieces` are the gaps with the words between them."""
    cases = []
    for case in range(7):
        usual, variants = [*pieces], []
        for index, own in cells:
            at = 2 * index + 1
            forms = [recase(form, pieces[at]) for form in own[case]]
            if as_given and not case:
                # Of equal nominatives (moje, má), the one that was given is the usual one.
                forms = list(dict.fromkeys([pieces[at], *forms]))
            usual[at] = forms[0]
            if len(forms) > 1:
                variants += [(at, form) for form in forms[1:]]
        case_tag = sys.intern(tag.format(case + 1))
        wordings = [Form("".join(usual), phrase, case_tag, source)]
        for at, form in variants:
            wording = "".join([*usual[:at], form, *usual[at + 1 :]])
            wordings.append(Form(wording, phrase, case_tag, source))
        cases.append(tuple(wordings))
    return tuple(cases)
