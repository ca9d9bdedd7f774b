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
_C = f"[^{VOWELS}]"
_ME = "mn(?:e|ě|ou)$"
# A sibilant before a consonant that is no syllable of its own: ve Zlíně, but v Srbsku.
_SIBILANT = f"[szšž](?![rl]{_C}){_C}"
_THREE = "tř(?:i$|i[cn][eáí]|e(?:ch|mi?)$|et|í)"
_CLUSTER = f"v(?![rl]){_C}|dv|čt|jm|mš|mz|lv|lž|ct|rt|tm|mno[hž]|mlýn|{_THREE}"
# What a word starts with when the preposition before it gains an -e.
_VOCALIZED = {
    preposition: re.compile(f"{starts}|{_ME}")
    for preposition, starts in {
        "v": f"[vfw]|{_SIBILANT}|{_CLUSTER}|dn[ie]$|dnech|kb|km|kt|lh|tv[aá]|hv|hř[ei]$|hř[ib]"
        "|čk|křt|dřev[eě]|městě$|městech",
        "k": f"[kg]|{_SIBILANT}|{_CLUSTER}|dn[iu]$|dř|hv|hř|ps[uůoí]|pt|dž|čl|lh",
        "s": f"[szšž]|{_CLUSTER}|ps[eyí]|dž|dř|kš",
        "z": f"[szšž]|{_CLUSTER}|dn[ae]$|dřev[aě]|ps[aů]$|dž|hř[ib]|hry$|kb|lh",
        "od": "dne$|dveř|vše",
        "bez": "slov|změn|všeho|zbytku|stop|sporu",
        "přes": "vše",
        "skrz": _ME,
        "nad": "vš[eí]",
        "pod": "dveř",
        "před": "dveř|vš[eí]",
    }.items()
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
