"""Training rows composed from a lexicon's patterns, for what the corpus rarely or never says.

A corpus of a few thousand rows has no example of most pairs of an act and a slot, and a network
cannot guess their wording. Common pairs are left to the real texts.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..corpora import Row
from ..errors import located, unknown
from ..meaning import MR, Item, parse_mr
from ..mentions import Domain
from ..mentions.lexicon import act_name
from ..realization.delexicalize import delexicalize_mr
from ..realization.realizer import Realizer
from ..text import placeholder

_HOLE = re.compile(r"\{(\w+)(!?)\}")
# An item that fewer real rows than this have, in a frame's act, always gets its pattern rows.
_RARE = 4
_TRIES = 30
_MORE_ITEMS = 0.55


def pattern_rows(domain: Domain, real: Sequence[Row], count: int, seed: int) -> list[Row]:
    """Up to `count` rows that pass the slot check, with values drawn from the real rows."""
    if not domain.lexicon.patterns.frames:
        return []
    with located("The lexicon's patterns"):
        composer = _Composer(domain, real, random.Random(seed))
        drawn = (composer.draw() for _ in range(_TRIES * count))
        rows = (row for _, row in zip(range(count), filter(None, drawn), strict=False))
        return [row for row in rows if domain.read(row.mr, row.text).ok]


class _Composer:
    def __init__(self, domain: Domain, real: Sequence[Row], chooser: random.Random) -> None:
        self.random, self.realizer = chooser, Realizer(domain)
        self.holes = domain.lexicon.patterns.holes
        self.frames = [(parse_mr(mr), text) for mr, text in domain.lexicon.patterns.frames]
        self.values: dict[str | None, list[str]] = defaultdict(list)
        mrs = Counter(row.mr for row in real)
        for group in (group for mr in mrs for group in domain.groups(mr)):
            self.values[group.slot] += group.values
        shapes: Counter[frozenset[Item]] = Counter()
        for mr, rows in mrs.items():
            shapes[frozenset(map(_shape, delexicalize_mr(domain, mr).items))] += rows
        self.shapes = shapes
        self.seen: dict[frozenset[Item], int] = {}
        self.parts = {
            name: [
                (parse_mr(f"inform({item})").items[0], text)
                for item, text in self.holes.get(hole.like, hole).parts
            ]
            for name, hole in self.holes.items()
        }

    def draw(self) -> Row | None:
        frame, text = self.random.choice(self.frames)
        holes = _HOLE.findall(text)
        for name in {name for name, _ in holes} - self.holes.keys():
            raise unknown("hole", name, self.holes)
        chosen: dict[str, list[tuple[Item, str]]] = defaultdict(list)
        taken = {item.slot for item in frame.items}
        for name in self._holes_to_fill(holes):
            item, words = self.random.choice(self.parts[name])
            if item.slot not in taken:
                taken.add(item.slot)
                chosen[name].append((replace(item, act=frame.acts[0]), words))
        own = [item for item in frame.items if item.slot]
        added = [item for parts in chosen.values() for item, _ in parts]
        if any(mark and not chosen[name] for name, mark in holes) or not self._wanted(own, added):
            return None
        items = [self._with_value(item) for item in own + added]
        if None in items:
            return None
        mr = MR(tuple(filter(None, items)) or frame.items)
        template = _HOLE.sub(lambda hole: self._filled(hole[1], chosen[hole[1]]), text)
        return Row(mr, self.realizer.lexicalize(mr, template).text, source="a pattern")

    def _holes_to_fill(self, holes: list[tuple[str, str]]) -> Iterator[str]:
        yield from (name for name, mark in holes if mark)
        while holes and self.random.random() < _MORE_ITEMS:
            yield self.random.choice(holes)[0]

    def _wanted(self, own: list[Item], added: list[Item]) -> bool:
        """By chance, falling with how often real rows have the rarest item beside the frame's."""
        keys = [frozenset(map(_shape, [*own, item])) for item in added or own]
        for key in keys:
            if key not in self.seen:
                self.seen[key] = sum(n for shape, n in self.shapes.items() if key <= shape)
        rarest = min((self.seen[key] for key in keys), default=0)
        return self.random.random() * rarest**2 < _RARE**2

    def _with_value(self, item: Item) -> Item | None:
        if item.value != "X":
            return item
        values = self.values[item.slot]
        return replace(item, value=self.random.choice(values), literal=True) if values else None

    def _filled(self, name: str, chosen: list[tuple[Item, str]]) -> str:
        """The parts in the order in which the lexicon lists their slots."""
        hole, order = self.holes[name], [item.slot for item, _ in self.parts[name]]
        *most, last = [
            words for item, words in sorted(chosen, key=lambda p: order.index(p[0].slot))
        ] or [""]
        listed = (
            f"{(' , ' if hole.joint else ' ').join(most)} {hole.joint} {last}" if most else last
        )
        return f"{hole.lead} {listed} {hole.trail}" if listed else ""


def _shape(item: Item) -> Item:
    value = "X" if item.slot and item.value == placeholder(item.slot) else item.value
    return Item(act_name(item.act), item.slot, value)
