"""The slot check: what each text misses, adds or gets wrong."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..corpora import Row, recognise
from ..errors import InputError, located
from ..meaning import MR
from ..mentions import Constraint, Domain, Reading, load_lexicon
from ..mentions.detectors import needs_words
from ..realization.delexicalize import delexicalize_mr, is_delexicalized, value_spans
from ..text import MAX_TEXT, NUMBER, PLACEHOLDER, check_length, tokenize, without_cases
from ..workers import in_order

_TEXTS_IN_BATCH = 1000


@dataclass(frozen=True, slots=True)
class Finding:
    """`kind` is missing, added or wrong. `value` is the MR's, and `text` what was said instead."""

    row: int
    slot: str
    kind: str
    value: str = ""
    text: str = ""

    def __str__(self) -> str:
        item = f"{self.slot}={self.value}" if self.value else self.slot
        return f"{self.kind} {item}" + (f' (says "{self.text}")' if self.text else "")


@dataclass
class SlotReport:
    """`slots` counts the items that were checked; acts can be wrong, but add nothing to it."""

    findings: list[Finding] = field(default_factory=list)
    # (slot, value, met) for each item.
    checked: list[tuple[str, str, bool]] = field(default_factory=list)
    # Items for which the lexicon has no phrase, by slot.
    unchecked: Counter[str] = field(default_factory=Counter)
    placeholders: int = 0
    placeholder_errors: int = 0
    # (slot, value, form) and its rows, where they were asked for.
    forms: dict[tuple[str, str, str], list[int]] = field(default_factory=dict)

    @property
    def slots(self) -> int:
        return len(self.checked)

    @property
    def missing(self) -> int:
        return self._count("missing")

    @property
    def added(self) -> int:
        return self._count("added")

    @property
    def wrong(self) -> int:
        return self._count("wrong")

    @property
    def ser(self) -> float:
        """Slot error rate in percent, on the finished text and over every kind of item."""
        return 100 * len(self.findings) / max(self.slots, 1)

    @property
    def placeholder_ser(self) -> float:
        """The TGen paper's measure: missing and surplus placeholders, in percent."""
        return 100 * self.placeholder_errors / max(self.placeholders, 1)

    def _count(self, kind: str) -> int:
        return sum(finding.kind == kind for finding in self.findings)


def domain_for(
    path: str | Path,
    rows: Sequence[Row],
    lang: str | None = None,
    lexicon: str | Path | None = None,
    texts: Sequence[str] = (),
) -> Domain:
    """The domain of a corpus file: its own lexicons, with the user's laid over them."""
    known = recognise(path, rows, lang)
    files = [*(known.lexicons if known else ()), *([Path(lexicon)] if lexicon else [])]
    with located(str(path) if not (lang or files) else ""):
        merged = load_lexicon(lang or (known.lang if known else None), files)
    chunks: set[str] = set()
    if any(map(needs_words, (merged.slot(""), *merged.slots.values()))):
        for text in {*texts, *(row.text for row in rows)}:
            chunks.update(text.split())
    return Domain(merged, tokenize(" ".join(chunks)))


FormFinder = Callable[[Domain, Reading, Sequence[str]], list[tuple[str, str, str]]]


# What the check makes of an MR and a text, in whichever rows they are: its findings (without their
# row), checked and unchecked items, placeholders and their errors, and forms. Plain tuples are the
# quickest to send from a worker.
_Items = tuple[tuple[str, str, bool], ...]
_Checked = tuple[
    list[tuple[str, str, str, str]], _Items, tuple[str, ...], int, int, list[tuple[str, str, str]]
]


class _Asked(NamedTuple):
    """What an MR asks of each of its texts."""

    checked: _Items
    unchecked: tuple[str, ...]
    # The sorted slots that a template would have a placeholder for, and any that it might.
    placeholders: list[str]
    replaceable: set[str]


def check_outputs(
    domain: Domain,
    rows: Sequence[Row],
    texts: Sequence[str],
    workers: int = 1,
    find_forms: FormFinder | None = None,
) -> SlotReport:
    """Check one text for each row. A text with placeholders is checked as a template."""
    if len(rows) != len(texts):
        raise InputError(f"There are {len(texts)} texts for {len(rows)} MRs.")
    # An MR's texts are checked together, so that it is compiled once however long the file is.
    by_mr: dict[MR, dict[str, int]] = {}
    first_of = [by_mr.setdefault(row.mr, {}).setdefault(texts[i], i) for i, row in enumerate(rows)]
    firsts = [*chain.from_iterable(map(dict.values, by_mr.values()))]

    def check(start: int) -> list[_Checked]:
        results = []
        for i in firsts[start : start + _TEXTS_IN_BATCH]:
            if len(texts[i]) > MAX_TEXT:
                check_length(texts[i], rows[i].where)
            try:
                results.append(_check_text(domain, rows[i].mr, texts[i], find_forms))
            except InputError as error:
                raise InputError(f"{rows[i].where}: {error}") from error
        return results

    batches = in_order(check, range(0, len(firsts), _TEXTS_IN_BATCH), workers)
    results = dict(zip(firsts, chain.from_iterable(batches), strict=True))
    report = SlotReport()
    for row, first in zip(rows, first_of, strict=True):
        findings, checked, unchecked, placeholders, errors, forms = results[first]
        for finding in findings:
            report.findings.append(Finding(row.number, *finding))
        report.checked += checked
        for slot in unchecked:
            report.unchecked[slot] += 1
        report.placeholders += placeholders
        report.placeholder_errors += errors
        for form in forms:
            report.forms.setdefault(form, []).append(row.number)
    return report


