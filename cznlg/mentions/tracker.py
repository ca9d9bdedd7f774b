"""Follows a text token by token against one MR's constraints.

Training flags, decoding flags, the guard, delexicalization and the slot check all read this one
automaton, so they cannot disagree.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..text import NUMBER, PLACEHOLDER, placeholder
from .constraints import Constraint
from .lexicon import Lexicon
from .matcher import Concept, Found, Matcher, Sense, Tokens

FREE, PENDING, MENTIONED = 0, 1, 2
_SENTENCE_ENDS = frozenset(".?!;")
_PAUSES = frozenset(",–—()")
_NOTHING: frozenset[Concept] = frozenset()
_CONCORD, _IDIOM = Concept("concord"), Concept("idiom")
_UNCHECKED = Constraint("")


class Fault(NamedTuple):
    """Something said that the MR does not say: `kind` is added or wrong."""

    kind: str
    concept: Concept
    text: str


class _Context(NamedTuple):
    """What the words so far mean for the next ones."""

    # The wanted concepts since the last punctuation, and stances that may reach across it.
    scope: frozenset[Concept] = _NOTHING
    carried: frozenset[Concept] = _NOTHING
    # Yes/no constraints whose topic is in this clause; its negations; whether one is spoken for.
    polar: int = 0
    negations: int = 0
    concord: bool = False


class State(NamedTuple):
    """Small and hashable. Sets of constraints are bit masks."""

    held: Tokens = ()
    met: int = 0
    faults: tuple[Fault, ...] = ()
    context: _Context = _Context()


_START = State()
Faults = tuple[Fault, ...]


class Mention(NamedTuple):
    """Tokens `start` to `end` say a constraint."""

    constraint: Constraint
    start: int
    end: int


class Reading(NamedTuple):
    """All that a whole text says."""

    mentions: tuple[Mention, ...]
    missing: tuple[Constraint, ...]
    faults: Faults

    @property
    def ok(self) -> bool:
        return not self.faults and all(constraint.implied for constraint in self.missing)


class Transitions:
    """What a domain's trackers have worked out."""

    def __init__(self) -> None:
        # Texts are worded in few ways, so nearly every transition has been made before.
        self.after_wording = lru_cache(1 << 14)(Tracker._take_wording)
        # A beam's hypotheses hold the same few words, in many states.
        self.settled = lru_cache(1 << 11)(Matcher.settled)


