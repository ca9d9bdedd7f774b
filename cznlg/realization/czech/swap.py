"""One noun phrase in place of another, with the sentence made to agree."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from ...morphology import Form, get_morphology, tags
from ...text import tokenize
from ..syntax import Filler, Piece
from . import concord
from . import vocabulary as known
from .features import (
    ANY,
    GENDERS,
    LOC,
    NOM,
    PLURAL,
    SINGULAR,
    VOC,
    cases_of,
    genders_of,
    in_any_case,
    of_tag,
)
from .government import cases, is_attribute, is_governed, phrase_start, subject_before
from .places import vocalize
from .sentence import Sentence
from .words import Part, Word

_REFERRING = ("ji", "jí", "ní", "ho", "jej", "něj", "něm", "ním", "nich", "jich", "jedna", "jednu")


def swap_phrase(
    tokens: Sequence[str], start: int, end: int, old: Sequence[Form], new: Sequence[Form]
) -> list[str] | None:
    said = " ".join(tokens[start:end]).lower()
    old = [form for form in old if form.text.lower() == said] or old
    old, new = ([form for form in forms if tags.pos(form.tag) == "N"] for forms in (old, new))
    if not old or not new:
        return None
    readings = tuple(Form(said, form.lemma, form.tag) for form in old)
    phrase = Piece(said, Filler("", said, "word", readings), readings[0])
    s = Sentence([*map(Piece, tokens[:start]), phrase, *map(Piece, tokens[end:])])
    at = start - 1
    while s.words[at].part is Part.NAME:
        # A placeholder before a noun is its attribute, and will be inflected when it is filled.
        s.take_as(at, Word(s.words[at].text, Part.ADJECTIVE))
        at -= 1
    opening, mask = phrase_start(s, start, s.words[start].mask & ~VOC)
    allowed = [each & mask for each in cases(s, opening, start) if each & mask] or [mask]
    # After a noun, a genitive cannot be told from a plural subject or object.
    was = reduce(or_, allowed) if s.words[opening - 1].part is Part.NOUN else allowed[0]
    if was & SINGULAR and was & PLURAL:
        return None
    wanted = cases_of(was) & (SINGULAR if was & SINGULAR else PLURAL)
    fitting = [form for form in new if of_tag(form.tag) & wanted]
    if not fitting or len({cases_of(of_tag(form.tag) & wanted) for form in fitting}) > 1:
        return None
    form = fitting[0]
    now = of_tag(form.tag) & wanted
    if genders_of(now) not in GENDERS or _unsure(s, opening, start, was, now, old[0], form):
        return None
    concord.agree_attributes(s, opening, start, now)
    clause = s.clause(start)
    for at in _stray_questions(s, clause.start, opening):
        s.inflect(at, now)
    if was & NOM and _is_subject(s, opening, start):
        concord.agree_predicate(s, clause, start, in_any_case(now), now, was)
    concord.agree_postposed(s, start, was, now)
    concord.agree_relatives(s, start, in_any_case(was), in_any_case(now))
    s.take_as(start, Word(form.text.lower(), Part.NOUN, now))
    vocalize(s, range(opening, start + 1))
    words = tokenize(form.text)
    if tokens[start][:1].isupper() and s.words[start - 1].part is Part.STOP:
        words[0] = words[0][0].upper() + words[0][1:]
    texts = [piece.text for piece in s.pieces]
    return [*texts[:start], *words, *texts[start + 1 :]]


def _is_subject(s: Sentence, opening: int, head: int) -> bool:
    clause = s.clause(head)
    if clause.personal or s.words[opening - 1].part is Part.NOUN:
        return False
    return subject_before(s, clause, opening) < 0


def _unsure(s: Sentence, opening: int, head: int, was: int, now: int, old: Form, new: Form) -> bool:
    """Whether something that we cannot change may depend on the old phrase."""
    before = s.words[opening - 1]
    if any(word.part is Part.NUMBER for word in s.words[opening:head]):
        return True
    if before.part is Part.ADJECTIVE and not before.mask & was and before.text[-3:] != "ící":
        return True
    if was & LOC and before.text in ("v", "ve", "na"):
        where = get_morphology("cs", dictionary=False).place_preposition
        free = not is_governed(s, opening - 1, known.TAKES_LOCATIVE)
        # "Na adrese" and "v oblasti" are fixed by the noun, "záleží na" by the verb.
        if free and (before.text == "na" or where(new.lemma) == "na"):
            return where(new.lemma) != "na" or before.text != "na"
    if in_any_case(was) == in_any_case(now) or in_any_case(was) == ANY:
        return False
    clause = s.clause(head)
    if any(not s.words[at].mask & was for at in _stray_questions(s, clause.start, opening)):
        return True
    later = s.words[head + 1 :]
    if any(_stray_questions(s, head + 1, len(s.pieces))):
        return True
    rivals = concord.nouns_after(s, head)
    return any(w.text in _REFERRING or (w.part is Part.RELATIVE and w.mask & rivals) for w in later)


def _stray_questions(s: Sentence, start: int, end: int) -> list[int]:
    """Words such as "jakou" that stand apart from their noun: "Jakou si přejete kuchyni?"."""
    return [
        at
        for at in range(start, end)
        if s.words[at].part is Part.ADJECTIVE
        and s.words[at].lemma in ("jaký", "který", "nějaký", "některý", "žádný")
        and not is_attribute(s, at)
    ]
