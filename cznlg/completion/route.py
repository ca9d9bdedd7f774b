"""What makes the words certain: from wherever a text stands, a known way to say the rest."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..decoding.subword_guard import SubwordGuard
from ..errors import InputError
from ..mentions import Tracker
from ..text import tokenize
from .tokens import Tokens, split_utf8

Run = tuple[int, ...]
# A letter has at most this many bytes after its first.
_LETTER_BYTES = 3
# A letter just begun may have 64³ endings, and any few will do.
_REPAIRS = 8


class Place(NamedTuple):
    """A node of each guard, and the bytes of a letter that is not finished."""

    required: int = 0
    forbidden: int = 0
    partial: bytes = b""


class Route:
    """Required and forbidden words have a guard each, so that neither hides inside the other.

    The guards only follow the text, since free text may have numbers and anything else.
    """

    def __init__(self, required: Tracker, forbidden: Tracker, tokens: Tokens) -> None:
        self.tokens = tokens
        self.required = SubwordGuard(required, tokens.subwords, enforce=False)
        self.forbidden = SubwordGuard(forbidden, tokens.subwords, enforce=False)
        self.forbids = bool(forbidden.constraints)
        self.wordings = [self._wordings(i) for i in range(len(required.constraints))]
        self._plans: dict[Place, Run | None] = {}
        self._endings = _endings(forbidden, tokens)
        self._longest = max(map(len, self._endings), default=0)

    def advance(self, place: Place, token: int) -> Place | None:
        """None where the bytes are no text, or a forbidden word has been said for good."""
        piece = self.tokens.piece(token)
        if not piece:
            return place
        split = split_utf8(place.partial + piece)
        forbidden = self.forbidden.advance(place.forbidden, token) if self.forbids else 0
        if split is None or self.forbidden.kept(forbidden):
            return None
        return Place(self.required.advance(place.required, token), forbidden, split[1])

    def follow(self, start: Place, tokens: Iterable[int]) -> Place | None:
        place: Place | None = start
        for token in tokens:
            place = self.advance(place, token) if place else None
        return place

    def met(self, place: Place) -> int:
        return self.required.met(place.required)

    def pending(self, place: Place) -> list[int]:
        return self.required.pending(place.required)

    def tail(self, place: Place) -> str:
        """The text since the last space."""
        written = self.required.tail(place.required).decode(errors="ignore")
        return unicodedata.normalize("NFC", written)

    def spoilt(self, place: Place) -> bool:
        """Whether the text has a forbidden word if it ends here."""
        return bool(self.forbidden.met(place.forbidden))

    def whole(self, place: Place) -> bool:
        """Whether a word may end here."""
        return not (place.partial or self.spoilt(place))

    def worst(self, place: Place) -> int:
        """The most tokens that a plan can need after any one token that leaves no forbidden word.

        That token may undo the last mention, and each word may need a comma before it.
        """
        kept = self.required.kept(place.required)
        unsure = (each for i, each in enumerate(self.wordings) if not kept >> i & 1)
        return _LETTER_BYTES + sum(len(each[0]) + 1 for each in unsure)

    def risky(self, place: Place) -> set[int]:
        """Tokens among which are all those that would complete a forbidden word."""
        tail = self.tail(place).lower()
        begun = (tail[len(tail) - size :] for size in range(min(len(tail), self._longest) + 1))
        return self.tokens.members["accent"].union(*(self._endings.get(b, ()) for b in begun))

    def plan(self, place: Place, runs: Iterable[Run] = ()) -> Run | None:
        """Few tokens after which the text may end. `runs` are ways to finish a word just begun."""
        if place not in self._plans:
            self._plans[place] = None
            self._remember(place, self._search(place, islice(self._repairs(place), _REPAIRS)))
        for run in filter(None, runs):
            known = self._plans[place]
            if known is None or len(run) <= len(known):
                self._remember(place, self._search(place, [run]))
        return self._plans[place]

    def _remember(self, start: Place, plan: Run | None) -> None:
        """The rest of a plan stays good at each place along it, where a search may not find it."""
        place: Place | None = start
        while place and plan is not None:
            known = self._plans.get(place)
            if known is not None and len(known) <= len(plan):
                return
            self._plans[place] = plan
            place, plan = (self.advance(place, plan[0]), plan[1:]) if plan else (None, None)

    def _search(self, start: Place, openings: Iterable[Run]) -> Run | None:
        for plan in openings:
            place = self.follow(start, plan)
            place = place if place and self.whole(place) else None
            while place and (pending := self.pending(place)):
                run, place = self._say(place, pending[0])
                plan += run
            if place:
                return plan
        return None

    def _say(self, place: Place, index: int) -> tuple[Run, Place | None]:
        """A mark before a word keeps it from forming another phrase with the words so far."""
        before = self.met(place)
        for wording in self.wordings[index]:
            for lead in ((), *self._single(b",;:")):
                reached = self.follow(place, lead + wording)
                if reached and self.whole(reached):
                    met = self.met(reached)
                    if met != before and met & before == before:
                        return lead + wording, reached
        return (), None

    def _repairs(self, place: Place) -> Iterator[Run]:
        """Ways to reach the end of a letter, or to grow a forbidden word into another one."""
        if not place.partial:
            yield from self._single(b"xq") if self.spoilt(place) else [()]
            return
        for run in self._single(range(0x80, 0xC0)):
            if reached := self.advance(place, run[0]):
                yield from (run + rest for rest in self._repairs(reached))

    def _single(self, values: Iterable[int]) -> Iterator[Run]:
        found = (self.tokens.by_piece.get(bytes([value])) for value in values)
        return ((token,) for token in found if token is not None)

    def _wordings(self, index: int) -> list[Run]:
        """The spellings that do say a word and say no forbidden one, shortest first."""
        constraint = self.required.tracker.constraints[index]
        reached = {run: self.follow(Place(), run) for run in self.required.wordings(constraint)}
        allowed = {run: place for run, place in reached.items() if place and self.whole(place)}
        if reached and not allowed:
            raise InputError(f"'{constraint.value}' is required, but saying it is forbidden.")
        if wordings := [run for run, place in allowed.items() if self.met(place)]:
            return wordings
        lacking = self.tokens.subwords.lacks([constraint.value])
        raise InputError(
            f"The model's tokenizer cannot spell '{constraint.value}'"
            + (f": it has no {', '.join(lacking)}." if lacking else ".")
        )


def _endings(forbidden: Tracker, tokens: Tokens) -> dict[str, set[int]]:
    """For each start of a forbidden phrase's last word, the tokens that may have its end."""
    endings: dict[str, set[int]] = defaultdict(set)
    phrases: Iterable[Sequence[str]] = (p for t in forbidden.matcher.tables for p in t.senses)
    for word in {phrase[-1] for phrase in phrases}:
        for cut in range(len(word)):
            endings[word[:cut]].update(tokens.by_word.get(tokenize(word[cut:])[-1], ()))
    return endings
