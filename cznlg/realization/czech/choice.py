"""The forms of a value that its context allows, the best guess first."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ...morphology import Form, tags
from ..syntax import Filler
from . import vocabulary as known
from .features import (
    ACC,
    ANY,
    CASES,
    FEMININE,
    GEN,
    NEUTER,
    NOM,
    PLURAL,
    SINGULAR,
    VOC,
    cases_of,
    genders_of,
    numbers_of,
    of_tag,
)
from .government import bare_nouns, cases, head_after, phrase_start, subject_before
from .numerals import counted, number_class, phrase_case
from .sentence import Clause, Sentence
from .values import Paradigm, paradigm, starts_with_preposition
from .words import NOMINAL, Part, analyse

_ENDING = re.compile(r"(ov|n)?[aáeéěiíoyýuů]+(ch|mi?|ho|mu)?$")
_THERE = ("tu", "zde", "tam", "tady", "kde")
_VERBS = (Part.INFINITIVE, Part.PRESENT, Part.PAST)


def fitting(s: Sentence, index: int, filler: Filler) -> tuple[Form, ...]:
    value, members = paradigm(filler), s.members(index)
    if Part.NAME in value.parts:
        forms = _nouns(s, members[0], index, value, Part.NAME)
    elif Part.NUMBER in value.parts or len(value.parts) == 1 == len(value.forms):
        forms = list(value.forms)
    else:
        forms = _words(s, members, index, value)
    if index != members[0]:
        forms = _like(s, members[0], value, forms)
    # A form without a tag fits every case, so it stands in only for one that is not listed.
    forms = [form for form in forms if form.tag] or forms or list(value.forms)
    if len(forms) > 1:
        forms = [form for form in forms if not _doubles(s, index, form)] or forms
    distinct: dict[str, Form] = {}
    for form in forms:
        distinct.setdefault(form.text, form)
    return tuple(distinct.values())


def _wanted(s: Sentence, start: int, head: int, mask: int, written: int = 0) -> list[int]:
    """The sets of readings that a phrase may take, the likeliest first."""
    allowed: Iterable[int] = (CASES[written - 1],) if written else cases(s, start, head)
    for at in range(head - 1, start - 1, -1):
        if s.words[at].part is Part.NUMBER:
            filler = s.filler(at)
            if size := number_class(filler.value if filler else s.words[at].text):
                if not s.filler(head) and filler:
                    # The template's noun may be written for another number; agree() mends both.
                    options = (size, "few", "many", "one")
                    case = phrase_case(s, start, head, mask)
                    return [
                        mask & counted(each, case) for each in options if mask & counted(each, case)
                    ][:1] or [mask]
                allowed = [counted(size, cases_of(each)) for each in allowed if each]
            break
    wanted: list[int] = []
    taken = 0
    for each in allowed:
        # A case comes twice when the verb's number is tried first, and then that is enough.
        if each & mask and not each & taken:
            wanted += [both for n in (SINGULAR, PLURAL) if (both := each & n & mask)]
            taken |= each
    return wanted


def _nouns(s: Sentence, first: int, index: int, value: Paradigm, part: Part) -> list[Form]:
    filler = s.filler(index)
    written = filler.case if filler else 0
    start, mask = phrase_start(s, first, s.words[first].mask)
    if index != first:
        mask = cases_of(mask)
    wanted = _wanted(s, start, first, mask, written) or _wanted(s, start, first, ANY, written)
    return [form for each in wanted for form in value.select(part, each)]


def _words(s: Sentence, members: list[int], index: int, value: Paradigm) -> list[Form]:
    """The forms of a value that may be a noun, an adjective, a verb or an adverb."""
    first, filler = members[0], s.filler(index)
    written = filler.case if filler else 0
    has_noun = Part.NOUN in value.parts
    attributes = _attributes(s, members, value, written) if Part.ADJECTIVE in value.parts else []
    if attributes and not has_noun:
        return attributes
    before = s.words[first - 1]
    if before.part is Part.ADVERB and s.words[first - 2].part is Part.PREPOSITION:
        before = s.words[first - 2]
    nouns = _nouns(s, first, index, value, Part.NOUN) if has_noun else []
    clause = s.clause(first)
    verbs, certain = _verbs(s, clause, members, value)
    if attributes:
        if certain and clause.subordinate and before.part is not Part.PREPOSITION:
            return verbs + attributes
        # "Večerní menu", but "na večeři děti nepouštějí".
        noun = s.words[members[-1] + 1]
        compound = noun.part is Part.NOUN and noun.lemma not in known.PEOPLE
        return attributes + nouns if compound else nouns + attributes
    fixed = [*value.select(Part.OTHER)]
    if written or before.part in (Part.PREPOSITION, Part.NUMBER):
        return nouns + fixed or _elliptic(s, first, value, written)
    modified = has_noun and phrase_start(s, first, s.words[first].mask)[0] < first
    if modified and before.text not in known.MODAL_ADJECTIVES:
        return nouns
    if certain:
        return verbs
    if has_noun:
        return nouns + verbs + fixed
    return _predicates(s, clause, members, value) + fixed + verbs


def _attributes(s: Sentence, members: list[int], value: Paradigm, written: int) -> list[Form]:
    """The adjectives that agree with a noun after the value."""
    head, mask = head_after(s, members[-1])
    if head < 0:
        return []
    if (other := s.filler(head)) and s.words[head].part is Part.NOUN:
        # In "levné večerní menu", the next value is an attribute too.
        further, its_mask = head_after(s, head)
        compound = further == head + 1 and not s.filler(further)
        thing = s.words[further].lemma not in known.PEOPLE
        if compound and thing and Part.ADJECTIVE in paradigm(other).parts:
            head, mask = further, its_mask
    start, mask = phrase_start(s, members[0], mask)
    wanted = _wanted(s, start, head, mask, written)
    if not wanted and Part.NOUN not in value.parts:
        if s.words[head].part is Part.NAME or s.words[head].lemma in known.PEOPLE:
            return []
        wanted = [mask & ~VOC]
    forms = [form for each in wanted for form in value.select(Part.ADJECTIVE, each)]
    return _collocated(s, members[0], head, forms)


def _elliptic(s: Sentence, first: int, value: Paradigm, written: int = 0) -> list[Form]:
    """The adjectives for a noun that is left out: "Chcete levnou?"."""
    start, mask = phrase_start(s, first)
    earlier = (w.mask for w in reversed(s.words[:first]) if w.lemma in known.CLASSIFIERS)
    gender = genders_of(next(earlier, FEMININE))
    return [
        form
        for each in _wanted(s, start, first, mask, written)
        for part in (each & gender, each)
        for form in value.select(Part.ADJECTIVE, part)
    ]


def _verbs(
    s: Sentence, clause: Clause, members: list[int], value: Paradigm
) -> tuple[list[Form], bool]:
    """The verb forms that fit, and whether nothing but a verb does."""
    if not any(part in value.parts for part in _VERBS):
        return [], False
    others = [at for at in range(clause.start, clause.end) if not members[0] <= at <= members[-1]]
    parts = {s.words[at].part for at in others}
    verb = next((s.words[at].text for at in others if s.words[at].part in _VERBS[1:]), "")
    reflexive = s.words[clause.reflexive].text
    infinitives = [*value.select(Part.INFINITIVE)]
    # One does a thing once, so a prefixed verb goes before its base: "naobědvat", "obědvat".
    bases = [form.text for form in infinitives]
    infinitives.sort(key=lambda form: any(b != form.text and b.endswith(form.text) for b in bases))
    if Part.INFINITIVE in parts:
        return (infinitives if known.MOTION.match(s.words[clause.infinitive].text) else []), False
    if verb:
        possible = any(s.words[at].text in known.MODAL_ADJECTIVES for at in others)
        if known.MODAL.match(verb) or possible or (reflexive == "se" and verb[-2:] in ("dá", "lo")):
            return infinitives, not verb.endswith("lo") or verb.endswith(
                ("dalo", "hlo")
            ) or possible
        if known.WISH.match(verb) or known.MOTION.match(verb):
            return infinitives, reflexive == "se" or bool(known.MOTION.match(verb))
        return [], False
    if Part.AUXILIARY in parts:
        past = [*value.select(Part.PAST, PLURAL), *value.select(Part.PAST)]
        return past, bool(past)
    present = [f for f in value.select(Part.PRESENT) if tags.subpos(f.tag) != "i"]
    # With no subject in sight, the one who acts is the listener.
    present.sort(key=lambda form: (tags.person(form.tag) != "2", tags.number(form.tag) != "P"))
    earlier = s.before(clause) if clause.opener in (Part.CONJUNCTION, Part.COMMA) else None
    if earlier and s.words[earlier.end - 1].part is Part.INFINITIVE and not clause.subordinate:
        return infinitives + present, bool(infinitives)
    needs_verb = clause.subordinate or bool(parts & {Part.REFLEXIVE, Part.ADVERB})
    if clause.opener is Part.STOP and s.words[clause.start].part is Part.PREPOSITION:
        needs_verb = True
    fragment = all(s.words[at].text in ("i", "také", "třeba", "spíše", "jen") for at in others)
    return present, needs_verb and not fragment and bool(present)


def _predicates(s: Sentence, clause: Clause, members: list[int], value: Paradigm) -> list[Form]:
    """An adjective without a noun after it, or an adverb."""
    first, before = members[0], s.words[members[0] - 1]
    adverbs = [form for form in value.select(Part.ADVERB) if not _is_degree(form, value)]
    states = [form for form in adverbs if form.text.endswith("o")]
    phrases = [form for form in adverbs if " " in form.text]
    manners = [form for form in adverbs if form not in states and form not in phrases]
    if before.text in ("něco", "nic"):
        return [*value.select(Part.ADJECTIVE, GEN & NEUTER & SINGULAR), *phrases]
    if s.words[members[-1] + 1].part is Part.ADJECTIVE and not clause.copula:
        manners = [*value.select(Part.ADVERB)]
    governing = clause
    while not governing.has_verb and governing.opener in (Part.COMMA, Part.CONJUNCTION):
        if (earlier := s.before(governing)) is None:
            break
        governing = earlier
    if before.part is Part.NOUN and (not governing.copula or first < clause.verb):
        start, mask = phrase_start(s, first - 1, before.mask)
        wanted = _wanted(s, start, first - 1, mask) or [mask]
        forms = [form for each in wanted for form in value.select(Part.ADJECTIVE, each)]
        forms = _collocated(s, first, first - 1, forms)
        governed = s.words[start - 1].part is Part.PREPOSITION and clause.has_verb
        return manners + forms + phrases if governed else forms + manners + phrases
    if not governing.copula:
        verb = s.words[governing.verb].text
        objects = bare_nouns(s, clause, clause.start, first)
        if objects and verb.removeprefix("ne") in ("má", "mají", "máme"):
            # "Ceny má nízké".
            forms = [*value.select(Part.ADJECTIVE, s.words[objects[-1]].mask & ACC)]
            return _collocated(s, first, objects[-1], forms) + phrases
        wanting = not verb or known.WISH.match(verb) or verb.startswith(("hled", "prefer", "upřed"))
        elliptic = _collocated(s, first, -1, _elliptic(s, first, value))
        return elliptic + manners + phrases if wanting else manners + phrases + elliptic
    subject, mask, sure = _subject(s, governing)
    forms = [*value.select(Part.ADJECTIVE, mask)]
    if not sure:
        forms += value.select(Part.ADJECTIVE, NOM & numbers_of(s.words[governing.verb].mask))
    forms = _collocated(s, first, subject, forms)
    if sure:
        return forms + phrases
    # "Je tu levno" has a place and no subject.
    there = s.words[clause.start].part is Part.PREPOSITION or any(
        s.words[at].text in _THERE for at in range(clause.start - 1, clause.end)
    )
    if there and s.words[clause.verb].mask & SINGULAR:
        return states + forms + phrases
    return forms + states + phrases


def _subject(s: Sentence, clause: Clause) -> tuple[int, int, bool]:
    """A copula's subject, the readings of its predicate, and whether the clause itself has it."""
    number = s.words[clause.verb].mask
    current: Clause | None = clause
    while current:
        at = subject_before(s, current, current.end) if not current.personal else -1
        if at < 0 and current is not clause:
            # The subject may be what an earlier clause found or named.
            named = range(current.start, current.end)
            at = next((i for i in named if s.words[i].lemma in known.CLASSIFIERS), -1)
        if at >= 0:
            word, filler = s.words[at], s.filler(at)
            start, mask = phrase_start(s, at, word.mask)
            if s.words[start].part is Part.NUMBER and not mask & NOM and current is clause:
                return at, mask & GEN & PLURAL, True
            gender = genders_of(mask & NOM & number or mask)
            sure = current is clause and gender != ANY
            if gender == ANY:
                gender = genders_of(analyse(filler.noun).mask) if filler and filler.noun else NEUTER
            if word.part is Part.RELATIVE:
                at = next(
                    (
                        i
                        for i in range(at, -1, -1)
                        if s.words[i].part is Part.NOUN and s.words[i].lemma in known.CLASSIFIERS
                    ),
                    -1,
                )
            fits = (
                gender & NOM & (numbers_of(mask & NOM) if current is clause else numbers_of(number))
            )
            if fits and (current is clause or gender & number):
                return at, fits & number or fits, sure
        current = s.before(current)
    return -1, NOM & number & (FEMININE if number & FEMININE else ANY), False


