"""A counted noun and its sentence: 1 restauraci, 3 restaurace, 5 restaurací."""

import re

from . import concord
from . import vocabulary as known
from .features import (
    ACC,
    ANY,
    GEN,
    INS,
    LOC,
    NEUTER,
    NOM,
    PLURAL,
    SINGULAR,
    cases_of,
    genders_of,
    numbers_of,
)
from .government import (
    bare_nouns,
    cases,
    head_after,
    phrase_start,
    resumption,
    subject_before,
    takes_no_object,
)
from .sentence import Sentence
from .words import Part, likeliest_paradigm, readings_of

_WHOLE = re.compile(r"[-−]?(\d{1,3}(?:[ \xa0]\d{3})+|\d+)")
_DECIMAL = re.compile(r"[-−]?\d+[.,]\d+")
_RANGE_START = re.compile(r"^\d+\s*(?:[-–]|až)\s*(?=\d)")
_MANY = GEN & PLURAL


def number_class(value: str) -> str:
    """ "one", "few" (2 to 4), "many" or "fraction"; "" for what is not a number in digits."""
    value = _RANGE_START.sub("", value)
    if whole := _WHOLE.fullmatch(value):
        digits = whole[1].lstrip("0")
        return "one" if digits == "1" else "few" if digits in ("2", "3", "4") else "many"
    return "fraction" if _DECIMAL.fullmatch(value) else ""


def counted(size: str, case: int) -> int:
    """The readings of a noun after a number, where the whole phrase is in this case."""
    if size == "one":
        return case & SINGULAR
    if size == "fraction":
        return GEN & SINGULAR
    return _MANY if size == "many" and case & (NOM | ACC) else case & PLURAL


def phrase_case(s: Sentence, start: int, head: int, mask: int) -> int:
    """The case of a whole counted phrase, whose noun was written for some number or other."""
    before = s.words[start - 1]
    direct = mask & (NOM | ACC | _MANY)
    if before.part is Part.PREPOSITION:
        allowed = [cases_of(each) for each in cases(s, start, head)]
        if direct and ACC in known.PREPOSITIONS.get(before.text, ()):
            # "O 5 restauracích" is no accusative, but "o 1 restauraci" may be either.
            sure = not mask & (LOC | INS) or mask & _MANY
            return ACC if sure else allowed[0]
        return next((case for case in allowed if case & mask), allowed[0])
    if not direct:
        return next((cases_of(case) for case in cases(s, start, head) if case & mask), 0)
    if before.part is Part.NOUN and cases(s, start, head) == (GEN,):
        return GEN
    return _direct_case(s, start, head)


def _direct_case(s: Sentence, start: int, head: int) -> int:
    clause = s.clause(head)
    if not clause.has_verb and clause.infinitive < 0:
        earlier = s.before(clause) if clause.opener is not Part.STOP else None
        if earlier and earlier.has_verb and not clause.subordinate:
            return NOM if takes_no_object(s, earlier) and not earlier.personal else ACC
        clause = resumption(s, clause) or clause
        if not clause.has_verb:
            return NOM
    verb = s.words[clause.verb].text
    if clause.personal or clause.verb < 0:
        return ACC
    other = subject_before(s, clause, start)
    if s.words[head].lemma in known.UNITS and not verb.startswith(("zbý", "zby", "chyb")):
        # A measure of time or distance: "je 1 minutu od nádraží", but "cena je 1 koruna".
        ends = s.words[head + 1].part in (Part.STOP, Part.COMMA, Part.CONJUNCTION)
        return NOM if clause.copula and ends else ACC
    if takes_no_object(s, clause):
        return NOM
    if clause.infinitive >= 0 and (clause.copula or re.search("lze|podař|stačí", verb)):
        return ACC
    if head < clause.verb:
        return ACC if other >= 0 else NOM
    # "Snídaně podává 5 restaurací": the noun before the verb may be its object.
    earlier_nouns = bare_nouns(s, clause, clause.start, start)
    fronted = earlier_nouns and (other < 0 or s.kind(other) == "word")
    return NOM if fronted and s.words[earlier_nouns[0]].part is Part.NOUN else ACC


def agree_count(s: Sentence, index: int) -> None:
    """Inflect the noun after a count, and whatever agrees with that noun."""
    filler = s.filler(index)
    size = number_class(filler.value) if filler else ""
    head, mask = head_after(s, index)
    if not size or head < 0 or s.words[head].part is not Part.NOUN:
        return
    if any(
        s.words[at].part is Part.JOINER and s.kind(at + 1) == "count"
        for at in (index + 1, index + 2)
    ):
        return
    start, mask = phrase_start(s, head, s.words[head].mask)
    case = phrase_case(s, start, head, mask)
    readings = _as_written(s, head, mask, case, size)
    if not readings:
        return
    gender = genders_of(readings)
    new = counted(size, case) & gender
    s.inflect(head, new, readings)
    if not s.words[head].mask & new:
        return
    concord.agree_attributes(s, start, head, new)
    s.inflect(index, gender & case)
    # A value took its form from the count, so it says nothing of what the template was meant for.
    old = (ANY if s.filler(head) else numbers_of(readings)) & gender
    meant = gender & (SINGULAR if size == "one" else PLURAL)
    clause = s.clause(head)
    if case == NOM and _is_subject(s, start, head):
        verb = meant if size in ("one", "few") else NEUTER & SINGULAR
        was = ANY if s.filler(head) else PLURAL if readings & NOM & PLURAL else SINGULAR
        concord.agree_predicate(s, clause, head, verb, new, was)
    if s.words[head].lemma in known.UNITS:
        return
    concord.agree_postposed(s, head, old & (case | _MANY) if s.filler(head) else readings, new)
    if not old & meant or s.filler(head):
        concord.agree_relatives(s, head, old, meant)
        concord.agree_subjectless(s, head, old, meant)
        concord.agree_references(s, head, old, meant)


def _as_written(s: Sentence, head: int, mask: int, case: int, size: str) -> int:
    """The readings of the noun as the template has it: for this number if it can be, or another."""
    word = s.words[head]
    options = [counted(each, case) for each in (size, "few", "many", "one")]
    if word.paradigms:
        # An unknown noun keeps to its likeliest lemma that some number allows.
        likeliest = likeliest_paradigm(word, mask & (options[1] | options[2] | options[3]))
        mask &= readings_of(word.text, likeliest) or mask
    return next((mask & each for each in (*options, ANY) if mask & each), 0) if case else 0


def _is_subject(s: Sentence, start: int, head: int) -> bool:
    clause = s.clause(head)
    if clause.verb < 0:
        return clause.opener is Part.STOP or clause.subordinate
    other = subject_before(s, clause, start)
    return other < 0 or not takes_no_object(s, clause) or s.words[other].text == "to"
