"""What a pretrained model reads for an MR, and the texts that it learns to write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING

from ..errors import InputError
from ..meaning import MR
from ..mentions import Constraint, Domain
from ..text import normalize
from .sources import Source
from .subwords import Subwords

if TYPE_CHECKING:
    from torch import Tensor

MAX_TOKENS = 1024


@dataclass(frozen=True, slots=True)
class Prompt(Source):
    """Each row of `features` is some words, and `owners` has the constraint of each, from 1."""

    owners: tuple[int, ...]
    # If any: for each row, the vectors that come before its words, as float32 bytes.
    vectors: tuple[bytes, ...] = ()

    @property
    def phrases(self) -> list[str]:
        return [words for (words,) in self.features]


def prompt_of(domain: Domain, mr: MR, name_acts: bool, name_slots: bool) -> Prompt:
    """Words for each constraint. Acts and slots need naming only where there are several."""
    phrases = {}
    constraints = enumerate(domain.tracker(mr).constraints, 1)
    acts = [each.act for each in domain.tracker(mr).constraints]
    # Sorted, as the order of a slot's values must not hint at the order of a text's words.
    for owner, each in sorted(constraints, key=lambda c: (acts.index(c[1].act), *_order(c[1]))):
        if each.role == "act":
            words = _spaced(each.act) + "." if name_acts else ""
        elif each.slot and name_slots:
            value = _spaced(each.value) if each.role == "stance" else each.value
            words = f"{_spaced(each.slot)}: {value or '?'}"
        else:
            words = each.value
        if words:
            phrases[owner] = (words,)
    return Prompt(mr, tuple(phrases.values()), tuple(phrases))


def _order(constraint: Constraint) -> tuple[str, str]:
    return constraint.slot, constraint.value


def _spaced(name: str) -> str:
    """eat type for eatType or eat_type."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def source_tensor(prompt: Prompt, vocabulary: Subwords, size: int = 0) -> "Tensor":
    """`rows_of`, with room in each row for a vector of this size. A vector's row has flag 0."""
    import torch
    from torch.nn.functional import pad

    rows = torch.tensor(rows_of(prompt, vocabulary))
    if not size:
        return rows
    lengths = [len(vocabulary.spell(text) or ()) for text in prompt.phrases]
    parts = []
    spelt = torch.split(pad(rows.float(), (0, size)), [*lengths, 1])
    for words, vectors in zip_longest(spelt, prompt.vectors):
        if vectors:
            seen = torch.frombuffer(bytearray(vectors), dtype=torch.float32)
            parts.append(pad(seen.view(-1, size), (2, 0)))
        parts.append(words)
    return torch.cat(parts)


def rows_of(prompt: Prompt, vocabulary: Subwords) -> list[tuple[int, int]]:
    """The encoder's input: each token, and the constraint whose flag it has."""
    rows = []
    for text, owner in zip(prompt.phrases, prompt.owners, strict=True):
        tokens = vocabulary.spell(text)
        if tokens is None:
            raise InputError(
                f"The model cannot say '{text}': its tokenizer lacks {vocabulary.lacks([text])}."
            )
        rows += [(token, owner) for token in tokens]
    if len(rows) > MAX_TOKENS:
        raise InputError(f"The MR has {len(rows):,} tokens, and the limit is {MAX_TOKENS:,}.")
    return [*rows, (vocabulary.end, 0)]


def tidy(text: str, keep: Sequence[str] = ()) -> str:
    """With a capital, no space before punctuation, and a full stop. `keep` are values as typed."""
    text = normalize(text)
    if not any(re.search(r" [.,;:!?]", value) for value in keep):
        text = re.sub(r" ([.,;:!?])(?= |$)", r"\1", text)
    if (first := text.partition(" ")[0]).islower() and not re.search(r"[@/]|\.\w", first):
        text = text[0].upper() + text[1:]
    return text + "." if text[-1:].isalnum() else text
