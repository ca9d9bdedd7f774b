"""The "se" or "si" of a value that is a verb."""

from . import vocabulary as known
from .government import is_degree
from .sentence import Clause, Sentence
from .words import Part

VERBS = (Part.INFINITIVE, Part.PRESENT, Part.PAST)
_LATER_CLITICS = ("tu", "zde", "tam", "tady", "to")


def agree_reflexive(s: Sentence, index: int) -> None:
    """Add, drop or swap the pronoun for a verb and the later members of its coordination."""
    members = s.members(index)
    if members[0] != index:
        return
    needs = [_needed(s, member) for member in members]
    for member, need in reversed(list(zip(members, needs, strict=True))[1:]):
        if need and need != needs[0] and not _has_beside(s, member, need):
            s.insert(member + (s.words[member - 1].text == ","), need)
    need, clause = needs[0], s.clause(index)
    present = next((at for at in range(clause.start, clause.end) if _is_shared(s, at, members)), -1)
    if present >= 0 and _has_other_owner(s, clause, index, s.words[present].text):
        # "Dá se" lends its pronoun; the "si" of "přát si" is of no use to "naobědvat se".
        if need == "se" != s.words[present].text and not _has_beside(s, index, need):
            s.insert(index + 1, need)
    elif present >= 0 and need:
        s.put(present, need)
    elif present >= 0:
        s.delete(present)
    elif need and not _lent(s, clause, index, need):
        s.insert(_second_position(s, clause), need)


def _needed(s: Sentence, index: int) -> str:
    word = s.words[index]
    if word.part not in VERBS or {"se", "si"} & set(word.text.split()):
        return ""
    for pronoun, pattern in (("se", known.NEEDS_SE), ("si", known.NEEDS_SI)):
        if pronoun in word.lemma.split() or pattern.fullmatch(word.lemma):
            return pronoun
    return ""


def _has_beside(s: Sentence, index: int, pronoun: str) -> bool:
    return pronoun in (s.words[index - 1].text, s.words[index + 1].text)


def _is_shared(s: Sentence, at: int, members: list[int]) -> bool:
    """A pronoun of the clause, not one that a later member has for itself."""
    inside = len(members) > 1 and members[0] + 1 < at <= members[-1] + 1
    return s.words[at].part is Part.REFLEXIVE and not inside


def _has_other_owner(s: Sentence, clause: Clause, index: int, pronoun: str) -> bool:
    owns = known.OWNS_SE if pronoun == "se" else known.OWNS_SI
    for at in range(clause.start, clause.end):
        word = s.words[at]
        if word.part in VERBS and not s.filler(at):
            auxiliary = known.MODAL.match(word.text) or known.COPULA.fullmatch(word.text)
            if owns.match(word.text) or not (
                auxiliary or known.WISH.match(word.text) or known.MOTION.match(word.text)
            ):
                return True
    # In "můžete si poobědvat a dát kávu", it belongs to the verb that follows.
    following = s.after(clause)
    if following is None or following.opener is not Part.CONJUNCTION or following.has_verb:
        return False
    return following.infinitive >= 0 and following.reflexive < 0


def _lent(s: Sentence, clause: Clause, index: int, pronoun: str) -> bool:
    """In "můžete se pobavit a naobědvat", one pronoun serves both."""
    earlier = s.before(clause)
    if clause.has_verb or earlier is None or clause.opener is Part.STOP:
        return False
    return earlier.infinitive >= 0 and s.words[earlier.reflexive].text == pronoun


def _second_position(s: Sentence, clause: Clause) -> int:
    """After the first phrase of a clause, and after an auxiliary that stands there."""
    words = s.words
    if clause.auxiliary >= 0:
        return clause.auxiliary + 1
    if clause.subordinate:
        return max(clause.start, clause.relative + 1)
    if clause.opener is Part.COMMA and _resumes(s, clause):
        return clause.start
    at = clause.start
    if words[at].part in VERBS:
        return at + 1
    if words[at].part is Part.ADVERB and words[at + 1].part is not Part.PREPOSITION:
        qualifies = words[at].text in known.DEGREE_ADVERBS or words[at].text in ("i", "také")
        return (
            at
            + 1
            + (
                qualifies
                and words[at + 1].part is Part.ADVERB
                and words[at + 1].text not in _LATER_CLITICS
            )
        )
    for at in range(clause.start + 1, clause.end):
        part = words[at].part
        adverb = part is Part.ADVERB and not (
            is_degree(words[at].text) and words[at + 1].part is Part.ADJECTIVE
        )
        if part in VERBS or part is Part.WEAK or adverb:
            return at
    return clause.end


def _resumes(s: Sentence, clause: Clause) -> bool:
    """Whether a clause is the rest of one that a subordinate clause broke off."""
    earlier, inserted = s.before(clause), False
    while earlier and (earlier.subordinate or earlier.opener is Part.CONJUNCTION):
        if earlier.start == 0 or s.words[earlier.start - 2].part is Part.STOP:
            return False
        inserted = inserted or earlier.subordinate
        earlier = s.before(earlier)
    return inserted and earlier is not None and not earlier.has_verb
