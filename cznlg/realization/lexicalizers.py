"""Lexicalizers, which choose among a value's forms. The RNN one is among the models."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from ..mentions.values import NUMERAL
from ..morphology import Form, tags
from ..text import CACHED
from .syntax import Filler
from .vocabulary import Word


@dataclass(frozen=True, slots=True)
class Choice:
    """The placeholder at `position`, and the forms left for it, grammar's best guess first."""

    template: tuple[str, ...]
    position: int
    filler: Filler
    forms: tuple[Form, ...]


class Lexicalizer(Protocol):
    def __call__(self, choice: Choice) -> Form: ...


def by_grammar(choice: Choice) -> Form:
    return choice.forms[0]


@dataclass(frozen=True)
class RandomForm:
    """Seeded by the choice too, so that a text does not depend on those before it."""

    seed: int

    def __call__(self, choice: Choice) -> Form:
        key = f"{self.seed} {choice.template} {choice.position} {choice.filler.value}"
        distinct = {form.text: form for form in reversed(choice.forms)}
        return random.Random(key).choice(list(distinct.values()))


@dataclass(frozen=True)
class FrequentForm:
    """`counts` are by slot and form. An unseen value takes grammar's guess."""

    counts: dict[str, dict[str, int]]

    @classmethod
    def count(cls, words: Iterable[Word]) -> FrequentForm:
        counts: dict[str, Counter[str]] = {}
        for word in words:
            for _, form in word.said:
                counts.setdefault(word.text, Counter())[form_key(form)] += 1
        return cls({name: dict(forms) for name, forms in counts.items()})

    def __call__(self, choice: Choice) -> Form:
        return max(choice.forms, key=lambda form: self.times(choice, form))

    def times(self, choice: Choice, form: Form) -> int:
        return self.counts.get(choice.template[choice.position], {}).get(form_key(form.text), 0)


@lru_cache(maxsize=CACHED)
def form_key(text: str) -> str:
    """What is learnt of a form holds whatever its numbers, spacing and capitals."""
    return NUMERAL.sub("_", text).lower().replace(" ", "")


def placeholder_tag(readings: Sequence[Form], inner: Sequence[Word]) -> str:
    """The tag of a placeholder: the reading of its form that the words' own tags bear out.

    Only what the sentence decides is kept. A noun's gender is the value's, which the decoder
    cannot see.
    """

    def support(form: Form) -> int:
        return sum(
            tags.feature(form.tag, name) == tags.feature(word.tag, name)
            for word in inner
            if tags.pos(word.tag) in (tags.pos(form.tag), "N")
            for name in ("case", "case", "number", "gender")
        )

    tag = max(readings, key=support).tag if readings else inner[0].tag
    kept = {"N": "NNX" + tag[3:5], "A": "AA" + tag[2:5], "V": tag[:2]}.get(tags.pos(tag))
    return (kept or tags.pos(tag).replace("-", "X")).ljust(15, "-")
