"""How a noun's stem changes when an ending comes or goes."""

import re

from .known_nouns import BARE_STEMS, KEEPS_E, KEEPS_STEM, STEMS
from .sounds import VOWELS, attach, soften, syllables

_FLEETING = re.compile(r"e[kcň]$|[dtn]ěk$|čet$")
_CLUSTER = re.compile(f"(?<![{VOWELS}])(?<![^{VOWELS}][rl])(?:[kbnlrvm]|(?<!c)h)$")


def oblique(word: str, gender: str, is_name: bool) -> str:
    """The stem of a noun that ends in a consonant: Písek, Písk-; dům, dom-."""
    if is_name and gender == "M" and word in KEEPS_STEM:
        return word
    if word in STEMS:
        return STEMS[word]
    if is_name and word.endswith("ves"):
        return word[:-2] + "s"
    fleeting = (
        _FLEETING.search(word)
        or (gender == "F" and word.endswith("ev"))
        or (is_name and gender != "M" and word.endswith("eč"))
    )
    if not fleeting or word in KEEPS_E or syllables(word) < 2 or word[-3] in VOWELS:
        return word
    return (soften(word[:-2]) if word[-2] == "ě" else word[:-2]) + word[-1]


def bare(stem: str) -> str:
    """The genitive plural that has no ending: matk-, matek; kráv-, krav."""
    if stem in BARE_STEMS:
        return BARE_STEMS[stem]
    if len(stem) > 1 and _CLUSTER.search(stem) and stem[-1] != stem[-2]:
        return attach(stem[:-1], "e") + stem[-1]
    return stem
