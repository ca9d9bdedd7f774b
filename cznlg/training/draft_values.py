"""Drafting what kind of values a slot has, by trying each kind on the texts."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from ..corpora import Row
from ..meaning import MR
from ..mentions import Domain, Lexicon
from ..mentions.constraints import STANCES
from ..mentions.lexicon import Kind, Slot
from ..mentions.values import UNINFLECTED
from ..morphology import Form, get_morphology, tags
from ..realization.delexicalize import Span, value_spans
from ..realization.realizer import Realized, Realizer
from ..realization.vocabulary import Word
from ..text import placeholder, tokenize
from .draft_words import are_kin

_TRIED_ROWS = 80
_AMOUNT = re.compile(r"0|[1-9]\d{0,3}")
_LONGEST_PREPOSITION = 4


def values_of(row: Row, slot: str) -> list[str]:
    return [i.value for i in row.mr.items if i.slot == slot and i.value and i.value not in STANCES]


def only_slot(row: Row, slot: str) -> MR:
    """The row's MR without its other slots."""
    return MR(tuple(item for item in row.mr.items if item.slot == slot))


def declines(lang: str, values: Sequence[str]) -> bool:
    """Whether the language gives some of these values a grammatical case."""
    rules = get_morphology(lang, dictionary=False)
    return any(case_of(form) for value in values[:20] for form in rules.forms(value))


def case_of(form: Form) -> str:
    return form.tag[4] if form.tag[4:5].isdigit() else ""


class Trial:
    """One slot under one guess, in a lexicon that has no other guess."""

    def __init__(self, base: Lexicon, words: frozenset[str], name: str, slot: Slot) -> None:
        self.name = name
        self.domain = Domain(base.model_copy(update={"slots": {name: slot}}), words)
        self.realizer = Realizer(self.domain)

    def spans(self, row: Row) -> list[Span]:
        reading = self.domain.read(only_slot(row, self.name), row.text)
        return value_spans(self.domain, tokenize(row.text), reading)

    def refilled(self, row: Row, start: int, end: int) -> Realized:
        """The text with what grammar writes in place of some of its tokens."""
        tokens = tokenize(row.text)
        tokens[start:end] = [placeholder(self.name)]
        return self.realizer.realize(only_slot(row, self.name), [*map(Word, tokens)], False)

    def merit(self, row: Row) -> int:
        """1 if the value is found, and 2 if writing it again also gives back the text."""
        if not (spans := self.spans(row)):
            return 0
        again = self.refilled(row, spans[0].start, spans[0].end).text
        return 1 + (tokenize(again.lower()) == tokenize(row.text.lower()))


