"""The names of the seven cases."""

from ..errors import InputError
from ..text import normalize

_NAMES = (
    "nominative nom nominativ první",
    "genitive gen genitiv druhý",
    "dative dat dativ třetí",
    "accusative acc akuzativ akusativ aku akuz ak čtvrtý",
    "vocative voc vokativ vok pátý",
    "locative loc local lokál lokal lokativ lok šestý",
    "instrumental ins inst instr instrumentál sedmý",
)
_CASES = {name: case for case, names in enumerate(_NAMES, 1) for name in f"{case} {names}".split()}


def parse_case(text: str) -> int:
    """The number of a case given by number, or by its English or Czech name or abbreviation."""
    case = _CASES.get(normalize(text).lower().removesuffix(" pád").removesuffix("."))
    if case is None:
        choices = ", ".join(f"{n} or {names.split()[0]}" for n, names in enumerate(_NAMES, 1))
        raise InputError(f"Unknown case {text!r}. Choose from: {choices}.")
    return case
