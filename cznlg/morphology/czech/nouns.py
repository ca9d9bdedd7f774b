"""The declension patterns. Words are in lower case, and their gender is already known."""

import re
from functools import lru_cache

from . import known_names, known_places
from . import known_nouns as known
from .sounds import SOFT, VOWELS, Cells, attach, palatalize, soften, syllables
from .stems import bare, oblique

_VELARS = ("k", "g", "h")
_PLACE_LIKE_ZLIN = ("ov", "ín", "ýn", "štejn")


def singular(word: str, gender: str, is_name: bool) -> Cells:
    """Cases 1 to 7 of a noun given in the nominative singular."""
    if (row := known.IRREGULAR.get(word)) and row[0] == gender:
        return _listed(row[1:8])
    if gender == "F":
        return _feminine(word, is_name)
    if gender == "N":
        return _neuter(word, is_name)
    return _animate(word, is_name) if gender == "M" else _inanimate(word, is_name)


def plural(word: str, gender: str) -> tuple[str, Cells]:
    """The gender and the cases of the plural of a noun given in the singular."""
    if (row := known.IRREGULAR.get(word)) and row[0] == gender:
        return row[8], _listed(row[9:])
    if gender in "MI":
        return gender, _masculine_plural(word, gender)
    return gender, _feminine_plural(word) if gender == "F" else _neuter_plural(word)


def given_plural(word: str, gender: str, is_name: bool) -> Cells:
    """Cases 1 to 7 of a noun given in the nominative plural."""
    if (row := known.IRREGULAR_PLURALS.get(word)) and row[0] == gender:
        return _listed(row[1:])
    stem = soften(word[:-1]) if word.endswith("ě") else word[:-1]
    if is_name and gender == "I" and word.endswith("y") and not is_like_hrady(word):
        locative = (
            "ích" if stem.endswith(("s", "z")) else "ách" if stem.endswith(_VELARS) else "ech"
        )
        return _cells(word, stem, f"= {bare(stem)}! ům = = {locative} y")
    if gender == "F":
        base = stem + "a" if word.endswith("y") else stem if word.endswith("i") else word
    elif gender == "N":
        base = stem + "o" if word.endswith("a") else word
    else:
        base = _animate_singular(word) if gender == "M" else stem
    cells = plural(base, gender)[1]
    accusative = cells[3] if gender == "M" else (word,)
    return ((word,), cells[1], cells[2], accusative, (word,), cells[5], cells[6])


def unchanged(word: str) -> Cells:
    return ((word,),) * 7


def is_like_hrady(word: str) -> bool:
    """Whether a plural in a name is that of an ordinary masculine noun, with a genitive in -ů."""
    return word in known_places.LIKE_HRADY or word in known.MASCULINE_PLURALS


def _listed(cells: list[str]) -> Cells:
    return tuple(tuple(cell.split("/")) for cell in cells)


def _cells(word: str, stem: str, pattern: str) -> Cells:
    """Spell a pattern. "=" is the word itself, "!" marks a whole form, and "^" palatalizes."""
    return tuple(
        [tuple([_spell(word, stem, ending) for ending in cell]) for cell in _parsed(pattern)]
    )


@lru_cache(maxsize=512)
def _parsed(pattern: str) -> Cells:
    return _listed(pattern.split())


def _spell(word: str, stem: str, ending: str) -> str:
    if ending == "=":
        return word
    if ending[-1] == "!":
        return ending[:-1]
    return attach(palatalize(stem), ending[1:]) if ending[0] == "^" else attach(stem, ending)


def _is_soft(word: str, gender: str) -> bool:
    if word[-1] in SOFT:
        return word[-1] != "x" or gender == "M"
    if gender == "M":
        soft = word.endswith(("s", "z", "tel", "sch", "sh", "tch")) or word == "král"
        return soft and word not in known.HARD_S
    return word in known.SOFT_L or word in ("brunch", "lunch")


def _latin_stem(word: str, is_name: bool) -> str | None:
    latin = word.endswith(known.LATIN_US) or (is_name and word.endswith(("ius", "eus")))
    return word[:-2] if latin else None


