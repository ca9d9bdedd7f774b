"""Checks on a corpus beyond its slots: gaps in the lexicon, duplicates and leaks between splits."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..corpora import Row
from ..errors import located
from ..mentions import Domain, Reading
from ..realization.delexicalize import delexicalize_mr, is_delexicalized
from ..realization.lexicalizers import form_key
from ..text import tokenize
from .slots import Finding, findings_of

_SIMILAR = 0.75
_SHOWN = 10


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


@dataclass(frozen=True, slots=True)
class Verdict:
    """What is wrong with a row. `stray` seems to be another value, in place of a missing one."""

    row: Row
    findings: tuple[Finding, ...]
    faulty: bool
    stray: str = ""

    def __str__(self) -> str:
        instead = f', and says "{self.stray}"' if self.stray else ""
        why = "; ".join(map(str, self.findings))
        return f"  {self.row.where}: {why}{instead}\n    {self.row.text}"


@dataclass(frozen=True)
class Review:
    """The check before training. With `clean` off, wrong rows are kept."""

    rows: int
    verdicts: tuple[Verdict, ...]
    clean: bool = True

    def __str__(self) -> str:
        wrong = [each for each in self.verdicts if each.faulty or each.stray]
        partial = [each for each in self.verdicts if not (each.faulty or each.stray)]
        lines = [f"{self.rows - len(self.verdicts):,} of {self.rows:,} rows say just their MRs."]
        for verdicts, heading in (
            (wrong, f"{'Left out' if self.clean else 'Kept'}, for adding or contradicting a fact"),
            (partial, "Kept, though an item was not found in the text"),
        ):
            if verdicts:
                lines += [f"{heading}: {len(verdicts):,}", *map(str, verdicts[:_SHOWN])]
            if len(verdicts) > _SHOWN:
                lines.append(f"  and {len(verdicts) - _SHOWN:,} more, as `cznlg check-slots` shows")
        return "\n".join(lines)


def review_rows(domain: Domain, rows: Sequence[Row], clean: bool = True) -> Review:
    readings = []
    for row in rows:
        with located(row.where):
            readings.append(domain.read(row.mr, row.text))
    pairs = list(zip(rows, readings, strict=True))
    usual = {word.lower() for row, reading in pairs if reading.ok for word in _rest(row, reading)}
    verdicts = (
        Verdict(
            row,
            tuple(findings_of(reading, row.number)),
            bool(reading.faults),
            "" if reading.faults else _stray(domain, row, reading, usual),
        )
        for row, reading in pairs
        if not reading.ok
    )
    return Review(len(rows), tuple(verdicts), clean)


def _rest(row: Row, reading: Reading) -> list[str]:
    """The tokens, with "" for those of values."""
    tokens = tokenize(row.text)
    for each in reading.mentions:
        if each.constraint.role == "value":
            tokens[each.start : each.end] = [""] * (each.end - each.start)
    return tokens


def _stray(domain: Domain, row: Row, reading: Reading, usual: set[str]) -> str:
    """A name or number that no lexicon knows, which a network would learn as a plain word."""
    missing = [
        each.value
        for each in reading.missing
        if each.role == "value" and is_delexicalized(domain, each.slot)
    ]
    # A closed lexicon lists its domain's names, so the check itself has seen any that is there.
    if domain.lexicon.closed or not missing:
        return ""
    named = any(value[0].isupper() for value in missing)
    numbered = any(map(str.isdigit, "".join(missing)))
    odd = (
        word
        for word in _rest(row, reading)
        if word and word.lower() not in usual
        if (named and word[0].isupper()) or (numbered and word[0].isdigit())
    )
    return next(odd, "")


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
