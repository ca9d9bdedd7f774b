"""Making the words that depend on a noun agree with it."""

from . import vocabulary as known
from .features import (
    ACC,
    ANY,
    DAT,
    FEMININE,
    GEN,
    INS,
    LOC,
    NEUTER,
    NOM,
    PLURAL,
    SINGULAR,
    cases_of,
    in_any_case,
    numbers_of,
)
from .government import (
    bare_nouns,
    cases,
    head_after,
    is_attribute,
    phrase_start,
    resumption,
    subject_before,
    takes_no_object,
)
from .sentence import Clause, Sentence
from .words import NOMINAL, Part

_OWNERS = known.CLASSIFIERS | known.TITLES | known.PEOPLE


def agree_attributes(s: Sentence, start: int, head: int, new: int) -> None:
    """The adjectives before a noun."""
    for at in range(start, head):
        if s.words[at].part is Part.ADJECTIVE:
            s.inflect(at, new)


def agree_postposed(s: Sentence, head: int, old: int, new: int) -> None:
    """The adjectives after a noun, up to the next verb: "restaurace vhodné pro děti a levné"."""
    clause: Clause | None = s.clause(head)
    while clause:
        for at in range(max(clause.start, head + 1), clause.end):
            word = s.words[at]
            if word.part in (Part.PRESENT, Part.PAST, Part.AUXILIARY):
                return
            if not (is_free(s, at) and word.mask & old) or _claimed(s, at, head):
                continue
            if word.text == "všechny" and not new & PLURAL:
                s.delete(at)
                agree_postposed(s, head, old, new)
                return
            s.inflect(at, new)
        clause = s.after(clause)
        if clause and (clause.opener is Part.STOP or clause.subordinate or clause.has_verb):
            return


def is_free(s: Sentence, index: int) -> bool:
    """An adjective with no noun after it and no preposition before it."""
    word = s.words[index]
    return (
        word.part is Part.ADJECTIVE
        and word.lemma != "jeden"
        and s.words[index - 1].part is not Part.PREPOSITION
        and not is_attribute(s, index)
    )


def _claimed(s: Sentence, index: int, head: int) -> bool:
    """Whether an adjective stands right after another noun that it agrees with."""
    before = s.words[index - 1]
    if index - 1 == head or before.part is not Part.NOUN:
        return False
    start, mask = phrase_start(s, index - 1, before.mask)
    governed = known.PREPOSITIONS.get(s.words[start - 1].text, (ANY,))
    return any(mask & case & s.words[index].mask for case in governed)


def agree_predicate(
    s: Sentence, clause: Clause, head: int, verb: int, adjective: int, was: int
) -> None:
    """A subject's verb and predicate adjectives, and those of the clauses coordinated with it.

    `verb` and `adjective` are the readings they need, which differ after "5" and more.
    `was` is the number that the template was written for, where its verb does not show it.
    """
    if not clause.has_verb:
        resumed = resumption(s, clause)
        if resumed is None:
            return
        clause = resumed
    first_verb = s.words[clause.verb].mask
    shown = numbers_of(first_verb)
    was = shown & numbers_of(was) or shown
    copula = inserted = False
    current: Clause | None = clause
    while current:
        if current is not clause:
            # After "5 hotelů", the next sentence is in the plain plural.
            carries_on = current.copula and not clause.subordinate and adjective & NOM
            if current.opener is Part.STOP and (not carries_on or s.words[head].part is Part.NAME):
                return
            if current.subordinate or (inserted and current.opener is Part.CONJUNCTION):
                inserted = True
            elif current.has_verb:
                # After a comma, a relative clause has given way to the main one.
                if clause.subordinate and current.opener is Part.COMMA and not _lists(s, current):
                    return
                # A plural with no subject may be anyone: "a vaří tu dobře".
                same = s.words[current.verb].mask & was or (current.copula and adjective & NOM)
                # So may a neuter: "a bylo pozdě".
                neuter = s.words[current.verb].mask == NEUTER & SINGULAR != first_verb
                if has_own_subject(s, current) or not same or neuter:
                    return
                inserted = False
        if not inserted and not current.personal:
            copula = current.copula if current.has_verb else copula
            _agree_clause(s, current, head, verb, adjective if copula else 0)
            if copula and _names_a_class(s, current, head):
                return
        current = s.after(current)


