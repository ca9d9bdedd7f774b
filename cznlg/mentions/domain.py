"""A lexicon compiled into phrases, which gives each MR its tracker."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from operator import attrgetter

from ..meaning import MR
from ..text import CACHED, placeholder, tokenize
from .constraints import (
    CHOICE,
    STANCES,
    Constraint,
    Group,
    group_items,
    of_act,
    of_choice,
    of_group,
    parts_of,
)
from .detectors import Query, get_detector
from .lexicon import Lexicon, act_name
from .matcher import Concept, Matcher, Phrases, Sense
from .tracker import Reading, Tracker
from .values import Inflector


class Domain:
    """`words` are those that texts can contain, for detectors that only analyse words."""

    def __init__(self, lexicon: Lexicon, words: Iterable[str] = ()) -> None:
        self.lexicon = lexicon
        self.words = frozenset(words)
        self.inflector = Inflector(lexicon)
        for slot in (lexicon.slot(""), *lexicon.slots.values()):
            for name in slot.detectors:
                get_detector(name)
        self.groups = lru_cache(CACHED)(partial(group_items, inflector=self.inflector))
        self.tracker = lru_cache(CACHED)(self._tracker)
        self._value_table = lru_cache(CACHED)(self._compile_value)
        self._of_act = lru_cache(CACHED)(partial(of_act, lexicon=lexicon))
        self._of_group = lru_cache(CACHED)(self._compile_group)
        self._shapes: dict[tuple[object, ...], Tracker] = {}

    def read(self, mr: MR, text: str) -> Reading:
        """What a finished text or a template says of an MR."""
        return self.tracker_for(mr, text).read(tokenize(text))

    def tracker_for(self, mr: MR, text: str) -> Tracker:
        """In a text without capitals, a name needs none."""
        return self.tracker(mr, True) if text.islower() else self.tracker(mr)

    def value_phrases(self, slot: str, value: str, wanted: bool = True) -> list[str]:
        """Every phrase that the slot's detectors count as saying the value."""
        if value == placeholder(slot):
            return [value]
        query = Query(slot, value, self.inflector, self.words, wanted)
        detectors = map(get_detector, self.lexicon.slot(slot).detectors)
        return list({phrase: None for detect in detectors for phrase in detect(query)})

    def is_copied(self, slot: str, value: str) -> bool:
        """Whether a value is new to a slot whose listed values the decoder words itself."""
        by_list = self.lexicon.slot(slot).delexicalize == "unlisted"
        return by_list and self.inflector.key(slot, value) is None

    def expand(self, phrase: str) -> list[str]:
        """The forms of one of the lexicon's own phrases; one that starts with = has no others."""
        if phrase.startswith("="):
            return [phrase[1:]]
        forms = self.inflector.corrected(self.inflector.rules.forms(phrase, "word"))
        return list(dict.fromkeys((phrase, *(form.text for form in forms))))

    def _tracker(self, mr: MR, lower_case: bool = False) -> Tracker:
        constraints = self._constraints(mr)
        own = [self._value_table(c.slot, c.value, lower_case) for c in constraints if c.is_spelt]
        shape = tuple([each.shape for each in constraints])
        if (alike := self._shapes.get(shape)) is None:
            if len(self._shapes) >= CACHED:
                self._shapes.clear()
            alike = self._shapes[shape] = Tracker(constraints, self.matcher, self.lexicon)
        return alike.with_values(constraints, Matcher([*own, self._table]))

    def _constraints(self, mr: MR) -> list[Constraint]:
        """Each act, then each of its items. Slots are sorted, so that their order means nothing."""
        groups, result = sorted(self.groups(mr), key=attrgetter("slot")), []
        for act in dict.fromkeys(map(act_name, mr.acts)):
            result.append(self._of_act(act))
            own = [self._of_group(group) for group in groups if group.act == act]
            if self.lexicon.act(act).choice and sum(map(len, own)) > len(own):
                result.append(of_choice(act))
            for each in own:
                result += each
        return result

    def _compile_group(self, group: Group) -> tuple[Constraint, ...]:
        return tuple(of_group(group, self.lexicon))

    def _compile_value(self, slot: str, value: str, lower_case: bool) -> Phrases:
        table, concept = Phrases(), Concept("value", slot, value)
        senses = Sense(concept), Sense(concept, capital=True)
        for phrase in self.value_phrases(slot, value):
            # A capital is all that tells a one-word name from a word; longer names are safe.
            capital = phrase[:1].isupper() and " " not in phrase and not lower_case
            table.add(phrase, senses[capital])
        if self.is_copied(slot, value):
            # With rating=excellent, "excellent rating" says that value and not the listed "high".
            words = f" {' '.join(tokenize(value.lower()))} "
            for other in self.lexicon.slot(slot).values:
                for key in self._table.phrases.get(Concept("value", slot, other), ()):
                    if words in f" {' '.join(key)} ":
                        table.add(" ".join(key), senses[False])
        return table

    @property
    def matcher(self) -> Matcher:
        """Finds the lexicon's own phrases, with no MR."""
        return Matcher([self._table])

    @cached_property
    def _table(self) -> Phrases:
        table = Phrases()
        for concept, phrases, loose in self._cues():
            for parts in map(parts_of, phrases):
                for part in parts:
                    sense = (
                        Sense(concept, loose)
                        if len(parts) == 1
                        else Sense(Concept("part", part), True)
                    )
                    for form in self.expand(part):
                        table.add(form, sense)
        for name, slot in self.lexicon.slots.items():
            for value in dict.fromkeys((*slot.values, *slot.forms)):
                if "_" in tokenize(value):
                    continue
                for phrase in self.value_phrases(name, value, wanted=False):
                    if slot.kind != "boolean" or phrase != value:
                        sense = Sense(
                            Concept("value", name, value), slot.implied, phrase[:1].isupper()
                        )
                        table.add(phrase, sense)
        return table

    def _cues(self) -> Iterator[tuple[Concept, tuple[str, ...], bool]]:
        words = self.lexicon.words
        for name, slot in self.lexicon.slots.items():
            yield Concept("topic", name), slot.topic, False
            yield Concept("topic", name), slot.loose_topic, True
        for name, act in self.lexicon.acts.items():
            yield Concept("act", name), act.phrases, False
            yield Concept("act", name), act.loose_phrases, True
        for stance in STANCES:
            yield Concept("stance", stance), getattr(words, stance), False
            yield Concept("stance", stance), getattr(words, f"loose_{stance}"), True
        yield CHOICE, tuple("=" + word for word in words.either), True
        yield Concept("concord"), words.concord, True
        if any(slot.kind == "boolean" for slot in self.lexicon.slots.values()):
            yield Concept("idiom"), tuple("=" + phrase for phrase in words.idioms), True
