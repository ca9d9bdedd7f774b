"""Czech spelling where an ending meets a stem, and other small string helpers."""

import re

# The forms of cases 1 to 7, each with its variants, the usual one first.
Cells = tuple[tuple[str, ...], ...]

VOWELS = "aáäeéěëiíoóöuúůüyý"
SOFT = "žščřcjďťňxćś"
_HARDEN = {"ď": "d", "ť": "t", "ň": "n"}
_SOFTEN = {hard: soft for soft, hard in _HARDEN.items()}
_PALATAL = (("ch", "š"), ("k", "c"), ("h", "z"), ("g", "z"), ("r", "ř"))
_SYLLABLE = re.compile(f"ou|au|[{VOWELS}]|(?<=[^{VOWELS}])[rl](?![{VOWELS}rl])")


def words(text: str) -> frozenset[str]:
    """A set written as a text; "_" joins the words of one member."""
    return frozenset(word.replace("_", " ") for word in text.split())


def endings(text: str) -> tuple[str, ...]:
    """The argument of `str.endswith`, written as a text."""
    return tuple(text.split())


def pairs(text: str) -> dict[str, str]:
    """A mapping written as a text of key:value pairs."""
    return dict(pair.split(":") for pair in text.split())


def attach(stem: str, ending: str) -> str:
    """Spell a stem with an ending: Plzeň + e is Plzně, and "ě" is written e where it must be."""
    first = ending[:1]
    if first and first in "eěií" and stem[-1:] in _HARDEN:
        return stem[:-1] + _HARDEN[stem[-1]] + ("ě" if first == "e" else first) + ending[1:]
    if first == "ě" and not stem.endswith(tuple("dtnbpvwmf")):
        return stem + "e" + ending[1:]
    return stem + ending


def soften(stem: str) -> str:
    """The sound that a final d, t or n has before ě and i."""
    return stem[:-1] + _SOFTEN.get(stem[-1:], stem[-1:])


def palatalize(stem: str) -> str:
    """The stem before -e and -i: Praha, Praze; voják, vojáci."""
    for hard, soft in _PALATAL:
        if stem.endswith(hard):
            return stem.removesuffix(hard) + soft
    return stem


def syllables(word: str) -> int:
    return len(_SYLLABLE.findall(word))


def recase(form: str, model: str) -> str:
    """A lower-case form with the capitals of the word that it is a form of."""
    if model.islower():
        return form
    if "-" in model and model.count("-") == form.count("-"):
        return "-".join(map(recase, form.split("-"), model.split("-"), strict=True))
    if model[1:].islower():
        return form[:1].upper() + form[1:]
    if model.isupper():
        return form.upper()
    head = (m if m.lower() == letter else letter for letter, m in zip(form, model, strict=False))
    return "".join(head) + form[len(model) :]