def _animate(word: str, is_name: bool) -> Cells:
    stem = word[:-1]
    if word.endswith("a"):
        return _cells(word, stem, f"= {'i' if stem[-1] in SOFT else 'y'} ovi u o ovi ou")
    if word.endswith("o"):
        return _cells(word, stem, "= a ovi a = ovi em")
    if word in known_names.SILENT_E:
        if stem.endswith(("r", "u")):
            return _cells(word, stem, "= a/ea ovi/eovi a/ea = ovi/eovi em")
        genitive = "=" if stem.endswith(("c", "g", "s")) else "ea"
        return _cells(word, stem, f"= {genitive} eovi {genitive} = eovi em")
    if word.endswith("ce") and not is_name:
        return _cells(word, stem, "= = i/ovi = = i/ovi em")
    if re.search("[aeo]y$", word):
        return _cells(word, word, "= e ovi e i ovi em")
    if word.endswith(("e", "é", "i", "y")):
        return _cells(word, word, "= ho mu ho = m m")
    if word[-1] in VOWELS:
        return unchanged(word)
    stem = _latin_stem(word, is_name) or oblique(word, "M", is_name)
    if _is_soft(word, "M") and not (word.endswith("us") and stem != word):
        dative = "ovi/i" if is_name else "i/ovi"
        vocative = f"{stem[:-1]}če!" if word.endswith("ec") and stem != word else "i"
        return _cells(word, stem, f"= e {dative} e {vocative} {dative} em")
    if (stem.endswith(_VELARS) and not stem.endswith("th")) or word == "syn":
        vocative = "u"
    elif re.search(f"[^{VOWELS}]r$", stem):
        vocative = "^e"
    else:
        vocative = "i" if word.endswith(("žel", "děl", "iel", "ael", "uel", "cel", "ouz")) else "e"
    dative = "u/ovi" if word in ("pan", "duch") else "ovi/u"
    return _cells(word, stem, f"= a {dative} a {vocative} {dative} em")


def _inanimate(word: str, is_name: bool) -> Cells:
    stem = _latin_stem(word, False) or oblique(word, "I", is_name)
    if _is_soft(word, "I"):
        return _cells(word, stem, "= e i = i i em")
    if word in known.LIKE_KAMEN:
        return _cells(word, stem, "= e/u i/u = i i/u em")
    genitive, locative = "u", "u"
    if word in known.GENITIVE_A:
        genitive = "a"
    if word in known.LOCATIVE_E:
        locative = "^ě/u"
    elif word in known.LOCATIVE_EITHER:
        locative = "u/^ě"
    elif is_name and (word in known_places.LIKE_BROD or word.endswith("hrad")):
        locative = "^ě/u"
    elif is_name and (word in known_places.LIKE_ZLIN or word.endswith(_PLACE_LIKE_ZLIN)):
        genitive, locative = "a", "u/^ě" if stem.endswith(_VELARS) else "^ě/u"
    elif is_name and word.endswith(("burk", "berk", "perk")):
        genitive = "u/a" if word in known_places.GENITIVE_U else "a/u"
    if is_name and word == "anděl":
        genitive = "a"
    vocative = "u" if stem.endswith(_VELARS) else "^e" if re.search("[td]r$", stem) else "e"
    return _cells(word, stem, f"= {genitive} u = {vocative} {locative} em")


def _feminine(word: str, is_name: bool) -> Cells:
    stem = word[:-1]
    if is_name and len(word) == 3 and word.endswith("ia"):
        return _cells(word, stem, "= i i u o i ou")
    if word.endswith(("ia", "ya")):
        return _cells(word, stem, "= e i i/u e/o i í/ou")
    if word in ("korea", "guinea", "idea", "eritrea"):
        return _cells(word, stem, "= je/y ji u o ji ou/jí")
    if word in ("troja", "trója", "sója", "papája"):
        return _cells(word, stem, "= e/i i u o i ou")
    if word.endswith("a"):
        if word.endswith("ica") and word not in ("jessica", "monica", "veronica", "america"):
            return _cells(word, stem, "= e i u o i ou")
        if word.endswith("ca"):
            # The c is said as k: Mallorca, na Mallorce.
            return _cells(word, stem, "= y e u o e ou")
        genitive = "i" if stem[-1] in SOFT and stem[-1] != "x" else "y"
        dative = "i" if word in ("keňa", "nikaragua", "samoa", "papua") else "^ě"
        return _cells(word, stem, f"= {genitive} {dative} u o {dative} ou")
    if word.endswith(("e", "ě")):
        return _cells(word, stem, "= = i i = i í")
    if word.endswith("guay"):
        return _cells(word, word, "= e i = i i í")
    if word[-1] in VOWELS:
        return unchanged(word)
    stem = oblique(word, "F", is_name)
    if _is_like_kost(word):
        return _cells(word, stem, "= i i = i i í")
    if is_name and word.endswith(("av", "m", "ešť")):
        return _cells(word, stem, "= i/ě i = i i í")
    return _cells(word, stem, f"= {'e' if word.endswith('ev') else 'ě'} i = i i í")


def _is_like_kost(word: str) -> bool:
    return word in known.LIKE_KOST or word.endswith(("t", "ves")) or word == "rus"


