"""A value's forms, sorted by part of speech and looked up by their readings."""

import re

from ...morphology import Form, tags
from ...morphology.czech import known_names
from ..syntax import Filler
from . import vocabulary as known
from .features import ANY, SINGULAR, cases_of, of_tag
from .words import Part, Word, analyse

_PROPER = ("name", "place", "person")
_VERBS = {"f": Part.INFINITIVE, "p": Part.PAST, "s": Part.PASSIVE}
_OTHERS = {"N": Part.NOUN, "A": Part.ADJECTIVE, "P": Part.ADJECTIVE, "D": Part.ADVERB}
# A longer number, or one with a leading zero, is a code.
_AMOUNT = re.compile(r"(0|[1-9]\d{0,5})([.,]\d+| ?[-–] ?\d+)?")
_OPENS_A_PERSON = (
    known_names.MEN | known_names.WOMEN | known_names.MEN_TITLES | known_names.WOMEN_TITLES
)


class Paradigm:
    def __init__(self, filler: Filler) -> None:
        self.forms = filler.forms
        self.kind = filler.kind or _guess_kind(self.forms[0].text)
        self._part = None
        if self.kind == "count":
            self._part = Part.NUMBER
        elif filler.kind == "verbatim":
            self._part = Part.OTHER
        elif filler.kind in _PROPER or (not filler.kind and self.forms[0].text[:1].isupper()):
            # Whatever its tags say: streets are tagged as adjectives, "U Fleků" as an adverb.
            self._part = Part.NAME
        self.parts: dict[Part, list[tuple[int, Form]]] = {}
        for form in _usual_first(self.forms):
            self.parts.setdefault(self.part_of(form), []).append((self._readings(form), form))
        self._selected: dict[tuple[Part, int], tuple[Form, ...]] = {}
        self._words: dict[tuple[str, str, str] | None, Word] = {}

    def _readings(self, form: Form) -> int:
        mask = of_tag(form.tag)
        if self._part is Part.NAME and form.text[:1].islower():
            # A list may tag "kavárna Savoy" with the gender of "Café Savoy".
            noun = analyse(form.text.split()[0])
            if noun.lemma in known.CLASSIFIERS:
                return noun.mask & cases_of(mask) & SINGULAR or mask
        return mask

    def part_of(self, form: Form) -> Part:
        if self._part:
            return self._part
        if tags.pos(form.tag) == "V":
            return _VERBS.get(tags.subpos(form.tag), Part.PRESENT)
        return _OTHERS.get(tags.pos(form.tag), Part.OTHER)

    def select(self, part: Part, mask: int = ANY) -> tuple[Form, ...]:
        """The forms of one part of speech that have one of these readings, each text once."""
        if (part, mask) not in self._selected:
            found: dict[str, Form] = {}
            for readings, form in self.parts.get(part, ()):
                if readings & mask:
                    found.setdefault(form.text, form)
            self._selected[part, mask] = tuple(found.values())
        return self._selected[part, mask]

    def word(self, form: Form | None) -> Word:
        """A chosen form with every reading of its text; for None, what the value may become."""
        key = (form.text, form.lemma, form.tag) if form else None
        if key not in self._words:
            if form:
                part = self.part_of(form)
            else:
                likely = (Part.NOUN, Part.ADJECTIVE, *self.parts)
                part = next(part for part in likely if part in self.parts)
            mask = 0
            for readings, each in self.parts.get(part, ()):
                if form is None or each.text == form.text:
                    mask |= readings
            shown = form or self.parts[part][0][1]
            personal = part is Part.PRESENT and tags.person(shown.tag) in "12"
            text = shown.text.lower()
            self._words[key] = Word(text, part, mask or ANY, shown.lemma.lower(), personal)
        return self._words[key]

    def inflected(self, form: Form, mask: int) -> Form | None:
        """The same lemma in one of these readings."""
        entries = self.parts[self.part_of(form)]
        fitting = [each for readings, each in entries if readings & mask]
        fitting = [each for each in fitting if each.tag] or fitting
        same = [each for each in fitting if each.lemma == form.lemma]
        # Lists give one word two lemmas, and two words one; the nearest spelling settles both.
        return max(same or fitting, key=lambda each: _shared(each.text, form.text), default=None)


def _guess_kind(text: str) -> str:
    """What the value of a slot that no lexicon describes plainly is; often unknown."""
    if _AMOUNT.fullmatch(text):
        return "count"
    if not text[:1].isupper():
        return ""
    first, *rest = text.lower().split()
    if first.rstrip(".") in _OPENS_A_PERSON:
        return "person"
    return "person" if not rest and (first in known_names.SURNAMES or first[-3:] == "ová") else ""


def _shared(a: str, b: str) -> int:
    """How many letters two texts begin alike, their endings aside."""
    return next((n for n in range(len(b) - 2, 0, -1) if a[:n] == b[:n]), 0)


def _usual_first(forms: tuple[Form, ...]) -> list[Form]:
    """Lemmas in their own order, and within each the variant forms ("v Karlínu") last."""
    if len(forms) == 1:
        return [*forms]
    lemmas = {lemma: n for n, lemma in enumerate(dict.fromkeys(form.lemma for form in forms))}
    return sorted(forms, key=lambda form: (lemmas[form.lemma], form.tag[14:] not in ("", "-")))


def paradigm(filler: Filler) -> Paradigm:
    found: Paradigm | None = filler.notes.get(filler.kind)
    # A filler that was copied with other forms still shares its notes.
    if found is None or found.forms is not filler.forms:
        found = filler.notes[filler.kind] = Paradigm(filler)
    return found


def starts_with_preposition(text: str) -> bool:
    """True of "U Fleků" and "od 100 do 200 Kč"."""
    word, _, rest = text.partition(" ")
    return bool(rest) and word.lower() in known.PREPOSITIONS
