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

from ..mentions import Domain, Group, Lexicon, Reading
from ..mentions.lexicon import Act, act_name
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

    subjects: list[list[_Part]] = field(default_factory=list)
    predicates: list[_Part] = field(default_factory=list)


def grafted(domain: Domain, examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Up to `count` examples that pass the slot check."""
    chooser, stocks, style = (
        random.Random(seed),
        _stocks(domain, examples),
        _style(domain, examples),
    )
    made: dict[_Shape, list[Example]] = defaultdict(list)
    for _ in range(_TRIES * count if stocks else 0):
        if example := style.drawn(*chooser.choice(stocks), chooser):
            made[_shape(example)].append(example)
    # For any other set of slots, two whole texts in a row are at least correct.
    known = {*made, *map(_shape, examples)}
    statements = [e for e in examples if e.tokens[-1] == "." and _read(domain, e).ok]
    for _ in range(count if statements else 0):
        example = _in_a_row(domain, *chooser.choices(statements, k=2))
        if example and _shape(example) not in known:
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


def slot_sets(domain: Domain, examples: Sequence[Example]) -> Lexicon:
    """For each act that only states facts, the sets of slots that these examples have."""
    sets = defaultdict(list)
    for (act, *others), slots in sorted(set(map(_shape, examples))):
        entry = domain.lexicon.act(act)
        if slots and not (others or entry.phrases or entry.loose_phrases or entry.negative):
            sets[act_name(act)].append(slots)
    return Lexicon(acts={act: Act(together=tuple(each)) for act, each in sets.items()})


def _stocks(domain: Domain, examples: Sequence[Example]) -> list[tuple[tuple[str, ...], _Stock]]:
    """Each stock with its acts, once for each text that went into it."""
    stocks: dict[tuple[tuple[str, ...], str], _Stock] = defaultdict(_Stock)
    later = []
    for example in examples:
        subject, clauses = _parts(domain, example)
        if clauses:
            stock = stocks[example.mr.acts, example.tokens[0]]
            stock.subjects.append(subject)
            stock.predicates.append(clauses[0])
            later += [(stock, part) for part in clauses[1:]]
    # After "and" may come a new subject, so only what opens like a first predicate is one.
    verbs = {part.verb for stock in stocks.values() for part in stock.predicates}
    for stock, part in later:
        if part.verb in verbs:
            stock.predicates.append(part)
    # One or two verbs do not show that a word is a subject, but a name is taken for one.
    return [
        (acts, stock)
        for (acts, _), stock in stocks.items()
        for noun, *_ in stock.subjects
        if len({part.verb for part in stock.predicates}) > (1 if noun.groups else 2)
    ]


def _style(domain: Domain, examples: Sequence[Example]) -> _Style:
    both, tagged = domain.lexicon.words.both[0], bool(examples[0].words[0].tag)
    word = next((w for e in examples for w in e.words if w.text == both), None)
    joined = frozenset(b for e in examples for a, b in pairwise(e.tokens) if a == both)
    stop, comma = (punctuation(mark, tagged) for mark in ".,")
    return _Style(word or comma, stop, comma, joined, _usual_order(domain, examples))


def _in_a_row(domain: Domain, first: Example, second: Example) -> Example | None:
    groups = [*domain.groups(first.mr), *domain.groups(second.mr)]
    apart = len({group.slot for group in groups}) == len(groups) > len(domain.groups(first.mr)) > 0
    if first.mr.acts != second.mr.acts or not apart:
        return None
    return Example(mr_of(first.mr.acts, groups), (*first.words, *second.words))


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


def _parts(domain: Domain, example: Example) -> tuple[list[_Part], list[_Part]]:
    """The parts of the subject and the clauses of the first sentence, if they are plain."""
    tokens, groups = example.tokens, domain.groups(example.mr)
    reading = _read(domain, example)
    places = {each.constraint.slot: each.start for each in reading.mentions}
    # A word that says the act, or an item that no word says, cannot be moved with a part.
    if not reading.ok or tokens[-1] != "." or places.keys() != {group.slot for group in groups}:
        return [], []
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
    noun = len(cuts) > 1 and len(tokens[0]) > 3 and not part(0, 1).groups
    name = tokens[0] in names and all(value == text for value, text in example.words[0].said)
    if not (noun or name):
        return [], []
    end = tokens.index(".")
    joints = [i for i in range(cuts[-1], end) if tokens[i] == domain.lexicon.words.both[0]]
    clauses = [part(a + 1, b) for a, b in pairwise([cuts[-1] - 1, *joints, end])]
    if not all(map(_is_plain, clauses)):
        return [], []
    return [part(a, b) for a, b in pairwise([0, *cuts])], clauses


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
    stop: Word
    comma: Word
    joined: frozenset[str]
    order: dict[str, float]

    def drawn(self, acts: tuple[str, ...], stock: _Stock, chooser: random.Random) -> Example | None:
        noun, *attributes = chooser.choice(stock.subjects)
        subject = [noun, *(part for part in attributes if chooser.random() < _KEPT_ATTRIBUTE)]
        predicates = chooser.choices(stock.predicates, k=chooser.choice(_PREDICATES))
        groups = [group for part in (*subject, *predicates) for group in part.groups]
        verbs = {part.verb for part in predicates}
        if len({group.slot for group in groups}) < len(groups) or len(verbs) < len(predicates):
            return None
        predicates.sort(key=lambda part: min(self.order.get(g.slot, 1) for g in part.groups))
        words = [word for part in (*subject, predicates[0]) for word in part.words]
        # Before a verb that no text has after "and", the noun may be its object, and is repeated.
        joins = [bool(noun.groups) or part.verb in self.joined for part in predicates[1:]]
        for part, joined, more in zip(predicates[1:], joins, [*joins[1:], False], strict=False):
            words += [self.comma if more else self.both] if joined else [self.stop, *noun.words]
            words += part.words
        return Example(mr_of(acts, groups), (*words, self.stop))
