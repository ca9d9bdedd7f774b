"""New rows from a corpus's own wordings, filled with other values."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from ..corpora import Row, write_rows
from ..errors import InputError
from ..meaning import MR, Item
from ..mentions import Domain, Group
from ..mentions.values import NUMERAL
from ..morphology import tags
from ..realization.delexicalize import delexicalize, delexicalize_mr, is_delexicalized
from ..realization.fillers import make_filler
from ..realization.realizer import Realized, Realizer
from ..realization.vocabulary import Word
from ..text import tokenize
from ..training.examples import make_examples
from .language_model import held_out_scores
from .material import Material, patterns_of

MAX_NEW_ROWS = 1_000_000
# After this many draws in a row that gave nothing new, the corpus is taken to be exhausted.
_PATIENCE = 2000


@dataclass(frozen=True)
class Expansion:
    """The new rows. Of the corpus's distinct `templates`, the `usable` ones were drawn from."""

    rows: list[Row]
    templates: int
    usable: int


@dataclass(frozen=True)
class _Template:
    row: Row
    pattern: MR
    words: tuple[Word, ...]
    word_classes: tuple[str, ...]


def expand_rows(domain: Domain, rows: Sequence[Row], count: int, seed: int = 1) -> Expansion:
    """Up to `count` distinct new rows, each of which passes the slot check."""
    if not 1 <= count <= MAX_NEW_ROWS:
        raise InputError(f"The number of new rows must be 1 to {MAX_NEW_ROWS:,}, not {count}.")
    realizer, patterns = Realizer(domain), patterns_of(domain, rows)
    examples, _ = make_examples(domain, rows, tagged=False, clean=False)
    wordings: dict[tuple[MR, tuple[str, ...]], list[Row]] = defaultdict(list)
    for row, pattern, example in zip(rows, patterns, examples, strict=True):
        wordings[pattern, tuple(example.tokens)].append(row)
    scores = held_out_scores([tokens for _, tokens in wordings])
    usable: dict[_Template, float] = {}
    for (wording, same), score in zip(wordings.items(), scores, strict=True):
        if template := next(filter(None, (_refillable(realizer, r, *wording) for r in same)), None):
            usable[template] = math.exp(score)
    # Each delexicalized MR keeps its share of the rows; within it, the softmax of the scores.
    shares, mass = Counter(patterns), defaultdict[MR, float](float)
    for template, weight in usable.items():
        mass[template.pattern] += weight
    templates = [*usable]
    weights = [*accumulate(shares[t.pattern] * usable[t] / mass[t.pattern] for t in templates)]

    chooser = random.Random(seed)
    values = _Values(realizer, rows, chooser)
    seen = {_key(row) for row in rows}
    made: list[Row] = []
    failures = 0
    while templates and len(made) < count and failures < _PATIENCE:
        [template] = chooser.choices(templates, cum_weights=weights)
        new = _filled(realizer, template, values.redrawn(template.row.mr))
        if new is None or _key(new) in seen:
            failures += 1
        else:
            seen.add(_key(new))
            made.append(new)
            failures = 0
    return Expansion(made, len(wordings), len(usable))


def _key(row: Row) -> tuple[frozenset[Item], tuple[str, ...]]:
    return frozenset(row.mr.items), tuple(tokenize(row.text.lower()))


def _refillable(
    realizer: Realizer, row: Row, pattern: MR, tokens: Sequence[str]
) -> _Template | None:
    """Grammar is trusted with other values only where it gets the writer's own forms back."""
    words, written = tuple(map(Word, tokens)), tokenize(row.text.lower())
    again = realizer.realize(row.mr, words)
    same = tokenize(again.text.lower()) in (written, [*written, "."])
    if again.filled and same and realizer.domain.read(row.mr, row.text).ok:
        return _Template(row, pattern, words, _word_classes(realizer.domain, again))
    return None


