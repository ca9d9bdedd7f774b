"""MRs made from a model's lexicon, to warm it up and to show on the page."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..errors import InputError
from ..meaning import INFORM, MR, Item

if TYPE_CHECKING:
    from ..decoding.generator import Generator

_BY_KIND = {"name": "Aurora", "place": "Plzeň", "person": "Jana", "count": "3", "boolean": "yes"}
_SLOTS_IN_EXAMPLE = 3


def stand_in(generator: "Generator", slot: str) -> str | None:
    """A value that the model can say if it knows the slot; None where there is no telling."""
    entry = generator.domain.lexicon.slot(slot)
    if entry.kind == "boolean":
        return _BY_KIND[entry.kind]
    for value in (*entry.values, *entry.forms):
        return " ".join("3" if word == "_" else word for word in value.split())
    copied = entry.delexicalize and generator.settings.delexicalize
    return _BY_KIND.get(entry.kind, "120") if copied else None


def examples(generator: "Generator") -> list[MR]:
    """A few MRs that the model accepts, where its lexicon tells enough to make any."""
    lexicon = generator.domain.lexicon
    facts = {
        slot: value
        for slot in lexicon.slots or lexicon.kinds
        if lexicon.slot(slot).kind != "count"
        and not lexicon.slot(slot).implied
        and (value := stand_in(generator, slot))
    }
    # Names and places show inflection best, and a slot that only a number fills shows none.
    order = ("name", "place", "person", "word", "boolean")
    kinds = {slot: lexicon.slot(slot).kind for slot in facts}
    slots = sorted(facts, key=lambda slot: (*order, kinds[slot]).index(kinds[slot]))
    firsts = [slot for slot in slots if slot == next(s for s in slots if kinds[s] == kinds[slot])]
    places = [slot for slot in firsts if kinds[slot] == "place"]
    statements = (
        _accepted(generator, (Item(act, slot, facts[slot]) for slot in firsts))
        for act in (INFORM, *lexicon.acts)
    )
    found = [
        next((mr for mr in statements if mr.items), MR(())),
        _accepted(generator, (Item("?request", slot) for slot in places)),
        _accepted(
            generator,
            (Item("?select", slot, value) for slot in places for value in (facts[slot], "Kladno")),
        ),
    ]
    return [mr for mr in found if mr.items]


def _accepted(generator: "Generator", items: Iterable[Item]) -> MR:
    """The MR of the first few items that the model can say together."""
    mr = MR(())
    for item in items:
        try:
            generator.validate(longer := MR((*mr.items, item)))
        except InputError:
            continue
        if len((mr := longer).items) == _SLOTS_IN_EXAMPLE:
            break
    return mr
