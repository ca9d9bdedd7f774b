"""Finding the head of a phrase and the words that agree with it."""

import re
from dataclasses import replace
from functools import cache

from . import known_names, known_nouns, known_places, people
from .adjectives import CLOSED_CLASS, SLOTS, Adjective, animate_plural
from .analyser import Analyser, Noun
from .genders import looks_foreign
from .parts import NOUN_TAG, Group, Inflector, Words, constant
from .people import is_abbreviation
from .places import TOWN_TAILS
from .prepositions import PREPOSITIONS
from .sounds import VOWELS, Cells

_CONJUNCTIONS = ("a", "i", "nebo", "či", "anebo")
_BEFORE_POSSESSIVE = ("univerzita", "rodina", "manželé", "sourozenci", "sestry")
_DASH = re.compile(r" ?[-–] ?")
# The hyphen of Frýdek-Místek and Brno-střed, but not that of Česko-Slovensko.
_JOINED_PLACES = re.compile(
    r"(?<=\w)(?<![sc]ko)-(?=[A-ZČĎŇŘŠŤÚŽ]\w\w|(?:město|střed|venkov|sever|jih|východ|západ)\b)"
)


def parse(phrase: str, kind: str, analyser: Analyser) -> tuple[Words, Group | None]:
    """A phrase's words, and how they inflect; no group where the phrase never changes."""
    text = Words.split(phrase)
    if kind in ("", "place") and "-" in phrase:
        text = _split_places(text, analyser)
    if not text.words:
        return text, None
    group = _group(text, 0, kind, analyser)
    if group is None:
        return text, _indeclinable(text, kind)
    while start := _next_member(text, group.end, kind):
        member = _group(text, start, kind, analyser)
        if member is None:
            break
        group = _coordinated(group, member)
    return text, group


def _coordinated(group: Group, member: Group) -> Group:
    """Adjectives change gender together; any other members keep the one they were given in."""
    inflectors, slots = member.inflectors, group.slots
    if NOUN_TAG in (group.tag, member.tag) or slots.keys() != member.slots.keys():
        inflectors, slots = _as_given(member), dict([next(iter(slots.items()))])
    return replace(group, inflectors=group.inflectors | inflectors, slots=slots, end=member.end)


def _as_given(group: Group) -> dict[int, Inflector]:
    slot = next(iter(group.slots))
    return {index: constant(inflector(slot)) for index, inflector in group.inflectors.items()}


def _split_places(text: Words, analyser: Analyser) -> Words:
    words: list[str] = []
    gaps: list[str] = []
    for gap, word in zip(text.gaps, text.words, strict=False):
        halves = _JOINED_PLACES.split(word)
        if len(halves) > 1 and not _is_joined_place(halves[0], words, analyser):
            halves = [word]
        words += halves
        gaps += [gap, *"-" * (len(halves) - 1)]
    return Words(words, [*gaps, text.gaps[-1]])


def _is_joined_place(half: str, before: list[str], analyser: Analyser) -> bool:
    """Whether the first half of a hyphenated word ends a place name, unlike in Coca-Cola."""
    lower = half.lower()
    if half.endswith("ová") or (analyser.sex(before[0]) if before else half.islower()):
        return False
    foreign = looks_foreign(lower) or lower in known_names.FOREIGN_OPENERS
    return half.isdigit() or (len(half) > 3 and not foreign)


def _next_member(text: Words, end: int, kind: str) -> int:
    """Where the next member of a coordination or of a double place name starts; 0 for none."""
    if end >= len(text.words):
        return 0
    if text.words[end] in _CONJUNCTIONS and text.joined(end + 1):
        return end + 1
    if text.gaps[end] == ", " and any(word in _CONJUNCTIONS for word in text.words[end:]):
        return end
    if kind in ("", "place") and not text.words[0].islower():
        if text.words[end + 1 :] == ["nádraží"] and text.words[end].endswith("ní"):
            return end
        # Brandýs nad Labem-Stará Boleslav, Praha 5-Smíchov
        for index in range(end, len(text.words)):
            if _DASH.fullmatch(text.gaps[index]):
                return index
            if index == end and text.words[end].isalpha() and text.words[end] not in TOWN_TAILS:
                break
    return 0


