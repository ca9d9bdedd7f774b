"""`check-slots` as a whole: from files to a report, as data and for reading."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ..corpora import Row, read_outputs, read_rows, sibling_splits, written_in
from ..mentions import Domain
from ..workers import beside, seldom_collected
from .consistency import LikelyForm, SharedMR, duplicates, forms_in, shared_mrs, unlisted_forms
from .slots import Finding, SlotReport, check_outputs, domain_for

_LISTED = 8
# The rows from which it pays to make the notes on a corpus in a process of their own.
_LONG = 10_000


@dataclass(frozen=True)
class Report:
    """The notes after `texts` are made only when a corpus's own texts are checked."""

    check: SlotReport
    rows: Sequence[Row]
    texts: Sequence[str]
    likely_forms: list[LikelyForm] = field(default_factory=list)
    duplicates: list[list[int]] = field(default_factory=list)
    shared_mrs: list[SharedMR] = field(default_factory=list)
    domain: Domain | None = field(default=None, repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        check = self.check
        totals = ("slots", "missing", "added", "wrong", "ser", "placeholders", "placeholder_ser")
        return {name: getattr(check, name) for name in totals} | {
            "rows": len(self.rows),
            "findings": [
                # asdict would take a tenth of the whole check's time.
                {"row": f.row, "slot": f.slot, "kind": f.kind, "value": f.value, "text": f.text}
                for f in check.findings
            ],
            "unchecked": dict(check.unchecked),
            "likely_forms": [asdict(form) for form in self.likely_forms],
            "duplicates": self.duplicates,
            "shared_mrs": [asdict(mr) for mr in self.shared_mrs],
        }

    def as_html(self, title: str = "Slot check") -> str:
        """One self-contained page, with the mentions and faults marked in each text."""
        from .html_report import html_report

        return html_report(self, title)

    def __str__(self) -> str:
        return "\n".join([*self._findings(), *self.notes(), *self.totals()])

    def _findings(self) -> Iterator[str]:
        by_row: dict[int, list[Finding]] = {}
        for finding in self.check.findings:
            by_row.setdefault(finding.row, []).append(finding)
        shown = cache(str)  # an MR has several texts
        for row, text in zip(self.rows, self.texts, strict=True):
            if row.number in by_row:
                yield f"Row {row.number}: " + "; ".join(map(str, by_row[row.number]))
                yield f"  {shown(row.mr)}\n  {text}\n"

    def notes(self) -> Iterator[str]:
        for form in self.likely_forms:
            item = f"{form.slot}={form.value}"
            yield f'The lexicon may lack "{form.form}" for {item} ({_rows(form.rows)}).'
        for each in self.shared_mrs[:_LISTED]:
            yield f"The {each.split} split also has {each.mr} ({_rows(each.rows)})."
        if len(self.shared_mrs) > _LISTED:
            yield f"{len(self.shared_mrs) - _LISTED} more MRs are shared; --json lists them all."
        if self.duplicates:
            repeats = sorted(number for numbers in self.duplicates for number in numbers[1:])
            yield f"Repeats of an earlier row: {len(repeats)} ({_rows(repeats)})."
        for slot, count in self.check.unchecked.items():
            yield f"Not checked: {count} items of '{slot}', which has no words in the lexicon."

    def totals(self) -> Iterator[str]:
        check = self.check
        flagged = len({finding.row for finding in check.findings})
        yield (
            f"{flagged} of {len(self.rows)} rows have findings: {check.missing} missing, "
            f"{check.added} added and {check.wrong} wrong, in {check.slots} slots."
        )
        yield f"Slot error rate {check.ser:.2f}%, on placeholders {check.placeholder_ser:.2f}%."


def _rows(numbers: Sequence[int]) -> str:
    shown = ", ".join(map(str, numbers[:_LISTED])) + (", ..." if len(numbers) > _LISTED else "")
    return f"row {shown}" if len(numbers) == 1 else f"rows {shown}"


@seldom_collected()
def check_slots(
    file: str | Path,
    outputs: str | Path | None = None,
    lang: str | None = None,
    lexicon: str | Path | None = None,
    workers: int = 1,
) -> Report:
    """Check a system's outputs for a corpus file or, with none, the corpus itself.

    A long file is divided among `workers`, which are forked from this process.
    """
    written = written_in(file, lang, lexicon)
    rows = read_rows(file, need_text=outputs is None, lang=written)
    if outputs is not None:
        given = read_outputs(outputs, rows, written)
        domain = domain_for(file, rows, lang, lexicon, given.texts)
        firsts = [group[0] for group in given.groups]
        check = check_outputs(domain, firsts, given.texts, workers)
        return Report(check, firsts, given.texts, domain=domain)
    domain, texts = domain_for(file, rows, lang, lexicon), [row.text for row in rows]

    def notes() -> tuple[list[list[int]], list[SharedMR]]:
        others = {
            split: read_rows(path, need_text=False, lang=lang)
            for split, path in sibling_splits(file).items()
            if path != Path(file)
        }
        return duplicates(rows), shared_mrs(domain, rows, others)

    with beside(notes, workers > 1 and len(rows) > _LONG) as noted:
        check = check_outputs(domain, rows, texts, workers, unlisted_forms)
        return Report(check, rows, texts, forms_in(check), *noted(), domain)
