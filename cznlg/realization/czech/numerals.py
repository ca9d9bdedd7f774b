"""A counted noun and its sentence: 1 restauraci, 3 restaurace, 5 restaurací."""

import re

from . import concord
from . import vocabulary as known
from .features import (
    ACC,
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
    """One of "one", "few" (2 to 4), "many" or "fraction"; "" for what is not a number in digits."""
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
        # "Má zpoždění 1 minutu", but "po uplynutí 1 minuty".
        has = s.words[s.clause(head).verb].lemma == "má" and s.words[head].lemma in known.UNITS
        return ACC if has and s.words[start - 2].part is not Part.PREPOSITION else GEN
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
    fronted = earlier_nouns and (other < 0 or s.kind(other) == "word" or "splň" in verb)
    return NOM if fronted and s.words[earlier_nouns[0]].part is Part.NOUN else ACC


def agree_count(s: Sentence, index: int) -> None:
    """Inflect the noun after a count, and whatever agrees with that noun."""
    filler = s.filler(index)
    size = number_class(filler.value) if filler else ""
    head, mask = head_after(s, index)
    if not size or head < 0 or s.words[head].part is not Part.NOUN:
        return
    if filler and not filler.kind and _is_label(s, index, head, mask):
        return
    if any(
        s.words[at].part is Part.JOINER and s.kind(at + 1) == "count"
        for at in (index + 1, index + 2)
    ):
        return
    start, mask = phrase_start(s, head, s.words[head].mask)
    case = phrase_case(s, start, head, mask)
    written = _as_written(s, head, mask, case, size)
    gender = genders_of(written & counted(size, case) or written)
    new, original = counted(size, case) & gender, list(s.pieces)
    s.inflect(head, new, written)
    if not s.words[head].mask & new:
        return
    concord.agree_attributes(s, start, head, new)
    s.inflect(index, gender & case)
    meant = gender & (SINGULAR if size == "one" else PLURAL)
    if s.filler(head):
        # A value took its form from the count, and says nothing of what the template was meant for.
        written = gender & (case | _MANY)
    if case == NOM and _is_subject(s, start, head):
        verb = meant if size in ("one", "few") else NEUTER & SINGULAR
        was = numbers_of(written & NOM) | (SINGULAR if written & _MANY else 0)
        concord.agree_predicate(s, s.clause(head), head, verb, new, was)
    if s.words[head].lemma in known.UNITS:
        return
    # A later word in another number is a slip, unless it may mean another noun.
    unclaimed = gender & ~concord.nouns_after(s, head)
    concord.agree_postposed(s, head, written & gender | unclaimed & _any_size(case), new)
    old = numbers_of(written) & gender & ~meant
    if s.pieces == original:
        # "Restaurace" has both numbers, so the template does not show which it was written for.
        old &= unclaimed
    concord.agree_relatives(s, head, old | unclaimed & ~meant, meant)
    if old or size == "one":
        old = old or unclaimed & ~meant
        concord.agree_subjectless(s, head, old, meant)
        concord.agree_references(s, head, old, meant)


def _is_label(s: Sentence, index: int, head: int, mask: int) -> bool:
    """Whether a number belongs to the noun before it: "na nástupišti 3 vlaky nestaví"."""
    measured = mask & _MANY or s.words[head].lemma in known.UNITS
    return s.words[index - 1].part is Part.NOUN and not measured and not s.filler(head)


def _any_size(case: int) -> int:
    return counted("one", case) | counted("few", case) | counted("many", case)


def _as_written(s: Sentence, head: int, mask: int, case: int, size: str) -> int:
    """The readings of the noun as the template has it, for whichever number that was."""
    if not case:
        return 0
    options = _any_size(case)
    word = s.words[head]
    # Of an unknown noun's lemmas, take one that makes the template right: "5 liber" is no "liber".
    right = mask & counted(size, case) if size != "one" else 0
    mask &= readings_of(word.text, likeliest_paradigm(word, right or mask & options)) or mask
    return mask & options or mask


def _is_subject(s: Sentence, start: int, head: int) -> bool:
    clause = s.clause(head)
    if clause.verb < 0:
        return clause.opener is Part.STOP or clause.subordinate
    other = subject_before(s, clause, start)
    return other < 0 or not takes_no_object(s, clause) or s.words[other].text == "to"


def introduce_amount(s: Sentence, index: int) -> None:
    """Give an amount the preposition that its verb needs: "ceny se pohybují kolem 150 Kč"."""
    clause, at = s.clause(index), index
    if not s.words[index].text[:1].isdigit() or not known.RANGING.match(s.words[clause.verb].text):
        return
    while at - 1 > clause.verb and s.words[at - 1].part in (Part.ADVERB, Part.REFLEXIVE):
        at -= 1
    # A number with a noun of its own may be the subject: "pohybují se tu 3 auta".
    if at - 1 == clause.verb and subject_before(s, clause, clause.verb) >= 0:
        s.insert(index, "kolem")
