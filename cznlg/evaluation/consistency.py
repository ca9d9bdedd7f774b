"""Checks on a corpus beyond its slots: gaps in the lexicon, duplicates and leaks between splits."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..corpora import Row
from ..errors import located
from ..mentions import Domain
from ..realization.delexicalize import delexicalize_mr, is_delexicalized
from ..realization.lexicalizers import form_key
from ..text import tokenize

_SIMILAR = 0.75


@dataclass(frozen=True, slots=True)
class LikelyForm:
    """Words that seem to say a value, but are not among its forms in the lexicon."""

    slot: str
    value: str
    form: str
    rows: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class SharedMR:
    """A delexicalized MR that another split has too."""

    mr: str
    split: str
    rows: tuple[int, ...]


def likely_forms(domain: Domain, rows: Sequence[Row]) -> list[LikelyForm]:
    found: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for row in rows:
        for key in _unlisted(domain, row):
            found[key].append(row.number)
    return [LikelyForm(*key, tuple(numbers)) for key, numbers in sorted(found.items())]


def _unlisted(domain: Domain, row: Row) -> Iterator[tuple[str, str, str]]:
    reading, tokens = domain.read(row.mr, row.text), tokenize(row.text)
    for mention in reading.mentions:
        said, text = mention.constraint, " ".join(tokens[mention.start : mention.end])
        listed = domain.inflector.listed(said.slot, said.value)
        if listed and all(form_key(form.text) != form_key(text) for form in listed):
            yield said.slot, said.value, text
    for said in reading.missing:
        if said.role == "value" and is_delexicalized(domain, said.slot):
            phrases = [phrase.lower() for phrase in domain.value_phrases(said.slot, said.value)]
            sizes = {len(tokenize(phrase)) for phrase in phrases}
            spans = (" ".join(tokens[i : i + n]) for n in sorted(sizes) for i in range(len(tokens)))
            words = (span for span in spans if not any(map(str.isdigit, span)))
            close = (s for s in words if difflib.get_close_matches(s.lower(), phrases, 1, _SIMILAR))
            if text := next(close, ""):
                yield said.slot, said.value, text


def duplicates(rows: Sequence[Row]) -> list[list[int]]:
    """Each set of rows that have the same MR and the same text."""
    same = defaultdict(list)
    for row in rows:
        same[frozenset(row.mr.items), tuple(tokenize(row.text))].append(row.number)
    return [numbers for numbers in same.values() if len(numbers) > 1]


def shared_mrs(
    domain: Domain, rows: Sequence[Row], others: Mapping[str, Sequence[Row]]
) -> list[SharedMR]:
    def patterns(rows: Sequence[Row]) -> dict[str, list[int]]:
        numbers, known = defaultdict(list), {}
        for row in rows:
            if row.mr not in known:
                with located(row.where):
                    known[row.mr] = str(delexicalize_mr(domain, row.mr))
            numbers[known[row.mr]].append(row.number)
        return numbers

    own = patterns(rows)
    return [
        SharedMR(mr, split, tuple(own[mr]))
        for split, other in others.items()
        for mr in patterns(other)
        if mr in own
    ]
