"""A text with its mentions and faults marked, for the HTML report and the server's page."""

import unicodedata
from dataclasses import dataclass
from itertools import accumulate

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from ..meaning import MR
from ..mentions import Domain
from ..realization.delexicalize import delexicalize_mr
from ..text import token_spans, tokenize, without_cases
from .slots import Finding, findings_of

# As many as marks.css has.
_COLOURS = 6


@dataclass(frozen=True, slots=True)
class Stretch:
    """Part of a text. `kind` is said, added or wrong, or "" for words that say no item."""

    text: str
    kind: str = ""
    label: str = ""
    colour: int = 0


@dataclass(frozen=True, slots=True)
class Highlighted:
    stretches: tuple[Stretch, ...]
    findings: tuple[Finding, ...]
    # By slot or act, the same for every text of an MR.
    colours: dict[str, int]


def highlight(domain: Domain, mr: MR, text: str) -> Highlighted:
    """A text with placeholders is read as a template, as the slot check reads it."""
    text = without_cases(unicodedata.normalize("NFC", text))
    mr = delexicalize_mr(domain, mr, tokenize(text)) if "X-" in text else mr
    tracker, reading = domain.tracker(mr, text.islower()), domain.read(mr, text)
    findings = findings_of(reading)
    labels = dict.fromkeys(each.label for each in tracker.constraints if each.ways)
    colours = {label: i % _COLOURS for i, label in enumerate(labels)}
    wrong = {(each.slot, each.value) for each in findings if each.kind == "wrong"}

    marks: dict[tuple[int, int], list[tuple[str, str]]] = {}
    for mention in reading.mentions:
        item = mention.constraint
        kind = "wrong" if (item.slot, item.value) in wrong else "said"
        marks.setdefault((mention.start, mention.end), []).append((kind, item.label))
    # A fault keeps its words but not its place, so that the decoder's states stay few.
    faults = {
        each.text: ("added", each.concept.name or each.concept.role)
        for each in reading.faults
        if each.kind == "added"
    }
    faults |= {each.text: (each.kind, each.slot) for each in findings if each.text in faults}
    matches = tracker.matcher.scan(tokenize(text)) if faults else []
    for match, end in zip(matches, accumulate(len(each.tokens) for each in matches), strict=True):
        if fault := faults.get(" ".join(match.tokens)):
            marks.setdefault((end - len(match.tokens), end), [fault])

    offsets, stretches, done = token_spans(text), [], 0
    for (first, last), own in sorted(marks.items()):
        start, end = offsets[first][0], offsets[last - 1][1]
        kind, label = max(own, key=lambda mark: mark[0] != "said")
        names = ", ".join(dict.fromkeys(name for _, name in own))
        stretches += [
            Stretch(text[done:start]),
            Stretch(text[start:end], kind, names, colours.get(label, 0)),
        ]
        done = end
    stretches.append(Stretch(text[done:]))
    return Highlighted(tuple(each for each in stretches if each.text), tuple(findings), colours)


def templates(*packages: str) -> Environment:
    """The templates in this package's `assets` and in those of others. Every value is escaped."""
    return Environment(
        loader=ChoiceLoader([PackageLoader(name, "assets") for name in (*packages, __package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
