"""What a template word may be, told from word lists and endings alone."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache

from ...morphology import Form, get_morphology, tags
from . import vocabulary as known
from .features import (
    ANY,
    FEMININE,
    MASCULINE,
    MASCULINE_ANIMATE,
    NEUTER,
    PLURAL,
    SINGULAR,
    of_tag,
)


class Part(Enum):
    NOUN = "noun"
    NAME = "name"
    PRONOUN = "pronoun"
    ADJECTIVE = "adjective"
    RELATIVE = "relative"
    NUMBER = "number"
    ADVERB = "adverb"
    PREPOSITION = "preposition"
    PRESENT = "present"
    PAST = "past"
    PASSIVE = "passive"
    INFINITIVE = "infinitive"
    AUXILIARY = "auxiliary"
    REFLEXIVE = "reflexive"
    WEAK = "weak"
    # A comma or conjunction inside a phrase; the next four end a clause.
    JOINER = "joiner"
    COMMA = "comma"
    CONJUNCTION = "conjunction"
    SUBORDINATOR = "subordinator"
    STOP = "stop"
    OTHER = "other"


NOMINAL = (Part.NOUN, Part.NAME)


@dataclass(frozen=True, slots=True)
class Word:
    """A lower-case word with all the readings that it may have."""

    text: str
    part: Part
    mask: int = ANY
    lemma: str = ""
    # A verb in the first or second person, which has no noun for a subject.
    personal: bool = False
    # One for each lemma that a noun or adjective may be a form of, the likeliest first.
    paradigms: tuple[tuple[Form, ...], ...] = ()


_CLOSED = {
    word: part
    for part, listed in (
        (Part.ADVERB, known.ADVERBS),
        (Part.PREPOSITION, known.PREPOSITIONS),
        (Part.CONJUNCTION, known.CONJUNCTIONS),
        (Part.SUBORDINATOR, known.SUBORDINATORS),
        (Part.AUXILIARY, known.AUXILIARIES),
        (Part.WEAK, known.WEAK_PRONOUNS),
        (Part.PRONOUN, known.PRONOUNS),
        (Part.REFLEXIVE, ("se", "si")),
        (Part.COMMA, ",;:–—-()"),
        (Part.STOP, ".!?…"),
    )
    for word in listed
}
_LONGEST_WORD = 60
_IRREGULAR_PLURAL = {"je": "jsou", "není": "nejsou", "chce": "chtějí", "ví": "vědí", "jí": "jedí"}
_HARD = re.compile(r"(.{2,}?)(?:ý|á|é|ou|ého|ému|ém|ým|ých|ými)(koliv?|si|to)?")
_SOFT = re.compile(
    r"(.*(?:[^eěáa]n|[^o]š|jíc|ouc|[^cnr]íc|[áě]řsk|vac|ciz|třet))í(?:ho|mu|m|ch|mi)?"
)
_PAST = re.compile(r"(?:.*[aáeěiíyu]|(?:ne)?(?:\w*(?:moh|nalez|ved|nes|vez|řek|š)))l([aoiy]?)")
_PASSIVE = re.compile(
    r"(.+(?:ován|(?![áí]r).[^m]en|ěn|ázán|ítán|ávan|áván|dán|psán|slán|brán|volán|nut|kryt))([aoiy]?)"
)
_INFINITIVE = re.compile(
    r".*(?:[aáěíý]t|[^d]it|[^e]dit|[žzčšřlj]et|out|[íéáů]st|ézt|oci|oct|íct|íci)"
)
_ADVERB = re.compile(r".*(?:[^aáeěiíyouůrv]ně|ově|ivě|[sc]ky|[eě]ji|atně|avně|[oě]rně|itě|krát)")
_GENDERED = {
    "": (MASCULINE_ANIMATE | MASCULINE) & SINGULAR,
    "a": FEMININE & SINGULAR | NEUTER & PLURAL,
    "o": NEUTER & SINGULAR,
    "i": MASCULINE_ANIMATE & PLURAL,
    "y": (MASCULINE | FEMININE) & PLURAL,
}
# An inflected ending, and what may stand in its place in the lemma.
_NOUN_ENDINGS = tuple(
    (re.compile(ending + "$"), lemmas)
    for ending, lemmas in (
        (r"(?<=[^aeiouyáéíůýěr])([kc])(?:ů|ům)", (r"e\1", r"\1")),
        (r"ů|ům|em", ("", "o")),
        (r"ech", ("", "o")),
        (r"ách|ami|ám|ou", ("a",)),
        (r"(?:(?<=[eěá]n)|(?<=[sc]tv))í(?:ch|mi?)?", ("í",)),
        (r"(?<=[dtn])(?:í|ích|ím|ěmi)", ("ě", "", "í")),
        (r"í|ích|ím|emi", ("e", "", "í")),
        (r"(?:(?<=[čnvlřšžjmbd]k)|(?<=[rvi]n)|(?<=ur))[yu]", ("a", "")),
        (r"[yu]", ("", "a", "o")),
        (r"(?:(?<=oj)|(?<=[ai]č))[ei]", ("",)),
        (r"(?<=[dtn])ě", ("ě", "a", "", "o")),
        (r"[eěi]", ("e", "", "a")),
        (r"a", ("a", "o")),
        (r"(?<=[^aeiouy])e([kbn])", (r"\1a", r"e\1", r"\1o")),
        (r"", ("", "a", "o")),
    )
)


@lru_cache(maxsize=8192)
def analyse(token: str) -> Word:
    """The likeliest part of speech of a token, with its readings."""
    word = token.lower()
    if word in _CLOSED:
        neuter = word in ("to", "toto", "tohle")
        return Word(word, _CLOSED[word], NEUTER & SINGULAR if neuter else ANY)
    if not word[:1].isalpha():
        return Word(word, Part.NUMBER if word[:1].isdigit() else Part.OTHER)
    verb = _present(word.removesuffix("-li"))
    if verb and verb.lemma:
        return verb
    if word in _determiners():
        return _agreeing(word, _determiners()[word])
    if word in _nouns():
        return _noun(word, _nouns()[word])
    return verb or _by_ending(word)


def inflected(word: Word, mask: int, was: int = ANY) -> str | None:
    """A word in one of the readings of `mask`; `was` narrows what an unknown noun may be."""
    if word.part in (Part.NOUN, Part.ADJECTIVE, Part.RELATIVE):
        forms = likeliest_paradigm(word, was)
        return next((form.text for form in forms if of_tag(form.tag) & mask), None)
    if word.part is Part.PRESENT:
        return _plural(word.text) if word.mask & SINGULAR else _singular(word.text)
    stem = word.text.rstrip("aoiy")
    ending = next(ending for ending, genders in _GENDERED.items() if genders & mask)
    if word.part is Part.PAST:
        stem = re.sub("še?l$", "šl" if ending else "šel", stem) if stem[-4:] != "yšel" else stem
    return stem + ending


def likeliest_paradigm(word: Word, was: int) -> tuple[Form, ...]:
    """The forms of the likeliest lemma that has this word in one of these readings."""
    return next((forms for forms in word.paradigms if readings_of(word.text, forms) & was), ())


def readings_of(text: str, forms: tuple[Form, ...]) -> int:
    """Every reading that a text has in a paradigm."""
    mask = 0
    for form in forms:
        if form.text == text:
            mask |= of_tag(form.tag)
    return mask


def _by_ending(word: str) -> Word:
    if match := _HARD.fullmatch(word):
        # Of the words in -ou, those like "zahradou" are nouns.
        noun = word.endswith("ou") and not re.search("(n|v|[sczlhd]k|jak|tak|[lrtdhc]|ch)ou$", word)
        if not noun and (forms := _forms(match[1] + "ý", "APC", match[2] or "")):
            return _agreeing(word, forms)
    if (match := _SOFT.fullmatch(word)) and (forms := _forms(match[1] + "í", "APC")):
        return _agreeing(word, forms)
    if (match := _PAST.fullmatch(word)) and not word.endswith("tel"):
        return Word(word, Part.PAST, _GENDERED[match[1]])
    if match := _PASSIVE.fullmatch(word):
        return Word(word, Part.PASSIVE, _GENDERED[match[2]])
    if _INFINITIVE.fullmatch(word) or word == "jet":
        return Word(word, Part.INFINITIVE)
    if _ADVERB.fullmatch(word):
        return Word(word, Part.ADVERB)
    ending, lemmas = next(rule for rule in _NOUN_ENDINGS if rule[0].search(word))
    guesses = (_forms(ending.sub(lemma, word, count=1)) for lemma in lemmas)
    return _noun(word, tuple(forms for forms in guesses if readings_of(word, forms)))


def _agreeing(word: str, forms: tuple[Form, ...]) -> Word:
    lemma = forms[0].lemma
    part = Part.RELATIVE if lemma == "který" else Part.ADJECTIVE
    return Word(word, part, readings_of(word, forms) or ANY, lemma, paradigms=(forms,))


def _noun(word: str, paradigms: tuple[tuple[Form, ...], ...]) -> Word:
    mask = 0
    for forms in paradigms:
        mask |= readings_of(word, forms)
    lemma = paradigms[0][0].lemma if paradigms else word
    return Word(word, Part.NOUN, mask or ANY, lemma, paradigms=paradigms)


def _forms(lemma: str, parts: str = "N", suffix: str = "") -> tuple[Form, ...]:
    """A lemma's forms, if the rules take it for one of these parts of speech."""
    if not 0 < len(lemma) <= _LONGEST_WORD:
        return ()
    forms = get_morphology("cs", dictionary=False).forms(lemma, "word")
    return tuple(
        Form(form.text + suffix, lemma + suffix, form.tag)
        for form in forms
        if tags.pos(form.tag) in parts
    )


