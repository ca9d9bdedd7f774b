"""Vocalized prepositions: ve Zlíně, ke stolu, se 7 hosty."""

import re

from .sounds import VOWELS, recase, words

PREPOSITIONS = words(
    "u na nad nade pod pode v ve za při před přede mezi do od ode z ze k ke ku s se o po pro bez "
    "beze přes proti naproti podle kolem okolo vedle mimo poblíž blízko kvůli během"
)
_PLAIN = {
    long: long[:-1]
    for long in ("ve", "ke", "se", "ze", "ode", "beze", "nade", "pode", "přede", "přese", "skrze")
}
_C = f"[^{VOWELS}\\W\\d]"
# What a word starts with when the preposition before it gains an -e.
_ME = "mn(?:e|ě|ou)$"
_VOCALIZED = {
    "v": re.compile(
        f"[vf]|[szšž](?![rl]{_C}|ch[{VOWELS}]$){_C}|dv|tř|čt|tm|jm|mn|ml[ýé]|lv|lž|ct|hř|hv|hř|km|kv|tv|dn|rt|kř[ei]|dř|psí|městě|městech|měst[eě]č|hře$|{_ME}"
    ),
    "k": re.compile(
        f"[kg]|[szšž](?![rl]{_C}){_C}|v(?![rl]){_C}|dv|dn|dř|tř|čt|tm|jm|mn|mš|mz|lv|lž|ct|cv|hř|hv|hře$|ps[uůí]|pt|rt|dž|cl[uů]$|chv|čl"
    ),
    "s": re.compile(
        f"[szšž]|v(?![rl]){_C}|dv|tř|čt|jm|mn|mš|mz|lv|lž|ct|ps[eyí]|rt|dž|dř|hř|kš|chř|tm"
    ),
    "z": re.compile(
        f"[szšž]|v(?![rl]){_C}|dv|dn|dř|tř|čt|tm|jm|mn|mš|mz|ml[ýé]|lv|lž|ct|ps[aůí]|rt|dž|hř|kř|hry$"
    ),
    "od": re.compile(f"{_ME}|dn[eů]|dveř|vše|zdi"),
    "bez": re.compile(f"{_ME}|slov|změn|všeho|zbytku|stop|sporu|jmén"),
    "přes": re.compile(f"{_ME}|vše"),
    "skrz": re.compile(_ME),
    "nad": re.compile(f"{_ME}|vš[eí]"),
    "pod": re.compile(f"{_ME}|dveř"),
    "před": re.compile(f"{_ME}|dveř|vš[eí]|dn[eě]m"),
}
_UNITS = ["nula", "jedna", "dva", "tři", "čtyři", "pět", "šest", "sedm", "osm", "devět"]


def vocalize(preposition: str, next_word: str) -> str:
    """The variant of a preposition that is said before a word. Other words come back unchanged."""
    plain = _PLAIN.get(preposition.lower(), preposition.lower())
    if plain not in _VOCALIZED:
        return preposition
    start = re.search(r"[0-9]+|[^\W\d]+", next_word.lower())
    spoken = "" if start is None else _read_aloud(start[0]) if start[0].isdigit() else start[0]
    if _VOCALIZED[plain].match(spoken):
        return preposition[: len(plain)] + ("E" if preposition[1:].isupper() else "e")
    return recase(plain, preposition)


def _read_aloud(digits: str) -> str:
    """A word that starts as the number does when it is read aloud."""
    digits = digits.lstrip("0") or "0"
    # The leading group, before "tisíc" or "milion".
    group = digits[: (len(digits) - 1) % 3 + 1]
    if group[0] != "1":
        return _UNITS[int(group[0])]
    if len(group) == 2:
        return "deset" if group == "10" else _UNITS[int(group[1])]
    return "sto" if len(group) == 3 else "jedna"
