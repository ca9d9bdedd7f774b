"""Checks on a corpus beyond its slots: gaps in the lexicon, duplicates and leaks between splits."""

import difflib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ..corpora import Row
from ..errors import located
from ..meaning import MR
from ..mentions import Domain, Reading
from ..realization.delexicalize import delexicalize_mr, is_delexicalized
from ..realization.lexicalizers import form_key
from ..text import normalize, tokenize
from .slots import Finding, SlotReport, check_outputs, findings_of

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
    texts = [row.text for row in rows]
    return forms_in(check_outputs(domain, rows, texts, find_forms=unlisted_forms))


def forms_in(report: SlotReport) -> list[LikelyForm]:
    """What `unlisted_forms` found during a check."""
    return [LikelyForm(*key, tuple(numbers)) for key, numbers in sorted(report.forms.items())]


def _listed_keys(domain: Domain, slot: str, value: str) -> frozenset[str]:
    return frozenset(form_key(form.text) for form in domain.inflector.listed(slot, value))


def unlisted_forms(
    domain: Domain, reading: Reading, tokens: Sequence[str]
) -> list[tuple[str, str, str]]:
    found = []
    slots = domain.lexicon.slots
    for said, start, end in reading.mentions:
        has_list = said.slot in slots and slots[said.slot].forms
        if has_list and (listed := domain.remembering(_listed_keys)(said.slot, said.value)):
            text = " ".join(tokens[start:end])
            if form_key(text) not in listed:
                found.append((said.slot, said.value, text))
    for said in reading.missing:
        if said.role == "value" and is_delexicalized(domain, said.slot):
            phrases = [phrase.lower() for phrase in domain.value_phrases(said.slot, said.value)]
            sizes = {len(tokenize(phrase)) for phrase in phrases}
            spans = (" ".join(tokens[i : i + n]) for n in sorted(sizes) for i in range(len(tokens)))
            words = (span for span in spans if not any(map(str.isdigit, span)))
            close = (s for s in words if difflib.get_close_matches(s.lower(), phrases, 1, _SIMILAR))
            if text := next(close, ""):
                found.append((said.slot, said.value, text))
    return found


def duplicates(rows: Sequence[Row]) -> list[list[int]]:
    """Each set of rows that have the same MR and the same text."""
    # Only texts that are alike but for their spaces need to be tokenized.
    alike = defaultdict(list)
    for i, row in enumerate(rows):
        alike[normalize(row.text).replace(" ", "")].append(i)
    items, tokens = cache(lambda mr: frozenset(mr.items)), cache(lambda text: (*tokenize(text),))
    same = defaultdict(list)
    for i in sorted(i for group in alike.values() if len(group) > 1 for i in group):
        same[items(rows[i].mr), tokens(rows[i].text)].append(rows[i].number)
    return [numbers for numbers in same.values() if len(numbers) > 1]


def shared_mrs(
    domain: Domain, rows: Sequence[Row], others: Mapping[str, Sequence[Row]]
) -> list[SharedMR]:
    def patterns(rows: Sequence[Row]) -> dict[MR, list[int]]:
        numbers, known = defaultdict(list), {}
        for row in rows:
            if row.mr not in known:
                with located(row.where):
                    known[row.mr] = delexicalize_mr(domain, row.mr)
            numbers[known[row.mr]].append(row.number)
        return numbers

    own = patterns(rows) if others else {}
    return [
        SharedMR(str(mr), split, tuple(own[mr]))
        for split, other in others.items()
        for mr in patterns(other)
        if mr in own
    ]