def _neuter(word: str, is_name: bool) -> Cells:
    stem = word[:-1]
    if word.endswith("í"):
        return _cells(word, stem, "= = = = = = ím")
    if word in known.LIKE_KURE:
        return _cells(word, word, "= te ti = = ti tem")
    if word.endswith(("e", "ě")):
        return _cells(word, stem, f"= = i = = i {word}m!")
    if word.endswith("um"):
        return _cells(word, word[:-2], "= a u = = u em")
    if word.endswith("ma"):
        return _cells(word, _greek_stem(word), "= u u = = u em")
    if not word.endswith("o"):
        return unchanged(word)
    czech_name = is_name and re.search(f"[^{VOWELS}n]no$|[áeíýě]no$|[dt]lo$", word)
    if word in known.NEUTER_LOCATIVE_E or czech_name:
        locative = "^ě/u"
    else:
        locative = "u/ě" if stem.endswith(("l", "n", "t", "v", "d")) and not is_name else "u"
    return _cells(word, stem, f"= a u = = {locative} em")


def _greek_stem(word: str) -> str:
    return word.replace("ráma", "rama") + "t"


def _masculine_plural(word: str, gender: str) -> Cells:
    vowel = word[-1] in VOWELS
    stem = word[:-1] if vowel else _latin_stem(word, False) or oblique(word, gender, False)
    soft = _is_soft(stem if vowel else word, gender) and not word.endswith("us")
    if soft or stem.endswith(_VELARS):
        locative = "^ích" if not soft else "ích"
        if gender == "I" and not soft and re.search("[čš]k$", stem):
            locative = "^ích/ách"
    else:
        locative = {"les": "ích", "hotel": "ech/ích", "kostel": "ech/ích"}.get(word, "ech")
    accusative, instrumental = ("e", "i") if soft else ("y", "y")
    nominative = accusative if gender == "I" else _animate_ending(word)
    genitive = f"{word}!/ů" if word == "obyvatel" else "ů"
    return _cells(
        word,
        stem,
        f"{nominative} {genitive} ům {accusative} {nominative} {locative} {instrumental}",
    )


def _animate_ending(word: str) -> str:
    if word.endswith(("ista", "ita")):
        return "é/i"
    if word in known.PLURAL_OVE or word.endswith(("a", "o", "log", "graf")):
        return "ové"
    if word in known.PLURAL_E or word.endswith("tel"):
        return "é"
    return "é/i" if word.endswith("an") and word not in ("pan", "beran", "havran") else "^i"


def _animate_singular(word: str) -> str:
    """A singular that has the stem of this plural: zákazníci, zákazník."""
    for ending, base in (("ové", ""), ("íci", "ík"), ("áci", "ák"), ("ici", "ik"), ("oři", "or")):
        if word[1:].endswith(ending):
            return word.removesuffix(ending) + base
    return {"kluci": "kluk", "ptáci": "pták", "češi": "čech", "bratři": "bratr", "psi": "pes"}.get(
        word, word[:-1]
    )


def _feminine_plural(word: str) -> Cells:
    stem = word[:-1]
    if word.endswith(("ia", "ea")):
        return _cells(word, stem + "j" * word.endswith("ea"), "e í ím e e ích emi")
    if word.endswith("a"):
        ending = "i" if stem[-1] in SOFT else "y"
        return _cells(word, stem, f"{ending} {bare(stem)}! ám {ending} {ending} ách ami")
    if word.endswith(("e", "ě")):
        if word.endswith(("ice", "íce")) or stem in known.BARE_STEMS:
            genitive = known.BARE_STEMS.get(stem, stem) + "!"
        else:
            genitive = f"{soften(stem)}!/í" if word.endswith("kyně") else "í"
        return _cells(word, stem, f"= {genitive} ím = = ích {word}mi!")
    if word[-1] in VOWELS:
        return unchanged(word)
    stem = oblique(word, "F", False)
    if word in known.SOFT_PLURAL:
        return _cells(word, stem, "i í ím i i ích ěmi")
    if _is_like_kost(word):
        hard = attach(stem, "i")[:-1]
        return _cells(word, hard, f"i í em i i ech {'mi' if syllables(stem) else 'ěmi'}")
    e = "e" if word.endswith("ev") else "ě"
    return _cells(word, stem, f"{e} í ím {e} {e} ích {e}mi")


def _neuter_plural(word: str) -> Cells:
    stem = word[:-1]
    if word.endswith("í"):
        return _cells(word, stem, "= = ím = = ích ími")
    if word in known.LIKE_KURE:
        stem = (soften(stem) if word.endswith("ě") else stem) + "at"
        return _cells(word, stem, f"a {stem}! ům a a ech y")
    if word.endswith(("e", "ě")):
        genitive = f"{soften(stem)}!" if word.endswith("iště") else "í"
        return _cells(word, stem, f"= {genitive} ím = = ích i")
    if not word.endswith(("o", "um", "ma")):
        return unchanged(word)
    stem = _greek_stem(word) if word.endswith("ma") else word[:-2] if word.endswith("um") else stem
    if stem[-1] in VOWELS:
        return _cells(word, stem, "a í ím a a ích i")
    locative = "^ích/ách" if stem.endswith("isk") else "ách" if stem.endswith(_VELARS) else "ech"
    return _cells(word, stem, f"a {bare(stem)}! ům a a {locative} y")
