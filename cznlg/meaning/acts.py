"""Dialogue acts: `inform(a=b,c='d e')`, with RNNLG's `;` and TGen's `&`."""

import re
from itertools import groupby

from .mr import MR, Item
from .scanning import SLOT, Scanner, make_item

ACT = re.compile(r"\??[^\W\d][\w.-]*")

# Editors turn typed quotes into any of these, and not always into a matching pair.
_SINGLE = "'‘’‚`´"
_DOUBLE = '"“”„«»'
_BARE = re.compile(r"(?:[^,;()=]|(?<=\d),(?=\d))*")  # the comma of 3,5 is no separator
_SAFE = re.compile(r"\w+(?:[.:/-]\w+)*")


def _quoted(quotes: str) -> re.Pattern[str]:
    """A quote closes a value only before a separator, so 'McDonald's' needs no escape."""
    return re.compile(rf"[{quotes}]((?:\\.|[^\\])*?)[{quotes}](?= ?(?:[,;)]|$))")


_QUOTED = {quotes: _quoted(quotes) for quotes in (_SINGLE, _DOUBLE)}
_ESCAPE = re.compile(rf"\\([\\{_SINGLE}{_DOUBLE}])")
# The signs that a value has swallowed its neighbour: a='b,c='d' and a='b' or 'c'.
_RUN_ON = {
    quotes: re.compile(rf"= ?[{quotes}]|(?<!\\)[{quotes}] (?:\w+ ?=|(?:or|and) [{quotes}])")
    for quotes in (_SINGLE, _DOUBLE)
}


_PLAIN_ITEM = re.compile(r"([^\W\d]\w*)(?:=(?:(\w+(?: \w+)*)|'(\w[\w ./:&-]*)'))?")
_PLAIN_ACT = re.compile(rf"({ACT.pattern})\({_PLAIN_ITEM.pattern}(?:, ?{_PLAIN_ITEM.pattern})*\)")


def parse_acts(scanner: Scanner) -> list[Item]:
    # Most MRs have one act and nothing to escape, and are read in a third of the time.
    if plain := _PLAIN_ACT.fullmatch(scanner.text):
        act = plain[1]
        return [
            make_item(act, slot, bare or quoted) if bare or quoted else Item(act, slot)
            for slot, bare, quoted in _PLAIN_ITEM.findall(scanner.text, len(act))
        ]
    return _scan_acts(scanner)


def _scan_acts(scanner: Scanner) -> list[Item]:
    items: list[Item] = []
    while True:
        act = scanner.expect(ACT, "the name of an act")
        scanner.expect_char("(", f"'(' after {act}")
        if scanner.skip(")"):
            items.append(Item(act))
        else:
            items.append(_item(scanner, act))
            while scanner.skip(",;"):
                items.append(_item(scanner, act))
            scanner.expect_char(")", "',' or ')'")
        if scanner.done:
            return items
        scanner.expect_char("&", "'&' before another act")


def _item(scanner: Scanner, act: str) -> Item:
    slot = scanner.expect(SLOT, "the name of a slot")
    if scanner.peek() == "!":
        raise scanner.error("'!=' is not supported; use an act or a value that says the negation")
    if not scanner.skip("="):
        return Item(act, slot)
    first = scanner.peek()
    start = scanner.position
    quotes = next((quotes for quotes in _QUOTED if first and first in quotes), None)
    if quotes is None:
        value = scanner.expect(_BARE, "a value")
        if scanner.peek() in ("(", "="):
            raise scanner.error(
                f"{scanner.peek()!r} in the value of {slot}; add the missing ',' or quote the value"
            )
    else:
        value = scanner.expect(_QUOTED[quotes], f"a closing quote for the value of {slot}")[1:-1]
        if _RUN_ON[quotes].search(value):
            raise scanner.error(
                f"the quoted value of {slot} runs into the next; check its quotes and commas", start
            )
        value = _ESCAPE.sub(r"\1", value)
    if not value.strip():
        raise scanner.error(f"{slot} has an empty value; for a slot without one, drop '='", start)
    return make_item(act, slot, value, literal=quotes == _DOUBLE)


def format_acts(mr: MR) -> str:
    acts = []
    for (act, has_slot), items in groupby(mr.items, lambda item: (item.act, bool(item.slot))):
        if has_slot:
            acts.append(f"{act}({','.join(map(_format_item, items))})")
        else:
            acts.extend(f"{act}()" for _ in items)
    return "&".join(acts)


def _format_item(item: Item) -> str:
    if item.value is None:
        return f"{item.slot}"
    if not item.literal and _SAFE.fullmatch(item.value):
        return f"{item.slot}={item.value}"
    quotes = _DOUBLE if item.literal else _SINGLE
    escaped = re.sub(rf"[\\{quotes}]", r"\\\g<0>", item.value)
    return f"{item.slot}={quotes[0]}{escaped}{quotes[0]}"
