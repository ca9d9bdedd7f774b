"""MRs made from a model's lexicon, to warm it up and to show on the page."""

from typing import TYPE_CHECKING

from ..errors import InputError
from ..meaning import INFORM, MR, Item

if TYPE_CHECKING:
    from ..decoding.generator import Generator

_BY_KIND = {"name": "Aurora", "place": "Plzeň", "person": "Jana", "count": "3", "boolean": "yes"}
_EXAMPLES = 5
_SLOTS_IN_EXAMPLE = 3


def stand_in(generator: "Generator", slot: str) -> str | None:
    """A value that the model can say if it knows the slot; None where there is no telling."""
    entry = generator.domain.lexicon.slot(slot)
    listed = [value.replace("_", "3") for value in (*entry.values, *entry.forms)]
    if entry.kind == "boolean" or not listed:
        copied = entry.delexicalize and generator.settings.delexicalize
        return _BY_KIND.get(entry.kind, "120") if copied or entry.kind == "boolean" else None
    first = next(iter((*entry.values, *entry.forms)))
    return listed[0] if "_" in first.split() else first


def examples(generator: "Generator") -> list[MR]:
    """At most one MR for each act, all of which the model accepts."""
    lexicon = generator.domain.lexicon
    slots = [
        slot
        for slot in lexicon.slots or lexicon.kinds
        if lexicon.slot(slot).kind != "count" and not lexicon.slot(slot).implied
    ]
    # Names and places show inflection best.
    slots.sort(key=lambda slot: lexicon.slot(slot).kind not in ("name", "place", "person"))
    items = [(slot, value) for slot in slots if (value := stand_in(generator, slot))]
    found = []
    for act in dict.fromkeys((INFORM, *lexicon.acts)):
        mr = MR(())
        for slot, value in items:
            longer = MR((*mr.items, Item(act, slot, value)))
            if len(longer.items) <= _SLOTS_IN_EXAMPLE and _accepts(generator, longer):
                mr = longer
        if mr.items:
            found.append(mr)
    return found[:_EXAMPLES]


def _accepts(generator: "Generator", mr: MR) -> bool:
    try:
        generator.validate(mr)
    except InputError:
        return False
    return True
