"""A name in its sentence: the classifier before it, and the words that agree with it."""

from ...morphology import get_morphology
from . import concord, topic
from . import vocabulary as known
from .features import (
    ACC,
    ANY,
    CASES,
    FEMININE,
    GEN,
    GENDERS,
    LOC,
    MASCULINE,
    MASCULINE_ANIMATE,
    NOM,
    PLURAL,
    SINGULAR,
    cases_of,
    genders_of,
    in_any_case,
)
from .government import bare_nouns, cases, phrase_start, resumption, subject_before, takes_no_object
from .sentence import Sentence
from .values import starts_with_preposition
from .words import NOMINAL, Part

# Stands in for a missing classifier where two short prepositions would meet: "do místa U Fleků".
_ANY_PLACE = "místo"


def drop_doubled_classifier(s: Sentence, index: int) -> None:
    """Turn "v hotelu Hotel Evropa" into "v Hotelu Evropa"."""
    noun, name = s.words[index - 1], s.words[index]
    if noun.part is not Part.NOUN or s.filler(index - 1) or len(s.members(index)) > 1:
        return
    parts = name.text.split()
    same = next((each for each in known.SAME_CLASS if noun.lemma in each), {noun.lemma})
    if noun.lemma not in known.PLACE_CLASSIFIERS:
        parts[1:-1] = []
    if " " not in name.text or same.isdisjoint(parts) or name.mask & NOM == 0:
        return
    start, mask = phrase_start(s, index - 1, noun.mask)
    case = next((each & mask for each in cases(s, start, index - 1) if each & mask), 0)
    if not case & SINGULAR:
        return
    s.inflect(index, cases_of(case))
    if s.words[index].mask & cases_of(case) and (case & (NOM | ACC) or s.words[index].mask != ANY):
        s.delete(index - 1)
    else:
        s.inflect(index, NOM)


def carry_preposition(s: Sentence, index: int) -> None:
    """Keep a preposition from meeting the one that a value begins with: "v restauraci U Fleků"."""
    filler, before = s.filler(index), s.words[index - 1]
    if filler is None:
        return
    if not starts_with_preposition(s.words[index].text) and not _is_inside_a_being(s, index):
        return
    governed = before.part is Part.PREPOSITION
    if s.words[index].part is not Part.NAME:
        if governed:
            s.delete(index - 1)
        return
    # "Ceny U Fleků" reads as a place, and needs nothing.
    owned = before.lemma in known.RELATIONAL and before.lemma not in known.MEASURES
    case = cases(s, index, index)[0]
    if not governed and not (owned and case == GEN and filler.noun):
        return
    at_place = before.text == "u" or (case == LOC and before.text in ("v", "ve", "na"))
    if not filler.noun and at_place:
        s.delete(index - 1)
    elif filler.noun or len(before.text) <= 3:
        noun = filler.noun or _ANY_PLACE
        number = next(n for n, each in enumerate(CASES, 1) if each & case)
        morphology = get_morphology("cs", dictionary=False)
        if at_place and case == LOC:
            s.put(index - 1, morphology.place_preposition(noun) or before.text)
        for word in morphology.inflect(noun, number, "word").text.split():
            s.insert(index, word)
            index += 1
        s.inflect(index, NOM)


def _is_inside_a_being(s: Sentence, index: int) -> bool:
    """True of "v Červeném jelenovi", unless a lexicon vouches for the form."""
    filler, form = s.filler(index), s.pieces[index].form
    if not (filler and filler.noun and form) or form.source == "lexicon":
        return False
    animate = not s.words[index].mask & ~MASCULINE_ANIMATE
    inside = s.words[index - 1].text in ("v", "ve", "do") and len(s.members(index)) == 1
    return animate and inside and filler.kind == "name"


def agree_name(s: Sentence, index: int) -> None:
    """Make verbs, adjectives and pronouns agree with a name, or with the classifier before it."""
    if len(s.members(index)) > 1:
        return
    head, before = index, s.words[index - 1]
    if before.part is Part.NOUN and cases(s, index, index)[0] == NOM and _classifies(before.lemma):
        head = index - 1
    elif known.NAMING.fullmatch(before.text):
        return
    start, mask = phrase_start(s, head, s.words[head].mask)
    mask = next((each & mask for each in cases(s, start, head) if each & mask), 0)
    mask = mask & SINGULAR or mask
    if genders_of(mask) not in GENDERS:
        return
    meant, clause = in_any_case(mask), s.clause(head)
    if mask & NOM and _is_subject(s, start, head):
        concord.agree_predicate(s, clause, head, meant, mask & NOM, SINGULAR)
    others = [at for at in range(clause.start, head) if _is_rival(s, at)]
    if s.kind(index) == "place" and s.words[start - 1].part is Part.PREPOSITION:
        return
    if head == index:
        _agree_neighbours(s, index, mask)
    if not others and index == clause.end - 1:
        # After a classifier, a pronoun may follow the name too: "kavárna Savoy, který".
        pronoun = s.words[index + 2 : index + 4]
        if head == index or not any(w.part is Part.RELATIVE and w.mask & meant for w in pronoun):
            concord.agree_relatives(s, index, SINGULAR | meant, meant)
    if not any(_is_rival(s, at) for at in range(head)):
        # After a classifier, a later word may follow the name too.
        either = meant | in_any_case(s.words[index].mask & NOM if head != index else 0)
        concord.agree_references(s, index, SINGULAR & ~either, meant)
        topic.agree_later_clauses(s, index, meant, either)


