"""Mention detectors, which list the phrases that say a value, and their registry."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from ..errors import unknown
from ..morphology import Morphology, get_morphology
from ..text import tokenize
from .lexicon import Slot
from .values import Inflector

ENTRY_POINTS = "cznlg.detectors"
# A phrase has as many spellings as the product of its words' forms; later words then stay fixed.
MAX_SPELLINGS = 4096


@dataclass(frozen=True)
class Query:
    """What a detector is asked. `words` holds every word that the text can contain."""

    slot: str
    value: str
    inflector: Inflector
    words: frozenset[str]
    # False for the lexicon's other values, which are only looked for as additions.
    wanted: bool = True

    @property
    def lang(self) -> str:
        return self.inflector.lexicon.lang

    @property
    def synonyms(self) -> tuple[str, ...]:
        return self.inflector.synonyms(self.slot, self.value)


Detector = Callable[[Query], Iterable[str]]
_REGISTRY: dict[str, Detector] = {}


def detector(name: str) -> Callable[[Detector], Detector]:
    """Register a function from a Query to phrases, under a name that lexicons can use."""

    def register(function: Detector) -> Detector:
        _REGISTRY[name] = function
        return function

    return register


def get_detector(name: str) -> Detector:
    if name not in _REGISTRY:
        from importlib.metadata import entry_points

        plugins = entry_points(group=ENTRY_POINTS)
        if name not in plugins.names:
            raise unknown("detector", name, {*_REGISTRY, *plugins.names})
        _REGISTRY[name] = plugins[name].load()
    return _REGISTRY[name]


def needs_words(slot: Slot) -> bool:
    """Whether any of a slot's detectors may look at `Query.words`."""
    return not {exact, synonyms, inflection}.issuperset(map(get_detector, slot.detectors))


@detector("exact")
def exact(query: Query) -> Iterator[str]:
    yield query.value


@detector("synonyms")
def synonyms(query: Query) -> Iterator[str]:
    yield from query.synonyms
    lexicon = query.inflector.lexicon
    if lexicon.slot(query.slot).kind == "count":
        yield from lexicon.words.numbers.get(query.value, ())


@detector("inflection")
def inflection(query: Query) -> Iterator[str]:
    inflector, slot, value = query.inflector, query.slot, query.value
    if inflector.key(slot, value) is None and not inflector.inflects(slot, value):
        yield from (form.text for form in inflector.forms(slot, value))
        return
    # Rules fill the gaps of a form list. The dictionary takes seconds to load, so it waits for a
    # value of the MR that a lexicalizer may inflect and no list covers.
    inflected = query.wanted and inflector.lexicon.slot(slot).delexicalize
    for form in inflector.forms(slot, value) if inflected else inflector.listed(slot, value):
        yield form.text
    for form in inflector.corrected(inflector.derived(slot, value, inflector.rules), value):
        yield form.text


@detector("lemma")
def lemma(query: Query) -> Iterable[str]:
    """Words with the value's lemmas: by the language's dictionary, or else by Stanza."""
    morphology = get_morphology(query.lang)
    if morphology.has_dictionary:
        return _same_lemmas(query, _dictionary_lemmas(morphology))
    return stanza(query)


@detector("stanza")
def stanza(query: Query) -> Iterator[str]:
    return _same_lemmas(query, _stanza_lemmas(query.lang))


Analyser = Callable[[Sequence[str]], list[frozenset[str]]]


@cache
def _dictionary_lemmas(morphology: Morphology) -> Analyser:
    return lambda words: [morphology.lemmas(word) for word in words]


@cache
def _stanza_lemmas(lang: str) -> Analyser:
    from ..morphology.stanza import StanzaLemmatizer

    lemmatizer = StanzaLemmatizer(lang)
    return lambda words: [frozenset([lemma]) for lemma in lemmatizer.lemmatize(words)]


@lru_cache(maxsize=4)
def _words_by_lemma(analyse: Analyser, words: frozenset[str]) -> dict[str, set[str]]:
    index = defaultdict(set)
    ordered = sorted(word for word in words if word.isalpha())
    for word, lemmas in zip(ordered, analyse(ordered), strict=True):
        for each in lemmas:
            index[each.lower()].add(word.lower())
    return dict(index)


def _same_lemmas(query: Query, analyse: Analyser) -> Iterator[str]:
    index = _words_by_lemma(analyse, query.words)
    negation = re.compile(query.inflector.lexicon.words.negation or "(?!)")
    for phrase in query.synonyms:
        tokens = tokenize(phrase)
        choices, spellings = [], 1
        for token, lemmas in zip(tokens, analyse(tokens), strict=True):
            base = token.lower()
            # Lemmatizers drop a negative prefix, but "not cheap" does not say "cheap".
            words = {
                word
                for each in (base, *lemmas)
                for word in index.get(each.lower(), ())
                if bool(negation.fullmatch(word)) == bool(negation.fullmatch(base))
            } | {base}
            if spellings * len(words) > MAX_SPELLINGS:
                words = {base}
            spellings *= len(words)
            choices.append([w.capitalize() if token[0].isupper() else w for w in sorted(words)])
        yield from map(" ".join, itertools.product(*choices))
