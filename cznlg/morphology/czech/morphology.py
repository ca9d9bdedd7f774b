"""The Czech implementation of the morphology interface."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain

from ...errors import InputError
from ...text import CACHED, normalize, tokenize
from ..base import Form, Morphology
from ..morphodita import Morphodita, no_tagger
from . import places, prepositions
from .adjectives import CLOSED_CLASS
from .analyser import Analyser
from .known_names import ENGLISH
from .known_nouns import STEMS
from .parts import Group, Words, spell
from .phrases import parse

MAX_PHRASE_LENGTH = 1000
_NOUN_OR_VERB = re.compile(r"(?:stát|(?:ná|vz)?růst|obrat)\b")
_CLITICS = ("se", "si")


class CzechMorphology(Morphology):
    """Inflects with a MorphoDiTa model where it is given one, and by rule where that is silent."""

    def __init__(self, model: Morphodita | None = None) -> None:
        super().__init__("cs")
        self._model = model
        self._analyser = Analyser(model)
        self._forms = lru_cache(CACHED)(self._all_forms)
        # A place is parsed for its forms, and at once again for its preposition.
        self._parse = lru_cache(64)(partial(parse, analyser=self._analyser))

    def forms(self, phrase: str, kind: str = "") -> tuple[Form, ...]:
        return self._forms(_checked(phrase), kind)

    def stems(self, phrase: str, kind: str = "") -> tuple[str, ...] | None:
        # A name keeps its number, but a common word may change whole: člověk, lidé.
        if kind == "word" or not phrase[:1].isupper() or len(phrase) > MAX_PHRASE_LENGTH:
            return None
        return tuple(map(_stem, tokenize(phrase)))

    def inflect(self, phrase: str, case: int, kind: str = "") -> Form:
        if not 1 <= case <= 7:
            raise InputError(f"Unknown case {case}. Czech has cases 1 to 7.")
        phrase = _checked(phrase)
        # Asking for a case settles that stát and růst are nouns.
        if not _NOUN_OR_VERB.match(phrase) and (verb_forms := self._verb_forms(phrase, kind)):
            return Form(phrase, phrase, verb_forms[0].tag)
        return _usual(phrase, *self._parse(phrase, kind), case)

    def place_preposition(self, phrase: str) -> str:
        """Either v or na; nothing for a name that brings its own preposition (U Fleků)."""
        return _preposition(*self._parse(_checked(phrase), "place"))

    def where(self, phrase: str) -> Form:
        phrase = _checked(phrase)
        text, group = self._parse(phrase, "place")
        form = _usual(phrase, text, group, 6)
        if preposition := _preposition(text, group):
            adverbial = f"{self.vocalize(preposition, form.text)} {form.text}"
            return Form(adverbial, phrase, form.tag, form.source)
        return form

    def vocalize(self, preposition: str, next_word: str) -> str:
        return prepositions.vocalize(preposition, next_word)

    @property
    def has_dictionary(self) -> bool:
        return self._model is not None and self._model.path is not None

    @property
    def is_loaded(self) -> bool:
        return not (self._model and self._model.path) or self._model.is_loaded

    @property
    def dictionary_name(self) -> str:
        return self._model.path.name if self._model and self._model.path else ""

    @property
    def has_tagger(self) -> bool:
        return bool(self._model and self._model.path and self._model.path.suffix == ".tagger")

    def lemmas(self, word: str) -> frozenset[str]:
        if self._model is None or self._model.path is None:
            return frozenset()
        readings = self._model.analyze(normalize(word))
        return frozenset(self._model.raw_lemma(lemma) for lemma, _ in readings)

    def paradigm(self, lemma: str, text: str) -> tuple[Form, ...]:
        model = self._model
        if model is None or model.path is None:
            return ()
        # The text picks among homonyms; variants other than "-" and 1 are rare or colloquial.
        full = {each for each, _ in model.analyze(text) if model.raw_lemma(each) == lemma}
        return tuple(
            Form(form, lemma, tag, "dictionary")
            for each in sorted(full)
            for form, tag in model.generate(each, "?????????????-[-1]")
        )

    def tag(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        if self._model is None:
            raise no_tagger("MorphoDiTa is turned off")
        return self._model.tag(tokens)

    def _all_forms(self, phrase: str, kind: str) -> tuple[Form, ...]:
        if verb_forms := self._verb_forms(phrase, kind):
            return verb_forms
        text, group = self._parse(phrase, kind)
        if group is None:
            return (Form(phrase, phrase),)
        cases = [case for slot in group.slots for case in spell(phrase, text, group, slot)]
        return tuple(chain.from_iterable(cases))

    def _verb_forms(self, phrase: str, kind: str) -> tuple[Form, ...]:
        """The forms of a phrase that starts with a verb, without its clitic; else none."""
        if kind not in ("", "word") or not phrase[:1].islower():
            return ()
        words = [word for word in phrase.split() if word not in _CLITICS]
        if not words or not ENGLISH.isdisjoint(words):
            return ()
        index = 0
        while index < len(words) - 1 and self._analyser.is_uninflected(words[index]):
            index += 1
        before, verb, after = words[:index], words[index], phrase.split()
        after = after[after.index(verb) + 1 :]
        # Only a clitic right after the verb is its own: in "dát si kávu se šlehačkou" se is not.
        after = after[1:] if after and after[0] in _CLITICS else after
        return tuple(
            Form(" ".join([*before, form, *after]), phrase, tag, source)
            for form, tag, source in self._analyser.verb_forms(verb)
        )


def _checked(phrase: str) -> str:
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise InputError(
            f"Cannot inflect {phrase[:30]!r}...: it has {len(phrase):,} characters, "
            f"and the limit is {MAX_PHRASE_LENGTH:,}."
        )
    return normalize(phrase)


def _stem(token: str) -> str:
    """A change reaches four letters into a word (Kámen, Kamene), seldom its first (Čest, Cti)."""
    word = token.lower().partition("-")[0] or "-"
    if STEMS.get(word, word)[0] != word[0]:
        return ""
    regular = len(word) > 5 and word not in CLOSED_CLASS
    return word[: min(len(word) - 4, 3) if regular else 1]


def _usual(phrase: str, text: Words, group: Group | None, case: int) -> Form:
    if group is None:
        return Form(phrase, phrase)
    return spell(phrase, text, group, next(iter(group.slots)))[case - 1][0]


def _preposition(text: Words, group: Group | None) -> str:
    if not text.words or (
        text.words[0].lower() in prepositions.PREPOSITIONS and len(text.words) > 1
    ):
        return ""
    return places.preposition(text, group)