def _lists(s: Sentence, clause: Clause) -> bool:
    """Whether a clause is a middle member of "je levná, má zahradu a leží v centru"."""
    following = s.after(clause)
    return bool(following and following.opener is Part.CONJUNCTION and following.has_verb)


def has_own_subject(s: Sentence, clause: Clause) -> bool:
    verb = s.words[clause.verb].text
    if clause.personal:
        return False
    if clause.infinitive >= 0 and (clause.copula or known.OWNS_SE.match(verb)):
        return s.words[clause.infinitive].text != "být"
    end = clause.end if takes_no_object(s, clause) else clause.verb
    last, following = s.words[clause.end - 1].text, s.words[clause.end : clause.end + 2]
    stated = last.endswith("é") and following[-1].text in ("že", "zda", "aby", "jestli")
    subjectless = clause.copula and (stated or last in ("levno", "draho", "líto"))
    return subjectless or subject_before(s, clause, end) >= 0


def _names_a_class(s: Sentence, clause: Clause, head: int) -> bool:
    """After "je dobrá restaurace", later words may agree with that noun instead."""
    nouns = bare_nouns(s, clause, clause.start, clause.end)
    return any(at != head and s.words[at].mask & (NOM | INS) for at in nouns)


def _is_predicate(s: Sentence, clause: Clause, index: int, head: int) -> bool:
    mask = s.words[index].mask
    if not is_free(s, index) or not mask & (NOM | GEN & PLURAL) or _claimed(s, index, -1):
        return False
    # In "Savoy je restaurace v centru vhodná pro děti", the adjective is the noun's.
    nouns = bare_nouns(s, clause, clause.verb + 1, index)
    if any(at != head and s.words[at].mask & mask for at in nouns):
        return False
    # Between the subject and its verb, it is an attribute.
    return not head < index < clause.verb or s.words[head].part is Part.RELATIVE


def _agree_clause(s: Sentence, clause: Clause, head: int, verb: int, adjective: int) -> None:
    for at in range(clause.start, clause.end):
        word = s.words[at]
        if word.part in (Part.PRESENT, Part.PAST) or (word.part is Part.PASSIVE and adjective):
            if not word.personal:
                s.inflect(at, verb)
        elif adjective and _is_predicate(s, clause, at, head):
            s.inflect(at, adjective)
            if at == clause.end - 1 and s.words[at] is not word:
                agree_relatives(s, at, in_any_case(word.mask & NOM), in_any_case(adjective))


def agree_relatives(s: Sentence, head: int, old: int, new: int) -> None:
    """The relative clauses of a noun whose gender and number were `old` and are now `new`."""
    clause = s.after(s.clause(head))
    passed_verb = False
    while clause and clause.opener is not Part.STOP:
        pronoun = s.words[clause.relative]
        if clause.relative >= 0 and (not passed_verb or clause.opener is Part.CONJUNCTION):
            governed = clause.relative > clause.start
            as_subject = 0 if governed else pronoun.mask & NOM & s.words[clause.verb].mask
            if as_subject & nouns_after(s, head) and not as_subject & (old | new):
                return
            right = pronoun.mask & new & (ANY if governed else NOM | ACC)
            readings = right if _relative_case(s, clause, right) else pronoun.mask & old
            case = _relative_case(s, clause, readings)
            if case == NOM:
                agree_predicate(s, clause, clause.relative, new, new & NOM, readings & NOM)
            s.inflect(clause.relative, new & case)
        elif not passed_verb and _referent(s.words[clause.start - 1].text) & old:
            s.put(clause.start - 1, possessive(new) + "ž")
        passed_verb = passed_verb or clause.has_verb
        clause = s.after(clause)


def nouns_after(s: Sentence, head: int, parts: tuple[Part, ...] = (Part.NOUN,)) -> int:
    """The genders and numbers of the nouns between a head and the end of its clause."""
    mask = 0
    for at in range(head + 1, s.clause(head).end):
        if s.words[at].part in parts:
            start, readings = phrase_start(s, at, s.words[at].mask)
            fitting = (each & readings for each in cases(s, start, at) if each & readings)
            mask |= in_any_case(next(fitting, readings))
    return mask