def _check_text(domain: Domain, mr: MR, text: str, find_forms: FormFinder | None) -> _Checked:
    text = without_cases(text)
    tokens = tokenize(text)
    if is_template := "X-" in text:
        mr = delexicalize_mr(domain, mr, tokens)
    reading = domain.tracker_for(mr, text, tokens).read(tokens)
    checked, unchecked, placeholders, replaceable = domain.remembering(_asked)(mr)
    findings = _findings(reading) if reading.missing or reading.faults else []
    if failed := {(slot, value) for slot, kind, value, _ in findings if kind != "added"}:
        checked = tuple([(slot, value, (slot, value) not in failed) for slot, value, _ in checked])
    said = [c.slot for c, _, _ in reading.mentions if c.slot in replaceable and c.role == "value"]
    each_once = sorted(said) == placeholders and len(said) == len({*said}) and not is_template
    errors = 0 if each_once else _placeholder_errors(domain, mr, tokens, reading)
    forms = find_forms(domain, reading, tokens) if find_forms else []
    return findings, checked, unchecked, len(placeholders), errors, forms


def _asked(domain: Domain, mr: MR) -> _Asked:
    checked, unchecked, placeholders, replaceable = [], [], [], set()
    for each in domain.constraints(mr):
        if each.slot and each.ways:
            checked.append((each.slot, each.value, True))
        elif each.slot:
            unchecked.append(each.slot)
    for group in domain.groups(mr):
        if group.values and is_delexicalized(domain, group.slot, group.values):
            replaceable.add(group.slot)
            if is_delexicalized(domain, group.slot):
                placeholders.append(group.slot)
    return _Asked(tuple(checked), tuple(unchecked), sorted(placeholders), replaceable)


def findings_of(reading: Reading, row: int = 0) -> list[Finding]:
    """A missing value and another value of its slot make one finding: a wrong value."""
    return [Finding(row, *each) for each in _findings(reading)]


def _findings(reading: Reading) -> list[tuple[str, str, str, str]]:
    """The slot, kind, value and text of each."""
    missing = [each for each in reading.missing if not each.implied]
    # One added topic may be named twice.
    said: dict[tuple[str, str, str], str] = {}
    for kind, concept, text in dict.fromkeys(reading.faults):
        if kind == "wrong":
            said[concept.name, kind, concept.value] = text
        elif replaced := [each for each in missing if _replaces(concept.role, concept.name, each)]:
            missing.remove(replaced[0])
            said[replaced[0].slot, "wrong", replaced[0].value] = text
        else:
            said[concept.name or concept.role, kind, ""] = text
    findings = [(each.label, "missing", each.value, "") for each in missing]
    for (slot, kind, value), text in said.items():
        # One wrong range has two numbers.
        if slot != "number" or not any(k == "wrong" and NUMBER.search(v) for _, k, v in said):
            findings.append((slot, kind, value, text))
    return findings


def _replaces(role: str, slot: str, missing: Constraint) -> bool:
    if role == "number":
        return bool(NUMBER.search(missing.value))
    return role == "value" and slot == missing.slot and missing.role in ("value", "stance")


def _placeholder_errors(domain: Domain, mr: MR, tokens: list[str], reading: Reading) -> int:
    """How many placeholders the text has too few or too many."""
    groups = [g for g in domain.groups(mr) if g.values and is_delexicalized(domain, g.slot)]
    wanted = Counter([group.slot for group in groups])
    said = Counter([span.slot for span in value_spans(domain, tokens, reading)])
    # Members of a coordination may stand apart, each with a placeholder of its own.
    allowed = Counter(group.slot for group in groups for _ in group.values)
    # The measure sees only placeholders, so a value written out in words is no surplus.
    foreign = sum(bool(PLACEHOLDER.fullmatch(fault.text)) for fault in reading.faults)
    return (wanted - said).total() + (said - allowed).total() + foreign
