"""What one word is and how it inflects: asked of the dictionary first, then of the rules."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from ...text import CACHED
from .. import tags
from ..morphodita import Morphodita
from . import known_names, nouns, verbs
from . import known_nouns as known
from .adjectives import CLOSED_CLASS, Adjective, adjective
from .genders import Guess, guess, is_listed_thing, is_person
from .sounds import VOWELS, Cells

_ADVERB = re.compile(
    f"(?:[^{VOWELS}]ně|[oai]vě|[eě]ně|ovaně|[iau]tě|[sc]ky|[eě]ji)$|^(?:kde|kdy|kam|jak|co)koliv?$"
)
_NOUN_IN_I = re.compile(
    f"(?:[{VOWELS}]ní|tí|[sc]tví|oví)$"
    "|^(?:ná|zá|ú|po|pod|před|pří|roz|sou|mezi|prů|ob|pro|zři|vý).*(?<!n)(?<![aíuě]c)(?<!jš)í$"
)
_POSSESSIVE = re.compile(r"(?:ův|.ov[aoyi]|(?:č|š|ž|i|n|stř|tet|mám)in[aoy]?)$")
_SOFT_ADJECTIVE = re.compile(f"(?:[^{VOWELS}]n|[áíu]c|[eě]jš)í$")
_PLURALS_IN_E = ("telé", "želé", "risté", "listé", "nisté", "lidé")
_VERB_FEATURES = ("subpos", "gender", "number", "person", "tense", "negation")


@dataclass(frozen=True, slots=True)
class Entry:
    """One reading of a form in the dictionary."""

    lemma: str
    tag: str

    @property
    def slot(self) -> str:
        return self.tag[2:4]

    @property
    def is_place(self) -> bool:
        return "_;G" in self.lemma

    @property
    def is_person(self) -> bool:
        return "_;Y" in self.lemma or "_;S" in self.lemma

    @property
    def is_common(self) -> bool:
        return self.lemma[0].islower()


@dataclass(frozen=True, slots=True)
class Noun:
    """A noun in the number in which it was given. Its forms are in lower case."""

    word: str
    slot: str
    cells: Cells
    source: str
    entry: Entry | None = None


class Analyser:
    def __init__(self, model: Morphodita | None) -> None:
        self._model = model
        self.entries = lru_cache(CACHED)(self._entries)
        self.noun = lru_cache(CACHED)(self._noun)

    def _entries(self, word: str) -> tuple[Entry, ...]:
        """The standard readings of a form, without abbreviations and foreign words."""
        if self._model is None or self._model.path is None:
            return ()
        return tuple(
            Entry(lemma, tag)
            for lemma, tag in self._model.analyze(word)
            if tag[14] in "-1234" and tag[0] in "NAPCVDRJTI" and "_:B" not in lemma
        )

    def _nominatives(self, word: str, pos: str = "N") -> list[Entry]:
        return [e for e in self.entries(word) if e.tag[0] == pos and e.tag[4] in "1X"]

    def is_uninflected(self, word: str) -> bool:
        """Whether a word is an adverb, a particle or the like."""
        if word in known.UNINFLECTED:
            return True
        if word in CLOSED_CLASS or word in known.NOUNS_LIKE_ADVERBS or self._nominatives(word):
            return False
        if entries := self.entries(word):
            return any(entry.tag[0] in "DJTI" for entry in entries) and word[-1] not in "ýáéí"
        return bool(_ADVERB.search(word))

    def is_oblique(self, word: str) -> bool:
        """Whether a word is plainly in some other case than the nominative."""
        if word.endswith(("ých", "ého", "ího", "ů")) or (word.endswith("ích") and len(word) > 5):
            return not self._nominatives(word)
        return word.lower() == "bratří"

    def modifier(self, word: str) -> Adjective | None:
        """The word as an adjective in the nominative, unless it is more likely a noun."""
        lower = word.lower()
        found = adjective(lower)
        if found is None or not found.tag.startswith("A"):
            return found
        if lower in known.INDECLINABLE or lower in known.NOUNS_LIKE_POSSESSIVES:
            return None
        if lower[-1] in "ýá" or lower in known.ADJECTIVES_IN_I:
            return found
        if lower in known_names.MEN or lower in known_names.WOMEN or lower == "paní":
            return None
        is_adjective = any(entry.tag[4] == "1" for entry in self._nominatives(word, "A"))
        if lower[-1] == "é":
            return found if is_adjective or not lower.endswith(_PLURALS_IN_E) else None
        things = [entry for entry in self._nominatives(word) if not entry.is_person]
        if lower[-1] == "í":
            is_noun = any(entry.tag[2] == "N" for entry in things)
            if is_noun != is_adjective:
                return found if is_adjective else None
            return None if lower in known.NOUNS_IN_I or _NOUN_IN_I.search(lower) else found
        if any(entry.is_common for entry in things):
            return None
        return found if _POSSESSIVE.search(lower) or (is_adjective and not things) else None

    def may_follow_noun(self, word: str) -> bool:
        """Whether a word in -í after a noun is an adjective (husa domácí) and not a genitive."""
        if any(entry.tag[0] + entry.tag[4] == "N2" for entry in self.entries(word)):
            return word.lower() in ("domácí", "hlavní")
        return word.lower() in known.ADJECTIVES_IN_I or bool(_SOFT_ADJECTIVE.search(word))

    def sex(self, word: str) -> str:
        """M or F for a capitalized word that is known as a person's name, or else ""."""
        lower = word.lower()
        if lower in known_names.MEN or lower in known_names.WOMEN:
            return "M" if lower in known_names.MEN else "F"
        found = set() if self.is_known_noun(word) else self.sexes(word)
        return "M" if "M" in found else "F" if "F" in found else ""

    def names_person(self, word: str) -> bool:
        """Whether a capitalized word that stands alone names a person."""
        lower = word.lower()
        if any(lower in names for names in (known_names.MEN, known_names.SURNAMES)):
            return is_person(lower)
        entries = self._nominatives(word)
        if any(entry.is_place for entry in entries):
            return lower in known_names.WOMEN
        if entries and not any(entry.is_person for entry in entries):
            return False
        return bool(self.sex(word)) or is_person(lower)

    def is_known_noun(self, word: str) -> bool:
        """Whether the word is known as a common noun or a place that inflects."""
        entries = self._nominatives(word)
        listed = any(e.tag[4] == "1" and (e.is_common or e.is_place) for e in entries)
        return listed or is_listed_thing(word.lower())

    def sexes(self, word: str) -> set[str]:
        """The genders in which the dictionary has a word as a person's name, among other things."""
        return {e.tag[2] for e in self._nominatives(word) if e.is_person and e.tag[3] != "P"}

    def _noun(self, word: str, role: str, allowed: tuple[str, ...]) -> Noun | None:
        """A noun in one of the `allowed` genders and numbers; in any, if there are none.

        `role` is "word", "place", "name" or "person".
        """
        lower = word.lower()
        guessed = Guess(allowed) if role == "person" else guess(lower, role)
        if role == "word" and word[0].isupper() and lower[-1] not in VOWELS:
            # Common nouns with a capital name peoples: Němec, Pražan.
            guessed = Guess(("MS", *guessed.slots))
        slots = [slot for slot in guessed.slots if not allowed or slot in allowed]
        entry = self._best_entry(word, role, allowed, slots[0] if slots else "", guessed)
        if entry is None and not slots:
            return None
        if entry is not None and entry.tag[4] == "X":
            slot = next((s for s in (*slots, *allowed) if s[0] == entry.tag[2]), entry.tag[2] + "S")
            return Noun(lower, slot, nouns.unchanged(lower), "dictionary", entry)
        slot = entry.slot if entry else slots[0]
        if entry is None and guessed.indeclinable:
            return Noun(lower, slot, nouns.unchanged(lower), "unchanged")
        decline = nouns.singular if slot[1] == "S" else nouns.given_plural
        cells = decline(lower, slot[0], role != "word")
        if entry is None:
            return Noun(lower, slot, cells, "rules")
        # Homonyms of one gender differ in the variants they list: Město lacks městě.
        twins = [e for e in self._nominatives(word) if e.tag[:5] == entry.tag[:5] and e != entry]
        cells = self._corrected(cells, [entry, *(e for e in twins if entry.is_place)], slot)
        return Noun(lower, slot, ((lower,), *cells[1:]), "dictionary", entry)

    def plural(self, noun: Noun) -> Noun:
        """The plural of a common noun that was given in the singular."""
        if noun.cells == nouns.unchanged(noun.word) and not noun.word.endswith("í"):
            return Noun(noun.word, noun.slot[0] + "P", noun.cells, noun.source)
        gender, cells = nouns.plural(noun.word, noun.slot[0])
        # Releases differ in whether lidé and děti belong to the lemma of their singular.
        if noun.entry is None or noun.word in known.IRREGULAR:
            return Noun(noun.word, gender + "P", cells, "rules")
        cells = self._corrected(cells, [noun.entry], gender + "P")
        return Noun(noun.word, gender + "P", cells, "dictionary")

    def _best_entry(
        self, word: str, role: str, allowed: Collection[str], likeliest: str, guessed: Guess
    ) -> Entry | None:
        lower = word.lower()
        irregular = lower in known.IRREGULAR or lower in known.IRREGULAR_PLURALS
        # A capital inside a word marks a coined name, whatever word it may spell.
        coined = not word[1:].islower() and not word.isupper()
        if irregular or coined or (guessed.sure and guessed.indeclinable):
            return None
        entries = [
            entry
            for entry in self._nominatives(word)
            if _fits(entry, role, allowed, guessed)
            and not (guessed.sure and likeliest and entry.slot != likeliest)
        ]
        singulars = {entry.lemma for entry in entries if entry.tag[3] == "S"}
        if lower.endswith("ovice") and role == "place":
            singulars.clear()

        def merit(entry: Entry) -> tuple[bool, ...]:
            # Bystřice is also the plural of Bystřice, and Vary that of Vara.
            is_base = entry.tag[3] != "P" or (
                entry.lemma not in singulars and re.split("[-_`]", entry.lemma)[0].lower() == lower
            )
            wanted = {"place": entry.is_place, "person": entry.is_person}.get(role, entry.is_common)
            exact = entry.slot == likeliest
            return (entry.tag[4] == "1", is_base, wanted, exact, entry.tag[14] == "-")

        return max(entries, key=merit, default=None)

    def _corrected(self, by_rule: Cells, entries: list[Entry], slot: str) -> Cells:
        """The dictionary's forms. It ranks variants by pattern, not by use, so rules order them.

        Rare variants, and the forms of any entry but the first, count only if the rules agree.
        """
        assert self._model is not None
        found: list[list[str]] = [[] for _ in range(7)]
        for entry in entries:
            wildcard = f"NN{slot}[^X]?????{entry.tag[10]}???[-12]"
            for form, tag in sorted(self._model.generate(entry.lemma, wildcard), key=_variant):
                index = int(tag[4]) - 1
                if (tag[14] != "2" and entry is entries[0]) or form.lower() in by_rule[index]:
                    found[index].append(form.lower())
        return tuple([_merged(ruled, listed) for ruled, listed in zip(by_rule, found, strict=True)])

    def verb_forms(self, word: str) -> list[tuple[str, str, str]]:
        """The (form, tag, source) of an infinitive or a short passive; none for other words."""
        infinitives = [entry for entry in self.entries(word) if entry.tag[:2] == "Vf"]
        is_noun = any(entry.tag[4] == "1" for entry in self._nominatives(word))
        if is_noun and not (infinitives and verbs.is_infinitive(word)):
            return []
        if not infinitives:
            found = verbs.conjugate(word) if verbs.is_infinitive(word) else verbs.short_forms(word)
            return [(form, tag, "rules") for form, tag in found]
        conjugated = verbs.conjugate(word)
        by_rule: dict[str, list[str]] = {}
        for form, tag in conjugated:
            by_rule.setdefault(tag, []).append(form)
        # Of homonyms such as žít (live, reap), the one that is conjugated as the rules expect.
        expected = {form for form, _ in conjugated}
        listed = max(
            map(self._conjugated, infinitives),
            key=lambda pairs: len(expected.intersection(form for form, _ in pairs)),
        )
        result = []
        for tag, ruled in by_rule.items():
            forms = [form for form, other in listed if tags.compatible(tag, other, _VERB_FEATURES)]
            source = "dictionary" if forms else "rules"
            result += [(form, tag, source) for form in _merged(tuple(ruled), forms)]
        return result

    def _conjugated(self, verb: Entry) -> list[tuple[str, str]]:
        assert self._model is not None
        generated = self._model.generate(verb.lemma, f"V[Bpis]????????{verb.tag[10]}??-[-1]")
        # A participle in the second person has a clitic: bylas.
        return sorted(((f, t) for f, t in generated if t[1] in "Bi" or t[7] != "2"), key=_variant)