def _indeclinable(text: Words, kind: str) -> Group | None:
    """A name that keeps its form in every case; nothing for words, which are left untagged."""
    first = text.words[0]
    if kind == "word" or not (first[0].isupper() or (kind and first[0].isalpha())):
        return None
    slot = "XS" if first.lower() in PREPOSITIONS else "FS" if kind == "place" else "NS"
    return Group({}, 0, len(text.words), {slot: "unchanged"})


def _group(text: Words, start: int, kind: str, analyser: Analyser) -> Group | None:
    words = text.words
    first = words[start]
    lower = first.lower()
    if lower in PREPOSITIONS and (len(words) > start + 1 or first.islower()):
        return None
    if lower in known_places.STREET_ABBREVIATIONS or (
        lower in known_names.FOREIGN_PREPOSITIONS and text.joined(start + 1)
    ):
        return None
    if first == "_" or (first[0].isdigit() and not first.endswith(".")):
        return None
    if lower == "the" or (first.islower() and any(word in known_names.ENGLISH for word in words)):
        return None
    # An adjectival surname in the genitive names the common noun after it: Palackého most.
    if first[0].isupper() and first.endswith(("ého", "ího")) and text.joined(start + 1):
        second = words[start + 1]
        if second.islower() and second not in PREPOSITIONS:
            return _noun_group(text, start + 1, kind, analyser)
    if kind != "word" and first[0].isupper() and people.is_genitive_name(text, start):
        return None
    # A place named with initials is a street, in the genitive: I. P. Pavlova.
    if kind == "place" and re.fullmatch(r"\w\.", first) and first.isupper():
        return None
    if sex := people.sex_of(text, start, kind, analyser):
        return people.person(text, start, sex, analyser)
    return _noun_group(text, start, kind, analyser)


def _noun_group(text: Words, start: int, kind: str, analyser: Analyser) -> Group | None:
    words = text.words
    modifiers: dict[int, Adjective] = {}
    allowed: tuple[str, ...] = ()
    index = start
    while index < len(words):
        word = words[index]
        if index > start and not text.joined(index) and text.gaps[index] != ", ":
            break
        found = None if is_abbreviation(word) else analyser.modifier(word)
        slots = _agreeing(found, word, allowed) if found else ()
        if found and slots and not (_may_be_noun(found, word) and _stands_alone(text, index)):
            modifiers[index], allowed = found, slots
        elif not _is_skipped(text, index, bool(modifiers), analyser):
            break
        index += 1
    if index < len(words) and (index == start or text.joined(index)):
        head = index if modifiers else _compound_head(text, index, analyser)
        if head != index and words[head][-1] not in VOWELS and not words[head].endswith("um"):
            allowed = ("IS",)
        role = _role(words[head], kind)
        if noun := _head_noun(words[head], role, allowed, analyser):
            if words[head - 1].endswith(".") and words[head - 1][0].isdigit() and _is_month(noun):
                return None
            return _with_noun(text, head, noun, kind, modifiers, analyser)
    return _adjective_group(text, modifiers, allowed, kind) if modifiers else None


def _agreeing(found: Adjective, word: str, allowed: tuple[str, ...]) -> tuple[str, ...]:
    slots = found.slots(word.lower())
    if word.endswith("í") and "MP" in allowed:
        slots = (*slots, "MP")
    return tuple(slot for slot in slots if not allowed or slot in allowed)


def _is_possessive(found: Adjective) -> bool:
    return found.tag.startswith("AU")


def _may_be_noun(found: Adjective, word: str) -> bool:
    """Whether a word like an adjective is a noun when none follows: Vodičkova, Vrchlabí."""
    lower = word.lower()
    listed = lower in known_nouns.ADJECTIVES_IN_I or lower in known_nouns.ADJECTIVAL_NOUNS
    collective = word[0].isupper() and bool(re.search("[bdlmprřsvz]í$", lower)) and not listed
    return _is_possessive(found) or (collective and found.tag.startswith("A"))


def _stands_alone(text: Words, index: int) -> bool:
    """Whether a word like an adjective has no noun after it, and so is one: Vodičkova 12."""
    if text.words[index].endswith(("ův", "ovi", "tčin", "ččin")):
        return False
    after = text.words[index + 1] if text.joined(index + 1) else ""
    return not after.isalpha() or after.lower() in PREPOSITIONS