@cache
def _nouns() -> dict[str, tuple[tuple[Form, ...], ...]]:
    table: dict[str, tuple[tuple[Form, ...], ...]] = {}
    for lemma in sorted(known.NOUNS):
        forms = _forms(lemma)
        for text in {lemma} | {form.text for form in forms}:
            table[text] = (*table.get(text, ()), forms) if forms else table.get(text, ())
    return table


@cache
def _determiners() -> dict[str, tuple[Form, ...]]:
    paradigms = [_forms(lemma, "APC") for lemma in sorted(known.DETERMINERS)]
    return {form.text: forms for forms in paradigms for form in forms}


def _plural(verb: str) -> str:
    base = verb.removeprefix("ne")
    if verb in _IRREGULAR_PLURAL or base in _IRREGULAR_PLURAL:
        return _IRREGULAR_PLURAL.get(verb) or "ne" + _IRREGULAR_PLURAL[base]
    if base in known.PRESENT_IN_EJI:
        return verb[:-1] + ("ějí" if verb[-2] in "dtn" else "ejí")
    for ending, plural in (("á", "ají"), ("je", "jí"), ("ůže", "ohou"), ("e", "ou")):
        if verb.endswith(ending):
            return verb.removesuffix(ending) + plural
    return verb


def _singular(verb: str) -> str:
    for form in (verb, verb.removeprefix("ne")):
        if form in _listed_verbs() and _listed_verbs()[form].lemma != "lze":
            return verb.removesuffix(form) + _listed_verbs()[form].lemma
    for ending, singular in (("ají", "á"), ("ují", "uje"), ("ejí", "í"), ("ějí", "í")):
        if verb.endswith(ending):
            return verb.removesuffix(ending) + singular
    return verb


