"""A parsed phrase: fixed text and words that inflect, ready to be spelled in any case."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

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


def spell(text: Words, group: Group, slot: str, case: int) -> Iterator[str]:
    """The phrase in one case: the usual wording, then one for each variant of each word."""
    options = {
        index: [recase(form, text.words[index]) for form in inflector(slot)[case - 1]]
        for index, inflector in group.inflectors.items()
    }
    if case == 1 and slot == next(iter(group.slots)):
        # Of equal nominatives (moje, má), the one that was given is the usual one.
        options = {
            index: list(dict.fromkeys([text.words[index], *forms]))
            for index, forms in options.items()
        }
    usual = [options[i][0] if i in options else word for i, word in enumerate(text.words)]
    yield _join(usual, text.gaps)
    for index, forms in options.items():
        for form in forms[1:]:
            yield _join([*usual[:index], form, *usual[index + 1 :]], text.gaps)


def _join(words: list[str], gaps: list[str]) -> str:
    return "".join([gap + word for gap, word in zip(gaps, words, strict=False)]) + gaps[-1]
