"""A corpus in numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..corpora import Row
from ..meaning import MR
from ..mentions import Domain
from ..realization.delexicalize import delexicalize
from ..text import tokenize
from .material import Material, patterns_of

_LABELS = {
    "rows": "Rows",
    "mrs": "Distinct MRs",
    "delexicalized_mrs": "Delexicalized MRs",
    "texts": "Distinct texts",
    "delexicalized_texts": "Delexicalized texts",
    "tokens": "Tokens",
    "vocabulary": "Distinct tokens",
    "tokens_per_text": "Tokens per text",
    "slots_per_mr": "Slots per MR",
}


@dataclass(frozen=True)
class Counts:
    """`acts` has the number of rows with each act, and `values` each slot's distinct values."""

    rows: int
    mrs: int
    delexicalized_mrs: int
    texts: int
    delexicalized_texts: int
    tokens: int
    vocabulary: int
    tokens_per_text: float
    slots_per_mr: float
    acts: dict[str, int]
    values: dict[str, int]


@dataclass(frozen=True)
class Statistics:
    """`shared_mrs` counts the delexicalized MRs that are in more than one split."""

    total: Counts
    splits: dict[str, Counts]
    shared_mrs: int

    def to_json(self) -> dict[str, Any]:
        splits = {name: asdict(counts) for name, counts in self.splits.items()}
        return asdict(self.total) | {"splits": splits, "shared_mrs": self.shared_mrs}

    def __str__(self) -> str:
        columns = self.splits | {"all": self.total}
        parts = columns.values()
        table: list[list[Any]] = [["", *columns]]
        table += [[label, *(getattr(c, key) for c in parts)] for key, label in _LABELS.items()]
        for key, title in (("acts", "Rows with the act"), ("values", "Values of the slot")):
            table.append([title])
            for name in getattr(self.total, key):
                table.append([f"  {name}", *(getattr(c, key).get(name, 0) for c in parts)])
        width = max(len(row[0]) for row in table)
        lines = [label.ljust(width) + "".join(map(_cell, cells)) for label, *cells in table]
        if self.splits:
            lines.append(f"Delexicalized MRs in more than one split: {self.shared_mrs}")
        return "\n".join(line.rstrip() for line in lines)


def _cell(value: str | float) -> str:
    return format(value, {str: ">11", int: "11,", float: "11.2f"}[type(value)])


@dataclass(frozen=True, slots=True)
class _Counted:
    row: Row
    pattern: MR
    tokens: tuple[str, ...]
    template: str


def corpus_statistics(
    data: str | Path, lang: str | None = None, lexicon: str | Path | None = None
) -> Statistics:
    """Count a named corpus, a folder or a file. Only its MRs and its texts are used."""
    material = Material.load(data, lang, lexicon)
    domain = material.domain
    splits = {
        name: [
            _Counted(row, mr, tuple(tokenize(row.text)), delexicalize(domain, row.mr, row.text))
            for row, mr in zip(rows, patterns_of(domain, rows), strict=True)
        ]
        for name, rows in material.splits.items()
    }
    homes = Counter(mr for rows in splits.values() for mr in {each.pattern for each in rows})
    return Statistics(
        _count(domain, [each for rows in splits.values() for each in rows]),
        {name: _count(domain, rows) for name, rows in splits.items() if len(splits) > 1},
        sum(count > 1 for count in homes.values()),
    )


def _count(domain: Domain, rows: Sequence[_Counted]) -> Counts:
    mrs = Counter(each.row.mr for each in rows)
    values: dict[str, set[str]] = defaultdict(set)
    slots = 0
    for mr, count in mrs.items():
        for group in domain.groups(mr):
            values[group.slot].update(group.values, group.stances)
            slots += count
    texts = [each.tokens for each in rows if each.tokens]
    tokens = Counter(token.lower() for text in texts for token in text)
    return Counts(
        rows=len(rows),
        mrs=len({frozenset(mr.items) for mr in mrs}),
        delexicalized_mrs=len({each.pattern for each in rows}),
        texts=len(set(texts)),
        delexicalized_texts=len({each.template for each in rows if each.template}),
        tokens=tokens.total(),
        vocabulary=len(tokens),
        tokens_per_text=tokens.total() / max(len(texts), 1),
        slots_per_mr=slots / len(rows),
        acts=dict(Counter(act for each in rows for act in each.pattern.acts).most_common()),
        values={slot: len(values[slot]) for slot in sorted(values)},
    )