def _filled(realizer: Realizer, template: _Template, mr: MR) -> Row | None:
    domain, realized = realizer.domain, realizer.realize(mr, template.words)
    if realized.unfilled or not domain.read(mr, realized.text).ok:
        return None
    if delexicalize_mr(domain, mr) != template.pattern:
        return None
    if _word_classes(domain, realized) != template.word_classes:
        return None
    has_column = template.row.delex_text is not None
    delex_text = delexicalize(domain, mr, realized.text) if has_column else None
    return Row(mr, realized.text, delex_text=delex_text)


def _word_classes(domain: Domain, realized: Realized) -> tuple[str, ...]:
    """The part of speech of each common-word value and, for a noun, its gender.

    The template's own words depend on these: dobrý oběd, but dobrá večeře.
    """
    words = (each for each in realized.filled if domain.lexicon.slot(each.slot).kind == "word")
    found = (each.form.tag for each in words)
    return tuple(tag[:3] if tags.pos(tag) == "N" else tags.pos(tag) for tag in found)


class _Values:
    """The values that the corpus has for each slot, grouped into those that can trade places."""

    def __init__(self, realizer: Realizer, rows: Sequence[Row], chooser: random.Random) -> None:
        self.domain, self.syntax, self.chooser = realizer.domain, realizer.syntax, chooser
        self.pools: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.shapes: dict[tuple[str, str], str] = {}
        self.quoted: set[str] = set()
        for item in dict.fromkeys(item for row in rows for item in row.mr.items):
            for value in group.values if (group := self._group(item)) else ():
                if item.literal:
                    self.quoted.add(value)
                if group and (group.slot, value) not in self.shapes:
                    shape = self.shapes[group.slot, value] = self._shape(group.slot, value)
                    self.pools[group.slot, shape].append(value)

    def redrawn(self, mr: MR) -> MR:
        """The MR with its values drawn anew; those that differed still differ."""
        drawn: dict[tuple[str, str], str] = {}
        items = []
        for item in mr.items:
            if group := self._group(item):
                new = [self._draw(group.slot, value, drawn) for value in group.values]
                value = (" or " if group.either else " and ").join([*new, *group.stances])
                item = replace(item, value=value, literal=value in self.quoted)
            items.append(item)
        return MR(tuple(items))

    def _draw(self, slot: str, old: str, drawn: dict[tuple[str, str], str]) -> str:
        if (slot, old) not in drawn:
            pool = self.pools[slot, self.shapes[slot, old]]
            # Across slots too, so that no place is said to be near itself.
            taken = set(drawn.values())
            some = self.chooser.sample(pool, min(len(pool), len(taken) + 1))
            drawn[slot, old] = next((value for value in some if value not in taken), old)
        return drawn[slot, old]

    def _group(self, item: Item) -> Group | None:
        groups = self.domain.groups(MR((item,)))
        return next((g for g in groups if g.values and is_delexicalized(self.domain, g.slot)), None)

    def _shape(self, slot: str, value: str) -> str:
        """A price and a range of prices need other words around them, as do one thing and five."""
        kind = self.domain.lexicon.slot(slot).kind
        if kind == "count":
            return self.syntax.value_class(make_filler(self.domain, slot, value))
        return NUMERAL.sub("_", value) if kind == "verbatim" and NUMERAL.search(value) else ""


def expand_corpus(
    file: str | Path,
    out: str | Path,
    count: int,
    *,
    seed: int = 1,
    lang: str | None = None,
    lexicon: str | Path | None = None,
    overwrite: bool = False,
) -> Expansion:
    """Write the file's own rows, and after them up to `count` new ones."""
    material = Material.load(file, lang, lexicon)
    rows = material.one_split("expand")
    material.check_free(Path(out), overwrite)
    expansion = expand_rows(material.domain, rows, count, seed)
    if not expansion.rows:
        raise InputError(
            f"{rows[0].source} gives no new row. That takes slots with several values, and texts "
            "that pass `cznlg check-slots`."
        )
    write_rows(out, [*rows, *expansion.rows])
    return expansion
