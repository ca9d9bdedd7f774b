"""A training run on disk: it resumes where it stopped, and never costs an existing model."""

import functools
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock, Timeout

from ..corpora import Corpus
from ..corpora.writing import remove_leftovers
from ..decoding.generator import Generator
from ..errors import InputError
from ..mentions import Lexicon
from ..settings import Settings
from ..team import ALONE, Team
from .draft import Draft, draft_lexicon
from .draft_file import save_draft
from .folder import FORMAT, MANIFEST, save_model
from .loop import Run
from .trainer import train_generator

_SUFFIX = ".cznlg-partial"


def train_into(
    out: Path,
    corpus: Corpus,
    lexicon: Lexicon,
    settings: Settings,
    overwrite: bool = False,
    progress: bool = True,
    team: Team = ALONE,
) -> Generator:
    """Train and save. Checkpoints lie beside `out` until the model is safely in it.

    Slots that the lexicon does not list get a drafted one, which is saved with the model.
    In a team, each process has its own checkpoints, and the first saves the model.
    """
    check_free(out, overwrite)
    chosen = lexicon.with_detectors(settings.detectors) if settings.detectors else lexicon
    if draft := draft_lexicon(chosen, corpus):
        lexicon = lexicon.merged(draft.lexicon)
    rows = [
        [(str(row.mr), row.text, row.analysis) for row in part]
        for part in (corpus.train, corpus.dev)
    ]
    train = functools.partial(train_generator, corpus, lexicon, settings)
    return train_and_save(out, train, fingerprint(rows, lexicon, settings), progress, team, draft)


def train_and_save[Trained: Generator](
    out: Path,
    train: Callable[[Run], Trained],
    name: str,
    progress: bool,
    team: Team,
    draft: Draft | None = None,
) -> Trained:
    """Give `train` a locked folder for its checkpoints, under the `fingerprint` of its inputs."""
    folder = Path(os.path.realpath(out))
    # A mounted volume may be all that can be written.
    beside = not folder.exists() or os.access(folder.parent, os.W_OK)
    partial = (folder.parent if beside else folder) / f"{folder.name}{_SUFFIX}{team.rank or ''}"
    work = partial / name
    try:
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(partial / "lock", timeout=0):
            run = Run(work, progress and team.leads, team)
            if any(work.iterdir()):
                run.say("Resuming an interrupted run.")
            if draft:
                run.say(str(draft))
            try:
                generator = train(run)
            except InputError:
                if not any(partial.glob("*/*")):
                    shutil.rmtree(partial, ignore_errors=True)
                raise
            if team.leads:
                if draft:  # First, so that a folder with a model in it is complete.
                    _save_draft(draft, out, run)
                save_model(generator, out)
                remove_leftovers(out)
            team.leaders("saved")  # Until then, the others must keep their checkpoints.
    except Timeout as error:
        raise InputError(f"Another run is training into {out}.") from error
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename or out}: {error.strerror}. Nothing is lost; "
            "the same command resumes the run."
        ) from error
    shutil.rmtree(partial, ignore_errors=True)
    return generator


def _save_draft(draft: Draft, out: Path, run: Run) -> None:
    path, edited = save_draft(draft, out)
    if draft.partial:
        run.say(f"The draft is in {path}. To change it, copy its tables into your own lexicon.")
        return
    for each in edited:
        run.say(f"{each} has edits, so it is kept. This run did not use it.")
    run.say(
        f"The drafted lexicon is in {path}. To change it, edit it and train again "
        f"with --lexicon {path} --overwrite."
    )


def check_free(out: Path, overwrite: bool) -> None:
    if os.path.lexists(out) and not (out.is_dir() and os.access(out, os.W_OK)):
        raise InputError(f"{out} is not a folder that can be written. Choose another --out.")
    if (out / MANIFEST).exists() and not overwrite:
        raise InputError(f"{out} already holds a model. Choose another --out, or add --overwrite.")


def fingerprint(splits: Iterable[object], lexicon: Lexicon, settings: Settings) -> str:
    """Checkpoints are only of use to a run with the same data, settings and tagger."""
    digest = hashlib.sha256(f"{FORMAT}{settings!r}{lexicon.model_dump_json()}".encode())
    for split in splits:
        digest.update(repr(split).encode())
    digest.update(
        repr([os.environ.get(f"CZNLG_{name}") for name in ("MORPHODITA", "DATA")]).encode()
    )
    return digest.hexdigest()[:16]
