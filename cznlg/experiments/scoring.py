"""From the runs' outputs to the figures of the table."""

from collections.abc import Iterator, Mapping, Sequence

from ..corpora import Row
from ..evaluation import overlap
from ..evaluation.scores import METRICS, Scores, score_systems
from ..evaluation.significance import paired_bootstrap
from ..evaluation.slots import check_outputs
from ..mentions import Domain, Lexicon
from ..realization.delexicalize import delexicalize_mr, is_delexicalized
from ..text import tokenize
from .config import Experiment
from .store import Run
from .table import Cell, Results


class _Split:
    """The segments that are scored: each row, or each distinct MR with all its references."""

    def __init__(self, rows: Sequence[Row], references: str) -> None:
        groups: dict[object, list[int]] = {}
        for i, row in enumerate(rows):
            groups.setdefault(row.mr if references == "mr" else i, []).append(i)
        self._firsts = [group[0] for group in groups.values()]
        self.rows = [rows[i] for i in self._firsts]
        self.references = [[rows[i].text for i in group] for group in groups.values()]

    def pick(self, lines: Sequence[str]) -> list[str]:
        return [lines[i] for i in self._firsts]


def score_runs(
    experiment: Experiment,
    lexicon: Lexicon,
    splits: Mapping[str, Sequence[Row]],
    runs: Mapping[str, Sequence[Run]],
) -> Results:
    """`runs` has each variant's runs in the order of the seeds. All are checked with `lexicon`."""
    split = _Split(splits[experiment.split], experiment.references)
    dev = _Split(splits["dev"], experiment.references) if "dev" in splits else None
    every = [run for each in runs.values() for run in each]
    texts = [split.pick(run.splits[experiment.split].texts) for run in every]
    chunks = {chunk for lines in texts for text in lines for chunk in text.split()}
    chunks.update(chunk for row in split.rows for chunk in row.text.split())
    domain = Domain(lexicon, tokenize(" ".join(chunks)))
    groups = [delexicalize_mr(domain, row.mr) for row in split.rows]
    meteor = None if "meteor" in experiment.columns else False
    scored = score_systems(texts, split.references, groups=groups, meteor=meteor)

    figures = []
    for run, lines, result in zip(every, texts, scored, strict=True):
        # With delexicalization off, the decoder's own text is all that the measure can read.
        generated = run.splits[experiment.split]
        templates = (
            split.pick(generated.templates) if run.settings.get("delexicalize", True) else lines
        )
        check = check_outputs(domain, split.rows, lines)
        figures.append(
            {metric: getattr(result, metric) for metric in (*METRICS, "bleu_by_mr")}
            | {
                "dev_bleu": _bleu(dev, run.splits["dev"].texts) if dev else None,
                "placeholder_ser": check_outputs(domain, split.rows, templates).placeholder_ser,
                "ser": check.ser,
                "met": 100 - 100 * (check.missing + check.wrong) / max(check.slots, 1),
                "values_mentioned": values_mentioned(domain, split.rows, lines),
            }
        )
    return tabulate(experiment, runs, scored, figures)


def tabulate(
    experiment: Experiment,
    runs: Mapping[str, Sequence[Run]],
    scored: Sequence[Scores],
    measured: Sequence[dict[str, float | None]],
) -> Results:
    """`scored` and `measured` have an entry for each run, variant by variant."""
    scores: dict[str, list[Scores]] = {name: [] for name in runs}
    figures: dict[str, list[dict[str, float | None]]] = {name: [] for name in runs}
    every = ((name, run) for name, each in runs.items() for run in each)
    for (name, run), result, own in zip(every, scored, measured, strict=True):
        scores[name].append(result)
        figures[name].append(own | {"train_seconds": run.train_seconds})

    def cell(name: str, column: str) -> Cell:
        baseline, p = experiment.baseline, None
        if baseline is not None and name != baseline and column in scores[name][0].statistics:
            p = paired_bootstrap(scores[baseline], scores[name], column).p
        return Cell(tuple(each[column] for each in figures[name]), p)

    cells = {name: {column: cell(name, column) for column in experiment.columns} for name in runs}
    notes = (*scored[0].notes, *_notes(experiment, runs), f"BLEU signature: {scored[0].signature}")
    return Results(experiment, cells, notes)


def values_mentioned(domain: Domain, rows: Sequence[Row], texts: Sequence[str]) -> float | None:
    """The percentage of the MRs' values, in slots that get placeholders, that the texts say."""
    found = []
    for row, text in zip(rows, texts, strict=True):
        said = {(m.constraint.slot, m.constraint.value) for m in domain.read(row.mr, text).mentions}
        for group in domain.groups(row.mr):
            if is_delexicalized(domain, group.slot):
                found += [(group.slot, value) in said for value in group.values]
    return 100 * sum(found) / len(found) if found else None


def _bleu(split: _Split, texts: Sequence[str]) -> float:
    segments = overlap.segments(split.pick(texts), split.references)
    return METRICS["bleu"].of(overlap.bleu_statistics(segments))


def _notes(experiment: Experiment, runs: Mapping[str, Sequence[Run]]) -> Iterator[str]:
    for name, each in runs.items():
        if refused := max(run.splits[experiment.split].refused for run in each):
            yield f"{name}: up to {refused} rows have an MR that it refuses, and an empty text."
        untimed = sum(run.train_seconds is None for run in each)
        if untimed and "train_seconds" in experiment.columns:
            yield f"{name}: the training time leaves out {untimed} runs that were interrupted."
    taggers = {run.morphodita or "unset" for each in runs.values() for run in each}
    if taggers != {"unset"}:
        yield f"CZNLG_MORPHODITA in these runs: {', '.join(sorted(taggers))}."
