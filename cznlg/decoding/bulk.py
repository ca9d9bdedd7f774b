"""Generating for a file of any length: in order, in flat memory, on several processes.

The file is read twice. The first pass refuses any bad MR and counts the patterns. Those that
several batches need are then decoded once, and the second pass finishes a batch at a time. What is
computed for a batch depends only on the file, never on who computes it or on what came before, so
any number of processes, and a run that resumes, write the same bytes.
"""

import hashlib
import itertools
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..corpora import Row
from ..corpora.files import STDIN, source_name
from ..corpora.resuming import Resumable, resumable
from ..corpora.streams import Batch, batches_of
from ..errors import InputError
from ..meaning import MR
from ..realization.sources import Source
from ..team import ALONE, Team
from ..workers import in_order, seldom_collected
from .generator import MRS_IN_BATCH, Generator, check_count
from .outputs import Output, reply_of
from .ranking import Candidate

# How many patterns are counted, and how many of the commonest are kept decoded.
_COUNTED, _KEPT = 1 << 14, 1 << 12


@dataclass(frozen=True)
class Options:
    """What `cznlg generate` prints for an MR."""

    n_best: int = 1
    seed: int | None = None
    as_json: bool = False
    templates: bool = False

    def lines(self, outputs: Sequence[Output], guard: bool) -> str:
        if self.as_json:
            return json.dumps(reply_of(outputs, self.n_best), ensure_ascii=False) + "\n"
        shown = [o.template if self.templates else o.text for o in outputs if o.ok or not guard]
        return "\n".join(shown + [""] * (self.n_best - len(shown))) + "\n"


@dataclass(frozen=True)
class Written:
    """The lines for some rows, and a message for each row whose text failed its check."""

    text: str
    failures: list[str]


def lines_for(
    generator: Generator,
    rows: Sequence[Row],
    options: Options,
    index: int = 0,
    decoded: Mapping[Source, list[Candidate]] | None = None,
) -> Written:
    """The lines for the batch with this index. Sources that are not `decoded` are decoded anew."""
    # Unless texts are drawn at random, equal MRs have equal lines.
    keys = [row.mr for row in rows] if options.seed is None else range(len(rows))
    mrs = {key: row.mr for key, row in zip(keys, rows, strict=True)}
    results = generator.generate_batch(
        [*mrs.values()], options.n_best, options.seed, index, decoded or {}
    )
    done: dict[object, tuple[str, Output]] = {}
    lines, failures = [], []
    for key, row in zip(keys, rows, strict=True):
        if key not in done:
            try:
                outputs = next(results)
            except InputError as error:
                raise InputError(f"{_where(row)}: {error}") from error
            done[key] = options.lines(outputs, generator.settings.guard), outputs[0]
        text, best = done[key]
        lines.append(text)
        if not best.ok:
            failures.append(f"Failed: {_where(row)}: {', '.join(best.problems)}")
    return Written("".join(lines), failures)


def print_rows(generator: Generator, rows: Sequence[Row], options: Options) -> int:
    """Like `generate_file`, for a few rows that are at hand."""
    check_count(options.n_best)
    sources_of(generator, rows)
    written = lines_for(generator, rows, options)
    print(written.text, end="")
    sys.stderr.writelines(line + "\n" for line in written.failures)
    return len(written.failures)


def sources_of(generator: Generator, rows: Iterable[Row]) -> list[Source]:
    """The distinct sources of the rows. Raises InputError for one that the model cannot say."""
    found: dict[Source, None] = {}
    firsts: dict[MR, Row] = {}
    for row in rows:
        firsts.setdefault(row.mr, row)
    for mr, row in firsts.items():
        try:
            for source in generator.validate(mr):
                found[source] = None
        except InputError as error:
            raise InputError(f"{_where(row)}: {error}") from error
    return [*found]