@cache
def _listed_verbs() -> dict[str, Word]:
    """Present-tense forms; the lemma here is the third person singular."""
    table = {}
    for verb in sorted(known.PRESENT | known.PRESENT_IN_EJI | {"je", "není", "bude", "lze"}):
        plural = _plural(verb)
        both = verb.endswith("í") and verb not in _IRREGULAR_PLURAL
        first_person = verb[:-1] + "u" if verb.endswith("e") else verb + "m"
        if verb not in ("je", "není", "lze"):
            table[first_person] = Word(first_person, Part.PRESENT, ANY, verb, personal=True)
        table[plural] = Word(plural, Part.PRESENT, PLURAL, verb)
        table[verb] = Word(verb, Part.PRESENT, ANY if both else SINGULAR, verb)
    for word in ("mohu", "chci", "přeji"):
        table[word] = Word(word, Part.PRESENT, ANY, word, personal=True)
    table["můžou"] = table["mohou"]
    return table


def _present(word: str) -> Word | None:
    """A present or imperative verb; it has a lemma only where it is listed, and so certain."""
    if listed := _listed_verbs().get(word) or _listed_verbs().get(word.removeprefix("ne")):
        return Word(word, Part.PRESENT, listed.mask, listed.lemma, listed.personal)
    if re.search(r"([^aouy]te|[áíe]me|uj[iu]|[áíý]vám)$", word):
        return Word(word, Part.PRESENT, personal=True)
    if re.search(r"(uje|[áíý]vá)$", word):
        return Word(word, Part.PRESENT, SINGULAR)
    if re.search(r"..[aueě]jí$", word):
        return Word(word, Part.PRESENT, PLURAL)
    return None
