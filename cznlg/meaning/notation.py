"""Telling the notations apart, and the two simple ones: E2E and concept sets."""

import re

from ..errors import InputError
from ..text import normalize
from .acts import format_acts, parse_acts
from .mr import MR, Item
from .scanning import SLOT, Scanner, make_item, shorten

MAX_ITEMS = 64
MAX_CHARACTERS = 10_000

INFORM = "inform"
DESCRIBE = "describe"
CONCEPT = "concept"

_BRACKET = re.compile(r"[(\[]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_E2E_VALUE = re.compile(r"(?:[^\[\]]|\[[^\[\]]*\])*")
_PLAIN_PAIR = re.compile(rf"({SLOT.pattern})\[([^\[\] ][^\[\]]*)\]")
_PLAIN_E2E = re.compile(rf"{_PLAIN_PAIR.pattern}(?:, {_PLAIN_PAIR.pattern})*")
# U+FFFD is let in because CommonGen's own training file spells "café" with it.
_WORD = r"[^\W\d_][\w\ufffd'’-]*"
_CONCEPT = re.compile(rf"{_WORD}(?: {_WORD}){{0,2}}")
_PART_OF_SPEECH = re.compile(r"_[NV]$")


def parse_mr(text: str) -> MR:
    """Read a dialogue act, an E2E MR or a concept set."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the MR has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    text = normalize(text)
    if not text:
        raise InputError("the MR is empty")
    scanner = Scanner(text)
    if control := _CONTROL.search(text):
        raise scanner.error(f"{control.group()!r} is not a text character", control.start())
    if bracket := _BRACKET.search(text):
        items = parse_acts(scanner) if bracket.group() == "(" else _parse_e2e(scanner)
    elif concepts := _parse_concepts(text):
        items = concepts
    else:
        raise InputError(
            f"{shorten(text)} is not an MR; write a dialogue act like inform(name=Ananta), "
            "an E2E MR like name[Ananta], or a concept set like dog#frisbee#catch"
        )
    if len(items) > MAX_ITEMS:
        raise InputError(f"the MR has {len(items):,} items; the limit is {MAX_ITEMS}")
    return MR(tuple(items))


def format_mr(mr: MR) -> str:
    """A text that `parse_mr` reads as this MR: a concept set, or else dialogue acts."""
    if all(item.act == DESCRIBE for item in mr.items):
        concepts = "#".join(item.value or "" for item in mr.items)
        if _parse_concepts(concepts) == list(mr.items):
            return concepts
    return format_acts(mr)


def _parse_e2e(scanner: Scanner) -> list[Item]:
    if _PLAIN_E2E.fullmatch(scanner.text):
        return [make_item(INFORM, *pair) for pair in _PLAIN_PAIR.findall(scanner.text)]
    return _scan_e2e(scanner)


def _scan_e2e(scanner: Scanner) -> list[Item]:
    items = []
    while True:
        slot = scanner.expect(SLOT, "the name of a slot")
        scanner.expect_char("[", f"'[' after {slot}")
        value = scanner.expect(_E2E_VALUE, "a value")
        if not value.strip() and scanner.peek() == "]":
            raise scanner.error(f"{slot} has an empty value")
        scanner.expect_char("]", f"']' after the value of {slot}")
        items.append(make_item(INFORM, slot, value))
        if scanner.done:
            return items
        scanner.expect_char(",;", "',' before another slot")


def _parse_concepts(text: str) -> list[Item] | None:
    # A space on one side only ("C# is", "room #five") belongs to prose.
    words = [_PART_OF_SPEECH.sub("", word) for word in re.split(r" # |#", text)]
    if len(words) < 2 or not all(map(_CONCEPT.fullmatch, words)):
        return None
    return [Item(DESCRIBE, CONCEPT, word) for word in words]