def _is_degree(adverb: Form, value: Paradigm) -> bool:
    """The adverb "středně" says nothing without the adjective that it has in "středně drahý"."""
    return any(form.text.startswith(adverb.text + " ") for form in value.select(Part.ADJECTIVE))


def _collocated(s: Sentence, index: int, head: int, forms: list[Form]) -> list[Form]:
    """Prices are high or low, and hotels dear or cheap; "cenově" is said once."""
    if len(forms) < 2:
        return forms
    noun = s.words[head].lemma if head >= 0 else ""
    near = {
        _stem(word.text)
        for word in s.words[max(index - 1, 0) : index] + s.words[index + 1 : head + 1]
    }
    near.add(_stem(noun))
    measure = noun in known.MEASURES
    qualified = s.words[index - 1].text.endswith("ově")
    graded = s.words[index - 1].text in known.DEGREE_ADVERBS
    ranked = []
    for form in forms:
        degree, ordinary, opening = _adjective_class(form.lemma)
        if opening and opening in near:
            continue
        if measure:
            # "Nízké ceny", but "levná cenová kategorie" as often as "nízká".
            rank = 2 if opening else 0 if degree and noun == "cena" else 1
        elif degree and not qualified:
            continue
        else:
            rank = 2 if qualified and opening else int(ordinary != qualified)
        if graded and (opening or tags.feature(form.tag, "degree") == "2"):
            rank += 2
        ranked.append((rank, form))
    if not ranked:
        return forms
    # The best guess keeps the reading that came first.
    reading = of_tag(forms[0].tag)
    ranked.sort(key=lambda pair: (not of_tag(pair[1].tag) & reading, pair[0]))
    return [form for _, form in ranked]