def _is_skipped(text: Words, index: int, after_modifier: bool, analyser: Analyser) -> bool:
    """Whether a word before the head stays as it is: an ordinal, an adverb, a conjunction."""
    word = text.words[index]
    if not text.joined(index + 1):
        return False
    if word.endswith("."):
        return word[0].isdigit() or word[:-1].isupper() or word.lower() == "sv."
    following = analyser.modifier(text.words[index + 1])
    if word in _CONJUNCTIONS:
        return after_modifier and following is not None
    leads_on = following is not None or analyser.is_uninflected(text.words[index + 1])
    return leads_on and analyser.is_uninflected(word.lower() if index == 0 else word)


def _is_month(noun: Noun) -> bool:
    """Whether the word after an ordinal is a month in the genitive: 28. října."""
    return bool(re.fullmatch("(?:led|břez|dub|květ|červ|srp|říj)na|února|listopadu", noun.word))


def _compound_head(text: Words, start: int, analyser: Analyser) -> int:
    """The head of a name in foreign word order (Grand Hotel, New York), or else its first word."""
    first = text.words[start]
    lower = first.lower()
    end = start + 1
    while text.joined(end) and text.words[end].lower() not in PREPOSITIONS:
        end += 1
    if end == start + 1 or lower in known_names.VENUES:
        return start
    opener = lower in known_names.FOREIGN_OPENERS or is_abbreviation(first)
    if first.islower() and not opener:
        return start
    for index in range(start + 1, end):
        word = text.words[index]
        if word.lower() in known_names.VENUES and (opener or word[0].isupper()):
            return index
    # After an acronym comes a name in apposition: OC Chodov.
    if is_abbreviation(first):
        return start
    if opener or (
        looks_foreign(lower) and lower[-1] not in "ao" and not analyser.is_known_noun(first)
    ):
        named = [i for i in range(start + 1, end) if not is_abbreviation(text.words[i])]
        return named[-1] if named else start
    return start


def _role(word: str, kind: str) -> str:
    if kind == "word" or word.islower():
        return "word"
    return "name" if kind in ("name", "person") else "place"


def _head_noun(word: str, role: str, allowed: tuple[str, ...], analyser: Analyser) -> Noun | None:
    # Only the last part of e-mail or Coca-Cola inflects.
    before, hyphen, last = word.rpartition("-")
    if word.lower() in known_nouns.INDECLINABLE:
        before, hyphen, last = "", "", word
    elif (
        is_abbreviation(last)
        or last.lower() in PREPOSITIONS
        or analyser.is_oblique(last)
        or (not allowed and last.lower() in known_nouns.UNINFLECTED and last != "Moc")
        or (last.islower() and analyser.is_uninflected(last) and not (allowed and last == "moc"))
    ):
        return None
    noun = analyser.noun(last, role, allowed)
    if noun is None or not hyphen:
        return noun
    cells = tuple(tuple(f"{before.lower()}-{form}" for form in cell) for cell in noun.cells)
    return Noun(word.lower(), noun.slot, cells, noun.source)


def _with_noun(
    text: Words,
    head: int,
    noun: Noun,
    kind: str,
    modifiers: dict[int, Adjective],
    analyser: Analyser,
) -> Group:
    words = text.words
    end = head + 1
    while text.joined(end) and (found := _postposed(text, end, head, noun.slot, analyser)):
        modifiers[end] = found
        end += 1
    if noun.slot == "MP":
        modifiers = {
            i: _as_animate_plural(words[i], each, analyser) for i, each in modifiers.items()
        }
    inflectors: dict[int, Inflector] = {index: each.cells for index, each in modifiers.items()}
    names_a_thing = noun.slot == "MS" and _names_a_thing(text, head, kind)
    inflectors[head] = constant(people.before_name(noun.cells) if names_a_thing else noun.cells)
    slots = {noun.slot: noun.source}
    is_common = words[head].islower() and not words[0][0].isupper()
    if name := _apposition(text, end, noun, analyser):
        inflectors |= _as_given(name)
        inflectors[head] = constant(people.before_name(noun.cells))
        end = name.end
    elif noun.slot[1] == "S" and (kind == "word" or (not kind and is_common)):
        # The plural is seldom asked for, so it is looked up only then.
        plural = cache(lambda: analyser.plural(noun))

        def either(slot: str) -> Cells:
            return noun.cells if slot == noun.slot else plural().cells

        row = known_nouns.IRREGULAR.get(noun.word)
        inflectors[head] = either
        slots[(row[8] if row else noun.slot[0]) + "P"] = "rules" if row else noun.source
    return Group(inflectors, head, end, slots)


