"""The bounds of a noun phrase, and the cases that its surroundings give it."""

import re

from . import vocabulary as known
from .features import (
    ACC,
    ANY,
    DAT,
    GEN,
    INS,
    LOC,
    MASCULINE_ANIMATE,
    NOM,
    PLURAL,
    SINGULAR,
    VOC,
    cases_of,
    genders_of,
    numbers_of,
)
from .sentence import Clause, Sentence
from .words import NOMINAL, Part, likeliest_paradigm, readings_of

_PARTICIPLE = re.compile(r"\w+(íc|ouc)í\w*")


def phrase_start(s: Sentence, head: int, mask: int = ANY) -> tuple[int, int]:
    """Where the attributes and the number before a head begin, and the readings they leave."""
    words, start = s.words, head
    while True:
        at = start - 1
        while words[at].part is Part.JOINER:
            at -= 1
        word = words[at]
        if word.part is Part.ADJECTIVE and word.mask & mask and not _governs(s, at):
            mask &= word.mask
        elif shared := _in_another_gender(s, at, head) & mask:
            mask = shared & numbers_of(word.mask) or shared
        elif word.part is Part.NUMBER and words[head].part is not Part.NAME:
            if words[at - 1].part is Part.NAME and not s.filler(at):
                break
        elif word.part is Part.ADVERB and _inside_phrase(s, at, mask):
            pass
        else:
            break
        start = at
    return start, mask


def _in_another_gender(s: Sentence, index: int, head: int) -> int:
    """The cases of an attribute that was written before the gender of its value was known."""
    word = s.words[index]
    if word.part is not Part.ADJECTIVE or s.filler(index) or not s.filler(head):
        return 0
    if s.words[head].part not in NOMINAL or s.words[index + 1].part is Part.JOINER:
        return 0
    if word.lemma in known.GOVERNING_ADJECTIVES or _governs(s, index):
        return 0
    return cases_of(word.mask)


def _governs(s: Sentence, index: int) -> bool:
    """Whether an adjective is a participle with an object: "restaurace nabízející obědy"."""
    text = s.words[index].text
    if known.NAMING.fullmatch(text):
        return True
    return bool(_PARTICIPLE.fullmatch(text)) and s.words[index - 1].part in (
        *NOMINAL,
        Part.COMMA,
        Part.CONJUNCTION,
    )


def _inside_phrase(s: Sentence, index: int, mask: int) -> bool:
    before, following = s.words[index - 1], s.words[index + 1]
    if before.part is Part.PREPOSITION:
        return following.part is Part.ADJECTIVE or before.text not in known.ADVERBIAL_PREPOSITIONS
    return (
        following.part is Part.ADJECTIVE
        and before.part is Part.ADJECTIVE
        and bool(before.mask & mask)
    )


def head_after(s: Sentence, index: int, mask: int = ANY) -> tuple[int, int]:
    """The noun that an attribute or number precedes and the readings they share; -1 for none."""
    words, at = s.words, index + 1
    while True:
        word = words[at]
        if word.part in (Part.ADJECTIVE, *NOMINAL):
            mask &= word.mask
            if word.part is not Part.ADJECTIVE:
                return (at, mask) if mask else (-1, 0)
        elif word.part is Part.ADVERB:
            if words[at + 1].part is not Part.ADJECTIVE or not is_degree(word.text):
                return -1, 0
        elif word.part is not Part.JOINER:
            return -1, 0
        at += 1


def is_degree(adverb: str) -> bool:
    """Whether an adverb may qualify an adjective: "velmi", "cenově"."""
    return adverb in known.DEGREE_ADVERBS or adverb.endswith("ě")


def is_attribute(s: Sentence, index: int) -> bool:
    """Whether an adjective belongs to the noun after it."""
    return not _governs(s, index) and head_after(s, index, s.words[index].mask)[0] >= 0