@lru_cache(maxsize=4096)
def _adjective_class(lemma: str) -> tuple[bool, bool, str]:
    """Whether it names a degree, whether it means "ordinary", and the stem of its own adverb."""
    opening = _stem(lemma.split()[0]) if " " in lemma else ""
    return bool(known.DEGREES.fullmatch(lemma)), bool(known.ORDINARY.fullmatch(lemma)), opening


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _ENDING.sub(lambda match: "n" if match[1] == "n" else "", word.lower())


def _like(s: Sentence, first: int, value: Paradigm, forms: list[Form]) -> list[Form]:
    """Those of a later member's forms that are parallel to the first member's."""
    model = s.words[first]
    if s.pieces[first].form is None:
        return forms
    same = [form for form in forms if value.part_of(form) is model.part]
    same = same or [*value.select(model.part)] or forms
    mask = model.mask
    if model.part in NOMINAL:
        mask = cases_of(mask)
        if model.part is Part.NOUN:
            mask = (
                cases_of(model.mask & SINGULAR) & SINGULAR | cases_of(model.mask & PLURAL) & PLURAL
            )
    parallel = [form for form in same if value.word(form).mask & mask]
    return parallel or [form for form in same if value.word(form).mask & cases_of(mask)] or same


def _doubles(s: Sentence, index: int, form: Form) -> bool:
    """Whether a form repeats the template's preposition or classifier, or says "mezi ... až"."""
    if " " not in form.text:
        return False
    before = s.words[index - 1]
    if before.part is Part.ADVERB and s.words[index - 2].part is Part.PREPOSITION:
        before = s.words[index - 2]
    opening = form.text.split()[0]
    if opening == "mezi" and " až " in form.text:
        return True
    if before.text in ("mezi", "od") and s.words[index].part is Part.OTHER:
        # These open a range, and the value has to go on with it: not "mezi 100 až 200".
        return opening != before.text
    if before.part is Part.PREPOSITION:
        return starts_with_preposition(form.text)
    if before.lemma in known.CLASSIFIERS or known.NAMING.fullmatch(before.text):
        return opening.islower() and analyse(opening).lemma in known.CLASSIFIERS
    return opening.lower() == before.text
