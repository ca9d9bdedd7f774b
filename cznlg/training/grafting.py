"""New examples for a small corpus: one text's subject with the predicates of others.

"The train to X-to leaves at X-time" and "The train X-name is late" also teach "The train is late"
and "The train X-name leaves at X-time and is late". Texts exchange parts only if they have the same
acts and open with the same word, which keeps agreement without knowing the language.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod, sqrt
from statistics import fmean

from ..mentions import Domain, Group, Reading
from ..realization.delexicalize import delexicalize_mr, mr_of
from ..realization.vocabulary import Word
from ..text import placeholder
from .examples import Example, punctuation

_Shape = tuple[tuple[str, ...], tuple[str, ...]]
_TRIES = 40
_LONGEST_PREPOSITION = 4
_PREDICATES = (1, 1, 1, 2, 2, 2, 3, 3, 4)
_KEPT_ATTRIBUTE = 0.75


@dataclass(frozen=True)
class _Part:
    words: tuple[Word, ...]
    groups: tuple[Group, ...]

    @property
    def verb(self) -> str:
        return self.words[0].text


@dataclass
class _Stock:
    """A subject is its noun, and then attributes such as "X-name" and "to X-to"."""

    subjects: list[tuple[Word, list[_Part]]] = field(default_factory=list)
    predicates: list[_Part] = field(default_factory=list)


def grafted(domain: Domain, examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Up to `count` examples that pass the slot check."""
    stocks: dict[tuple[tuple[str, ...], str], _Stock] = defaultdict(_Stock)
    later = []
    for example in examples:
        if parts := _parts(domain, example):
            attributes, first, *others = parts
            stock = stocks[example.mr.acts, example.tokens[0]]
            stock.subjects.append((example.words[0], attributes))
            stock.predicates += first
            later += [(stock, part) for each in others for part in each]
    # After "and" may come a new subject, so only what opens like a first predicate is one.
    verbs = {part.verb for stock in stocks.values() for part in stock.predicates}
    for stock, part in later:
        if part.verb in verbs:
            stock.predicates.append(part)
    chooser = random.Random(seed)
    # One kind of predicate does not show that the first word is a subject.
    usable = [
        (acts, stock)
        for (acts, _), stock in stocks.items()
        if len({part.verb for part in stock.predicates}) > 2
        for _ in stock.subjects
    ]
    joiners = (w for e in examples for w in e.words if w.text == domain.lexicon.words.both[0])
    if not usable or (both := next(joiners, None)) is None:
        return []
    joined = frozenset(b for e in examples for a, b in pairwise(e.tokens) if a == both.text)
    style = _Style(both, joined, _usual_order(domain, examples))
    made: dict[_Shape, list[Example]] = defaultdict(list)
    for _ in range(_TRIES * count):
        if example := style.drawn(*chooser.choice(usable), chooser):
            made[_shape(example)].append(example)
    # Most weight goes to the sets of slots that users will ask for, and that the corpus lacks.
    real = Counter(map(_shape, examples))
    uses = Counter(slot for _, slots in real.elements() for slot in slots)
    weights = [
        prod(sqrt(uses[slot] / len(examples)) for slot in shape[1]) / (1 + real[shape])
        for shape in made
    ]
    drawn = map(chooser.choice, chooser.choices([*made.values()], weights, k=count) if made else ())
    return [example for example in drawn if _read(domain, example).ok]


def _shape(example: Example) -> _Shape:
    return example.mr.acts, tuple(sorted({item.slot for item in example.mr.items if item.slot}))


def _usual_order(domain: Domain, examples: Sequence[Example]) -> dict[str, float]:
    """How late among its text's items each slot comes, so that a train leaves before it arrives."""
    places = defaultdict(list)
    for example in examples:
        slots = [each.constraint.slot for each in _read(domain, example).mentions]
        for rank, slot in enumerate(slots if len(slots) > 2 else ()):
            places[slot].append(rank / (len(slots) - 1))
    return {slot: fmean(each) for slot, each in places.items()}


def _read(domain: Domain, example: Example) -> Reading:
    return domain.tracker(delexicalize_mr(domain, example.mr)).read(example.tokens)


def _parts(domain: Domain, example: Example) -> list[list[_Part]]:
    """The subject's attributes, and then each plain clause of the first sentence on its own."""
    tokens, groups = example.tokens, domain.groups(example.mr)
    reading = _read(domain, example)
    places = {each.constraint.slot: each.start for each in reading.mentions}
    # A word that says the act, or an item that no word says, cannot be moved with a part.
    if not reading.ok or tokens[-1] != "." or places.keys() != {group.slot for group in groups}:
        return []
    names = {
        placeholder(slot)
        for slot in places
        if domain.lexicon.slot(slot).kind in ("name", "place", "person")
    }
    cuts = [1]
    while True:
        at = cuts[-1]
        if tokens[at : at + 1] and tokens[at] in names:
            cuts.append(at + 1)
        elif names & {*tokens[at + 1 : at + 2]} and len(tokens[at]) <= _LONGEST_PREPOSITION:
            cuts.append(at + 2)
        else:
            break

    def part(start: int, end: int) -> _Part:
        own = tuple(group for group in groups if start <= places[group.slot] < end)
        return _Part(example.words[start:end], own)

    # A short first word is a preposition or an article, and no subject.
    if len(cuts) == 1 or len(tokens[0]) <= 3 or part(0, 1).groups:
        return []
    end = tokens.index(".")
    joints = [i for i in range(cuts[-1], end) if tokens[i] == domain.lexicon.words.both[0]]
    clauses = [part(a + 1, b) for a, b in pairwise([cuts[-1] - 1, *joints, end])]
    if not all(map(_is_plain, clauses)):
        return []
    return [[part(a, b) for a, b in pairwise(cuts)], *([clause] for clause in clauses)]


def _is_plain(clause: _Part) -> bool:
    """It says an item, opens with a word, and has no punctuation."""
    words = clause.words
    return (
        len(words) > 1
        and bool(clause.groups)
        and not words[0].inner
        and all(word.text[0].isalnum() for word in words)
    )


@dataclass(frozen=True)
class _Style:
    """How the corpus joins predicates: by which word, before which verbs, and in what order."""

    both: Word
    joined: frozenset[str]
    order: dict[str, float]

    def drawn(self, acts: tuple[str, ...], stock: _Stock, chooser: random.Random) -> Example | None:
        noun, attributes = chooser.choice(stock.subjects)
        subject = [part for part in attributes if chooser.random() < _KEPT_ATTRIBUTE]
        predicates = chooser.choices(stock.predicates, k=chooser.choice(_PREDICATES))
        groups = [group for part in (*subject, *predicates) for group in part.groups]
        verbs = {part.verb for part in predicates}
        if len({group.slot for group in groups}) < len(groups) or len(verbs) < len(predicates):
            return None
        predicates.sort(key=lambda part: min(self.order.get(g.slot, 1) for g in part.groups))
        stop, comma = (punctuation(mark, bool(noun.tag)) for mark in ".,")
        words = [noun, *(word for part in (*subject, predicates[0]) for word in part.words)]
        for part, following in pairwise([*predicates[1:], None]):
            assert part is not None
            if part.verb not in self.joined:  # The noun may be this verb's object.
                words += [stop, noun]
            else:
                words.append(comma if following and following.verb in self.joined else self.both)
            words += part.words
        return Example(mr_of(acts, groups), (*words, stop))
