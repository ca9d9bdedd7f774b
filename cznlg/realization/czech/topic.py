"""Words far from their noun, changed only where they can mean nothing else."""

from . import concord
from . import vocabulary as known
from .features import GENDERS, NEUTER, NOM, PLURAL, SINGULAR, genders_of, in_any_case
from .government import bare_nouns, cases, head_after, phrase_start, takes_no_object
from .sentence import Clause, Sentence
from .words import NOMINAL, Part


def agree_later_clauses(s: Sentence, index: int, meant: int, allowed: int) -> None:
    """Main clauses whose unspoken subject is a name: "Adresa Kompasu je ... Je vhodný pro děti"."""
    clause = s.after(s.clause(index))
    seen, inserted = index + 1, False
    while clause:
        for at in range(seen, clause.start):
            allowed |= _as_subject(s, at)
        seen = clause.start
        inserted = clause.subordinate or (inserted and clause.opener is not Part.STOP)
        if not inserted and (written := _unspoken_subject(s, clause)) and not written & allowed:
            concord.agree_predicate(s, clause, index, meant, meant & NOM, written)
        clause = s.after(clause)


def _as_subject(s: Sentence, index: int) -> int:
    """The gender and number of a noun that a later clause may be about."""
    word = s.words[index]
    if word.part not in NOMINAL or word.lemma in known.CONTACTS:
        return 0
    if word.lemma in known.CLASSIFIERS or word.lemma in known.MEASURES:
        governed = s.words[phrase_start(s, index, word.mask)[0] - 1].part is Part.PREPOSITION
        if governed and word.lemma in known.MEASURES:
            return 0
    elif not concord.may_be_referred_to(s, index) or s.kind(index) == "word":
        return 0
    elif s.kind(index - 1) == "word" or s.words[index - 1].part is Part.PASSIVE:
        # "Českou kuchyni" only describes the name.
        return 0
    return _in_context(s, index)


def _in_context(s: Sentence, index: int) -> int:
    start, mask = phrase_start(s, index, s.words[index].mask)
    return in_any_case(next((each & mask for each in cases(s, start, index) if each & mask), mask))


def _unspoken_subject(s: Sentence, clause: Clause) -> int:
    """What a clause shows of a singular subject that it leaves out; 0 if it may have none."""
    verb = s.words[clause.verb]
    if clause.verb < 0 or clause.personal or clause.infinitive >= 0:
        return 0
    if concord.has_own_subject(s, clause):
        return 0
    if verb.part is Part.PAST and clause.copula:
        return verb.mask & SINGULAR & ~NEUTER
    if verb.mask & PLURAL:
        return 0
    words = range(clause.start, clause.end)
    if not clause.copula:
        acts = not takes_no_object(s, clause) and bare_nouns(s, clause, clause.verb, clause.end)
        felt = any(s.words[at].part is Part.WEAK for at in words)
        return SINGULAR if acts and not felt and verb.part is Part.PRESENT else 0
    for at in words:
        if concord.is_free(s, at) and (mask := s.words[at].mask & NOM & SINGULAR):
            # A neuter may be impersonal: "je zavřené".
            return in_any_case(mask) if s.filler(at) or mask & ~NEUTER else 0
    return SINGULAR if s.words[clause.verb + 1].part is Part.PREPOSITION else 0


def mend_relatives(s: Sentence, head: int) -> None:
    """A relative clause in the wrong number: "nejsou tu restaurace, která je vhodná"."""
    clause = s.clause(head)
    following = s.after(clause)
    if following is None or following.relative < 0:
        return
    start, mask = phrase_start(s, head, s.words[head].mask)
    nouns = bare_nouns(s, clause, clause.start, clause.end)
    if head not in nouns or s.words[start].part is Part.NUMBER:
        return
    mask &= cases(s, start, head)[0] if nouns == [head] else mask
    meant = in_any_case(mask)
    if genders_of(mask) in GENDERS and not (meant & SINGULAR and meant & PLURAL):
        old = genders_of(mask) & ~meant & ~concord.nouns_after(s, head, NOMINAL)
        for at in nouns:
            old &= ~in_any_case(s.words[at].mask if at != head else 0)
        if s.words[following.relative].mask & (old | meant):
            concord.agree_relatives(s, head, old, meant)


def mend_case(s: Sentence, index: int) -> None:
    """A value's noun in a case that its preposition never takes: "do střední kategorii"."""
    head, mask = head_after(s, index)
    if head < 0 or s.words[head].lemma not in known.NOUNS:
        return
    start, mask = phrase_start(s, head, s.words[head].mask)
    allowed = known.PREPOSITIONS.get(s.words[start - 1].text, ())
    if (
        s.words[start - 1].text in known.ADVERBIAL_PREPOSITIONS
        or s.words[start].part is Part.NUMBER
    ):
        return
    if allowed and not s.words[head].mask & sum(allowed):
        new = in_any_case(mask & SINGULAR or mask) & allowed[0]
        s.inflect(head, new, mask)
        concord.agree_attributes(s, start, head, new)