@seldom_collected()
def generate_file(
    generator: Generator,
    file: str | Path,
    output: str | Path | None = None,
    options: Options = Options(),
    *,
    overwrite: bool = False,
    workers: int = 1,
    team: Team = ALONE,
    log: TextIO | None = None,
) -> int:
    """Write the lines for each row of a file, and give the number of rows that failed their check.

    They go to standard output, or to `output`, which appears only once it is whole; the same call
    resumes one that was stopped. Failures are named in `log`, which is standard error by default.
    `workers` are processes forked on this machine. Of a `team`, only the first process writes.
    """
    check_count(options.n_best)
    if team.size > 1 and str(file) == STDIN:
        raise InputError("Several processes cannot share standard input. Give --input a file.")
    if generator.network.device.type != "cpu":
        workers = 1  # CUDA does not survive a fork
    lang, log = generator.domain.lexicon.lang, log or sys.stderr
    with ExitStack() as stack:
        target: Resumable | None = None
        with team.together():
            if output is not None and team.leads:
                target = stack.enter_context(resumable(Path(output), overwrite, Path(file)))
            batches = stack.enter_context(batches_of(file, MRS_IN_BATCH, lang))
        digest, common = _survey(generator, batches, source_name(file), workers, team)
        if output is not None or team.size > 1:
            job = {"input": digest, "options": repr(options), **generator.fingerprint()}
            _check_same(team.gathered(job))
            with team.together():
                if target and target.start(job):
                    print(f"Resuming after row {target.batches * MRS_IN_BATCH:,}.", file=log)
        done, failed = team.leaders((target.batches, target.failures) if target else (0, 0))
        if failed and team.leads:
            print(f"Failed before the interruption: {failed:,} rows.", file=log)
        decoded = _decode(generator, common, options.n_best, workers, team)

        def write(work: tuple[int, Batch]) -> Written:
            return lines_for(generator, work[1].rows(), options, work[0], decoded)

        left = itertools.islice(enumerate(batches()), done, None)
        for written in stack.enter_context(closing(in_order(write, left, workers, team))):
            failed += len(written.failures)
            with team.together():
                if team.leads:
                    log.writelines(line + "\n" for line in written.failures)
                    if target:
                        target.add(written.text, len(written.failures))
                    else:
                        print(written.text, end="", flush=True)
        with team.together():
            if target:
                target.finish()
    return failed


def _survey(
    generator: Generator,
    batches: Callable[[], Iterator[Batch]],
    source: str,
    workers: int,
    team: Team,
) -> tuple[str, list[Source]]:
    """A checksum of the file's rows, and the sources that several of its batches have.

    Of a file with one batch that is all of them, as only their decoding can be divided.
    """

    def survey(batch: Batch) -> tuple[bytes, list[Source]]:
        return batch.checksum(), sources_of(generator, batch.rows())

    digest, counts, read = hashlib.sha256(), Counter[Source](), 0
    for checksum, sources in in_order(survey, batches(), workers, team):
        read += 1
        digest.update(checksum)
        counts.update(sources if len(counts) < _COUNTED else filter(counts.get, sources))
    if not counts:
        raise InputError(f"{source} has no rows")
    common = [each for each, count in counts.most_common(_KEPT) if count > 1]
    return digest.hexdigest(), common if read > 1 else [*counts]


def _decode(
    generator: Generator, sources: list[Source], n: int, workers: int, team: Team
) -> dict[Source, list[Candidate]]:
    groups = generator.search_batches(sources, n)
    results = in_order(lambda i: generator.decode(groups[i], n), range(len(groups)), workers, team)
    ranked = itertools.chain.from_iterable(results)
    return dict(zip(itertools.chain.from_iterable(groups), ranked, strict=True))


def _check_same(jobs: Sequence[Mapping[str, str]]) -> None:
    for rank, job in enumerate(jobs):
        if what := next((name for name in job if job[name] != jobs[0][name]), None):
            raise InputError(f"Process {rank} differs from the first in its {what}.")


def _where(row: Row) -> str:
    return row.where if row.source else str(row.mr)
