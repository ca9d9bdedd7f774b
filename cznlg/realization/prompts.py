"""What a pretrained model reads for an MR, and the texts that it learns to write."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from ..meaning import MR
from ..mentions import Constraint, Domain
from ..text import normalize
from .sources import Source
from .subwords import Subwords

MAX_TOKENS = 1024


class Segment(NamedTuple):
    """Words of the input, whose tokens all have the flag of one constraint, counted from 1.

    Each vector enters the encoder before the words, as a token of its own with flag 0.
    """

    text: str
    owner: int = 0
    vectors: tuple[tuple[float, ...], ...] = ()


def prompt_of(domain: Domain, mr: MR, name_acts: bool, name_slots: bool) -> Source:
    """A segment for each constraint. Acts and slots need naming only where there are several."""
    segments = []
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
            segments.append(Segment(words, owner))
    return Source(mr, tuple(segments))


def _order(constraint: Constraint) -> tuple[str, str]:
    return constraint.slot, constraint.value


def _spaced(name: str) -> str:
    """eat type for eatType or eat_type."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def rows_of(source: Source, vocabulary: Subwords, size: int = 0) -> list[tuple[float, ...]]:
    """The encoder's input: each token, its constraint, and `size` places for a visual vector."""
    rows: list[tuple[float, ...]] = []
    blank = (0,) * size
    for text, owner, vectors in source.features:
        tokens = vocabulary.spell(text)
        if tokens is None:
            raise InputError(
                f"The model cannot say '{text}': its tokenizer lacks {vocabulary.lacks([text])}."
            )
        rows += [(0, 0, *vector) for vector in vectors]
        rows += [(token, owner, *blank) for token in tokens]
    if len(rows) > MAX_TOKENS:
        raise InputError(f"The MR has {len(rows):,} tokens, and the limit is {MAX_TOKENS:,}.")
    return [*rows, (vocabulary.end, 0, *blank)]


def tidy(text: str, keep: Sequence[str] = ()) -> str:
    """With a capital, no space before punctuation, and a full stop. `keep` are values as typed."""
    text = normalize(text)
    if not any(re.search(r" [.,;:!?]", value) for value in keep):
        text = re.sub(r" ([.,;:!?])(?= |$)", r"\1", text)
    if (first := text.partition(" ")[0]).islower() and not re.search(r"[@/]|\.\w", first):
        text = text[0].upper() + text[1:]
    return text + "." if text[-1:].isalnum() else text
