"""Guessing a noun's gender and number from its spelling."""

import re
from dataclasses import dataclass

from . import known_names, known_places
from . import known_nouns as known
from .nouns import is_like_hrady
from .sounds import SOFT, VOWELS, syllables

_FOREIGN = re.compile(
    r"[wqöüäèàç]|th|sh|ph|gh|oo|ee|ea[^u]|ck$|tt|ll|ss|ff|pp|zz|cc|c[lr]|^c[ao]|c[ao]$|[aeo]y$|ing$|tion"
)
_CZECH_LETTER = re.compile("[áčďěíňřšťúůýž]")
_PREFIX = re.compile("^(?:spolu|polo|mikro|makro|velko|auto|super|mini|proti|video|foto)(?=.{4})")
_THINGS = frozenset().union(
    known.INANIMATE,
    known.LIKE_PISEN,
    known.LOCATIVE_E,
    known.LOCATIVE_EITHER,
    known_names.VENUES,
    known_names.NAMED_THINGS,
    known_places.FEMININE,
    known_places.MASCULINE,
    known_places.NA_HEADS,
    known_places.NA_NAMES,
)
_DIMINUTIVES = (("ek", ""), ("íček", ""), ("íček", "ík"), ("áček", "ák"), ("eček", "ec"))
_SURNAME = re.compile(
    r"(?:[^n]ík|ák|[eě]k|[aá]ř|[sc]ký|ič|[áoe]š|ejš|man|mann|ner|ler|ger|son|ajev|elli|etti|oni)$"
    # A past participle: Nezval, Vyskočil.
    r"|^(?:na|ne|po|za|vy|do|od|pře|při|roz)\w{2,}[ai]l$"
)


@dataclass(frozen=True, slots=True)
class Guess:
    """Genders with numbers ("FS", "IP"), likeliest first. `sure` if the first one is listed."""

    slots: tuple[str, ...]
    sure: bool = False
    indeclinable: bool = False


def looks_foreign(word: str) -> bool:
    return bool(_FOREIGN.search(word)) and not _CZECH_LETTER.search(word)


def is_person(word: str) -> bool:
    """Whether a capitalized word that stands alone is a person's name rather than a place's."""
    if word in known_names.MEN or word in known_names.WOMEN or word in known_names.SURNAMES:
        return word not in known_places.FEMININE
    return bool(_SURNAME.search(word)) and not is_listed_thing(word)


def is_listed_thing(word: str) -> bool:
    """Whether the built-in lists have a word as a place or a thing."""
    return word in _THINGS


def guess(word: str, role: str) -> Guess:
    """What a lower-cased noun may be. `role` is "word", "place" or "name"."""
    if row := known.IRREGULAR.get(word):
        return Guess((row[0] + "S", row[8] + "P"), sure=True)
    if row := known.IRREGULAR_PLURALS.get(word):
        return Guess((row[0] + "P",), sure=True)
    if word in known.INDECLINABLE:
        return Guess((known.INDECLINABLE[word] + "S", "NS", "FS", "IS"), True, True)
    if word in known_names.FOREIGN_FIXED and role != "word":
        return Guess(("NS", "IS", "FS"), True, True)
    if word[-1] in VOWELS and not word[:-1].strip(VOWELS):
        # No consonant is left to be a stem.
        return Guess(("NS", "IS", "FS"), indeclinable=True)
    last = word[-1]
    if role == "word" and last not in VOWELS:
        word = _PREFIX.sub("", word)
    if last == "a":
        return _in_a(word, role)
    if last in "eě":
        return _in_e(word, role)
    if word.endswith("guay"):
        return Guess(("FS",))
    if last == "y":
        return _in_y(word, role)
    if last in "oí":
        return Guess(("NS", "NP") if last == "í" else ("NS", "MS"))
    if role == "word" and last == "i" and not looks_foreign(word):
        feminine = word.endswith("osti") or word[:-1] in known.LIKE_KOST
        return Guess(("FP", "MP") if feminine else ("MP", "FP"))
    if word[1:].endswith(("ové", "elé", "isté", "ané")):
        return Guess(("MP",))
    if last in VOWELS or not last.isalpha():
        return Guess(("NS", "IS", "FS", "MS", "MP"), indeclinable=True)
    return _in_consonant(word, role)