def cases(s: Sentence, start: int, head: int) -> tuple[int, ...]:
    """The sets of readings that the phrase from `start` to `head` may have, the likeliest first."""
    before = s.words[start - 1]
    if before.part is Part.PREPOSITION:
        return _after_preposition(s, start - 1, head)
    if known.NAMING.fullmatch(before.text) and s.words[head].part is Part.NAME:
        return (NOM,) if before.text not in ("jméno", "název") else (NOM, GEN)
    if before.text in known.GREETINGS and s.words[head].part is Part.NAME:
        return VOC, NOM
    if before.part is Part.NOUN:
        return _after_noun(s, start, head)
    if before.part is Part.ADJECTIVE and _governs(s, start - 1):
        return (DAT,) if known.INTRANSITIVE.match(before.text) else (ACC, DAT, INS)
    if before.text in ("než", "jako"):
        return NOM, ACC
    clause = s.clause(head)
    if s.kind(head) == "person" and _is_address(s, clause, start, head):
        return VOC, NOM, ACC
    conjunct = s.words[start - 2].part in NOMINAL and start > 1
    if conjunct and (before.text == "i" or (start == clause.start and _continues(s, clause))):
        mine, other = s.filler(head), s.filler(start - 2)
        if before.text == "," and mine and other and mine.slot != other.slot:
            # An address after its district is given as a label.
            return (NOM, *_as_conjunct(s, start - 2))
        return (*_as_conjunct(s, start - 2), NOM, ACC)
    return _role(s, clause, start, head)


def _is_address(s: Sentence, clause: Clause, start: int, head: int) -> bool:
    """Whether a person is spoken to: "Dobrý den, Petře"."""
    if (clause.start, clause.end) != (start, head + 1) or s.words[start - 2].part is Part.NAME:
        return False
    if clause.opener is Part.COMMA:
        return True
    following = s.after(clause)
    spoken = following is not None and following.has_verb and not following.subordinate
    return clause.opener is Part.STOP and s.words[head + 1].text == "," and spoken


def _continues(s: Sentence, clause: Clause) -> bool:
    """Whether what follows a comma or conjunction is more of the phrase before it."""
    if clause.opener not in (Part.CONJUNCTION, Part.COMMA):
        return False
    if not clause.has_verb and clause.infinitive < 0:
        return True
    # "Spoj mezi Zlínem a Brnem nejede" has its only verb after both.
    earlier = s.before(clause)
    return clause.opener is Part.CONJUNCTION and earlier is not None and not earlier.has_verb


def _as_conjunct(s: Sentence, other: int) -> tuple[int, ...]:
    links = (Part.COMMA, Part.CONJUNCTION)
    while s.words[other - 1].part in links and s.words[other - 2].part in NOMINAL:
        other -= 2
    start, mask = phrase_start(s, other, s.words[other].mask)
    return tuple(cases_of(each & mask) for each in cases(s, start, other) if each & mask)


def moves(s: Sentence, index: int) -> bool:
    """Whether the clause says where something goes, not where it is."""
    clause = s.clause(index)
    journey = any(word.lemma in known.JOURNEYS for word in s.words[clause.start : index])
    still = clause.copula or _stands(s, clause)
    return bool(known.MOTION.match(s.words[_lexical_verb(clause)].text)) or (journey and not still)


def _stands(s: Sentence, clause: Clause) -> bool:
    return bool(known.INTRANSITIVE.match(s.words[_lexical_verb(clause)].text))


def is_governed(s: Sentence, preposition: int, pattern: re.Pattern[str]) -> bool:
    """Whether a verb of the clause, or the word before, asks for this preposition."""
    clause = s.clause(preposition)
    near = (preposition - 1, clause.verb, clause.infinitive)
    return any(pattern.match(s.words[at].text) for at in near if not s.filler(at))


