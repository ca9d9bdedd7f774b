"""All overlap metrics of a system at once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from ..errors import InputError
from . import java, overlap
from .ngrams import Floats


@dataclass(frozen=True)
class Metric:
    label: str
    decimals: int
    from_sums: Callable[[overlap.Sums], float]
    # None where a Java scorer gives the statistics.
    statistics: Callable[[overlap.Segments], Floats] | None = None

    def of(self, rows: Floats) -> float:
        return self.from_sums(rows.sum(0).tolist())


METRICS = {
    "bleu": Metric("BLEU", 2, overlap.bleu_from, overlap.bleu_statistics),
    "chrf": Metric("chrF", 2, overlap.chrf_from, overlap.chrf_statistics),
    "nist": Metric("NIST", 4, overlap.nist_from, overlap.nist_statistics),
    "meteor": Metric("METEOR", 2, java.meteor_from),
    "rouge_l": Metric("ROUGE-L", 2, overlap.mean_from, overlap.rouge_statistics),
    "cider": Metric("CIDEr", 4, overlap.mean_from, overlap.cider_statistics),
    "spice": Metric("SPICE", 2, overlap.mean_from),
}


@dataclass(frozen=True)
class Scores:
    """NIST and CIDEr as e2e-metrics prints them, the rest in percent. None means not computed."""

    bleu: float
    chrf: float
    nist: float
    rouge_l: float
    cider: float
    meteor: float | None = None
    spice: float | None = None
    bleu_by_mr: float | None = None
    signature: str = ""
    notes: tuple[str, ...] = ()
    # For each metric computed, a row for each segment scored.
    statistics: Mapping[str, Floats] = field(default_factory=dict, repr=False, compare=False)


def score(
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    *,
    groups: Sequence[Hashable] | None = None,
    meteor: bool | None = None,
    spice: bool = False,
) -> Scores:
    """Score `outputs[i]` against `references[i]`.

    `groups[i]` is its MR's key for `bleu_by_mr`. METEOR is computed where it can be, and otherwise
    skipped with a note; `meteor=True` makes that an error, and `meteor=False` does not try.
    """
    return score_systems([outputs], references, groups=groups, meteor=meteor, spice=spice)[0]


def score_systems(
    systems: Sequence[Sequence[str]],
    references: Sequence[Sequence[str]],
    *,
    groups: Sequence[Hashable] | None = None,
    meteor: bool | None = None,
    spice: bool = False,
) -> list[Scores]:
    """`score` for several systems, starting Java only once."""
    prepared = [overlap.segments(outputs, references) for outputs in systems]
    notes = []
    if prepared and (blank := len(references) - len(prepared[0].kept)):
        notes.append(f"Outputs left out of the overlap scores for having no reference: {blank}.")

    spices: list[Floats] = []
    if spice:
        try:
            spices = [java.spice_statistics(data.ptb) for data in prepared]
        except java.Unavailable as error:
            notes.append(f"SPICE was skipped. {error}")
    meteors: list[tuple[float, Floats]] = []
    if meteor is not False:
        try:
            with java.meteor_scorer() as scorer:
                meteors = [scorer(data.ptb) for data in prepared]
        except java.Unavailable as error:
            if meteor:
                raise
            notes.append(f"METEOR was skipped. {error}")

    results = []
    for i, data in enumerate(prepared):
        rows = {name: m.statistics(data) for name, m in METRICS.items() if m.statistics}
        if spices:
            rows["spice"] = spices[i]
        values = {name: METRICS[name].of(table) for name, table in rows.items()}
        if meteors:
            values["meteor"], rows["meteor"] = meteors[i]
        if groups is not None:
            values["bleu_by_mr"] = _mean_bleu(rows["bleu"], data.kept, groups, len(references))
        signature = overlap.bleu_signature(data)
        results.append(Scores(**values, signature=signature, notes=tuple(notes), statistics=rows))
    return results


def bleu_by_mr(
    outputs: Sequence[str], references: Sequence[Sequence[str]], groups: Sequence[Hashable]
) -> float:
    """The mean of each group's corpus BLEU, so that a frequent MR counts as much as a rare one."""
    data = overlap.segments(outputs, references)
    return _mean_bleu(overlap.bleu_statistics(data), data.kept, groups, len(outputs))


def _mean_bleu(rows: Floats, kept: list[int], groups: Sequence[Hashable], outputs: int) -> float:
    if len(groups) != outputs:
        raise InputError(f"{len(groups)} group keys for {outputs} outputs")
    members = defaultdict(list)
    for row, position in enumerate(kept):
        members[groups[position]].append(row)
    # With the effective order, a perfect text of three words does not score 0.
    return fmean(
        overlap.bleu_from(rows[group].sum(0).tolist(), effective_order=True)
        for group in members.values()
    )
