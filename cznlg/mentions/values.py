"""A value's forms: from the lexicon first, then from the language's morphology."""

import re
from dataclasses import replace

from ..morphology import Form, Morphology, get_morphology, parse_case
from ..text import NUMBER, placeholder, tokenize
from .lexicon import Lexicon, spell_out

# A number, or the token that stands in for one while the decoder writes the value around it.
NUMERAL = re.compile(rf"X-\w+_\d+\b|(?<![\w-]){NUMBER.pattern}[a-z]?(?!\w)")
UNINFLECTED = ("count", "verbatim", "boolean")
_CASE = 4  # position in a tag


class Inflector:
    def __init__(self, lexicon: Lexicon, dictionary: bool = True) -> None:
        self.lexicon = lexicon
        self.morphology = get_morphology(lexicon.lang, dictionary=dictionary)
        self.rules = get_morphology(lexicon.lang, dictionary=False)
        self._keys = {
            name: {value.casefold(): value for value in (*slot.values, *slot.forms)}
            for name, slot in lexicon.slots.items()
        }
        self._numbered = {name for name, keys in self._keys.items() if "_" in "".join(keys)}
        self._corrections = {
            phrase: _cases(phrase, asked) for phrase, asked in lexicon.forms.items()
        }

    def key(self, slot: str, value: str) -> str | None:
        """The lexicon's entry for a value, in which `_` may stand for each of its numbers."""
        if not (keys := self._keys.get(slot)):
            return None
        found = keys.get(value.casefold())
        if not found and slot in self._numbered:
            return keys.get(NUMERAL.sub("_", value).casefold())
        return found

    def listed(self, slot: str, value: str) -> tuple[Form, ...]:
        """The forms that a surface-form list gives."""
        if (key := self.key(slot, value)) is None:
            return ()
        rows = self.lexicon.slot(slot).forms.get(key, ())
        return tuple(
            Form(_numbered(form, value), _numbered(lemma, value), tag, "lexicon")
            for lemma, form, tag in rows
        )

    def synonyms(self, slot: str, value: str) -> tuple[str, ...]:
        """The base forms of the phrases that say a value; the value itself if none is listed."""
        key = self.key(slot, value)
        if key is None:
            return (value,)
        entry = self.lexicon.slot(slot)
        listed: list[str] = []
        for phrase in entry.values.get(key, ()):
            # "@cheap" borrows the phrases of another value.
            borrowed = entry.values.get(phrase[1:]) if phrase.startswith("@") else None
            listed += spell_out(borrowed or (phrase,))
        phrases = (*listed, *(row[0] for row in entry.forms.get(key, ())))
        return tuple(_numbered(phrase, value) for phrase in dict.fromkeys(phrases or (key,)))

    def inflects(self, slot: str, value: str) -> bool:
        """Whether a morphology has anything to say of the value."""
        if self.lexicon.slot(slot).kind in UNINFLECTED or value == placeholder(slot):
            return False
        phrases = "".join(self.synonyms(slot, value))
        return any(map(str.isalpha, NUMERAL.sub("", phrases)))

    def stems(self, slot: str, value: str) -> tuple[str, ...] | None:
        """`Morphology.stems`, for a value of which the lexicon has nothing to say."""
        if value in self._corrections or self.key(slot, value) is not None:
            return None
        kind = self.lexicon.slot(slot).kind
        if kind == "count" and value in self.lexicon.words.numbers:
            return None
        if kind in UNINFLECTED:
            return tuple(map(str.lower, tokenize(value)))
        return self.morphology.stems(value, kind)

    def derived(self, slot: str, value: str, morphology: Morphology) -> tuple[Form, ...]:
        """The forms that a morphology gives for the value's synonyms."""
        kind, phrases = self.lexicon.slot(slot).kind, self.synonyms(slot, value)
        if not self.inflects(slot, value):
            return tuple([Form(phrase, phrase) for phrase in phrases])
        return tuple([form for phrase in phrases for form in morphology.forms(phrase, kind)])

    def forms(self, slot: str, value: str) -> tuple[Form, ...]:
        """The forms in which a value may be written."""
        forms = self.listed(slot, value) or self.derived(slot, value, self.morphology)
        return self.corrected(forms, value)

    def corrected(self, forms: tuple[Form, ...], value: str = "") -> tuple[Form, ...]:
        """The forms after the lexicon's corrections, which are for a phrase's own number."""
        if not self._corrections:
            return forms
        result: list[Form] = []
        for lemma in dict.fromkeys(form.lemma for form in forms):
            own = [form for form in forms if form.lemma == lemma]
            cases = self._corrections.get(lemma) or self._corrections.get(value, {})
            head = own[0].tag[:_CASE] if own[0].tag[:1] in ("N", "A") else "NNXS"
            tags = {head + str(case): text for case, text in cases.items()}
            tail = own[0].tag[_CASE + 1 :] or "-----A----"
            kept = [form for form in own if form.tag[: _CASE + 1] not in tags]
            fixed = [Form(text, lemma, tag + tail, "lexicon") for tag, text in tags.items()]
            result += kept + fixed
        return tuple(dict.fromkeys(result))

    def inflect(self, phrase: str, case: int, kind: str = "") -> Form:
        if case in self._corrections.get(phrase, {}):
            return Form(self._corrections[phrase][case], phrase, source="lexicon")
        for name, slot in self.lexicon.slots.items():
            if slot.forms:
                for form in self.listed(name, phrase):
                    if form.lemma == phrase and form.tag[_CASE : _CASE + 1] == str(case):
                        return form
        return self.morphology.inflect(phrase, case, kind)

    def where(self, phrase: str) -> Form:
        """The place adverbial with its preposition."""
        if text := self.lexicon.forms.get(phrase, {}).get("where"):
            return Form(text, phrase, source="lexicon")
        form = self.morphology.where(phrase)
        locative = self.inflect(phrase, 6, "place")
        if locative.source == "lexicon" and (preposition := self.preposition(phrase)):
            preposition = self.rules.vocalize(preposition, locative.text)
            return replace(locative, text=f"{preposition} {locative.text}")
        return form

    def preposition(self, phrase: str, listed: bool = False) -> str:
        """The preposition that says "at this place", not vocalized.

        A value with `listed` forms is spared the loading of the dictionary.
        """
        if text := self.lexicon.forms.get(phrase, {}).get("where"):
            return self.rules.vocalize(_own_preposition(phrase, text), "a")
        return (self.rules if listed else self.morphology).place_preposition(phrase)


def _cases(phrase: str, asked: dict[str, str]) -> dict[int, str]:
    cases = {parse_case(case): text for case, text in asked.items() if case != "where"}
    if _own_preposition(phrase, asked.get("where", "")):
        cases.setdefault(6, asked["where"].partition(" ")[2])
    return cases


def _own_preposition(phrase: str, where: str) -> str:
    """The first word of a place adverbial, unless it belongs to the name, as in U Fleků."""
    return where.split()[0].lower() if len(where.split()) > len(phrase.split()) else ""


def _numbered(phrase: str, value: str) -> str:
    if "_" not in phrase:
        return phrase
    numbers = iter(NUMERAL.findall(value))
    return re.sub(r"(?<!\w)_(?!\w)", lambda match: next(numbers, match[0]), phrase)
