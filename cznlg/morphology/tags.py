"""Reading and comparing Prague positional tags, of the PDT and the PDT-C tagset alike."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from .base import Form

POSITIONS = {
    "pos": 0,
    "subpos": 1,
    "gender": 2,
    "number": 3,
    "case": 4,
    "possessor_gender": 5,
    "possessor_number": 6,
    "person": 7,
    "tense": 8,
    "degree": 9,
    "negation": 10,
    "voice": 11,
    "aspect": 12,
    "variant": 14,
}
AGREEMENT = ("gender", "number", "case")
_GENDERS = {"H": "FN", "Q": "FN", "T": "IF", "Y": "MI", "Z": "MIN"}
_SEVERAL = {
    "gender": _GENDERS,
    "possessor_gender": _GENDERS,
    # The dual survives only as a few plural forms.
    "number": {"W": "SP", "D": "P"},
    "tense": {"H": "RP"},
    "aspect": {"B": "PI"},
}
# Aspect and variant are left out: they differ between releases and never change what fits.
_BACK_OFF = (
    ("pos", "subpos", *AGREEMENT, "person", "tense", "degree", "negation"),
    ("pos", "subpos", *AGREEMENT, "person"),
    ("pos", *AGREEMENT),
    ("pos", "number", "case"),
    AGREEMENT,
    ("number", "case"),
    ("pos", "case"),
    ("case",),
    ("pos", "number"),
    ("pos",),
)


def feature(tag: str, name: str) -> str:
    """The letter of one of the POSITIONS; "-" where the tag does not give it."""
    index = POSITIONS[name]
    return tag[index : index + 1] or "-"


def pos(tag: str) -> str:
    """N noun, A adjective, P pronoun, C numeral, V verb, D adverb, R preposition, and so on."""
    return feature(tag, "pos")


def subpos(tag: str) -> str:
    """For verbs: f infinitive, B present, p past, i imperative, s passive."""
    return feature(tag, "subpos")


def gender(tag: str) -> str:
    """M animate, I inanimate, F or N; or a letter for several, which `genders` spells out."""
    return feature(tag, "gender")


def genders(tag: str) -> str:
    """Those of M, I, F and N that a tag allows."""
    return _values(tag, "gender") or "MIFN"


def number(tag: str) -> str:
    """S or P; W and X allow both."""
    return feature(tag, "number")


def case(tag: str) -> int:
    """1 to 7, or 0 where the tag has none or allows all."""
    letter = feature(tag, "case")
    return int(letter) if letter in "1234567" else 0


def person(tag: str) -> str:
    """1, 2 or 3; X or "-" where the form does not show it."""
    return feature(tag, "person")


def negated(tag: str) -> bool:
    """Whether the form has the negative prefix."""
    return feature(tag, "negation") == "N"


def compatible(a: str, b: str, features: Iterable[str] = AGREEMENT) -> bool:
    """Whether two tags can mean the same in these features. X and "-" go with anything."""
    return _compatible(a, b, tuple(features))


def back_off(tag: str, forms: Sequence[Form]) -> tuple[Form, ...]:
    """The forms that fit a tag best, in their own order; all of them where none fits."""
    for features in _BACK_OFF:
        # A verb has no case, which must not count as having the case that was asked for.
        needs_case = "case" in features and case(tag) > 0
        if "pos" not in features and not needs_case:
            continue
        fitting = tuple(
            form
            for form in forms
            if _compatible(tag, form.tag, features)
            and not (needs_case and feature(form.tag, "case") == "-")
        )
        if fitting:
            return fitting
    return tuple(forms)


def _values(tag: str, name: str) -> str:
    """The plain letters that a feature's letter stands for; none where it allows all."""
    letter = feature(tag, name)
    if letter == "-" or (letter == "X" and name not in ("pos", "subpos")):
        return ""
    return _SEVERAL.get(name, {}).get(letter, letter)


def _pairs(tag: str) -> set[str]:
    if gender(tag) == "Q":
        return {"FS", "NP"}
    return {g + n for g in genders(tag) for n in _values(tag, "number") or "SP"}


@lru_cache(maxsize=65536)
def _compatible(a: str, b: str, features: tuple[str, ...]) -> bool:
    # Q is feminine only in the singular and neuter only in the plural.
    if "gender" in features and "number" in features and not _pairs(a) & _pairs(b):
        return False
    values = ((_values(a, name), _values(b, name)) for name in features)
    return all(not x or not y or set(x) & set(y) for x, y in values)
