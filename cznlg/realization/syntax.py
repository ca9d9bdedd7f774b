"""Sentence grammar around filled values. This base class serves languages with no agreement."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..morphology import Form
from ..text import tokenize


@dataclass(frozen=True, slots=True)
class Filler:
    """One value on its way into a sentence."""

    slot: str
    value: str
    # "name", "place", "person", "word", "count", "verbatim", or "" for unknown.
    kind: str
    forms: tuple[Form, ...]
    # The preposition that says "at this place", not vocalized; "" where it is not known.
    where: str = ""
    # The case written on the placeholder, 1 to 7; 0 for none.
    case: int = 0
    # True for the second and later members of a coordination, which follow a "," or conjunction.
    continues: bool = False
    # A noun that says what the value is ("hotel"), to carry the case of a name that cannot.
    noun: str = ""
    # What a grammar has worked out from the forms, by kind. It lives just as long as the filler.
    notes: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Piece:
    """A token of a template, or a value; `form` is None until its form has been chosen."""

    text: str
    filler: Filler | None = None
    form: Form | None = None

    @property
    def said(self) -> str:
        """The text that goes into the sentence."""
        return self.form.text if self.form else self.text


class Syntax:
    def value_class(self, filler: Filler) -> str:
        """What a generator must know of a value to write the words around it; often nothing."""
        return ""

    def fitting(self, pieces: Sequence[Piece], index: int) -> tuple[Form, ...]:
        """The forms of one value that its context allows, the best guess first; never empty.

        Values to its left have their forms; those to its right do not yet.
        """
        filler = pieces[index].filler
        assert filler is not None
        return filler.forms

    def agree(self, pieces: Sequence[Piece]) -> list[Piece]:
        """Change, add or drop the words around the chosen forms so that they agree with them."""
        return list(pieces)

    def punctuate(self, pieces: Sequence[Piece]) -> list[Piece]:
        """Add the commas that a generator left out. A person's template keeps its own."""
        return list(pieces)

    def swap_phrase(
        self, tokens: Sequence[str], start: int, end: int, old: Sequence[Form], new: Sequence[Form]
    ) -> list[str] | None:
        """The tokens with another noun phrase in place of `tokens[start:end]`; None when unsure.

        `old` holds the readings of the phrase that is there, and `new` every form of the other.
        """
        if not new:
            return None
        return [*tokens[:start], *tokenize(new[0].text), *tokens[end:]]
