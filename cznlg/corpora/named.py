"""The corpora that have a name, as `data/corpora.toml` lists them."""

import hashlib
import os
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..errors import InputError
from .download import cache_dir, fetch, fetch_zip

WAYS_OUT = (
    "Set CZNLG_DATA to a folder that holds {name}/{file}, "
    "or use the built-in corpus with --data sample."
)


@dataclass(frozen=True)
class NamedCorpus:
    name: str
    lang: str
    splits: dict[str, str]
    # A file is taken for this corpus if it has none but these slots, and one of the telltale ones.
    slots: list[str]
    telltale: list[str]
    # Its texts must match this, which keeps out a corpus with the same slots in another language.
    letters: str = ""
    default: bool = False
    licence: str = ""
    forms: str | None = None
    # Where the files are: in the package, under one address, or in one archive.
    packaged: str | None = None
    url: str = ""
    archive_sha256: str | None = None
    sha256: dict[str, str] = field(default_factory=dict)
    # The corpus whose packaged lexicon serves this one too.
    lexicon: str | None = None
    # That lexicon lists exactly the values of the training split, which saves reading it.
    lists_values: bool = False

    def find(self, file: str) -> Path | None:
        """One of the corpus's files, if it is on this machine."""
        return next((path for path in self._places(file) if path.is_file()), None)

    def get(self, file: str) -> Path:
        """One of the corpus's files, downloaded if need be."""
        *own, _cached = self._places(file)
        if found := next((path for path in own if path.is_file()), None):
            return found
        terms = {"licence": self.licence, "ways_out": WAYS_OUT.format(name=self.name, file=file)}
        if self.archive_sha256:
            return fetch_zip(self.url, self.archive_sha256, self.name, **terms) / file
        if not self.url:
            raise InputError(f"{self.name}/{file} is missing from the package; reinstall cznlg")
        return fetch(f"{self.url}/{file}", self.sha256[file], f"{self.name}/{file}", **terms)

    def packaged_lexicons(self) -> tuple[Path, ...]:
        if self.packaged:
            return (self.get("lexicon.toml"),)
        path = _package_path("cznlg.lexicons") / f"{self.lexicon or self.name}.toml"
        return (path,) if path.is_file() else ()

    def _places(self, file: str) -> list[Path]:
        places = []
        if self.packaged:
            places.append(_package_path("cznlg.data") / self.packaged / file)
        elif folder := os.environ.get("CZNLG_DATA"):
            places.append(Path(folder).expanduser() / self.name / file)
        return [*places, cache_dir() / self.name / file]


@dataclass(frozen=True)
class NamedImages:
    """Captioned images. `home` finds and downloads their files."""

    home: NamedCorpus
    # For each kind of file, the names that it may have. The last is its place in the archive.
    files: list[list[str]]
    # A file of images that are kept out of every split, if it is there.
    apart: str
    # The labels whose images are never trained on.
    novel: list[str]

    def get(self) -> list[Path]:
        found = (next(filter(None, map(self.home.find, names)), None) for names in self.files)
        return [path or self.home.get(n[-1]) for path, n in zip(found, self.files, strict=True)]

    def kept_apart(self) -> list[Path]:
        return [*filter(None, [self.home.find(self.apart)])]


def _package_path(package: str) -> Path:
    return Path(str(files(package)))


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads((_package_path("cznlg.data") / "corpora.toml").read_text(encoding="utf-8"))


@cache
def named_corpora() -> dict[str, NamedCorpus]:
    entries = _catalogue().items()
    return {name: NamedCorpus(name, **entry) for name, entry in entries if name != "images"}


@cache
def named_images() -> dict[str, NamedImages]:
    corpora = {}
    for name, entry in _catalogue()["images"].items():
        origin = {key: entry[key] for key in ("licence", "url", "archive_sha256")}
        home = NamedCorpus(name, "en", {}, [], [], **origin)
        corpora[name] = NamedImages(home, entry["files"], entry["apart"], entry["novel"])
    return corpora


def named_corpus(name: str, lang: str | None = None) -> NamedCorpus | None:
    """A corpus by name, or its twin in another language: `sample` in English is `sample-en`."""
    corpora = named_corpora()
    return corpora.get(f"{name}-{lang}") or corpora.get(name)


def official_corpus(path: Path) -> NamedCorpus | None:
    """The corpus of which a file is an unchanged part."""
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return next((c for c in named_corpora().values() if checksum in c.sha256.values()), None)


def default_corpus(lang: str) -> str:
    """The name of the corpus that `train` uses for a language when given none."""
    for corpus in named_corpora().values():
        if corpus.default and corpus.lang == lang:
            return corpus.name
    raise InputError(f"there is no default corpus for the language {lang!r}; give one with --data")
