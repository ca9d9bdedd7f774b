"""Personal names, in which every word inflects: pan Jan Novák, panu Janu Novákovi."""

from . import known_names as known
from . import nouns
from .adjectives import adjective
from .analyser import Analyser
from .genders import is_listed_thing, is_person
from .parts import Group, Inflector, Words, constant
from .prepositions import PREPOSITIONS
from .sounds import VOWELS, Cells

_TITLES = dict.fromkeys(known.MEN_TITLES, "M") | dict.fromkeys(known.WOMEN_TITLES, "F")


def is_abbreviation(word: str) -> bool:
    """Whether a word is a title such as Ing., an initial, an acronym or a numeral."""
    return (
        not word.replace("-", "").isalpha() or len(word) < 2 or (word.isupper() and len(word) < 5)
    )


def sex_of(text: Words, start: int, kind: str, analyser: Analyser) -> str:
    """M or F if a person's name starts here, or else ""."""
    run = _run(text, start)
    names = [word for word in run if not is_abbreviation(word)]
    if not names:
        return ""
    first = names[0]
    if sex := _TITLES.get(first.lower()):
        named = len(run) > 1 and not _in_genitive(names[1:])
        return sex if named or (kind == "person" and len(run) == 1) else ""
    if first.islower() or _in_genitive(names):
        return ""
    titled = run[0] != first and run[0].endswith(".") and run[0][0].isalpha() and run[0] != "St."
    if kind == "person" or titled:
        return _sex(names, analyser)
    if kind == "word" or (analyser.modifier(first) and text.joined(start + 1)):
        return ""
    if len(names) > 1:
        return _sex(names, analyser) if _is_full_name(names, kind, analyser) else ""
    if kind == "place" or (run[0] != first and run[0].isupper()):
        return ""
    listed = first.lower() in known.MEN or first.lower() in known.SURNAMES
    is_named = listed if kind == "name" else analyser.names_person(first)
    return _sex(names, analyser) if is_named and not is_listed_thing(first.lower()) else ""


def _sex(names: list[str], analyser: Analyser) -> str:
    first, last = names[0], names[-1]
    if last.endswith("á") and first.lower() not in known.MEN:
        return "F"
    if len(names) > 1 and first.lower() in known.EITHER_SEX and not last.endswith(("ů", "í")):
        return "M"
    shared = analyser.sexes(first) & analyser.sexes(last)
    feminine = len(names) > 1 and first.endswith("a") and "M" not in shared
    return analyser.sex(first) or ("F" if feminine or shared == {"F"} else "M")


def _is_full_name(names: list[str], kind: str, analyser: Analyser) -> bool:
    """Whether capitalized words are a first name and a surname, and not Hotel Svoboda."""
    first, last = names[0].lower(), names[-1].lower()
    if first in known.FOREIGN_OPENERS or any(name.lower() in known.VENUES for name in names):
        return False
    if first in known.MEN or first in known.WOMEN or first in known.EITHER_SEX:
        return True
    if kind == "place" or is_listed_thing(first) or first.endswith("um"):
        return False
    if analyser.sexes(names[0]) & analyser.sexes(names[-1]) or analyser.sex(names[0]):
        return True
    if analyser.is_known_noun(names[0]):
        return False
    if last.endswith("ová"):
        return not first.endswith(("rna", "vna", "í", "o"))
    # An unknown word before a name in the nominative is more often a first name than a noun.
    nominative = not kind and (last[-1] not in VOWELS or last[-1] in "oiý")
    return first[-1] not in VOWELS and (nominative or is_person(last))


def _in_genitive(names: list[str]) -> bool:
    """Whether a name is in the genitive, as on a street sign: Jana Masaryka, Milady Horákové."""
    if len(names) < 2:
        return False
    first, last = names[0].lower(), names[-1].lower()
    man = first[:-1] in known.MEN or first in ("karla", "pavla", "zdeňka", "františka", "jiřího")
    if man and first.endswith(("a", "e", "o")):
        return last.endswith(("a", "e", "ho", "y")) and not last.endswith("ova")
    return first.endswith(("y", "e")) and last.endswith("é") and first not in known.MEN


def is_genitive_name(text: Words, start: int) -> bool:
    """Whether the words from here on are a person's name in the genitive."""
    run = _run(text, start)
    first = run[0].lower() if run else ""
    known_first = first in known.WOMEN or first[:-1] + "a" in known.WOMEN or first[-1:] in "ae"
    return known_first and _in_genitive(run)


def person(text: Words, start: int, sex: str, analyser: Analyser) -> Group:
    """The name that starts here."""
    run = _run(text, start)
    inflected = [
        index
        for index, word in enumerate(run, start)
        if not is_abbreviation(word) and word.lower() not in known.PARTICLES
    ] or [start]
    inflectors: dict[int, Inflector] = {}
    source = "unchanged"
    for index in inflected:
        cells, source = _name(text.words[index], sex, analyser, index == inflected[0])
        inflectors[index] = constant(cells if index == inflected[-1] else before_name(cells))
    return Group(inflectors, inflected[-1], start + len(run), {sex + "S": source})


def before_name(cells: Cells) -> Cells:
    """Only the last word of a man's name prefers -ovi: Janu Novákovi."""

    def rank(form: str) -> tuple[bool, bool]:
        # The dictionary also allows an uninflected Ivo or Otto, which is the last resort.
        return form.endswith("o"), form.endswith("ovi")

    return tuple(tuple(sorted(cell, key=rank)) for cell in cells)


def _run(text: Words, start: int) -> list[str]:
    """The word at `start` and the capitalized words, titles and particles that follow it."""
    end = start + 1
    while text.joined(end):
        word = text.words[end]
        title = word in _TITLES or word.endswith(".")
        if word.lower() in PREPOSITIONS or not (
            word[0].isupper() or title or word in known.PARTICLES
        ):
            break
        end += 1
    return text.words[start:end]


def _name(word: str, sex: str, analyser: Analyser, is_first: bool) -> tuple[Cells, str]:
    lower = word.lower()
    if is_abbreviation(word):
        return nouns.unchanged(lower), "unchanged"
    if "-" in word:
        # Both halves of a double surname inflect, but only the last of Jean-Paul.
        before, _, after = word.rpartition("-")
        cells, source = _name(after, sex, analyser, is_first)
        left = nouns.unchanged(before.lower())
        if not is_first and "-" not in before:
            left = _name(before, sex, analyser, False)[0]
        return tuple((f"{a[0]}-{b[0]}",) for a, b in zip(left, cells, strict=True)), source
    if lower.endswith(("ý", "í") if sex == "M" else ("á",)) and (found := adjective(lower)):
        return found.cells(sex + "S"), "rules"
    if sex == "F":
        if lower.endswith("ova") and not is_first and (found := adjective(lower)):
            return found.cells("FS"), "rules"
        czech_e = lower.endswith(("ie", "ce", "še", "ně")) and (is_first or lower in known.WOMEN)
        if not (czech_e or lower.endswith("a")):
            return nouns.unchanged(lower), "unchanged"
    elif lower[-1] in "ůuú":
        return nouns.unchanged(lower), "unchanged"
    noun = analyser.noun(word, "word" if word.islower() else "person", (sex + "S",))
    return (noun.cells, noun.source) if noun else (nouns.unchanged(lower), "unchanged")
