"""From a corpus file and systems' outputs to every figure."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..corpora import Row, read_rows, recognise, sibling_splits, written_in
from ..corpora.named import official_corpus
from ..errors import located
from ..meaning import MR, Item
from ..mentions import Domain, load_lexicon
from ..realization.delexicalize import delexicalize_mr
from ..text import check_length, placeholder
from .scores import METRICS, Scores, score_systems
from .significance import Comparison, paired_bootstrap
from .slots import SlotReport, check_outputs, domain_for
from .systems import read_systems

SlotValues = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class SlotScores:
    """Rates are in percent. None means unknown: no lexicon, no training data or no such item."""

    slots: int | None = None
    missing: int | None = None
    added: int | None = None
    wrong: int | None = None
    ser: float | None = None
    met: float | None = None
    met_seen: float | None = None
    met_unseen: float | None = None
    seen: int | None = None
    unseen: int | None = None


@dataclass(frozen=True)
class Result:
    """One system's figures. `versus_first` has a comparison for each metric computed."""

    system: str
    scores: Scores
    slots: SlotScores
    versus_first: Mapping[str, Comparison]

    def to_json(self) -> dict[str, Any]:
        figures = {name: getattr(self.scores, name) for name in (*METRICS, "bleu_by_mr")}
        versus = {name: asdict(each) for name, each in self.versus_first.items()}
        record = {"system": self.system, **figures, **asdict(self.slots)}
        return record | ({"versus_first": versus} if versus else {})


@dataclass(frozen=True)
class Evaluation:
    results: tuple[Result, ...]
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """The first system's figures, with those of the others under `compared`."""
        first, *others = self.results
        return first.to_json() | {
            "signature": first.scores.signature,
            "compared": [result.to_json() for result in others],
            "notes": list(self.notes),
        }


def evaluate(
    file: str | Path,
    outputs: str | Path | Sequence[str | Path],
    lang: str | None = None,
    lexicon: str | Path | None = None,
    train: str | Path | None = None,
    *,
    meteor: bool | None = None,
    spice: bool = False,
    samples: int = 1000,
    seed: int = 0,
) -> Evaluation:
    """Score one or more files of outputs against the texts of `file`.

    Later systems are compared with the first. `train` defaults to the file's sibling split.
    """
    written = written_in(file, lang, lexicon)
    rows = read_rows(file, lang=written)
    for row in rows:
        check_length(row.text, row.where)
    systems = read_systems(outputs, rows, written)
    inputs = [group[0] for group in systems.groups]

    mrs = [row.mr for row in inputs]
    if _can_check(file, rows, lang, lexicon):
        domain = domain_for(file, rows, lang, lexicon, [t for ts in systems.texts for t in ts])
        reports = [check_outputs(domain, inputs, texts) for texts in systems.texts]
        training = read_rows(train, lang=lang) if train else _training_rows(file, lang)
        seen = None if training is None else values_of(domain, training)
        slots = [slot_scores(report, seen) for report in reports]
        notes = _slot_notes(reports[0], seen)
        delexicalized = {mr: delexicalize_mr(domain, mr) for mr in set(mrs)}
        mrs = [delexicalized[mr] for mr in mrs]
    else:
        slots = [SlotScores()] * len(systems.texts)
        notes = [f"Slots were not checked: no lexicon is known for {file} (--lexicon, --lang)."]

    references = [[row.text for row in group] for group in systems.groups]
    scores = score_systems(systems.texts, references, groups=mrs, meteor=meteor, spice=spice)
    versus = [{}, *(_compare(scores[0], other, samples, seed) for other in scores[1:])]
    results = map(Result, systems.names, scores, slots, versus, strict=True)
    return Evaluation(tuple(results), (*scores[0].notes, *notes))


def _training_rows(file: str | Path, lang: str | None) -> Sequence[Row] | None:
    """The training split beside a file, or one row with all its values where those are known."""
    train = sibling_splits(file).get("train")
    if train is None:
        return None
    if (corpus := official_corpus(train)) and corpus.lists_values:
        lexicon = load_lexicon(corpus.lang, corpus.packaged_lexicons())
        items = (
            Item("inform", name, value)
            for name, slot in lexicon.slots.items()
            for value in (("yes", "no") if slot.kind == "boolean" else slot.values)
        )
        return [Row(MR(tuple(items)), "")]
    return read_rows(train, lang=lang)


def values_of(domain: Domain, rows: Sequence[Row]) -> SlotValues:
    """The (slot, value) pairs that training rows ask for, spelled as `SlotReport.checked` does."""
    pairs: set[tuple[str, str]] = set()
    # Tens of thousands of rows share a few thousand MRs, and those a few hundred items.
    distinct = {id(row.mr): row for row in rows}.values()
    asked = {item: row for row in distinct for item in row.mr.items}
    for item, row in asked.items():
        with located(row.where):
            for group in domain.groups(MR((item,))):
                # A slot without a value, or with a placeholder, is seen when the slot is.
                values = (*group.values, *group.stances, "", placeholder(group.slot))
                pairs.update((group.slot, value) for value in values)
    return frozenset(pairs)


def slot_scores(report: SlotReport, seen: SlotValues | None = None) -> SlotScores:
    """Slot errors and constraints met, split by whether training had the slot and value."""
    met = [ok for _, _, ok in report.checked]
    old: list[bool] = []
    new: list[bool] = []
    if seen is not None:
        for slot, value, ok in report.checked:
            (old if (slot, value) in seen else new).append(ok)
    return SlotScores(
        report.slots,
        report.missing,
        report.added,
        report.wrong,
        ser=report.ser if met else None,
        met=_percent(met),
        met_seen=_percent(old),
        met_unseen=_percent(new),
        seen=None if seen is None else len(old),
        unseen=None if seen is None else len(new),
    )


def _percent(flags: list[bool]) -> float | None:
    return 100 * sum(flags) / len(flags) if flags else None


def _can_check(
    file: str | Path, rows: Sequence[Row], lang: str | None, lexicon: str | Path | None
) -> bool:
    known = recognise(file, rows, lang)
    # A named corpus paraphrases its values, so its language alone would count good texts as wrong.
    return bool(lexicon or (known.lexicons if known else lang))


def _slot_notes(report: SlotReport, seen: SlotValues | None) -> list[str]:
    notes = []
    if report.unchecked:
        counts = ", ".join(f"{slot} ({n})" for slot, n in sorted(report.unchecked.items()))
        notes.append(f"Items not checked, because the lexicon has no phrase for them: {counts}.")
    if seen is None:
        notes.append("Give --train to split the constraints met into seen and unseen.")
    return notes


def _compare(first: Scores, other: Scores, samples: int, seed: int) -> dict[str, Comparison]:
    return {
        name: paired_bootstrap(first, other, name, samples=samples, seed=seed)
        for name in METRICS
        if name in first.statistics
    }
