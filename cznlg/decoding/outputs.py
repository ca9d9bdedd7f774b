"""What generation returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..mentions import Reading
from ..realization.realizer import Realized
from ..realization.vocabulary import Word
from ..text import token_spans


@dataclass(frozen=True, slots=True)
class Said:
    """Where a text says an item. `source` tells where a value's form came from."""

    slot: str
    value: str
    text: str
    start: int
    end: int
    source: str = ""


@dataclass(frozen=True, slots=True)
class Output:
    """`ok` is whether the finished text passes the slot check; `problems` say why not."""

    text: str
    ok: bool
    mentions: tuple[Said, ...] = ()
    problems: tuple[str, ...] = ()
    template: str = ""


def said_in(text: str, reading: Reading) -> tuple[Said, ...]:
    """The mentions of a reading, by their characters in the text, whose accents are composed."""
    offsets, mentions = token_spans(text), []
    for mention in reading.mentions:
        item = mention.constraint
        start, end = offsets[mention.start][0], offsets[mention.end - 1][1]
        mentions.append(Said(item.label, item.value, text[start:end], start, end))
    return tuple(mentions)


def output_of(realized: Realized, reading: Reading, words: Sequence[Word]) -> Output:
    text = realized.text
    sources = {(each.slot, each.value): each.form.source for each in realized.filled}
    mentions = [
        replace(each, source=sources.get((each.slot, each.value), ""))
        for each in said_in(text, reading)
    ]
    problems = (
        *(f"missing {each.label}" for each in reading.missing if not each.implied),
        *(f"{each.kind} {each.concept.name or each.text}" for each in reading.faults),
        *(f"added {each}" for each in realized.unfilled),
    )
    template = " ".join(word.text for word in words)
    return Output(text, not problems, tuple(mentions), problems, template)


def joined(parts: Sequence[Output]) -> Output:
    """Several sentences as one text."""
    text, mentions = "", []
    for part in parts:
        shift = len(text := text and text + " ")
        mentions += [replace(m, start=m.start + shift, end=m.end + shift) for m in part.mentions]
        text += part.text
    problems = tuple(problem for part in parts for problem in part.problems)
    return Output(
        text, not problems, tuple(mentions), problems, " ".join(p.template for p in parts)
    )