def _after_preposition(s: Sentence, at: int, head: int) -> tuple[int, ...]:
    preposition = s.words[at].text
    allowed = known.PREPOSITIONS.get(preposition, (INS,))
    if len(allowed) == 1 or ACC not in allowed:
        return allowed
    rest, noun = allowed[0], s.words[head]
    named = noun.lemma in known.PLACE_CLASSIFIERS and s.words[head + 1].part is Part.NAME
    proper = noun.part is Part.NAME or named
    if preposition in ("v", "ve") and noun.lemma in known.WEEKDAYS:
        return (ACC,)
    if preposition in ("v", "ve", "po"):
        return (LOC,) if proper else allowed
    if rest == LOC and is_governed(s, at, known.TAKES_LOCATIVE):
        return (LOC,)
    if is_governed(s, at, known.TAKES_ACCUSATIVE):
        return ACC, rest
    if not proper:
        return (ACC, rest) if preposition in ("na", "za") else allowed
    if preposition == "na" and moves(s, at):
        return ACC, LOC
    # A place with a preposition, and no verb to say otherwise, is where something is.
    clause = s.clause(at)
    still = clause.copula or clause.reflexive >= 0 or _stands(s, clause)
    still = still or (preposition == "na" and s.kind(head) == "place")
    return (rest,) if still and preposition != "o" and not moves(s, at) else allowed


def _after_noun(s: Sentence, start: int, head: int) -> tuple[int, ...]:
    noun, kind = s.words[start - 1], s.kind(head)
    lemma = noun.lemma
    if s.words[head].part is Part.NAME:
        if lemma in known.TITLES or _names_a_role(s, start - 1, head):
            rest = () if lemma in known.TITLES else (GEN, NOM)
            return (*(_as_conjunct(s, start - 1) or (cases_of(noun.mask),)), *rest)
        if lemma in known.PLACE_CLASSIFIERS and kind != "name":
            if lemma == "adresa" and kind != "place":
                return GEN, NOM
            return (NOM,) if lemma == "adresa" else (NOM, *_as_conjunct(s, start - 1), GEN)
        if lemma in known.CLASSIFIERS:
            return (NOM,)
        if lemma in known.REGIONS:
            return (GEN, NOM) if lemma == "oblast" else (NOM, GEN)
        if noun.text == "směrem":
            return (NOM,)
    if lemma in known.RELATIONAL and s.words[start - 2].text != "na":
        return (GEN,)
    clause = s.clause(head)
    in_prepositional = (
        s.words[phrase_start(s, start - 1, noun.mask)[0] - 1].part is Part.PREPOSITION
    )
    if lemma == "přednost":
        return (DAT,)
    if in_prepositional and not bare_nouns(s, clause, start, clause.end)[1:]:
        return (*_role(s, clause, start, head), GEN)
    return (GEN, *_role(s, clause, start, head))


def _names_a_role(s: Sentence, at: int, head: int) -> bool:
    """Whether a noun says who a person is ("uživatel Petr"), not what is theirs."""
    noun, kind = s.words[at], s.kind(head)
    person = kind == "person" or (not kind and genders_of(s.words[head].mask) == MASCULINE_ANIMATE)
    likeliest = readings_of(noun.text, likeliest_paradigm(noun, ANY))
    role = likeliest & MASCULINE_ANIMATE or known.FEMALE_ROLE.search(noun.lemma)
    return bool(person and role) and noun.lemma not in known.RELATIONAL


def _lexical_verb(clause: Clause) -> int:
    return clause.infinitive if clause.infinitive >= 0 else clause.verb


def _intransitive(s: Sentence, clause: Clause) -> bool:
    verb = s.words[_lexical_verb(clause)].text
    return bool(known.INTRANSITIVE.match(verb) or known.MOTION.match(verb))


def takes_no_object(s: Sentence, clause: Clause) -> bool:
    """Whether a bare noun beside the clause's verb must be its subject or predicate."""
    if clause.infinitive >= 0 and s.words[clause.infinitive].text != "být":
        reflexive = s.words[clause.reflexive].text == "se" and clause.verb >= 0
        return _intransitive(s, clause) or (reflexive and not _impersonal(s, clause))
    if clause.copula or s.words[clause.reflexive].text == "se" or _intransitive(s, clause):
        return True
    return clause.verb >= 0 and bool(known.MODAL.match(s.words[clause.verb].text))


def _impersonal(s: Sentence, clause: Clause) -> bool:
    """True of "lze najít", "je možné najít", "podařilo se najít"."""
    if clause.infinitive < 0 or s.words[clause.infinitive].text == "být":
        return False
    verb = s.words[clause.verb].text
    return clause.copula or verb in ("lze", "nelze") or "podař" in verb or verb == "stačí"


