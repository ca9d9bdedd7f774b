"""Follows a text token by token against one MR's constraints.

Training flags, decoding flags, the guard, delexicalization and the slot check all read this one
automaton, so they cannot disagree.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from ..text import NUMBER, PLACEHOLDER, placeholder
from .constraints import Constraint
from .lexicon import Lexicon
from .matcher import Concept, Match, Matcher, Tokens

FREE, PENDING, MENTIONED = 0, 1, 2
_SENTENCE_ENDS = frozenset(".?!;")
_PAUSES = frozenset(",–—()")
_NOTHING: frozenset[Concept] = frozenset()
_CONCORD, _IDIOM = Concept("concord"), Concept("idiom")


class Fault(NamedTuple):
    """Something said that the MR does not say: `kind` is added or wrong."""

    kind: str
    concept: Concept
    text: str


class State(NamedTuple):
    """Small and hashable. Sets of constraints are bit masks."""

    held: Tokens = ()
    met: int = 0
    faults: tuple[Fault, ...] = ()
    # The wanted concepts since the last punctuation, and stances that may reach across it.
    scope: frozenset[Concept] = _NOTHING
    carried: frozenset[Concept] = _NOTHING
    # Yes/no constraints whose topic is in this clause; its negations; whether one is spoken for.
    polar: int = 0
    negations: int = 0
    concord: bool = False


_START = State()


@dataclass(frozen=True, slots=True)
class Mention:
    """Tokens `start` to `end` say a constraint."""

    constraint: Constraint
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Reading:
    """All that a whole text says."""

    mentions: tuple[Mention, ...]
    missing: tuple[Constraint, ...]
    faults: tuple[Fault, ...]

    @property
    def ok(self) -> bool:
        return not self.faults and all(constraint.implied for constraint in self.missing)


class Tracker:
    """MRs that differ only in their values share the rest of the automaton: see `with_values`."""

    def __init__(self, constraints: Sequence[Constraint], matcher: Matcher, lexicon: Lexicon):
        self.constraints = tuple(constraints)
        self.matcher = matcher
        self._shared = self
        self.required = sum(1 << i for i, each in enumerate(constraints) if each.ways)
        # What a mention of a value meets, and what any other concept may help to meet.
        self._values = _by_value(constraints)
        self._wanting: dict[Concept, list[int]] = {}
        for i, constraint in enumerate(constraints):
            for concept in set().union(*constraint.ways).difference(self._values):
                self._wanting.setdefault(concept, []).append(i)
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

    def with_values(self, constraints: Sequence[Constraint], matcher: Matcher) -> "Tracker":
        """The tracker of constraints that have the same `shape` as these, made quickly."""
        other = object.__new__(Tracker)
        vars(other).update(vars(self))
        other.constraints, other.matcher = tuple(constraints), matcher
        other._values = _by_value(constraints)
        return other

    def ignores(self, state: State, token: str) -> bool:
        """Whether a token is sure to leave the state as it is. Most are, and this is quick."""
        if state.held or state.carried or not token.isalpha():
            return False
        word = token.lower()
        for table in self.matcher.tables:
            if word in table.starts:
                return False
        if word in self._breaks:
            return False
        return not (self._has_polarity and self.is_negative(word))

    def step(self, state: State, token: str | None) -> State:
        """The state after a token, or after the end of the text for None."""
        if token is not None and self.ignores(state, token):
            return state
        held, matches = self.matcher.feed(state.held, token)
        for match in matches:
            state = self._take(state, match)
        if token is None:
            state = self._end_scope(state)
        return state if held == state.held else state._replace(held=held)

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
        state, end, mentions = _START, 0, []
        words, longest = [*map(str.lower, tokens)], self.matcher.longest
        # What `ignores` asks of one token is asked of them all at once, by set operations.
        marked = {*filterfalse(str.isalpha, words), *self._breaks.intersection(words)}
        if self._has_polarity:
            marked.update(filter(self.is_negative, words))
        notable = marked.union(*[table.starts.intersection(words) for table in self.matcher.tables])
        for start, word in enumerate(words):
            if not (word in notable or state.carried) or start < end:
                continue
            match = longest(tokens, words, start)
            if not (match.senses or word in marked or state.carried):
                continue
            before, state = state.met, self._take(state, match)
            end = start + len(match.tokens)
            if match.senses:
                for each in self._among(state.met ^ before) or self._repeated(match):
                    mentions.append(Mention(each, start, end))
        state = self._end_scope(state)
        return Reading(tuple(mentions), (*self._among(self.required & ~state.met),), state.faults)

    def _among(self, mask: int) -> list[Constraint]:
        if not mask & (mask - 1):
            return [self.constraints[mask.bit_length() - 1]] if mask else []
        return [each for i, each in enumerate(self.constraints) if mask >> i & 1]

    def _repeated(self, match: Match) -> list[Constraint]:
        for sense in match.senses:
            for i in self._values.get(sense.concept, ()):
                if self.constraints[i].role == "value":
                    return [self.constraints[i]]
        return []

    def _take(self, state: State, match: Match) -> State:
        if state.carried:
            topic = any(sense.concept.role == "topic" for sense in match.senses)
            reaches = topic or match.tokens[0].lower() in self._words.continuations
            state = state._replace(scope=state.carried if reaches else _NOTHING, carried=_NOTHING)
        for sense in match.senses:
            if sense.concept in self._values:
                # Words inside a value are the value's alone: Nebozízek negates nothing.
                return self._say_value(state, match)
        return _after_wording(self._shared, state, match)

    def _take_wording(self, state: State, match: Match) -> State:
        """Take what says none of the MR's values, and so does not depend on them."""
        word, concepts = match.tokens[0].lower(), [sense.concept for sense in match.senses]
        if fault := self._addition(match):
            state = state._replace(faults=(*state.faults, fault))
        if self._has_polarity and _IDIOM not in concepts:
            if negations := sum(bool(self.is_negative(token.lower())) for token in match.tokens):
                state = state._replace(negations=state.negations + negations)
            if self._negative_act and _CONCORD in concepts:
                state = state._replace(concord=True)
        if wanted := self._meant(state, match):
            state = self._say(state, wanted)
        if word in _SENTENCE_ENDS or word in _PAUSES:
            stances = frozenset(c for c in state.scope if c.role != "topic" and word in _PAUSES)
            return self._end_scope(state)._replace(scope=_NOTHING, carried=stances)
        return self._end_clause(state) if word in self._breaks else state

    def _meant(self, state: State, match: Match) -> list[Concept]:
        """The wanted concepts of a phrase: only one topic, even where several slots share it."""
        wanted = [sense for sense in match.senses if sense.concept in self._wanting]
        topics = [sense for sense in wanted if sense.concept.role == "topic"]
        if len(topics) < 2:
            return [sense.concept for sense in wanted]

        def said(concept: Concept) -> bool:
            return concept in state.scope or any(state.met >> i & 1 for i in self._wanting[concept])

        topic = min(topics, key=lambda sense: (sense.loose, said(sense.concept)))
        return [sense.concept for sense in wanted if sense is topic or sense not in topics]

    def _addition(self, match: Match) -> Fault | None:
        text = " ".join(match.tokens)
        if not match.senses:
            found = PLACEHOLDER.fullmatch(text)
            if found and text.rstrip("_0123456789") in self._placeholders:  # not X-ray
                return Fault("added", Concept("value", found["slot"], text), text)
            number = self._strict_numbers and NUMBER.fullmatch(text)
            return Fault("added", Concept("number"), text) if number else None
        if any(sense.concept in self._allowed for sense in match.senses):
            return None
        return next((Fault("added", s.concept, text) for s in match.senses if not s.loose), None)

    def _say_value(self, state: State, match: Match) -> State:
        """One mention meets one constraint, even where two slots share a value."""
        # A capital goes to the name first: Oběd may be a restaurant that serves oběd.
        for capital in (True, False):
            for sense in match.senses:
                if sense.capital == capital:
                    for i in self._values.get(sense.concept, ()):
                        if not state.met >> i & 1:
                            return State(state.held, state.met | 1 << i, *state[2:])
        return state

    def _say(self, state: State, concepts: list[Concept]) -> State:
        scope, met, polar, concord = state.scope.union(concepts), state.met, state.polar, False
        for concept in concepts:
            for i in self._wanting[concept]:
                constraint = self.constraints[i]
                if any(way <= scope for way in constraint.ways):
                    # "There are no..." spends the clause's first negation on the act.
                    concord |= constraint.role == "act" and concept.role == "part"
                    met |= 1 << i
                    polar |= (constraint.polarity is not None) << i
        return state._replace(scope=scope, met=met, polar=polar, concord=state.concord or concord)

    def _end_scope(self, state: State) -> State:
        """A yes/no topic without its "does not matter" or "do not know" was given an answer."""
        for each in self._undecided:
            named = Concept("topic", each.slot) in state.scope
            if named and not any(way <= state.scope for way in each.ways):
                fault = Fault("added", Concept("value", each.slot), "a yes or no")
                state = state._replace(faults=(*state.faults, fault))
        return self._end_clause(state)

    def _end_clause(self, state: State) -> State:
        if not (state.polar or state.negations or state.concord):
            return state
        affirmative = state.negations <= state.concord
        wrong = tuple(
            Fault("wrong", Concept("value", each.slot, each.value), "yes" if affirmative else "no")
            for i, each in enumerate(self.constraints)
            if state.polar >> i & 1 and each.polarity != affirmative
        )
        return state._replace(faults=state.faults + wrong, polar=0, negations=0, concord=False)


# Texts are worded in few ways, so nearly every transition has been made before.
_after_wording = lru_cache(1 << 14)(Tracker._take_wording)


def _by_value(constraints: Sequence[Constraint]) -> dict[Concept, list[int]]:
    found: dict[Concept, list[int]] = {}
    for i, constraint in enumerate(constraints):
        # A stance has hundreds of ways, and no value in any.
        for way in constraint.ways if constraint.role != "stance" else ():
            for concept in way:
                if concept.role == "value" and i not in found.setdefault(concept, []):
                    found[concept].append(i)
    return found