@dataclass(frozen=True)
class KindFinder:
    """`rows` are those in which the slot has a value."""

    base: Lexicon
    words: frozenset[str]
    name: str
    rows: Sequence[Row]

    @property
    def values(self) -> list[str]:
        return list(dict.fromkeys(v for row in self.rows for v in values_of(row, self.name)))

    def trial(self, kind: Kind) -> Trial:
        slot = self.base.slot(self.name).model_copy(update={"kind": kind})
        return Trial(self.base, self.words, self.name, slot)

    def slot(self) -> Slot:
        """Of the kinds that explain the texts about equally well, the likeliest beforehand."""
        answers = {*self.base.words.yes, *self.base.words.no}
        if self.rows and all(value.lower() in answers for value in self.values):
            return Slot(kind="boolean")
        if not self.rows:
            return Slot(kind=self.base.kinds.get(self.name, ""))
        rows = random.Random(0).sample(self.rows, min(len(self.rows), _TRIED_ROWS))
        tried = replace(self, rows=rows)
        merits = {kind: sum(map(self.trial(kind).merit, rows)) for kind in tried._likely_kinds()}
        # A few slips must not decide, nor a few names that the rules get wrong.
        enough = max(merits.values()) - len(rows) * (0.3 if "name" in merits else 0.05)
        kind = next(kind for kind in merits if merits[kind] >= enough)
        noun = tried._noun() if kind == "name" else ""
        return Slot(kind=kind, noun=noun) if noun else Slot(kind=kind)

    def _likely_kinds(self) -> list[Kind]:
        values, hint = self.values, self.base.kinds.get(self.name)
        if _share([bool(_AMOUNT.fullmatch(value)) for value in values]) > 0.8:
            # "3 minutes" counts what follows it, and "platform 3" does not.
            before, after = self._neighbours("count")
            counts = _share([word.isalpha() for word in after]) > 0.7
            counts = counts and _sameness(after) >= 0.8 * _sameness(before)
            return ["count", "verbatim"] if hint == "count" or counts else ["verbatim", "count"]
        if _share([not value[0].isalpha() or "@" in value for value in values]) > 0.5:
            return ["verbatim"]
        inflected = declines(self.base.lang, values)
        kinds: list[Kind] = ["word", "verbatim"] if inflected else ["verbatim", "word"]
        if _share([value[0].isupper() for value in values]) > 0.5:
            before, _ = self._neighbours("place")
            short = [word.isalpha() and len(word) <= _LONGEST_PREPOSITION for word in before]
            governed = _share(short) > 0.4 and not self._noun()
            kinds = ["place", "name"] if governed else ["name", "place"]
            kinds.insert(0 if inflected and self._are_people() else 2, "person")
            kinds.append("verbatim")
        return list(dict.fromkeys([hint, *kinds] if hint and hint != "boolean" else kinds))

    def _are_people(self) -> bool:
        rules = get_morphology(self.base.lang, dictionary=False)
        unhinted = [rules.inflect(value, 3) for value in self.values]
        alike = [form.text == rules.inflect(form.lemma, 3, "person").text for form in unhinted]
        return _share(alike) > 0.9 and _share([form.tag[2:3] == "M" for form in unhinted]) > 0.2

    def _neighbours(self, kind: Kind) -> tuple[list[str], list[str]]:
        """The word before each mention, and the word after it."""
        trial, before, after = self.trial(kind), [], []
        for row in self.rows:
            tokens = [*tokenize(row.text.lower()), ""]
            for span in trial.spans(row):
                before.append(tokens[span.start - 1])
                after.append(tokens[span.end])
        return before, after

    def _noun(self) -> str:
        """A noun that stands, in more than one form, before many of the names."""
        before = Counter(self._neighbours("name")[0])
        rules = get_morphology(self.base.lang, dictionary=False)

        def uses(word: str) -> int:
            forms = {f.text for f in rules.forms(word, "word") if tags.pos(f.tag) == "N"}
            seen = forms & before.keys()
            return sum(before[form] for form in seen) if len(seen) > 1 else 0

        nouns = sorted((w for w in before if w.isalpha() and len(w) > 2), key=lambda w: (len(w), w))
        best = max(nouns, key=uses, default="")
        return best if best and uses(best) > 0.3 * before.total() else ""


def corrections(trial: Trial, rows: Sequence[Row]) -> Iterator[tuple[str, str, str]]:
    """(value, case, form) where several texts agree on a form that the rules do not give."""
    if trial.domain.lexicon.slot(trial.name).kind in UNINFLECTED:
        return
    votes: Counter[tuple[str, str, str]] = Counter()
    for row in rows:
        value, *others = values_of(row, trial.name)
        found = next(((s.start, s.end) for s in trial.spans(row)), None)
        span = found or _near_miss(value, tokenize(row.text))
        if span and not others and (filled := trial.refilled(row, *span).filled):
            form, said = filled[0].form, " ".join(tokenize(row.text)[span[0] : span[1]])
            said = said if value[0].isupper() else said.lower()
            # A correction is for the number in which the value is given.
            own = trial.domain.inflector.forms(trial.name, value)[0]
            if case_of(form) and form.tag[:4] == own.tag[:4]:
                votes[value, case_of(form), "" if found else said] += 1
    for (value, case, said), count in votes.items():
        if said and count > 1 and (value, case, "") not in votes:
            yield value, case, said


def _near_miss(value: str, tokens: list[str]) -> tuple[int, int] | None:
    own = tokenize(value.lower())
    for start in range(len(tokens) - len(own) + 1):
        if all(are_kin(a, b.lower()) for a, b in zip(own, tokens[start:], strict=False)):
            return start, start + len(own)
    return None


def _share(flags: Sequence[bool]) -> float:
    return fmean(flags) if flags else 0.0


def _sameness(words: Sequence[str]) -> float:
    """The share of the commonest word, whatever its ending."""
    starts = Counter(word[:4] for word in words if word.isalpha() and len(word) > 2)
    return max(starts.values(), default=0) / max(len(words), 1)