def bare_nouns(s: Sentence, clause: Clause, start: int, end: int) -> list[int]:
    """The heads in a span that depend on the verb, not on a preposition or another noun."""
    found = []
    for at in range(max(start, clause.start), end):
        word = s.words[at]
        if word.part is Part.PRONOUN or word.part is Part.RELATIVE:
            if s.words[at - 1].part is not Part.PREPOSITION:
                found.append(at)
        elif word.part in NOMINAL and not known.NAMING.fullmatch(word.text):
            before = s.words[phrase_start(s, at, word.mask)[0] - 1]
            filler = s.filler(at)
            dependent = before.part is Part.NOUN and (word.part is Part.NAME or word.mask & GEN)
            governed = before.part is Part.PREPOSITION or _governs_word(before.text)
            if not (dependent or governed or (filler and filler.continues)):
                found.append(at)
    return found


def _governs_word(text: str) -> bool:
    return bool(known.NAMING.fullmatch(text) or _PARTICIPLE.fullmatch(text))


def subject_before(s: Sentence, clause: Clause, index: int) -> int:
    """The first bare noun before a position that may be the clause's subject; -1 for none."""
    agreeing = NOM & s.words[clause.verb].mask
    for at in bare_nouns(s, clause, clause.start, index):
        counted = s.words[phrase_start(s, at, s.words[at].mask)[0]].part is Part.NUMBER
        if s.words[at].mask & agreeing or counted:
            return at
    return -1


def _role(s: Sentence, clause: Clause, start: int, head: int) -> tuple[int, ...]:
    """Subject, predicate or object."""
    if not clause.has_verb and clause.infinitive < 0:
        resumed = resumption(s, clause)
        if resumed is None:
            return NOM, ACC
        clause = resumed
    verb = s.words[_lexical_verb(clause)].text
    number = s.words[clause.verb].mask
    for pattern, case in known.VERB_CASES:
        if pattern.match(verb) and (clause.personal or head > clause.verb):
            return case, ACC, NOM
    if s.kind(head) == "person" and clause.personal and known.HAS_RECIPIENT.match(verb):
        return DAT, ACC
    if _impersonal(s, clause) or (clause.verb < 0 and not clause.copula):
        return (ACC,)
    if clause.copula:
        return (NOM,) if s.words[head].part is Part.NAME else (NOM & number, NOM, INS)
    if clause.personal:
        return (NOM,) if verb.startswith("jmenuj") else (ACC,)
    if takes_no_object(s, clause):
        return NOM & number, NOM
    other = subject_before(s, clause, start)
    proper = s.words[head].part is Part.NAME
    if other >= 0:
        # "Českou kuchyni vaří Ananta": a name outranks a noun that may as well be the object.
        outranks = proper and s.words[other].part is Part.NOUN and s.words[other].mask & ACC
        return (NOM, ACC) if outranks else (ACC, NOM & number)
    if proper:
        plural_only = not number & SINGULAR and not s.words[head].mask & PLURAL
        alone = len(bare_nouns(s, clause, clause.start, clause.end)) == 1
        return (ACC, NOM) if plural_only and alone else (NOM, ACC)
    if head < clause.verb:
        later = bare_nouns(s, clause, head + 1, clause.end)
        subject_follows = any(s.words[at].part is Part.NAME for at in later)
        if later and not subject_follows:
            return NOM & number, ACC, NOM
    return ACC, NOM & number


def resumption(s: Sentence, clause: Clause) -> Clause | None:
    """Where a clause that an inserted one broke off gets its verb: "Ananta, která ..., je"."""
    following = s.after(clause)
    while following and following.opener is not Part.STOP:
        if following.opener is Part.COMMA and following.has_verb and not following.subordinate:
            opening = s.words[following.start].part
            starts = (Part.PRESENT, Part.PAST, Part.AUXILIARY, Part.REFLEXIVE, Part.WEAK)
            if opening in starts:
                return following
        following = s.after(following)
    return None