def _relative_case(s: Sentence, clause: Clause, mask: int) -> int:
    before = s.words[clause.relative - 1]
    if before.part is Part.PREPOSITION:
        order = (
            (LOC,) if before.text in ("v", "ve") else known.PREPOSITIONS.get(before.text, (INS,))
        )
    else:
        others = bare_nouns(s, clause, clause.relative + 1, clause.verb)
        agreeing = NOM & s.words[clause.verb].mask
        is_object = (
            clause.personal
            or s.words[clause.verb].text in ("lze", "nelze")
            or any(w.text in known.MODAL_ADJECTIVES for w in s.words[clause.start : clause.end])
            or any(s.words[at].mask & agreeing for at in others)
            or not (mask & agreeing or _has_only_adjective(s, clause))
        )
        order = (ACC, NOM, DAT, GEN, INS, LOC) if is_object else (NOM, ACC, DAT, GEN, INS, LOC)
    return next((case for case in order if case & mask), 0)


def _has_only_adjective(s: Sentence, clause: Clause) -> bool:
    """True of "je vhodná pro děti", which has no room for an object."""
    rest = range(clause.verb + 1, clause.end)
    if not clause.copula or clause.infinitive >= 0 or bare_nouns(s, clause, rest.start, rest.stop):
        return False
    return any(is_free(s, at) for at in rest)


def possessive(owner: int) -> str:
    """Její, jeho or jejich."""
    if not owner & SINGULAR:
        return "jejich"
    return "její" if owner & FEMININE else "jeho"


def agree_references(s: Sentence, head: int, old: int, new: int) -> None:
    """Later pronouns that can refer to nothing but this noun: "její adresa", "najdete ho"."""
    rivals = owners = 0
    for at in range(head + 1, len(s.pieces)):
        word = s.words[at]
        if word.part in NOMINAL and may_be_referred_to(s, at):
            rivals |= in_any_case(word.mask)
            if word.part is Part.NAME or word.lemma in _OWNERS:
                owners |= in_any_case(word.mask)
        meant = _referent(word.text) if word.part in (Part.WEAK, Part.ADJECTIVE) else 0
        if s.filler(at) or not meant & old or meant & new:
            continue
        contact = s.words[head_after(s, at)[0]].lemma in known.CONTACTS
        if meant & (owners if contact else rivals):
            continue
        if word.part is Part.WEAK:
            s.put(at, {"její": "ji", "jeho": "ho", "jejich": "je"}[possessive(new)])
            continue
        mask = cases_of(word.mask & s.words[at + 1].mask) & s.words[at + 1].mask
        s.put(at, possessive(new))
        s.inflect(at, mask)


def _referent(pronoun: str) -> int:
    if pronoun in ("jejich", "jejichž"):
        return PLURAL
    if pronoun == "ji" or pronoun.startswith("její"):
        return FEMININE & SINGULAR
    return SINGULAR & ~FEMININE if pronoun in ("ho", "jej", "jeho", "jehož") else 0


def may_be_referred_to(s: Sentence, index: int) -> bool:
    word = s.words[index]
    if word.part is Part.NAME:
        return s.kind(index) in ("name", "person")
    if word.lemma in known.RELATIONAL or word.lemma in known.MEASURES:
        return False
    return s.words[phrase_start(s, index, word.mask)[0] - 1].part is not Part.PREPOSITION


def agree_subjectless(s: Sentence, head: int, old: int, new: int) -> None:
    """Later clauses such as "zda jsou vhodné pro děti", whose unspoken subject is this noun."""
    clause = s.after(s.clause(head))
    while clause:
        if clause.relative < 0 and clause.verb >= 0 and not clause.personal:
            if has_own_subject(s, clause):
                return
            fits = s.words[clause.verb].mask & old
            every = s.words[clause.start].text == "všechny" and not new & PLURAL
            if fits and every and clause.start + 1 == clause.verb:
                s.delete(clause.start)
                clause = s.clause(clause.start)
            elif not (clause.copula and clause.opener in (Part.SUBORDINATOR, Part.STOP)):
                fits = 0
            if fits:
                agree_predicate(s, clause, head, new, new & NOM, old)
        clause = s.after(clause)
