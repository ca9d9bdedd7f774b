"""What a network is given for an MR."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..meaning import MR
from ..mentions import Constraint, Domain, Group
from ..mentions.matcher import Concept
from ..mentions.values import NUMERAL
from ..settings import Settings
from ..text import CACHED, PLACEHOLDER, placeholder, tokenize
from .delexicalize import is_delexicalized, mr_of
from .fillers import make_filler
from .languages import get_syntax

FEATURES = ("act", "slot", "value", "class", "lexical")


@dataclass(frozen=True, slots=True)
class Source:
    """The MR as the decoder must say it, and a row of FEATURES for each of its constraints.

    MRs that delexicalize alike have equal sources, and are decoded once.
    """

    mr: MR
    features: tuple[tuple[str, ...], ...]

    @property
    def labels(self) -> frozenset[str]:
        """The acts and slot-value pairs, as TGen's reranker predicts them."""
        return frozenset(f"{i.slot}={i.value or ''}" for i in self.mr.items if i.slot) | {
            *self.mr.acts
        }


class _Outline(NamedTuple):
    """All that a network learns of a group."""

    act: str
    slot: str
    written: tuple[str, ...]
    stances: tuple[str, ...]
    kind: str
    lexical: str


class Sources:
    def __init__(self, domain: Domain, settings: Settings) -> None:
        self.domain = domain
        self.settings = settings
        self.syntax = get_syntax(domain.lexicon.lang)
        self._source = lru_cache(CACHED)(self._from_outlines)
        self._outline = lru_cache(CACHED)(self._of_group)

    def __call__(self, mr: MR) -> Source:
        return self._source(mr.acts, tuple(map(self._outline, self.domain.groups(mr))))

    def _of_group(self, group: Group) -> _Outline:
        written, kind, lexical = self.written_values(group), "", ""
        if any(map(PLACEHOLDER.fullmatch, written)):
            kind = self._class(group)
            if self.settings.input == "lexicalized":
                lexical = NUMERAL.sub("_", group.values[0])
        return _Outline(group.act, group.slot, written, group.stances, kind, lexical)

    def _from_outlines(self, acts: tuple[str, ...], outlines: tuple[_Outline, ...]) -> Source:
        target = mr_of(acts, [Group(o.act, o.slot, o.written, o.stances, False) for o in outlines])
        by_slot = {(each.act, each.slot): each for each in outlines}
        constraints = self.domain.tracker(target).constraints
        return Source(target, tuple(self._features(c, by_slot) for c in constraints))

    def has_placeholder(self, slot: str, values: Sequence[str]) -> bool:
        """Even with delexicalization off, a bare number has nothing for a decoder to inflect."""
        return is_delexicalized(self.domain, slot, values) and (
            self.settings.delexicalize or not any(NUMERAL.sub("", v).strip() for v in values)
        )

    def written_values(self, group: Group) -> tuple[str, ...]:
        if not group.values or not is_delexicalized(self.domain, group.slot, group.values):
            return group.values
        if self.has_placeholder(group.slot, group.values):
            return (placeholder(group.slot),)
        tokens = {
            number: token for token, number in number_tokens(group.slot, group.values).items()
        }
        return tuple(NUMERAL.sub(lambda found: tokens[found[0]], v) for v in group.values)

    def _features(
        self, constraint: Constraint, groups: dict[tuple[str, str], _Outline]
    ) -> tuple[str, ...]:
        group = groups.get((constraint.act, constraint.slot))
        value, kind, lexical = constraint.value or f"<{constraint.role}>", "", ""
        if constraint.role == "act" and self.settings.grammar:
            # Attention cannot count, and one slot is put differently from a list of them.
            kind = "list" if sum(act == constraint.act for act, _ in groups) > 1 else ""
        if group and PLACEHOLDER.fullmatch(value):
            value, kind, lexical = "<placeholder>", group.kind, group.lexical
        names = (constraint.act, constraint.slot, value, kind, lexical)
        return tuple(f"{feature}={name}" for feature, name in zip(FEATURES, names, strict=True))

    def _class(self, group: Group) -> str:
        """What the words around a value depend on: a count's size, or a range against a number."""
        if not self.settings.grammar:
            return ""
        kind, value = self.domain.lexicon.slot(group.slot).kind, group.values[-1]
        if kind == "count":
            return self.syntax.value_class(make_filler(self.domain, group.slot, value))
        if self.domain.is_copied(group.slot, value):
            return self._shape(group.slot, value)
        key = self.domain.inflector.key(group.slot, value) or ""
        return key if kind == "verbatim" and "_" in key else ""

    def _shape(self, slot: str, value: str) -> str:
        """A figure follows its noun ("a price of £10"), and "street food" brings its own."""
        if any(map(str.isdigit, value)):
            return "figure"
        last = self.domain.matcher.scan(tokenize(value)[-1:])
        topic = any(sense.concept == Concept("topic", slot) for m in last for sense in m.senses)
        return "noun" if topic else ""


def number_tokens(slot: str, values: Sequence[str]) -> dict[str, str]:
    """With delexicalization off, the tokens by which the decoder copies a value's numbers."""
    numbers = dict.fromkeys(number for value in values for number in NUMERAL.findall(value))
    return {f"{placeholder(slot)}_{i}": number for i, number in enumerate(numbers, 1)}
