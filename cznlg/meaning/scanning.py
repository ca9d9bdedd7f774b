"""What the notations share: a cursor that reports positions, slot names and special values."""

import re
from functools import lru_cache

from ..errors import InputError
from ..text import CACHED
from .mr import DONT_CARE, NONE, Item

SLOT = re.compile(r"[^\W\d][\w.-]*(?: [\w.-]+){0,3}")
_SPECIAL = {"dont_care": DONT_CARE, "dontcare": DONT_CARE, "none": NONE}
_SHOWN = 120


class Scanner:
    """Reads a normalized text from left to right, passing over spaces."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    @property
    def done(self) -> bool:
        return not self.peek()

    def peek(self) -> str:
        """The next character, or "" at the end."""
        if self.text.startswith(" ", self.position):
            self.position += 1
        return self.text[self.position : self.position + 1]

    def skip(self, characters: str) -> bool:
        """Pass the next character if it is one of these."""
        character = self.peek()
        found = bool(character) and character in characters
        self.position += found
        return found

    def expect_char(self, characters: str, what: str) -> None:
        if not self.skip(characters):
            raise self.error(f"expected {what}")

    def expect(self, pattern: re.Pattern[str], what: str) -> str:
        self.peek()
        match = pattern.match(self.text, self.position)
        if match is None:
            raise self.error(f"expected {what}")
        self.position = match.end()
        return match.group()

    def error(self, cause: str, position: int | None = None) -> InputError:
        position = self.position if position is None else position
        place = "at its end" if position >= len(self.text) else f"at character {position + 1}"
        return InputError(f"malformed MR {shorten(self.text)} {place}: {cause}")


def shorten(text: str) -> str:
    """A text as error messages quote it."""
    return repr(text if len(text) <= _SHOWN else text[:_SHOWN] + "…")


@lru_cache(maxsize=CACHED)
def make_item(act: str, slot: str, value: str, *, literal: bool = False) -> Item:
    """An item with one spelling for each special value."""
    value = value.strip()
    return Item(act, slot, value if literal else _SPECIAL.get(value, value), literal)
