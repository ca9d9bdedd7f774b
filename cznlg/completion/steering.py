"""Where the words land: one hypothesis's scores, changed for one step.

A pending word gets a bonus, so it is taken where the model finds it nearly as likely as its own
choice. The bonus grows with the wait and as room runs out. Whatever the bonus does, a token is only
left open if the route still has a plan after it.
"""

import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

from ..errors import InputError
from ..realization.finish import finish
from ..realization.syntax import Piece
from .route import Place, Route, Run
from .tokens import CLOSERS, STOP, index_of

# Where tokens are checked one by one, this many of the likeliest are.
_CHECKED = 20
# A token this many nats below the best is not worth a check.
_NEGLIGIBLE = 16.0


@dataclass(frozen=True)
class Pace:
    """Bonuses and costs are in nats."""

    # A pending word's bonus just after a mention, and what it has gained once a word is due.
    bonus: float = 3.0
    rise: float = 6.0
    # A word is due after this many other words, or sooner if the room left asks for it.
    gap: float = 4.0
    # A first token is likelier than its whole word, by about this much for each further token.
    further: float = 1.0
    # The bonus is this much less where the model wants a small word, so that "the" is not skipped.
    defer: float = 2.0
    # The cost of ending a sentence or a line while words are pending.
    hold: float = 10.0


class Spot(NamedTuple):
    """All that a hypothesis carries."""

    place: Place = Place()
    # The ways to finish the required word that it may be in; an empty one if that may end here.
    runs: tuple[Run, ...] = ()
    # It was led into that word, so it must finish it. A start that was the model's own choice may
    # have been meant for another word, as "in" is more often than for "in the end".
    led: bool = False
    # Words and tokens since the last mention.
    words: int = 0
    tokens: int = 0
    # No word has been written yet, in the text or since a full stop.
    opening: bool = True
    # The prompt's last word is just before, and is not to grow.
    joined: bool = False
    # The model's own choice of the next token, once it is known.
    choice: int = -1


