"""What every language's morphology offers. This base class serves languages with no inflection."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Form:
    """One inflected form of a word or phrase.

    `tag` is the Prague positional tag of the head, or "" where there is none. `source` says where
    the form came from: "lexicon", "dictionary", "rules" or "unchanged".
    """

    text: str
    lemma: str
    tag: str = ""
    source: str = "unchanged"


class Morphology:
    def __init__(self, lang: str) -> None:
        self.lang = lang

    def forms(self, phrase: str, kind: str = "") -> tuple[Form, ...]:
        """Every form of a phrase given in its base form; among equal tags, the usual one first.

        `kind` is a hint: "name" (of a venue or product), "place", "person", "word" (a common
        noun phrase, adjective or verb), or "" for unknown.
        """
        return (Form(phrase, phrase),)

    def stems(self, phrase: str, kind: str = "") -> tuple[str, ...] | None:
        """What each token of a phrase starts with in its forms, in lower case; None if unknown.

        It is far quicker than `forms`, and tells where in a text a form may be.
        """
        return None

    def inflect(self, phrase: str, case: int, kind: str = "") -> Form:
        """The phrase in a case, 1 to 7, in the gender and number in which it was given."""
        return Form(phrase, phrase)

    def place_preposition(self, phrase: str) -> str:
        """The preposition that says "at this place", not vocalized."""
        return ""

    def where(self, phrase: str) -> Form:
        """The place adverbial, with its vocalized preposition."""
        return Form(phrase, phrase)

    def vocalize(self, preposition: str, next_word: str) -> str:
        """The variant of a preposition, given in either, that is said before the next word."""
        return preposition

    @property
    def has_dictionary(self) -> bool:
        """Whether a dictionary is at hand. Asking does not load it."""
        return False

    @property
    def is_loaded(self) -> bool:
        """False while the first look-up would have to wait for the dictionary."""
        return True

    @property
    def dictionary_name(self) -> str:
        """The name of the dictionary's file, if one is at hand."""
        return ""

    @property
    def has_cases(self) -> bool:
        """Whether `inflect` does anything."""
        return type(self).inflect is not Morphology.inflect

    @property
    def has_tagger(self) -> bool:
        """Whether `tag` works without a download."""
        return False

    def lemmas(self, word: str) -> frozenset[str]:
        """Every lemma that the dictionary knows for a form; none without a dictionary."""
        return frozenset()

    def paradigm(self, lemma: str, text: str) -> tuple[Form, ...]:
        """The dictionary's forms and tags for the lemma that `tag` gave to a text; often none."""
        return ()

    def tag(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        """A (lemma, tag) for each token of one text."""
        return [(token, "") for token in tokens]