def agree_noun(s: Sentence, index: int) -> None:
    """The attributes and the predicate of a common noun: "dobrou večeři", "boty nejsou skladem"."""
    start, mask = phrase_start(s, index, s.words[index].mask)
    filler, clause = s.filler(index), s.clause(index)
    if s.words[start].part is Part.NUMBER or (filler and filler.continues):
        return
    mask = next((each & mask for each in cases(s, start, index) if each & mask), mask)
    mask = mask & SINGULAR or mask
    if genders_of(mask) not in GENDERS:
        return
    concord.agree_attributes(s, start, index, mask)
    alone = len(s.members(index)) == 1 and index < clause.verb and takes_no_object(s, clause)
    if alone and mask & NOM and _is_subject(s, start, index):
        concord.agree_predicate(s, clause, index, in_any_case(mask), mask & NOM, SINGULAR)


def agree_coordination(s: Sentence, index: int) -> None:
    """Several subjects take a plural after them: "Eva a Petr přijdou"."""
    members, clause = s.members(index), s.clause(index)
    if index != members[0] or len(members) < 2 or s.words[members[-1] - 1].text not in ("a", "i"):
        return
    start, mask = phrase_start(s, index, s.words[index].mask)
    if members[-1] > clause.verb or not cases(s, start, index)[0] & mask & NOM:
        return
    if _is_subject(s, start, index):
        men = any(genders_of(s.words[at].mask & NOM) == MASCULINE_ANIMATE for at in members)
        meant = PLURAL & (MASCULINE_ANIMATE if men else MASCULINE | FEMININE)
        concord.agree_predicate(s, clause, members[-1], meant, meant & NOM, SINGULAR)


def _classifies(lemma: str) -> bool:
    return lemma in known.CLASSIFIERS or (lemma in known.PLACE_CLASSIFIERS and lemma != "adresa")


def _is_rival(s: Sentence, index: int) -> bool:
    """Whether an earlier noun may be what a later pronoun means."""
    word = s.words[index]
    if word.part is Part.NAME:
        return s.kind(index) != "place"
    return word.part is Part.NOUN and word.lemma not in known.RELATIONAL


def _is_subject(s: Sentence, start: int, head: int) -> bool:
    clause = s.clause(head)
    if s.words[start - 1].part in NOMINAL and head not in bare_nouns(s, clause, start, head + 1):
        return False
    if clause.verb < 0:
        # In "Ananta a BarBar jsou", neither name is the subject alone.
        return s.words[clause.end].part is Part.COMMA and resumption(s, clause) is not None
    earlier = s.before(clause)
    if earlier and clause.opener is Part.CONJUNCTION and not earlier.has_verb:
        return False
    if clause.personal or s.words[clause.verb].text.startswith(("jmen", "nazýv")):
        return head < clause.verb and not clause.personal and s.words[clause.verb].part is Part.PAST
    if head < clause.verb:
        return subject_before(s, clause, start) < 0
    if s.words[clause.end].part is Part.CONJUNCTION and s.words[clause.end + 1].part in NOMINAL:
        return False
    nouns = bare_nouns(s, clause, clause.start, start)
    if clause.copula:
        return not nouns and clause.opener is not Part.COMMA
    return subject_before(s, clause, start) < 0 and not clause.relative >= 0


def _agree_neighbours(s: Sentence, index: int, mask: int) -> None:
    """An adjective right beside a name: "příjemný BarBar", "do Ananty, situované v centru"."""
    case = cases_of(mask) & SINGULAR
    start, _ = phrase_start(s, index, case)
    concord.agree_attributes(s, start, index, mask)
    at = index + 1 + (s.words[index + 1].text == ",")
    word = s.words[at]
    if word.part is Part.ADJECTIVE and s.words[at + 1].part is Part.PREPOSITION:
        clause = s.clause(at)
        alone = not any(_is_rival(s, i) for i in range(s.clause(index).start, index))
        if alone and word.mask & case and (at == index + 1 or not clause.has_verb):
            s.inflect(at, mask)