class Steering:
    """One row's words. With `sentence`, the text is one line that ends at its first full stop."""

    def __init__(
        self, route: Route, ends: Sequence[int], length: int, sentence: bool, lang: str, pace: Pace
    ) -> None:
        self.route, self.tokens, self.ends = route, route.tokens, ends
        self.sentence, self.lang, self.pace = sentence, lang, pace
        plan = route.plan(Place())
        listed = ", ".join(f"'{each.value}'" for each in route.required.tracker.constraints)
        words = textwrap.shorten(listed, 250, placeholder=" ...")
        if plan is None:
            raise InputError(f"{words} cannot all be said without a forbidden phrase.")
        if len(plan) > length:
            raise InputError(
                f"{words}: at least {len(plan)} new tokens are needed, and {length} are allowed."
            )
        # The full stop and the end get a token each, unless the words need them.
        self.length = max(length - 1 - sentence, len(plan))
        self._starts: dict[int, dict[int, list[Run]]] = {}

    def after(self, spot: Spot, token: int) -> Spot | None:
        """None once the text has ended, or in a beam that was filled with a masked token."""
        place = None if token in self.ends else self.route.advance(spot.place, token)
        if place is None:
            return None
        piece = self.tokens.piece(token) or b""
        runs, tail = self._runs(spot, token), self.route.tail(place)
        words, tokens = spot.words + piece[:1].isspace(), spot.tokens + 1
        going = spot.led and any(run[:1] == (token,) for run in spot.runs)
        led = bool(runs) and (going or token != spot.choice)
        if led or self.route.met(place) & ~self.route.met(spot.place):
            words = tokens = 0
        opening = spot.opening and not any(map(str.isalnum, tail))
        opening = opening or b"\n" in piece or self._stopped(tail)
        return Spot(place, runs, led, words, tokens, opening, spot.joined and not piece)

    def steer(self, spot: Spot, scores: Tensor, step: int) -> None:
        """Change one row of scores in place. Some token is always left open."""
        room, given, best = self.length - step, scores.clone(), spot.choice
        top = given[best].nan_to_num(0, 0, 0).item()
        plan = (
            self.route.plan(spot.place, spot.runs) if room <= self.route.worst(spot.place) else ()
        )
        if self._forced_special(given, best) and len(plan or ()) < room:
            return
        if self.sentence and (last := self._last(spot, room)) is not None:
            scores.fill_(-math.inf)
            scores[last] = top if last in self.ends else max(given[last].item(), top - _NEGLIGIBLE)
            return
        inside = spot.led and () not in spot.runs
        ahead = [run[0] for run in spot.runs if run]
        if inside and (ahead := self._allowed(spot, ahead, room, True)):
            _keep(scores, ahead)
        else:
            wanted = self._lean(spot, scores, given, room)
            self._mask(spot, scores, given, [*wanted, *ahead], room)
        if scores.max() == -math.inf:
            # An earlier processor has masked all that is left.
            plan = self.route.plan(spot.place, spot.runs)
            scores[(plan or ahead or self.ends)[0]] = top - _NEGLIGIBLE

    def _lean(self, spot: Spot, scores: Tensor, given: Tensor, room: int) -> list[int]:
        """Favour what is due, and give the tokens that start a pending word."""
        pending, index, pace = self.route.pending(spot.place), self.tokens.index, self.pace
        if not (pending or self.sentence):
            return []
        held = index(scores, "stop", "break", "special")
        if not pending and not spot.opening:
            self._favour_stop(spot, scores, given, room)
            return []
        need = sum(len(self.route.wordings[i][0]) for i in pending)
        share = max((room + spot.tokens - need) / (len(pending) + 1), 1)
        # A long text can let a sentence end, and wait for a better place.
        haste = 1 if self.sentence else min(1, 2 * pace.gap / share)
        hold = pace.hold * haste
        scores[held] -= hold
        # Not at the start, nor in the middle of a word that the model is spelling.
        tail = self.route.tail(spot.place)
        spelling = spot.choice in self.tokens.members["glued"] and tail[-1:].isalnum()
        starts: dict[int, Sequence[Run]]
        starts = {} if spot.opening or spelling else dict(self._starting(spot))
        if () not in spot.runs:
            starts |= {run[0]: self._runs(spot, run[0]) for run in spot.runs}
        starts = {token: runs for token, runs in starts.items() if token < len(scores)}
        if not starts:
            return []
        rise = pace.rise * max(haste * spot.words / pace.gap, spot.tokens / share)
        further = [min(min(map(len, runs)), 3) * pace.further for runs in starts.values()]
        # Where the model would stop, the words that carry a sentence on take that probability.
        carried = math.log(max(1 - given.softmax(0)[held].sum().item(), math.exp(-hold)))
        bonus = pace.bonus + carried - pace.defer * (spot.choice in self.tokens.members["small"])
        # Beams add scores up. With the rise as a cost of other tokens, waiting earns nothing.
        scores -= rise
        wanted = index_of(scores, starts)
        scores[wanted] = given[wanted] + bonus - given.new_tensor(further)
        return list(starts)

    def _favour_stop(self, spot: Spot, scores: Tensor, given: Tensor, room: int) -> None:
        """Once all is said, the full stop is what is due."""
        index, dot = self.tokens.index, self.tokens.by_piece.get(b".")
        stops = index(scores, "plain stop")
        scores -= self.pace.rise * max(spot.words / self.pace.gap / 2, 3 / max(room, 1) - 0.5)
        scores[stops] = given[stops]
        if dot is not None:
            # A model that would end the line without one gets a full stop first.
            ending = given[index(scores, "break", "special")].logsumexp(0)
            scores[dot] = given[dot].logaddexp(ending)

    def _mask(
        self, spot: Spot, scores: Tensor, given: Tensor, wanted: list[int], room: int
    ) -> None:
        route, place, index = self.route, spot.place, self.tokens.index
        steered = index_of(scores, allowed := self._allowed(spot, wanted, room, True))
        refused, kept = index_of(scores, set(wanted) - set(allowed)), scores[steered]
        may_end = route.whole(place) and not route.pending(place) and not self.sentence
        kinds = [
            *(() if place.partial else ["inside a letter"]),
            *(() if may_end else ["special"]),
            *(["glued"] if spot.joined or (spot.led and () in spot.runs) else ()),
            *(["break"] if self.sentence else ()),
        ]
        scores[index(scores, *kinds)] = scores[refused] = -math.inf
        if place.partial:
            _keep(scores, index(scores, "inside a letter"))
        if room <= route.worst(place) or not route.whole(place):
            likeliest = scores.topk(min(_CHECKED, len(scores))).indices.tolist()
            planned = (route.plan(place, spot.runs) or ())[:1]
            _keep(scores, [*self._allowed(spot, likeliest, room), *planned])
        elif route.forbids:
            risky = index_of(scores, route.risky(place))
            before = scores[risky]
            scores[risky] = -math.inf
            likely = before > scores.max() - _NEGLIGIBLE
            fine = set(self._allowed(spot, risky[likely].tolist(), room))
            likely &= likely.new_tensor([token in fine for token in risky.tolist()])
            scores[risky[likely]] = before[likely]
        scores[steered] = kept
        ends = index_of(scores, self.ends)
        scores[ends] = given[ends] if may_end else -math.inf

    def _allowed(
        self, spot: Spot, tokens: Iterable[int], room: int, wanted: bool = False
    ) -> list[int]:
        """The tokens after which a plan still fits.

        A forbidden word is refused as soon as it is spelt, as a model that had written it could
        mostly go on only to nonsense. It may grow on the way to a required word, and where words
        are spelt letter by letter.
        """
        route, allowed = self.route, []
        if wanted and not route.forbids and route.whole(spot.place):
            tokens = list(tokens)
            longest = max((len(run) for t in tokens for run in self._runs(spot, t)), default=0)
            if room > route.worst(spot.place) + longest:
                return tokens
        for token in dict.fromkeys(tokens):
            place = route.advance(spot.place, token)
            if place is None:
                continue
            runs = self._runs(spot, token) if wanted else ()
            if route.spoilt(place) and not self.tokens.subwords.bytewise:
                reached = (route.follow(place, run) for run in runs)
                if not any(each and route.whole(each) for each in reached):
                    continue
            roomy = route.whole(place) and room > route.worst(place)
            plan = () if roomy else route.plan(place, runs)
            if plan is not None and len(plan) < max(room, 1):
                allowed.append(token)
        return allowed

    def _runs(self, spot: Spot, token: int) -> tuple[Run, ...]:
        """What is left to write of a required word after this token."""
        if going := tuple(run[1:] for run in spot.runs if run and run[0] == token):
            return going
        # A bare space commits to nothing: the word starts with the token after it.
        if spot.opening or not (self.tokens.piece(token) or b"").strip():
            return ()
        return tuple(self._starting(spot).get(token, ()))

    def _starting(self, spot: Spot) -> dict[int, list[Run]]:
        """Each token that starts a pending word here, with the ways to finish it."""
        spaced = self.route.tail(spot.place) == " " and not spot.place.partial
        key = self.route.met(spot.place) << 1 | spaced
        if key not in self._starts:
            starts = self._starts[key] = defaultdict(list)
            for i in self.route.pending(spot.place):
                runs = self.route.wordings[i]
                if spaced:
                    runs = [run[1:] for run in runs if self.tokens.piece(run[0]) == b" "]
                # A rare form falls apart into scraps, whose likelihood says nothing of it.
                firsts = {run[0] for run in runs if len(run) == len(runs[0])}
                for run in runs:
                    if run[0] in firsts:
                        starts[run[0]].append(run[1:])
        return self._starts[key]

    def _last(self, spot: Spot, room: int) -> int | None:
        """The token that closes the sentence, if it is time for one."""
        route, place, best = self.route, spot.place, spot.choice
        if route.pending(place) or not route.whole(place) or (spot.led and () not in spot.runs):
            return None
        tail = route.tail(place)
        if room <= 0:
            dot = self.tokens.by_piece.get(b".")
            if dot is not None and not STOP.search(tail) and self._allowed(spot, [dot], 0):
                return dot
            return self.ends[0]
        ending = best in self.ends or best in self.tokens.members["break"]
        if not (self._stopped(tail) or (ending and STOP.search(tail))):
            return None
        following = (self.tokens.piece(best) or b" ").decode(errors="ignore")
        goes_on = (
            following[:1].islower()
            or following[:1].isdigit()
            or (following and not following.strip(CLOSERS))
        )
        if goes_on and self._allowed(spot, [best], room):
            return best  # as in 3.5, example.org, or before a closing quote
        return self.ends[0]

    def _stopped(self, tail: str) -> bool:
        """Whether a sentence ends here, as it does not after "Dr." or an initial."""
        if not (stop := STOP.search(tail)):
            return False
        word = re.search(r"\w+$", tail[: stop.start()])
        if word is None or stop[0] != ".":
            return True
        return finish([Piece(word[0]), Piece("."), Piece("so")], self.lang).endswith("So.")

    def _forced_special(self, given: Tensor, best: int) -> bool:
        """Whether `generate` insists on a token that writes nothing, as BART's first one."""
        return (
            not self.tokens.piece(best)
            and best not in self.ends
            and int(given.isfinite().sum()) == 1
        )


def _keep(scores: Tensor, tokens: Tensor | Iterable[int]) -> None:
    index = tokens if isinstance(tokens, Tensor) else index_of(scores, tokens)
    kept = scores[index]
    scores.fill_(-math.inf)
    scores[index] = kept
