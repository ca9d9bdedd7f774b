"""From an MR's items to the constraints that a text has to meet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ..errors import InputError, unknown
from ..meaning import DONT_CARE, MR, NONE, Item
from ..text import PLACEHOLDER
from .lexicon import Lexicon, act_name
from .matcher import Concept
from .values import Inflector

STANCES = (DONT_CARE, NONE)
_SUBJECTS = ("name", "place", "person", "word")
Way = frozenset[Concept]
CHOICE = Concept("choice")


@dataclass(frozen=True, slots=True)
class Group:
    """All that one act says of one slot. `either` joins several values by "or", not "and"."""

    act: str
    slot: str
    values: tuple[str, ...]
    stances: tuple[str, ...]
    either: bool


@dataclass(frozen=True, slots=True)
class Constraint:
    """Met once all the concepts of any one of its ways occur together in a clause.

    With no ways it is unchecked: the lexicon has no phrase for it.
    """

    act: str
    slot: str = ""
    value: str = ""
    role: str = "act"  # or value, topic, stance, choice
    ways: tuple[Way, ...] = ()
    # For a yes/no slot: whether the topic's clause must be affirmative.
    polarity: bool | None = None
    implied: bool = False

    @property
    def label(self) -> str:
        return self.slot or self.act

    @property
    def is_spelt(self) -> bool:
        """Whether it is a value with phrases of its own, as a yes or no is not."""
        return self.role == "value" and self.polarity is None

    @property
    def shape(self) -> tuple[object, ...]:
        """All that matters of it within one lexicon, but for which value is spelt."""
        return self.act, self.slot, self.role, bool(self.ways) if self.is_spelt else self.value


def item_group(item: Item, inflector: Inflector) -> Group | None:
    """An item with its coordinated values split; None for an act alone."""
    lexicon, act = inflector.lexicon, act_name(item.act)
    if lexicon.closed and act not in lexicon.acts:
        raise unknown("act", item.act, lexicon.acts)
    if (slot := item.slot) is None:
        return None
    if lexicon.closed and slot not in lexicon.slots:
        raise unknown("slot", slot, lexicon.slots)
    members, conjunction = _members(item, slot, inflector)
    values: dict[str, None] = {}
    stances: dict[str, None] = {}
    for member in members:
        value = _canonical(slot, member, inflector)
        (stances if value in STANCES else values)[value] = None
    either = conjunction == "or" or lexicon.act(item.act).choice
    return Group(act, slot, (*values,), (*stances,), either)


def gathered(groups: Iterable[Group | None]) -> tuple[Group, ...]:
    """One group for all the items of a repeated slot."""
    found: dict[tuple[str, str], Group] = {}
    for group in filter(None, groups):
        key = group.act, group.slot
        if (first := found.setdefault(key, group)) is not group:
            values = dict.fromkeys(first.values + group.values)
            stances = dict.fromkeys(first.stances + group.stances)
            found[key] = Group(*key, (*values,), (*stances,), first.either or group.either)
    for group in found.values():
        if "yes" in group.values and "no" in group.values and not group.either:
            raise InputError(f"The MR says both yes and no of '{group.slot}'.")
    return (*found.values(),)


def by_subject(mr: MR, lexicon: Lexicon) -> list[MR]:
    """One MR for each name that has facts of its own, which a single sentence would mix up.

    In an act that is said `apart`, each slot is a subject.
    """
    slots = {item.slot: None for item in mr.items}
    if len(slots) > 1 and all(lexicon.act(act).apart for act in mr.acts):
        return [MR(tuple(item for item in mr.items if item.slot == slot)) for slot in slots]
    if len(slots) == len(mr.items):
        return [mr]
    names = [
        i
        for i, item in enumerate(mr.items)
        if item.slot and lexicon.slot(item.slot).kind == "name" and not lexicon.act(item.act).choice
    ]
    first = [i for i in names if mr.items[i].slot == mr.items[names[0]].slot]
    starts = [i for i in first if i - 1 not in first]
    if len(starts) < 2:
        return [mr]
    if starts[0]:
        raise InputError("The MR has several names. Put each before the facts that belong to it.")
    return [MR(mr.items[start:end]) for start, end in pairwise([*starts, len(mr.items)])]


def as_trained(mr: MR, lexicon: Lexicon) -> list[MR]:
    """Parts whose sets of slots training had, with only subjects repeated; else the MR whole."""
    if not (together := lexicon.act(mr.items[0].act).together):
        return [mr]
    slots = {item.slot for item in mr.items}
    known = [{*each} for each in together if slots.issuperset(each)]
    if len(mr.acts) > 1 or slots in known:
        return [mr]
    names = {s for s in slots if s and lexicon.slot(s).kind in _SUBJECTS}
    parts, left = [], set(slots)
    while left:
        fitting = (each for each in known if each & left and each <= left | names)
        best = max(fitting, key=lambda each: (len(each & left), -len(each)), default=None)
        if best is None:
            return [mr]
        parts.append(MR(tuple(item for item in mr.items if item.slot in best)))
        left -= best
    return parts


def _members(item: Item, slot: str, inflector: Inflector) -> tuple[list[str], str]:
    if item.value is None:
        return [], ""
    joined = " or " in item.value or " and " in item.value
    if joined and inflector.key(slot, item.value) is None:
        kind = inflector.lexicon.slot(slot).kind
        for conjunction in ("or", "and"):
            parts = item.value.split(f" {conjunction} ")
            if len(parts) > 1:
                # Names are full of conjunctions, and so is "and" anywhere: Fish and Chips.
                offered = kind != "name" or inflector.lexicon.act(item.act).choice
                free = conjunction == "or" and offered and not item.literal
                if free or kind == "boolean" or all(inflector.key(slot, p) for p in parts):
                    return parts, conjunction
    return [item.value], ""


def _canonical(slot: str, value: str, inflector: Inflector) -> str:
    lexicon = inflector.lexicon
    if value in STANCES:
        return value
    if lexicon.slot(slot).kind == "boolean":
        for answer, spellings in (("yes", lexicon.words.yes), ("no", lexicon.words.no)):
            if value.lower() in spellings:
                return answer
        raise InputError(f"Slot '{slot}' takes yes, no, dont_care or none, not '{value}'.")
    key = inflector.key(slot, value)
    return key if key and key.casefold() == value.casefold() else value


def of_act(act: str, lexicon: Lexicon) -> Constraint:
    entry = lexicon.act(act)
    return Constraint(act, ways=_ways(Concept("act", act), (*entry.phrases, *entry.loose_phrases)))


def of_choice(act: str) -> Constraint:
    """The "or" between alternatives."""
    return Constraint(act, role="choice", ways=(frozenset([CHOICE]),))


def parts_of(phrase: str) -> list[str]:
    """The parts of "A + B", a phrase whose parts may stand anywhere in one clause."""
    return re.split(r"\s+\+\s+", phrase)


@lru_cache(maxsize=1 << 10)
def _ways(concept: Concept, phrases: tuple[str, ...]) -> tuple[Way, ...]:
    """The concept's own phrases, and each phrase that comes in parts."""
    split = [parts for phrase in phrases if len(parts := parts_of(phrase)) > 1]
    apart = [frozenset(Concept("part", part) for part in parts) for parts in split]
    return (frozenset([concept]), *apart) if phrases else ()


