"""Replacing values by placeholders, in MRs and in texts."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace

from ..meaning import MR, Item
from ..mentions import Domain, Group, Mention, Reading
from ..mentions.lexicon import act_name
from ..text import placeholder, tokenize

# A conjunction, with a comma and a repeated preposition: "v Karlíně, nebo na Smíchově".
_LONGEST_JOINT = 3


@dataclass(frozen=True, slots=True)
class Span:
    """The tokens that one placeholder stands for: a value, or a coordination of a slot's values."""

    slot: str
    start: int
    end: int
    mentions: tuple[Mention, ...]


def is_delexicalized(domain: Domain, slot: str, values: Iterable[str] = ()) -> bool:
    """Whether a placeholder stands for a slot's values. In some slots that depends on them."""
    entry = domain.lexicon.slot(slot)
    if entry.kind == "boolean":
        return False
    if entry.delexicalize != "unlisted":
        return entry.delexicalize
    return any(domain.is_copied(slot, each) for each in values)


def mr_of(acts: Iterable[str], groups: Sequence[Group]) -> MR:
    """The MR with these groups, written the same way whatever their order or notation."""
    items = []
    for act in dict.fromkeys(map(act_name, acts)):
        own = sorted((group for group in groups if group.act == act), key=lambda g: g.slot)
        for group in own:
            values: Sequence[str | None] = (*group.values, *group.stances)
            items += [Item(act, group.slot, value, literal=True) for value in values or [None]]
        if not own:
            items.append(Item(act))
    return MR(tuple(items))


def delexicalize_mr(domain: Domain, mr: MR, only: Container[str] | None = None) -> MR:
    """The MR with one placeholder for all the values of each slot, or `only` these placeholders."""
    groups = [
        Group(group.act, group.slot, (placeholder(group.slot),), group.stances, group.either)
        if group.values
        and is_delexicalized(
            domain, group.slot, group.values if only is None else [placeholder(group.slot)]
        )
        and (only is None or placeholder(group.slot) in only)
        else group
        for group in domain.groups(mr)
    ]
    return mr_of(mr.acts, groups)


def value_spans(domain: Domain, tokens: Sequence[str], reading: Reading) -> list[Span]:
    words = domain.lexicon.words
    spans: list[Span] = []
    items = [each.constraint for each in reading.mentions if each.constraint.role == "value"]
    slots = {each.slot for each in items if is_delexicalized(domain, each.slot, (each.value,))}
    for mention in reading.mentions:
        said = mention.constraint
        if said.role != "value" or said.slot not in slots:
            continue
        if spans and (last := spans[-1]).slot == said.slot:
            between = tokens[last.end : mention.start]
            joints = {",", "/", *words.either, *words.both}
            new = all(said != earlier.constraint for earlier in last.mentions)
            if new and len(between) <= _LONGEST_JOINT and joints.intersection(between):
                spans[-1] = replace(last, end=mention.end, mentions=(*last.mentions, mention))
                continue
        spans.append(Span(said.slot, mention.start, mention.end, (mention,)))
    return spans


def delexicalize(domain: Domain, mr: MR, text: str) -> str:
    """The tokenized text with a placeholder for each of the MR's values that it says."""
    tokens = tokenize(text)
    for span in reversed(value_spans(domain, tokens, domain.read(mr, text))):
        tokens[span.start : span.end] = [placeholder(span.slot)]
    return " ".join(tokens)
