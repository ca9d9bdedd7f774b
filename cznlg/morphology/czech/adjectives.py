"""Adjectives, and the pronouns and numerals that agree like them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...text import CACHED
from .sounds import Cells, attach, palatalize, words

# The endings of cases 1 to 7, for M, I, F and N in the singular and then in the plural.
_HARD = (
    "ý ého ému ého ý ém ým|ý ého ému ý ý ém ým|á é é ou á é ou|é ého ému é é ém ým|"
    "í ých ým é í ých ými|é ých ým é é ých ými|é ých ým é é ých ými|á ých ým á á ých ými"
)
_SOFT = (
    "í ího ímu ího í ím ím|í ího ímu í í ím ím|í í í í í í í|í ího ímu í í ím ím"
    + "|í ích ím í í ích ími" * 4
)
_POSSESSIVE = (
    "- a u a - ě/u ým|- a u - - ě/u ým|a y ě u a ě ou|o a u o o ě/u ým|"
    "i ých ým y i ých ými|y ých ým y y ých ými|y ých ým y y ých ými|a ých ým a a ých ými"
)
_TEN = (
    "en oho omu oho en om ím|en oho omu en en om ím|a é é u a é ou|o oho omu o o om ím|"
    "i ěch ěm y i ěch ěmi|y ěch ěm y y ěch ěmi|y ěch ěm y y ěch ěmi|a ěch ěm a a ěch ěmi"
)
_VSECHEN = (
    "chen ho mu ho chen m ím|chen ho mu chen chen m ím|chna í í chnu chna í í|"
    "chno ho mu chno chno m ím|ichni ch m chny ichni ch mi|chny ch m chny chny ch mi|"
    "chny ch m chny chny ch mi|chna ch m chna chna ch mi"
)
_NAS = (
    "áš ašeho ašemu ašeho áš ašem aším|áš ašeho ašemu áš áš ašem aším|"
    "aše aší aší aši aše aší aší|aše ašeho ašemu aše aše ašem aším|"
    "aši ašich ašim aše aši ašich ašimi" + "|aše ašich ašim aše aše ašich ašimi" * 3
)
_MUJ = (
    "ůj ého ému ého ůj ém ým|ůj ého ému ůj ůj ém ým|"
    "oje/á é/ojí é/ojí ou/oji oje/á é/ojí ou/ojí|oje/é ého ému oje/é oje/é ém ým|"
    "oji/í ých ým oje/é oji/í ých ými"
    + "|oje/é ých ým oje/é oje/é ých ými" * 2
    + "|oje/á ých ým oje/á oje/á ých ými"
)
_DVA = "||||" + "|".join(f"{e} ou ěma {e} {e} ou ěma" for e in "aaěě")
_TRI = "|||" + "|i í/ech em i i ech emi" * 4
_CTYRI = "|||" + "|i -/ech em i i ech mi" * 4
_UNCHANGED = "|".join(["- - - - - - -"] * 8)
SLOTS = tuple(gender + number for number in "SP" for gender in "MIFN")
_PRONOUNS = {
    "PW": words("žádn nijak"),
    "P4": words("jak kter"),
    "PZ": words("nějak někter lecjak leckter"),
    "PD": words("takov"),
    "PL": words("vešker"),
}
_SUFFIXED = re.compile(r"((?:jak|kter)[ýáéí]|jací|kteří)(koliv?|si)|(takov[ýáé])(to)")
_HARD_PLURAL = (("čtí", "ck"), ("ští", "sk"), ("ří", "r"))


@dataclass(frozen=True, slots=True)
class Adjective:
    """A lower-case agreeing word. `tag` has a gap for gender, number and case."""

    stem: str
    pattern: str
    tag: str = "AA{}----1A----"
    suffix: str = ""

    def cells(self, slot: str) -> Cells:
        """The cases for a gender and number such as "FS"; none where the word lacks that number."""
        return _cells(self, slot)

    def slots(self, word: str) -> tuple[str, ...]:
        """Each gender and number whose nominative is this word."""
        return _slots(self, word)

    def spell(self, ending: str) -> str:
        return self._attach(ending) + self.suffix

    def _attach(self, ending: str) -> str:
        stem = self.stem
        if self.pattern is _POSSESSIVE and not ending and stem.endswith("ov"):
            return stem[:-2] + "ův"
        if self.pattern is _HARD and ending == "í":
            if stem.endswith(("ck", "sk")):
                return stem[:-2] + ("čtí" if stem[-2] == "c" else "ští")
            return palatalize(stem) + "í"
        if self.pattern is _TEN and stem == "jedn" and ending == "en":
            return "jeden"
        if self.pattern is _VSECHEN and not ending.startswith(("i", "í")):
            return stem + "e" + ending
        return attach(stem, ending)


@lru_cache(maxsize=CACHED)
def _cells(word: Adjective, slot: str) -> Cells:
    return tuple([tuple(map(word.spell, cell)) for cell in _table(word.pattern)[slot]])


@lru_cache(maxsize=CACHED)
def _slots(adjective: Adjective, word: str) -> tuple[str, ...]:
    rows = _table(adjective.pattern).items()
    return tuple([slot for slot, row in rows if row and word in map(adjective.spell, row[0])])


@lru_cache(maxsize=16)
def _table(pattern: str) -> dict[str, Cells]:
    return {
        slot: tuple(tuple(cell.replace("-", "").split("/")) for cell in row.split())
        for slot, row in zip(SLOTS, pattern.split("|"), strict=True)
    }


def _closed_class() -> dict[str, Adjective]:
    listed = [
        Adjective("t", _TEN, "PD{}----------"),
        Adjective("t", _TEN, "PD{}----------", "to"),
        Adjective("t", _TEN, "PD{}----------", "hle"),
        Adjective("tamt", _TEN, "PD{}----------"),
        Adjective("jedn", _TEN, "Cl{}----------"),
        Adjective("vš", _VSECHEN, "PL{}----------"),
        Adjective("n", _NAS, "PS{}-P1-------"),
        Adjective("v", _NAS, "PS{}-P2-------"),
        Adjective("m", _MUJ, "PS{}-S1-------"),
        Adjective("tv", _MUJ, "PS{}-S2-------"),
        Adjective("sv", _MUJ, "P8{}----------"),
        Adjective("jeho", _UNCHANGED, "PS{}ZS3-------"),
        Adjective("jejich", _UNCHANGED, "PS{}XP3-------"),
        Adjective("jej", _SOFT, "PS{}FS3-------"),
        Adjective("dv", _DVA, "Cl{}----------"),
        Adjective("ob", _DVA, "Cl{}----------"),
        Adjective("tř", _TRI, "Cl{}----------"),
        Adjective("čtyř", _CTYRI, "Cl{}----------"),
    ]
    return {
        word.spell(ending): word
        for word in listed
        for row in _table(word.pattern).values()
        if row
        for ending in row[0]
    }


CLOSED_CLASS = _closed_class()


@lru_cache(maxsize=CACHED)
def adjective(word: str) -> Adjective | None:
    """A lower-case word read as an agreeing word in the nominative, if its ending allows that."""
    if word in CLOSED_CLASS:
        return CLOSED_CLASS[word]
    if match := _SUFFIXED.fullmatch(word):
        base, suffix = filter(None, match.groups())
        stem = "jak" if base == "jací" else "kter" if base == "kteří" else base[:-1]
        return Adjective(stem, _HARD, f"P{'D' if suffix == 'to' else 'Z'}{{}}----------", suffix)
    if len(word) < 3:
        return None
    if word.endswith(("ý", "á", "é")):
        for subpos, stems in _PRONOUNS.items():
            if word[:-1] in stems:
                return Adjective(word[:-1], _HARD, subpos + "{}----------")
        return Adjective(word[:-1], _HARD)
    if word.endswith("í"):
        comparative = word.endswith("ší") and word not in ("pěší", "zdejší", "vnější", "další")
        degree = ("3" if word.startswith("nej") else "2") if comparative else "1"
        return Adjective(word[:-1], _SOFT, f"AA{{}}----{degree}A----")
    if word.endswith("ův"):
        return Adjective(word[:-2] + "ov", _POSSESSIVE, "AU{}M---------")
    if match := re.fullmatch(r"(.+ov|..+in)[aoyi]?", word):
        owner = "M" if match[1].endswith("ov") else "F"
        return Adjective(match[1], _POSSESSIVE, f"AU{{}}{owner}---------")
    return None


def animate_plural(word: str) -> Adjective:
    """A word in -í read as a hard adjective: mladí, čeští."""
    for ending, hard in (*_HARD_PLURAL, ("cí", "k"), ("zí", "h"), ("ší", "ch")):
        if word.endswith(ending):
            return Adjective(word.removesuffix(ending) + hard, _HARD)
    return Adjective(word[:-1], _HARD)