class Tracker:
    """MRs that differ only in their values share the rest of the automaton: see `with_values`."""

    def __init__(
        self,
        constraints: Sequence[Constraint],
        matcher: Matcher,
        lexicon: Lexicon,
        transitions: Transitions | None = None,
    ) -> None:
        self._made = transitions or Transitions()
        self.constraints = tuple(constraints)
        self.matcher = matcher
        self._shared = self
        self.required = sum(1 << i for i, each in enumerate(constraints) if each.ways)
        # What a mention of a value meets, and what any other concept may help to meet.
        self._values = _by_value(constraints)
        self._spelt = [i for i, each in enumerate(constraints) if each.is_spelt and each.ways]
        self._unspelt = _by_value([_UNCHECKED if c.is_spelt else c for c in constraints])
        self._wanting: dict[Concept, list[int]] = {}
        for i, constraint in enumerate(constraints):
            for concept in set().union(*constraint.ways).difference(self._values):
                self._wanting.setdefault(concept, []).append(i)
        self._worded = sum({1 << i for each in self._wanting.values() for i in each})
        self._allowed = {
            *self._wanting,
            *(Concept("topic", each.slot) for each in constraints),
            *(Concept("stance", each.value) for each in constraints if each.role == "stance"),
            *(Concept("act", act) for each in constraints for act in lexicon.act(each.act).borrows),
        }
        answered = {each.slot for each in constraints if each.role == "value"}
        self._undecided = [
            each
            for each in constraints
            if each.role == "stance"
            and each.slot not in answered
            and lexicon.slot(each.slot).kind == "boolean"
        ]
        self._has_polarity = any(each.polarity is not None for each in constraints)
        self._negative_act = any(lexicon.act(each.act).negative for each in constraints)
        self.is_negative = re.compile(lexicon.words.negation or "(?!)").fullmatch
        slots = {*lexicon.slots, *lexicon.kinds, *(each.slot for each in constraints)}
        self._placeholders = {placeholder(slot).rstrip("_0123456789") for slot in slots}
        self._words, self._strict_numbers = lexicon.words, lexicon.strict_numbers
        self._breaks = frozenset(lexicon.words.clause_breaks)
        self._is_marked = _marking(self._breaks, lexicon.words.negation * self._has_polarity)

    def with_values(self, constraints: Sequence[Constraint], matcher: Matcher) -> Tracker:
        """The tracker of constraints that have the same `shape` as these, made quickly."""
        other = object.__new__(Tracker)
        other.__dict__ = vars(self).copy()
        other.constraints, other.matcher = tuple(constraints), matcher
        other._values = values = self._unspelt.copy()
        for i in self._spelt:
            ((concept,),) = constraints[i].ways
            values[concept] = sorted([*values[concept], i]) if concept in values else [i]
        return other

    def ignores(self, state: State, token: str) -> bool:
        """Whether a token is sure to leave the state as it is. Most are, and this is quick."""
        if state.held or state.context.carried or not token.isalpha():
            return False
        word = token.lower()
        return not (self.matcher.starts_a_phrase(word) or self._is_marked(word))

    def step(self, state: State, token: str | None) -> State:
        """The state after a token, or after the end of the text for None."""
        if token is not None and self.ignores(state, token):
            return state
        held = state.held if token is None else (*state.held, token)
        found = self._made.settled(self.matcher, held, token is None)
        settled = found[-1][1] if found else 0
        met, faults, context = self._take(state, held[:settled], found, [])
        if token is None:
            context, last = self._end_scope(context)
            faults += last
        return State(held[settled:], met, faults, context)

    def flags(self, state: State, required: int | None = None) -> list[int]:
        """One flag for each constraint."""
        required = self.required if required is None else required
        return [
            FREE if not required >> i & 1 else MENTIONED if state.met >> i & 1 else PENDING
            for i in range(len(self.constraints))
        ]

    def training_flags(self, tokens: Sequence[str | None]) -> list[list[int]]:
        """The flags before the first token and after each; None is a step that adds no word.

        A constraint that the text never meets is FREE throughout, so that the end of a text is
        never learnt with a mention still to come.
        """
        states = [State()]
        for token in tokens:
            states.append(states[-1] if token is None else self.step(states[-1], token))
        met = self.step(states[-1], None).met
        return [self.flags(state, self.required & met) for state in states]

    def read(self, tokens: Sequence[str]) -> Reading:
        words = [*map(str.lower, tokens)]
        mentions: list[Mention] = []
        found = self.matcher.find(tokens, words, self._is_marked)
        met, faults, context = self._take(_START, tuple(tokens), found, mentions)
        if context != _START.context:
            faults += self._end_scope(context)[1]
        return Reading(tuple(mentions), self._among(self.required & ~met), faults)

    def _among(self, mask: int) -> tuple[Constraint, ...]:
        if not mask & (mask - 1):
            return (self.constraints[mask.bit_length() - 1],) if mask else ()
        return tuple([each for i, each in enumerate(self.constraints) if mask >> i & 1])

    def _take(
        self, state: State, tokens: Tokens, found: list[Found], mentions: list[Mention]
    ) -> tuple[int, Faults, _Context]:
        """Go through some tokens, of which those that were not `found` are plain words."""
        _, met, faults, context = state
        shared, values, worded, done = self._shared, self._values, self._worded, 0
        for start, end, senses in found:
            if context.carried:
                context = self._carry(context, tokens[done], senses if start == done else ())
            done = end
            for sense in senses:
                if sense.concept in values:
                    # Words inside a value are the value's alone: Nebozízek negates nothing.
                    if (i := self._value_said(senses, met)) >= 0:
                        met |= 1 << i
                        mentions.append(Mention(self.constraints[i], start, end))
                    break
            else:
                context, said, wrong = self._made.after_wording(
                    shared, context, met & worded, tokens[start:end], senses
                )
                if said:
                    met |= said
                    mentions += [Mention(each, start, end) for each in self._among(said)]
                faults += wrong
        if context.carried and done < len(tokens):
            context = self._carry(context, tokens[done], ())
        return met, faults, context

    def _carry(self, context: _Context, token: str, senses: tuple[Sense, ...]) -> _Context:
        topic = any(sense.concept.role == "topic" for sense in senses)
        reaches = topic or token.lower() in self._words.continuations
        return context._replace(scope=context.carried if reaches else _NOTHING, carried=_NOTHING)

    def _value_said(self, senses: tuple[Sense, ...], met: int) -> int:
        """The one constraint that a mention meets, even where two slots share a value.

        Failing that, a value that it repeats, or else -1.
        """
        new = repeated = -1
        for concept, _, capital in senses:
            for i in self._values.get(concept, ()):
                if met >> i & 1:
                    if repeated < 0 and self.constraints[i].role == "value":
                        repeated = i
                elif capital:
                    # A capital goes to the name first: Oběd may be a restaurant that serves oběd.
                    return i
                elif new < 0:
                    new = i
        return repeated if new < 0 else new

    def _take_wording(
        self, context: _Context, met: int, tokens: Tokens, senses: tuple[Sense, ...]
    ) -> tuple[_Context, int, Faults]:
        """The context after what says none of the MR's values, what it newly meets, its faults."""
        word, concepts = tokens[0].lower(), [sense.concept for sense in senses]
        added, said = self._addition(" ".join(tokens), senses), 0
        if self._has_polarity and _IDIOM not in concepts:
            if negations := sum(bool(self.is_negative(token.lower())) for token in tokens):
                context = context._replace(negations=context.negations + negations)
            if self._negative_act and _CONCORD in concepts:
                context = context._replace(concord=True)
        if wanted := self._meant(context, met, senses):
            context, said = self._say(context, wanted)
        wrong: Faults = ()
        if word in _SENTENCE_ENDS or word in _PAUSES:
            stances = frozenset(c for c in context.scope if c.role != "topic" and word in _PAUSES)
            context, wrong = _Context(carried=stances), self._end_scope(context)[1]
        elif word in self._breaks:
            context, wrong = self._end_clause(context)
        return context, said & ~met, (added, *wrong) if added else wrong

    def _meant(self, context: _Context, met: int, senses: tuple[Sense, ...]) -> list[Concept]:
        """The wanted concepts of a phrase: only one topic, even where several slots share it."""
        wanted = [sense for sense in senses if sense.concept in self._wanting]
        topics = [sense for sense in wanted if sense.concept.role == "topic"]
        if len(topics) < 2:
            return [sense.concept for sense in wanted]

        def said(concept: Concept) -> bool:
            return concept in context.scope or any(met >> i & 1 for i in self._wanting[concept])

        topic = min(topics, key=lambda sense: (sense.loose, said(sense.concept)))
        return [sense.concept for sense in wanted if sense is topic or sense not in topics]

    def _addition(self, text: str, senses: tuple[Sense, ...]) -> Fault | None:
        if not senses:
            found = PLACEHOLDER.fullmatch(text)
            if found and text.rstrip("_0123456789") in self._placeholders:  # not X-ray
                return Fault("added", Concept("value", found["slot"], text), text)
            number = self._strict_numbers and NUMBER.fullmatch(text)
            return Fault("added", Concept("number"), text) if number else None
        if any(sense.concept in self._allowed for sense in senses):
            return None
        return next((Fault("added", s.concept, text) for s in senses if not s.loose), None)

    def _say(self, context: _Context, concepts: list[Concept]) -> tuple[_Context, int]:
        scope, met = context.scope.union(concepts), 0
        polar, concord = context.polar, context.concord
        for concept in concepts:
            for i in self._wanting[concept]:
                constraint = self.constraints[i]
                if any(map(scope.issuperset, constraint.ways)):
                    # "There are no..." spends the clause's first negation on the act.
                    concord |= constraint.role == "act" and concept.role == "part"
                    met |= 1 << i
                    polar |= (constraint.polarity is not None) << i
        return _Context(scope, context.carried, polar, context.negations, concord), met

    def _end_scope(self, context: _Context) -> tuple[_Context, Faults]:
        """A yes/no topic without its "does not matter" or "do not know" was given an answer."""
        answers = [
            Fault("added", Concept("value", each.slot), "a yes or no")
            for each in self._undecided
            if Concept("topic", each.slot) in context.scope
            and not any(map(context.scope.issuperset, each.ways))
        ]
        context, wrong = self._end_clause(context)
        return context, (*answers, *wrong)

    def _end_clause(self, context: _Context) -> tuple[_Context, Faults]:
        if not (context.polar or context.negations or context.concord):
            return context, ()
        affirmative = context.negations <= context.concord
        wrong = [
            Fault("wrong", Concept("value", each.slot, each.value), "yes" if affirmative else "no")
            for each in self._among(context.polar)
            if each.polarity != affirmative
        ]
        return _Context(context.scope, context.carried), tuple(wrong)


@lru_cache(maxsize=16)
def _marking(breaks: frozenset[str], negation: str) -> Callable[[str], bool]:
    """What tells the lower-case words that may matter even outside any phrase."""
    negates = re.compile(negation or "(?!)").fullmatch
    return lru_cache(1 << 13)(lambda w: not w.isalpha() or w in breaks or bool(negates(w)))


def _by_value(constraints: Sequence[Constraint]) -> dict[Concept, list[int]]:
    found: dict[Concept, list[int]] = {}
    for i, constraint in enumerate(constraints):
        # A stance has hundreds of ways, and no value in any.
        for way in constraint.ways if constraint.role != "stance" else ():
            for concept in way:
                if concept.role == "value" and i not in found.setdefault(concept, []):
                    found[concept].append(i)
    return found