def _in_a(word: str, role: str) -> Guess:
    if word in known.GREEK_MA:
        return Guess(("NS",), sure=True)
    if word in known.NEUTER_PLURALS or (
        word.endswith("ata") and word[:-3] + "e" in known.LIKE_KURE
    ):
        return Guess(("NP", "FS"), sure=role == "word")
    if word in known.MASCULINE_A or (word.endswith("ista") and word not in known.FEMININE_ISTA):
        return Guess(("MS", "FS"))
    return Guess(("FS", "MS", "NP"))


def _in_e(word: str, role: str) -> Guess:
    if word in known.NEUTER_E or word in known.LIKE_KURE or word.endswith("iště"):
        return Guess(("NS", "NP"), sure=True)
    if word.endswith(known.MASCULINE_E):
        return Guess(("MS",))
    if word in known.MASCULINE_PLURALS or (
        role != "word" and word in known_places.MASCULINE_PLURALS
    ):
        return Guess(("IP",), sure=True)
    if word in known.FEMININE_PLURALS or (role != "word" and word in known_places.PLURAL):
        return Guess(("FP", "FS"), sure=True)
    if role != "word" and word.endswith("ice"):
        if word in known_places.SINGULAR:
            return Guess(("FS", "FP"), sure=True)
        if (role == "place" and not re.search(f"[^{VOWELS}]nice$", word)) or word.endswith("ovice"):
            return Guess(("FP", "FS"))
    # A Czech noun in -e has a soft stem.
    soft = word.endswith(("ě", "ie", "le", "ze", "se", "xe")) or word[-2] in SOFT
    if not soft or (looks_foreign(word) and not re.search("ie$|[k]ce$|...ace$", word)):
        return Guess(("NS", "IS", "FS"), indeclinable=True)
    return Guess(("FS", "FP", "NS", "IP", "MS"))


def _in_y(word: str, role: str) -> Guess:
    if word in known.FEMININE_PLURALS or word in known_places.FEMININE_PLURALS:
        return Guess(("FP",), sure=True)
    if is_like_hrady(word):
        return Guess(("IP",), sure=True)
    if (
        looks_foreign(word)
        or word[-2] in VOWELS
        or (word.endswith(("city", "ery", "ity")) and role != "word")
    ):
        return Guess(("NS", "FS", "IS"), indeclinable=True)
    if role == "word":
        stem = word[:-1]
        masculine = (
            stem in known.INANIMATE or stem in known.LOCATIVE_E or word.endswith(("íky", "áky"))
        )
    else:
        masculine = not word.endswith(known_places.FEMININE_PLURAL_ENDINGS)
    return Guess(("IP", "FP") if masculine else ("FP", "IP"))


def _is_animate(word: str) -> bool:
    """Whether a word is a listed animate or a diminutive of one: kocourek, chlapeček."""
    bases = (word[: -len(end)] + base for end, base in _DIMINUTIVES if word.endswith(end))
    return word in known.ANIMATE or not known.ANIMATE.isdisjoint(bases)


def _in_consonant(word: str, role: str) -> Guess:
    masculine, feminine, animate = ("IS", "MS", "FS"), ("FS", "IS", "MS"), ("MS", "IS", "FS")
    if word.endswith("um") and word not in known.NATIVE_UM and syllables(word) > 1:
        return Guess(("NS", "IS"))
    if role != "word":
        if word in known_places.MASCULINE and (role == "place" or word not in known.ANIMATE):
            return Guess(masculine, sure=True)
        if word in known_places.FEMININE:
            return Guess(feminine, sure=True)
    if word in known.LIKE_PISEN or word in known.LIKE_KOST:
        return Guess(feminine, sure=True)
    if word in known.INANIMATE or word in known.MASCULINE_OST:
        return Guess(masculine)
    if _is_animate(word):
        return Guess(animate)
    if word.endswith(("ost", "eň", "áž")) and not looks_foreign(word):
        return Guess(feminine)
    if word.endswith("ev") and word not in known.MASCULINE_EV and role == "word":
        return Guess(feminine)
    if role == "word":
        if word.endswith(known.ANIMATE_ENDINGS):
            return Guess(animate)
        return Guess(feminine if word.endswith(("ň", "ť", "ď", "ež")) else masculine)
    if role == "place" and word.endswith(known_places.FEMININE_ENDINGS):
        return Guess(masculine if word.endswith("heim") else feminine)
    return Guess(animate if word in known_names.MEN else masculine)
