"""A lexicon compiled into phrases, which gives each MR its tracker."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from ..meaning import MR
from ..text import CACHED, placeholder, tokenize
from .constraints import (
    CHOICE,
    STANCES,
    Constraint,
    Group,
    gathered,
    item_group,
    of_act,
    of_choice,
    of_group,
    parts_of,
)
from .detectors import Query, get_detector
from .lexicon import Lexicon, Slot, act_name
from .matcher import Concept, Matcher, Phrases, Sense
from .tracker import Reading, Tracker, Transitions
from .values import Inflector

# With these detectors, a value that the lexicon does not list is said only by its own forms.
_PLAIN = Slot().detectors


class _Unlisted(NamedTuple):
    """A value with the stems of its tokens. Its forms are worked out only as a text needs them."""

    slot: str
    value: str
    stems: tuple[str, ...]


class _Compiled(NamedTuple):
    """An act, a group or a whole MR."""

    constraints: tuple[Constraint, ...]
    shape: tuple[object, ...]
    # For each value that is spelt, its phrases or else its stems.
    values: tuple[Phrases | _Unlisted, ...] = ()


class Domain:
    """`words` are those that texts can contain, for detectors that only analyse words."""

    def __init__(self, lexicon: Lexicon, words: Iterable[str] = ()) -> None:
        self.lexicon = lexicon
        self.words = frozenset(words)
        self.inflector = Inflector(lexicon)
        for slot in (lexicon.slot(""), *lexicon.slots.values()):
            for name in slot.detectors:
                get_detector(name)
        self._item_group = lru_cache(CACHED)(partial(item_group, inflector=self.inflector))
        self.groups = lru_cache(CACHED)(self._groups)
        self.tracker = lru_cache(CACHED)(self._tracker)
        self._value_table = lru_cache(CACHED)(self._compile_value)
        self._of_act = lru_cache(CACHED)(self._compile_act)
        self._of_group = lru_cache(CACHED)(self._compile_group)
        self._of_mr = lru_cache(CACHED)(self._compile_mr)
        self._shapes: dict[tuple[object, ...], Tracker] = {}
        self._transitions = Transitions()
        # A function of this domain and more, with a cache that lives no longer than the domain.
        self.remembering = cache(lambda function: lru_cache(CACHED)(partial(function, self)))

    def read(self, mr: MR, text: str) -> Reading:
        """What a finished text or a template says of an MR."""
        tokens = tokenize(text)
        return self.tracker_for(mr, text, tokens).read(tokens)

    def tracker_for(self, mr: MR, text: str, tokens: Sequence[str] | None = None) -> Tracker:
        """A tracker that reads this one text as `tracker` would, and is quicker to make.

        In a text without capitals, a name needs none.
        """
        lower_case = text.islower()
        compiled = self._of_mr(mr, lower_case)
        if isinstance(compiled, Tracker):
            return compiled
        tokens = tokenize(text) if tokens is None else tokens
        words = [*map(str.lower, tokens)]
        tables = [
            each if isinstance(each, Phrases) else self._forms_in(each, tokens, words, lower_case)
            for each in compiled.values
        ]
        return self._new_tracker(compiled, tables)

    def constraints(self, mr: MR) -> tuple[Constraint, ...]:
        """Those of the MR's tracker, for which no value has to be inflected."""
        return self._of_mr(mr, False).constraints

    def value_phrases(self, slot: str, value: str, wanted: bool = True) -> list[str]:
        """Every phrase that the slot's detectors count as saying the value."""
        if value == placeholder(slot):
            return [value]
        return list(dict.fromkeys(self._detected(slot, value, wanted)))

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

    def _detected(self, slot: str, value: str, wanted: bool) -> Iterator[str]:
        query = Query(slot, value, self.inflector, self.words, wanted)
        for name in self.lexicon.slot(slot).detectors:
            yield from get_detector(name)(query)

    def _groups(self, mr: MR) -> tuple[Group, ...]:
        return gathered(map(self._item_group, mr.items))

    def _tracker(self, mr: MR, lower_case: bool = False) -> Tracker:
        compiled = self._of_mr(mr, lower_case)
        if isinstance(compiled, Tracker):
            return compiled
        spelt = [each for each in compiled.constraints if each.is_spelt]
        tables = [self._value_table(each.slot, each.value, lower_case) for each in spelt]
        return self._new_tracker(compiled, tables)

    def _new_tracker(self, compiled: _Compiled, tables: list[Phrases]) -> Tracker:
        if (alike := self._shapes.get(compiled.shape)) is None:
            if len(self._shapes) >= CACHED:
                self._shapes.clear()
            alike = Tracker(compiled.constraints, self.matcher, self.lexicon, self._transitions)
            self._shapes[compiled.shape] = alike
        return alike.with_values(compiled.constraints, Matcher([*tables, self._table]))

    def _compile_mr(self, mr: MR, lower_case: bool) -> Tracker | _Compiled:
        """Each act, then each of its items. Slots are sorted, so that their order means nothing.

        With no unlisted value, one tracker serves for all the MR's texts.
        """
        groups, parts = sorted(self.groups(mr), key=attrgetter("slot")), []
        for act in {act_name(item.act): None for item in mr.items}:
            own = [self._of_group(group, lower_case) for group in groups if group.act == act]
            several = len(own) < sum([len(each.constraints) for each in own])
            parts += [self._of_act(act, several), *own]
        constraints, shapes, values = zip(*parts, strict=True) if parts else ((), (), ())
        compiled = _Compiled(sum(constraints, ()), shapes, sum(values, ()))
        tables = [each for each in compiled.values if isinstance(each, Phrases)]
        if len(tables) < len(compiled.values):
            return compiled
        return self._new_tracker(compiled, tables)

    def _compile_act(self, act: str, several_values: bool) -> _Compiled:
        choice = (of_choice(act),) if several_values and self.lexicon.act(act).choice else ()
        return _Compiled((of_act(act, self.lexicon), *choice), (act, len(choice)))

    def _compile_group(self, group: Group, lower_case: bool) -> _Compiled:
        constraints, shape = tuple(of_group(group, self.lexicon)), []
        values: list[Phrases | _Unlisted] = []
        for each in constraints:
            shape.append(each.shape)
            if each.is_spelt:
                unlisted = self._unlisted(each.slot, each.value)
                values.append(unlisted or self._value_table(each.slot, each.value, lower_case))
        return _Compiled(constraints, tuple(shape), tuple(values))

    def _unlisted(self, slot: str, value: str) -> _Unlisted | None:
        entry = self.lexicon.slot(slot)
        if entry.detectors != _PLAIN or entry.delexicalize == "unlisted" or "X-" in value:
            return None
        stems = self.inflector.stems(slot, value)
        return _Unlisted(slot, value, stems) if stems else None

    def _forms_in(
        self, unlisted: _Unlisted, tokens: Sequence[str], words: list[str], lower_case: bool
    ) -> Phrases:
        """Those of a value's phrases that are in a text.

        Only tokens that start with its stems can be one, so the search ends once all those have
        proved to be. Most texts have the value as it is, and it is then never inflected.
        """
        slot, value, stems = unlisted
        first, size, capital = stems[0], len(stems), _needs_capital(value, lower_case)
        unproved = set()
        for at, word in enumerate(words):
            if word.startswith(first) and (not capital or tokens[at][0].isupper()):
                span = words[at : at + size]
                if all(map(str.startswith, span, stems, strict=False)):
                    unproved.add("".join(span))
        table, concept = Phrases(), Concept("value", slot, value)
        for phrase in self._cheapest_first(slot, value) if unproved else ():
            if (letters := phrase.lower().replace(" ", "")) in unproved:
                table.add(phrase, Sense(concept, False, _needs_capital(phrase, lower_case)))
                unproved.remove(letters)
                if not unproved:
                    break
        # A value that seems to be missing may be in a form that has lost its stem: Čest, Cti.
        return table if table.trie else self._value_table(slot, value, lower_case)

    def _cheapest_first(self, slot: str, value: str) -> Iterator[str]:
        yield value
        if not self.inflector.morphology.is_loaded:
            # The rules mostly give what the dictionary would, which saves loading it.
            yield from self._detected(slot, value, False)
        yield from self._detected(slot, value, True)

    def _compile_value(self, slot: str, value: str, lower_case: bool) -> Phrases:
        table, concept = Phrases(), Concept("value", slot, value)
        senses = Sense(concept), Sense(concept, capital=True)
        for phrase in self.value_phrases(slot, value):
            table.add(phrase, senses[_needs_capital(phrase, lower_case)])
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


def _needs_capital(phrase: str, lower_case: bool) -> bool:
    """A capital is all that tells a one-word name from a word; longer names are safe."""
    return phrase[:1].isupper() and " " not in phrase and not lower_case
