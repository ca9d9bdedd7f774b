"""The guard as a LogitsProcessor for `generate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import torch
from transformers import LogitsProcessor

from ..errors import InputError, located
from .route import Route
from .steering import Pace, Spot, Steering
from .tokens import tokens_of
from .words import Wordbook, checked_words, said

# One list for the whole batch, or a list for each of its rows.
Words = Sequence[str] | Sequence[Sequence[str]]


class RequiredWords(LogitsProcessor):
    """Makes the new text of `generate` have each required word, and no forbidden one.

    `max_new_tokens` must be the one that `generate` gets, and so must `eos_token_id` if it has more
    than the tokenizer's. Any form of a word counts, or what `detectors` say. With `sentence`, the
    text is one line that ends at the first full stop after the last required word.
    """

    def __init__(
        self,
        tokenizer: Any,
        required: Words = (),
        forbidden: Words = (),
        *,
        max_new_tokens: int,
        eos_token_id: int | Sequence[int] | None = None,
        lang: str | None = None,
        lexicon: str | Path | None = None,
        detectors: Sequence[str] | None = None,
        sentence: bool = False,
        pace: Pace | None = None,
    ) -> None:
        if max_new_tokens < 1:
            raise InputError(f"max_new_tokens must be at least 1, not {max_new_tokens}.")
        ends = tokenizer.eos_token_id if eos_token_id is None else eos_token_id
        self._ends = [ends] if isinstance(ends, int) else list(ends or ())
        if not self._ends:
            raise InputError("The tokenizer has no token that ends a text. Give eos_token_id.")
        rows = _paired(_rows(required, "required"), _rows(forbidden, "forbidden"))
        self.max_new_tokens, self._sentence, self._pace = max_new_tokens, sentence, pace or Pace()
        self._tokens = tokens_of(tokenizer)
        book = Wordbook(lang, lexicon, detectors, self._tokens.words)
        trackers = {words: book.tracker(words) for words in {w for row in rows for w in row}}
        self._lang = book.lang
        self._trackers = [(trackers[wanted], trackers[unwanted]) for wanted, unwanted in rows]
        self.reset()

    def reset(self) -> None:
        """Forget the last `generate`. The next one is otherwise recognised by its prompt."""
        self._rows: list[Steering] = []
        for number, trackers in enumerate(self._trackers, 1):
            with located(f"Row {number}" if len(self._trackers) > 1 else ""):
                route = Route(*trackers, self._tokens)
                options = self.max_new_tokens, self._sentence, self._lang, self._pace
                self._rows.append(Steering(route, self._ends, *options))
        self._prompts: torch.Tensor | None = None
        self._owners: list[int] = []
        # By the row of the batch and the tokens written, since beams change places.
        self._spots: dict[tuple[int, ...], Spot | None] = {}

    def problems(self, text: str, row: int = 0) -> list[str]:
        """What is wrong with a finished text, read afresh; nothing if it meets the constraints."""
        required, forbidden = self._trackers[row if len(self._trackers) > 1 else 0]
        found = said(required, text)
        missing = [each.value for each in required.constraints if each.value not in found]
        return [
            *(f"missing '{word}'" for word in missing),
            *(f"forbidden '{word}'" for word in said(forbidden, text)),
        ]

    def __call__(self, input_ids: torch.LongTensor, scores: torch.FloatTensor) -> torch.FloatTensor:
        if len(input_ids) % len(self._rows):
            raise InputError(
                f"There are {len(self._rows)} lists of words for {len(input_ids)} sequences. "
                "Give one list, or one for each prompt."
            )
        keys = self._continued(input_ids) or self._begun(input_ids)
        steered = scores.clone()
        for row, (key, choice) in enumerate(zip(keys, scores.argmax(1).tolist(), strict=True)):
            if spot := self._spots[key]:
                spot = self._spots[key] = spot._replace(choice=choice)
                self._steering(row, len(keys)).steer(spot, steered[row], len(key) - 1)
            else:
                # Beams that have ended run on where there are too few others.
                steered[row] = -torch.inf
                steered[row, self._ends[0]] = 0
        return cast(torch.FloatTensor, steered)

    def _steering(self, row: int, rows: int) -> Steering:
        return self._rows[row * len(self._rows) // rows]

    def _begun(self, input_ids: torch.Tensor) -> list[tuple[int, ...]]:
        if self._prompts is not None:
            self.reset()
        self._prompts = input_ids.clone()
        firsts: dict[tuple[int, ...], int] = {}
        for row, prompt in enumerate(input_ids.tolist()):
            # The beams of one prompt are one owner.
            group = row * len(self._rows) // len(input_ids)
            self._owners.append(owner := firsts.setdefault((group, *prompt), row))
            last = b"".join(self._tokens.piece(token) or b" " for token in prompt[-4:])
            self._spots[owner,] = Spot(joined=last.decode(errors="ignore")[-1:].isalnum())
        return [(owner,) for owner in self._owners]

    def _continued(self, input_ids: torch.Tensor) -> list[tuple[int, ...]]:
        """Each row's key, if this is the step after the last one; else nothing."""
        if self._prompts is None:
            return []
        size = self._prompts.shape[1]
        within = size < input_ids.shape[1] < size + self.max_new_tokens
        if not within or not torch.equal(input_ids[:, :size], self._prompts):
            return []
        written = input_ids[:, size:].tolist()
        keys = [(owner, *tokens) for owner, tokens in zip(self._owners, written, strict=True)]
        # A batch in which every text has ended is the prompt of a new call.
        if any(key[:-1] not in self._spots for key in keys) or not any(
            set(self._ends).isdisjoint(tokens) for tokens in written
        ):
            return []
        spots: dict[tuple[int, ...], Spot | None] = {}
        for row, key in enumerate(keys):
            before = self._spots[key[:-1]]
            spots[key] = before and self._steering(row, len(keys)).after(before, key[-1])
        self._spots = spots
        return keys


Rows = list[tuple[str, ...]]


def _rows(words: Words, what: str) -> Rows:
    nested = any(isinstance(each, list | tuple | set) for each in words)
    lists = cast(Sequence[Sequence[str]], words if nested else [words])
    return [checked_words(each, what) for each in lists]


def _paired(required: Rows, forbidden: Rows) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    size = max(len(required), len(forbidden))
    if {len(required), len(forbidden)} - {1, size}:
        raise InputError(
            f"There are {len(required)} lists of required words and {len(forbidden)} of forbidden."
        )
    return [(required[i % len(required)], forbidden[i % len(forbidden)]) for i in range(size)]