def _fits(entry: Entry, role: str, allowed: Collection[str], guessed: Guess) -> bool:
    if entry.tag[4] == "X":
        # The dictionary also lists as indeclinable many foreign words that Czechs do inflect.
        native = entry.is_common and "_,t" not in entry.lemma
        native |= entry.is_place and not guessed.sure and entry.lemma.isascii()
        genders = [slot[0] for slot in allowed] or "MIFN"
        return entry.tag[2] in genders and role != "person" and (native or guessed.indeclinable)
    if entry.tag[3] not in "SP" or (allowed and entry.slot not in allowed):
        return False
    if role != "word" and not allowed and entry.slot == "NP" and entry.is_common:
        # A name in -a is seldom the plural of a common noun that it happens to spell.
        return guessed.slots[0] != "FS"
    if role in ("place", "name") and entry.is_person and not entry.is_place:
        return guessed.slots[0] == entry.slot
    return role == "word" or entry.tag[3] == "S" or not entry.is_person


def _variant(pair: tuple[str, str]) -> str:
    return pair[1][14]


def _merged(ruled: tuple[str, ...], listed: list[str]) -> tuple[str, ...]:
    if not listed:
        return ruled
    if len(listed) == 1:
        return (listed[0],)
    return tuple(dict.fromkeys([form for form in ruled if form in listed] + listed))
