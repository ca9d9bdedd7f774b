"""What an experiment keeps on disk. A file's name is a digest of what it was made from."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..corpora.writing import write_whole
from ..errors import InputError
from ..mentions.lexicon_files import packaged_lexicon, read_lexicon
from ..settings import Decoding, Settings

# `grammar` also shapes the training texts, so it cannot be switched on a shared model.
DECODING_ONLY = frozenset(Decoding.model_fields) - {"grammar"}


class Generated(BaseModel):
    """A text and its template for each row of a split. `refused` counts MRs that got none."""

    texts: list[str]
    templates: list[str]
    refused: int
    # For captions: the labels that each had to name.
    required: list[list[str]] = []


class Run(BaseModel):
    """All that the table and the curves need of one variant and seed."""

    settings: dict[str, Any]
    # The name of the file in CZNLG_MORPHODITA, if that was set.
    morphodita: str | None
    # Unknown if training was interrupted.
    train_seconds: float | None
    curves: dict[str, list[float]]
    splits: dict[str, Generated]


@dataclass(frozen=True)
class Store:
    """Names depend on no path or machine, so `runs/` can be made here and scored elsewhere."""

    folder: Path
    data: str
    # The number of rows generated for in each split.
    sizes: Mapping[str, int]

    @classmethod
    def of(
        cls,
        folder: Path,
        lang: str | None,
        rows: list[Any],
        lexicons: Iterable[Path],
        splits: Mapping[str, Sized],
    ) -> Store:
        """`rows` is all that the corpus holds, as plain data."""
        # Like its code, cznlg's own lexicons are the instrument, and not the experiment's input.
        own = [path for path in lexicons if path != packaged_lexicon(path.stem)]
        words = [read_lexicon(path).model_dump(exclude_unset=True) for path in own]
        sizes = {name: len(each) for name, each in splits.items()}
        return cls(folder, _digest([lang, rows, words]), sizes)

    def model(self, settings: Settings) -> Path:
        training = settings.model_dump(exclude={*DECODING_ONLY} - {"lexicalizer"})
        return self.folder / "models" / _digest([self.data, training])

    def run(self, settings: Settings) -> Path:
        name = _digest([self.data, self.sizes, settings.model_dump()])
        return self.folder / "runs" / f"{name}-seed{settings.seed}.json.gz"

    def write(self, settings: Settings, run: Run) -> None:
        write_whole(self.run(settings), gzip.compress(run.model_dump_json().encode(), mtime=0))

    def read(self, settings: Settings) -> Run:
        path = self.run(settings)
        try:
            return Run.model_validate_json(gzip.decompress(path.read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise InputError(f"{path} is damaged. Delete it, and it is made again.") from error


def training_key(settings: Settings) -> str:
    """The same for all the settings that one trained model can serve."""
    return _digest(settings.model_dump(exclude={*DECODING_ONLY}))


def _digest(data: Mapping[str, Any] | list[Any]) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]
