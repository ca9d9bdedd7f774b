"""Experiments on a corpus of MRs and texts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpora import Corpus, Row, load_corpus
from ..errors import InputError, located
from ..mentions import Domain, Lexicon, load_lexicon
from ..settings import Settings
from .config import Experiment, sampled
from .scoring import score_runs
from .store import Generated, Run, Store
from .table import Results

if TYPE_CHECKING:
    from ..decoding.generator import Generator


@dataclass(frozen=True)
class RowBench:
    corpus: Corpus
    lexicon: Lexicon
    store: Store
    splits: dict[str, tuple[Row, ...]]

    @classmethod
    def of(cls, experiment: Experiment, out: Path) -> "RowBench":
        corpus = load_corpus(experiment.corpus, experiment.lang)
        files = [*corpus.lexicons, *filter(None, [experiment.lexicon])]
        lexicon, splits = load_lexicon(corpus.lang, files), _splits(corpus, experiment)
        if experiment.split not in splits:
            raise InputError(
                f"{experiment.corpus} has no {experiment.split} split with texts to score."
            )
        # An MR that cannot be checked should stop the experiment now, not after hours of training.
        domain = Domain(lexicon)
        for row in {row.mr: row for rows in splits.values() for row in rows}.values():
            with located(row.where):
                domain.groups(row.mr)
        content = [
            [(str(row.mr), row.text, row.delex_text, row.analysis) for row in split]
            for split in (corpus.train, corpus.dev, corpus.test)
        ]
        return cls(corpus, lexicon, Store.of(out, corpus.lang, content, files, splits), splits)

    def train(self, folder: Path, settings: Settings, progress: bool) -> None:
        from ..training.run import train_into

        train_into(folder, self.corpus, self.lexicon, settings, progress=progress)

    def generate(self, generator: "Generator") -> dict[str, Generated]:
        return {name: _generate(generator, rows) for name, rows in self.splits.items()}

    def score(self, experiment: Experiment, runs: Mapping[str, Sequence[Run]]) -> Results:
        return score_runs(experiment, self.lexicon, self.splits, runs)


def _splits(corpus: Corpus, experiment: Experiment) -> dict[str, tuple[Row, ...]]:
    """The rows to generate for."""
    splits = {}
    for name, rows in (("dev", corpus.dev), ("test", corpus.test)):
        wanted = name == experiment.split or f"{name}_bleu" in experiment.columns
        if wanted and any(row.text for row in rows):
            chosen = {*sampled(list(dict.fromkeys(row.mr for row in rows)), experiment.sample)}
            splits[name] = tuple(row for row in rows if row.mr in chosen)
    return splits


def _generate(generator: "Generator", rows: Sequence[Row]) -> Generated:
    """An MR that the model refuses gets an empty text, which the scores then count against it."""
    refused = set()
    for mr in {row.mr for row in rows}:
        try:
            generator.validate(mr)
        except InputError:
            refused.add(mr)
    stream = generator.generate_all(row.mr for row in rows if row.mr not in refused)
    outputs = [None if row.mr in refused else next(stream)[0] for row in rows]
    return Generated(
        texts=[output.text if output else "" for output in outputs],
        templates=[output.template if output else "" for output in outputs],
        refused=outputs.count(None),
    )
