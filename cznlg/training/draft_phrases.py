"""Drafting topics and act phrases.

A phrase is strong only where the texts show that it is never used otherwise. Any other is loose,
so that a wrong guess cannot make a good row faulty.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from ..corpora import Row
from ..meaning import MR, Item
from ..mentions import Domain, Lexicon
from ..mentions.lexicon import Act, Slot, act_name
from .draft_values import only_slot, values_of
from .draft_words import Rows, WordIndex, are_kin, flat

_MOST_TOPICS = 6
# The share of a word's uses that may be put down to wrong rows.
SLIPS = 0.05


class PhraseFinder:
    def __init__(self, base: Lexicon, rows: Sequence[Row], index: WordIndex) -> None:
        self.base, self.rows, self.index = base, rows, index
        slots, acts = defaultdict(set), defaultdict(set)
        for number, row in enumerate(rows):
            for item in row.mr.items:
                slots[item.slot or ""].add(number)
                acts[act_name(item.act)].add(number)
        self.of_slot = {name: frozenset(each) for name, each in slots.items() if name}
        self.of_act = {name: frozenset(each) for name, each in acts.items()}
        self.in_values = {(i.value or "").lower() for row in rows for i in row.mr.items}
        self.is_negative = re.compile(base.words.negation or "(?!)").fullmatch

    def act(self, name: str) -> Act | None:
        """None where the lexicon's own entry serves."""
        tracker = Domain(self.base.model_copy(update={"slots": {}})).tracker(MR((Item(name),)))
        readings = {i: tracker.read(self.index.texts[i]) for i in sorted(self.of_act[name])}
        if name not in self.base.acts:
            faults = (fault for each in readings.values() for fault in each.faults)
            return self._new_act(name, {f.concept.name for f in faults if f.concept.role == "act"})
        missed = frozenset(i for i, each in readings.items() if each.missing)
        if self.base.slots or 2 * len(missed) <= len(readings):
            return None
        # The guard would force on every text a phrase that the corpus does without.
        own = self.of_act[name]
        words = flat(self.index.cover(missed, own, self._act_words(own), fewest=2))
        if len(missed - self.index.having(words)) > 0.1 * len(own):
            return Act(phrases=(), loose_phrases=())
        return Act(loose_phrases=(*self.base.acts[name].loose_phrases, *_as_written(words)))

    def _act_words(self, own: Rows) -> list[str]:
        """A word about one slot cannot say an act."""
        return [word for word in self.index.typical(own, 0.8) if not self._slot_of(word)]

    def _new_act(self, name: str, said: set[str]) -> Act:
        """`said` has the other acts whose phrases its texts use."""
        own, index, entry = self.of_act[name], self.index, dict[str, Any]()
        if said:
            entry["borrows"] = sorted(said)
        plain = len(own) == max(map(len, self.of_act.values()))
        if not plain and _most(any(map(self.is_negative, index.texts[i])) for i in own):
            entry["negative"] = True
        several = [i for i in own if _repeats_a_slot(self.rows[i])]
        either = set(self.base.words.either)
        if 2 * len(several) > len(own) and _most(bool(either & {*index.texts[i]}) for i in several):
            entry["choice"] = True
        # The usual act has no words of its own.
        families = [] if plain else index.cover(own, own, self._act_words(own))
        if 0 < len(families) <= 3 and len(index.having(flat(families)) & own) >= 0.9 * len(own):
            entry["phrases"], entry["loose_phrases"] = self._by_strength(families, own, 0.0)
        return Act(**{key: value for key, value in entry.items() if value})

    def topics(self, name: str) -> dict[str, Any]:
        """For a slot with values: what names it in a question, and what only its texts have."""
        own, index = self.of_slot[name], self.index
        asking = frozenset(i for i in own if not values_of(self.rows[i], name))
        named = self._named(name, asking)
        words = [word for word in index.typical(own, 0.6) if word not in self.in_values]
        grammatical = {*self.base.words.relatives, *self.base.words.continuations}
        # Among many rows, a word that only one has is more likely an accident.
        asked = index.cover(asking - index.having(named), own, words, 1 + len(asking) // 30)
        exclusive = [word for word in words if self._slot_of(word) == name]
        typical = index.cover(own, own, [w for w in exclusive if w not in grammatical], fewest=4)
        sure = [f for f in typical if index.is_varied(f) or {*f} & {*self._named(name, own)}]
        strong = flat(sure)[:_MOST_TOPICS]
        loose = [word for word in (*named, *flat(asked)) if word not in strong]
        if not strong and not loose:
            # With no topic at all, any question would pass for one about this slot.
            loose = self._named(name, own) or flat(
                index.cover(own, own, index.typical(own, 0.6), 2)[:1]
            )
        return {"topic": _as_written(strong), "loose_topic": _as_written(loose)}

    def answers(self, name: str, lexicon: Lexicon) -> dict[str, Any]:
        """For a yes/no slot: topics whose clause is negated just where the answer is no."""
        own, index = self.of_slot[name], self.index
        if not self.base.words.negation:
            return {}
        answered = frozenset(i for i in own if values_of(self.rows[i], name))

        @cache
        def follows_negation(word: str) -> bool:
            slot = Slot(kind="boolean", loose_topic=_as_written([word]))
            domain = Domain(lexicon.model_copy(update={"slots": {name: slot}}))
            readings = (
                domain.tracker(only_slot(self.rows[i], name)).read(index.texts[i])
                for i in sorted(index.rows[word] & answered)[:100]
            )
            wrong = [any(fault.kind == "wrong" for fault in each.faults) for each in readings]
            return sum(wrong) <= 0.15 * len(wrong)

        named = [word for word in self._named(name, own) if index.precision(word, own) >= 0.5]
        families = [family for family in [[*filter(follows_negation, named)]] if family]
        words = [word for word in index.typical(own, 0.7) if self._slot_of(word) in ("", name)]
        families += index.cover(own - index.having(flat(families)), own, words, 2, follows_negation)
        # "Direct" says that there is no change, with no negation to show it.
        values = {}
        for answer, spellings in (("yes", self.base.words.yes), ("no", self.base.words.no)):
            given = frozenset(
                i for i in answered if values_of(self.rows[i], name)[0].lower() in spellings
            )
            left = given - index.having(flat(families))
            if found := flat(index.cover(left, given, index.typical(given, 1.0), 3)):
                values[answer] = tuple(found)
        covered = index.having([*flat(families), *flat(values.values())])
        if not families or len(covered & own) < 0.6 * len(own):
            return {}
        strong, loose = self._by_strength(families, own, SLIPS, named)
        return {"topic": strong, "loose_topic": loose, "values": values}

    def _named(self, name: str, rows: Rows) -> list[str]:
        """The words of these rows that look like a part of the slot's name."""
        parts = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
        return [
            word
            for word, having in self.index.rows.items()
            if any(are_kin(word, part) for part in parts)
            and not having.isdisjoint(rows)
            and self.index.precision(word, self.of_slot[name]) >= 0.3
        ]

    def _slot_of(self, word: str) -> str:
        """The slot that a word is never without, unless a rarer act explains that as well."""
        having = self.index.rows[word]
        owners = [(len(rows), "") for rows in self.of_act.values() if having <= rows]
        owners += [(len(rows), name) for name, rows in self.of_slot.items() if having <= rows]
        size, name = min(owners, default=(0, ""))
        # A short word may be a preposition, which agreement writes wherever it must.
        sure = name and len(word) > 3 and len(having) >= 0.1 * size
        return name if sure and self.index.is_telling([word], self.of_slot[name]) else ""

    def _by_strength(
        self, families: list[list[str]], own: Rows, slips: float, named: Sequence[str] = ()
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        strong = [
            family
            for family in families
            if len(self.index.having(family) - own) <= slips * len(self.index.having(family))
            and self.index.is_telling(family, own)
            and (self.index.is_varied(family) or not set(named).isdisjoint(family))
        ]
        loose = [word for word in flat(families) if word not in flat(strong)]
        return _as_written(flat(strong)), _as_written(loose)


def _as_written(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys("=" + word for word in words))


def _most(flags: Iterable[bool]) -> bool:
    listed = list(flags)
    return sum(listed) >= 0.8 * len(listed)


def _repeats_a_slot(row: Row) -> bool:
    slots = [item.slot for item in row.mr.items]
    return len(set(slots)) < len(slots)