def of_group(group: Group, lexicon: Lexicon) -> Iterator[Constraint]:
    act, name, slot = group.act, group.slot, lexicon.slot(group.slot)
    topic = _ways(Concept("topic", name), (*slot.topic, *slot.loose_topic))
    boolean = slot.kind == "boolean"
    if not (group.values or group.stances) or (boolean and len(group.values) == 2):
        # Naming some of the values is a way to ask for one.
        examples = [frozenset([Concept("value", name, v)]) for v in (*slot.values, *slot.forms)]
        ways = (*topic, *dict.fromkeys(examples)) if topic else ()
        yield Constraint(act, name, role="topic", ways=ways)
    else:
        for value in group.values:
            said = (frozenset([Concept("value", name, value)]),)
            if boolean and not PLACEHOLDER.fullmatch(value):
                ways = (*topic, *said) if value in slot.values else topic
                yield Constraint(act, name, value, "value", ways, polarity=value == "yes")
            else:
                # No text spells out a yes or no, so it takes a lexicon's topic to check one.
                spelt = slot.detectors and (name in lexicon.slots or value not in ("yes", "no"))
                ways = said if spelt else ()
                yield Constraint(act, name, value, "value", ways, implied=slot.implied)
    for stance in group.stances:
        words = lexicon.words
        phrases = (*getattr(words, stance), *getattr(words, f"loose_{stance}"))
        cues = _ways(Concept("stance", stance), phrases)
        # Beside a value ("X, or does it not matter?") the topic is understood.
        ways = cues if group.values else tuple(cue | way for cue in cues for way in topic)
        yield Constraint(act, name, stance, "stance", ways)
