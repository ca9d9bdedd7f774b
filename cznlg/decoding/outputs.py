"""What generation returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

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


def reply_of(outputs: Sequence[Output], n: int) -> dict[str, Any]:
    """The JSON object for one MR, for which n texts were asked."""
    # Not dataclasses.asdict, which takes longer than making the text did.
    best, *others = (_fields(o) | {"mentions": [*map(_fields, o.mentions)]} for o in outputs)
    return best | {"alternatives": others} if n > 1 else best


def _fields(record: Said | Output) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}


def said_in(
    text: str, reading: Reading, sources: Mapping[tuple[str, str], str] | None = None
) -> tuple[Said, ...]:
    """The mentions of a reading, by their characters in the text, whose accents are composed."""
    offsets, mentions = token_spans(text), []
    for mention in reading.mentions:
        item = mention.constraint
        start, end = offsets[mention.start][0], offsets[mention.end - 1][1]
        source = sources.get((item.label, item.value), "") if sources else ""
        mentions.append(Said(item.label, item.value, text[start:end], start, end, source))
    return tuple(mentions)


def output_of(realized: Realized, reading: Reading, words: Sequence[Word]) -> Output:
    text = realized.text
    sources = {(each.slot, each.value): each.form.source for each in realized.filled}
    problems = [f"missing {each.label}" for each in reading.missing if not each.implied]
    problems += [f"{each.kind} {each.concept.name or each.text}" for each in reading.faults]
    problems += [f"added {each}" for each in realized.unfilled]
    template = " ".join([word.text for word in words])
    return Output(text, not problems, said_in(text, reading, sources), tuple(problems), template)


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