def _names_a_thing(text: Words, head: int, kind: str) -> bool:
    """Whether an animate noun names a venue or a place, and so avoids -ovi: v Červeném jelenu."""
    if kind == "place":
        return text.words[0][0].isupper()
    is_name = kind == "name" or (not kind and head > 0 and text.words[0][0].isupper())
    return is_name and text.words[head].lower() in known_nouns.ANIMALS


def _as_animate_plural(word: str, found: Adjective, analyser: Analyser) -> Adjective:
    """Tell mladí, from mladý, from the soft adjectives, which look the same."""
    lower = word.lower()
    if not lower.endswith("í") or lower in CLOSED_CLASS or lower in known_nouns.ADJECTIVES_IN_I:
        return found
    lemmas = [entry.lemma for entry in analyser.entries(word) if entry.tag[:5] == "AAMP1"]
    if lemmas and found.tag[6] == "1":
        soft = re.split("[-_]", lemmas[0])[0].endswith("í")
    else:
        soft = bool(re.search("(?:[^aeěiouyáéíý]n|[aíu]c|[^i]š)í$", lower))
    return found if soft else animate_plural(lower)


def _postposed(
    text: Words, index: int, head: int, slot: str, analyser: Analyser
) -> Adjective | None:
    """An adjective after its noun: kočka domácí, but not ulice Dlouhá or restaurace Zlatá husa."""
    word = text.words[index]
    found = None if is_abbreviation(word) else analyser.modifier(word)
    if found is None or slot not in found.slots(word.lower()):
        return None
    head_word = text.words[head]
    if _is_possessive(found):
        return found if head_word.lower() in _BEFORE_POSSESSIVE else None
    if word[0].isupper() and (head_word.islower() or head_word.lower() in known_names.VENUES):
        return None
    if word == "Králové" or (word.endswith("í") and not analyser.may_follow_noun(word)):
        return None
    if text.joined(index + 1) and not word.endswith(("ý", "cí")):
        after = text.words[index + 1]
        if after.isalpha() and after not in PREPOSITIONS and after not in _CONJUNCTIONS:
            return found if word.islower() and word.endswith("á") else None
    return found


def _apposition(text: Words, start: int, noun: Noun, analyser: Analyser) -> Group | None:
    """A name that inflects with the noun before it: herec Jan Novák, řeka Vltava."""
    if not text.joined(start) or not text.words[start][0].isupper():
        return None
    word, is_last = text.words[start], start == len(text.words) - 1
    is_town = noun.word == "město" and text.words[start - 1].islower()
    if is_last and (is_town or (noun.word == "řeka" and word.endswith("a"))):
        return _noun_group(text, start, "place", analyser)
    if noun.slot == "MS" or noun.word in known_names.WOMEN_TITLES:
        # A last word that cannot be a genitive must be the person's name.
        sure = is_last and not word.endswith(("a", "y", "e", "ho", "u", "ů"))
        if people.sex_of(text, start, "person" if sure else "", analyser) == noun.slot[0]:
            return people.person(text, start, noun.slot[0], analyser)
    return None


def _adjective_group(
    text: Words, modifiers: dict[int, Adjective], allowed: tuple[str, ...], kind: str
) -> Group:
    """A phrase with no noun: an adjective in all its genders, or a name such as Letná."""
    head = max(modifiers)
    word = text.words[head]
    inflectors: dict[int, Inflector] = {index: each.cells for index, each in modifiers.items()}
    gender = known_nouns.ADJECTIVAL_NOUNS.get(word.lower())
    if gender and word.islower():
        return Group(inflectors, head, head + 1, {gender + "S": "rules", gender + "P": "rules"})
    if kind == "word" or (text.words[min(modifiers)].islower() and not kind):
        given = "IS" if "IS" in allowed else allowed[0]
        slots = [slot for slot in (given, *SLOTS) if all(m.cells(slot) for m in modifiers.values())]
        return Group(inflectors, head, head + 1, dict.fromkeys(slots, "rules"), modifiers[head].tag)
    # A street (Národní) is feminine, and a name in -ý is a surname unless it is a place's.
    order = ("FS", "NS", "IS" if kind == "place" or word == "Slaný" else "MS", *allowed)
    slot = next(slot for slot in order if slot in allowed)
    return Group(inflectors, head, head + 1, {slot: "rules"})
