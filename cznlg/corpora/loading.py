"""A whole corpus from a name, a folder or a file, and the lexicons that go with a file."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .files import STDIN, read_text
from .language import likely_language
from .named import NamedCorpus, named_corpora, named_corpus, named_images, official_corpus
from .reading import read_rows, tgen_pair
from .rows import Corpus, Row

DEFAULT_LANG = "cs"
LEXICON = "lexicon.toml"
SURFACE_FORMS = "surface_forms.json"

# In order of preference, where a split is there in several formats.
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".txt")
_FEW_BYTES = 4096
_SPLIT = re.compile(
    r"(?<![a-z])(?:(?P<train>train(?:ing)?)|(?P<dev>dev(?:el(?:opment)?)?|val(?:id(?:ation)?)?)"
    r"|(?P<test>test))(?:set)?(?![a-z])"
)


@dataclass(frozen=True)
class Recognised:
    """What is known about a file without being told. `name` is None outside the named corpora."""

    name: str | None
    lang: str | None
    lexicons: tuple[Path, ...]


def load_corpus(name_or_path: str | Path, lang: str | None = None) -> Corpus:
    """A named corpus, a folder of splits, or one file, which is all training data."""
    path, named = Path(name_or_path), named_corpus(str(name_or_path), lang)
    # A folder with a corpus's name is reached as "./e2e", or as a Path.
    if named and (isinstance(name_or_path, str) or not path.exists()):
        return _load_named(named, lang)
    if str(path) != "-" and not path.exists():
        if str(path) in named_images():
            raise InputError(f"{path} is a corpus of images, which only train and experiment read")
        names = ", ".join((*named_corpora(), *named_images()))
        raise InputError(f"{path} is not a file, a folder or one of the corpora {names}")
    files = _folder_splits(path) if path.is_dir() else {"train": path}
    splits = {split: tuple(read_rows(file, lang=lang)) for split, file in files.items()}
    known = recognise(files["train"], splits["train"], lang, surely=True) or Recognised(
        None, None, ()
    )
    name = known.name or path.resolve().stem
    return Corpus(name, lang or known.lang, lexicons=known.lexicons, **splits)


def _load_named(corpus: NamedCorpus, lang: str | None) -> Corpus:
    if lang not in (None, corpus.lang):
        raise InputError(f"the corpus {corpus.name} is in the language {corpus.lang}, not {lang}")
    splits = {split: tuple(read_rows(corpus.get(file))) for split, file in corpus.splits.items()}
    forms = (corpus.get(corpus.forms),) if corpus.forms else ()
    return Corpus(corpus.name, corpus.lang, lexicons=corpus.packaged_lexicons() + forms, **splits)


def recognise(
    path: str | Path, rows: Sequence[Row], lang: str | None = None, surely: bool = False
) -> Recognised | None:
    """The named corpus that a file comes from, and its lexicons. Nothing is downloaded.

    A `lang` that the user gave rules out the corpora in other languages. `surely` asks for all of
    a corpus's slots, as training does, which would otherwise learn another domain's patterns.
    Any other file's language is its lexicon's, or else is told from its texts.
    """
    path = Path(path)
    beside = [path.parent / name for name in (SURFACE_FORMS, LEXICON) if path.is_file()]
    beside = [file for file in beside if file.is_file()]
    candidates = [corpus for corpus in named_corpora().values() if lang in (None, corpus.lang)]
    own_lexicon = path.parent / LEXICON in beside
    corpus = _by_checksum(path, candidates) or _by_slots(
        rows, candidates, all_of_them=own_lexicon or surely
    )
    if corpus is None:
        found = _declared_lang(path.parent / LEXICON) if own_lexicon else None
        if path.is_file() or str(path) == STDIN:
            found = found or (None if lang else likely_language(rows))
        return Recognised(None, found, tuple(beside)) if beside or found else None
    if corpus.forms and path.parent / corpus.forms not in beside:
        beside[:0] = filter(None, [corpus.find(corpus.forms)])
    own = [file.resolve() for file in beside]
    packaged = [file for file in corpus.packaged_lexicons() if file.resolve() not in own]
    return Recognised(corpus.name, corpus.lang, (*packaged, *beside))


def written_in(path: str | Path, lang: str | None, lexicon: str | Path | None) -> str | None:
    """The `lang` with which to read a corpus file and its outputs.

    A few rows are too little to tell a code page by, so for them it is the language that they will
    be checked in, or else the default one.
    """
    is_file = Path(path).is_file()
    if lang or (is_file and Path(path).stat().st_size > _FEW_BYTES):
        return lang
    toml = Path(lexicon) if lexicon and Path(lexicon).suffix.lower() != ".json" else None
    if toml and (declared := _declared_lang(toml)):
        return declared
    # A pipe cannot be read twice.
    known = recognise(path, read_rows(path, False, DEFAULT_LANG)) if is_file else None
    return (known and known.lang) or DEFAULT_LANG


def _declared_lang(lexicon: Path) -> str | None:
    try:
        lang = tomllib.loads(read_text(lexicon).replace("\u00a0", " ")).get("lang")
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{lexicon}: {error}") from error
    return lang if isinstance(lang, str) else None


def _by_checksum(path: Path, candidates: list[NamedCorpus]) -> NamedCorpus | None:
    corpus = official_corpus(path) if path.is_file() else None
    return corpus if corpus in candidates else None


def _by_slots(
    rows: Sequence[Row], candidates: list[NamedCorpus], *, all_of_them: bool
) -> NamedCorpus | None:
    """Beside a lexicon of the user's own, only `all_of_them` shows that a file is not theirs."""
    slots = {item.slot for mr in {row.mr for row in rows} for item in mr.items if item.slot}
    text = " ".join(row.text for row in rows[:200]).strip()
    for corpus in candidates:
        fits = slots <= set(corpus.slots) and not slots.isdisjoint(corpus.telltale)
        if all_of_them:
            fits = slots == set(corpus.slots)
        if fits and (not text or re.search(corpus.letters, text)):
            return corpus
    return None


def sibling_splits(path: str | Path) -> dict[str, Path]:
    """The train, dev and test files that are named like this one, itself included."""
    path = Path(path)
    if not path.is_file() or not (split := _split_of(path)):
        return {}
    for corpus in named_corpora().values():
        files = {name: path.with_name(file) for name, file in corpus.splits.items()}
        if path in files.values() and all(file.is_file() for file in files.values()):
            return files
    alike = [file for file in _data_files(path.parent) if _pattern(file) == _pattern(path)]
    found = {_split_of(file): file for file in alike} | {split: path}
    return {name: found[name] for name in ("train", "dev", "test") if name in found}


def _split_of(path: Path) -> str | None:
    match = _SPLIT.search(path.stem.lower())
    return match.lastgroup if match else None


def _pattern(path: Path) -> str:
    """The name without its split, and with either half of a TGen pair called the same."""
    return _SPLIT.sub("*", (tgen_pair(path) or (path,))[0].name.lower(), count=1)


def _data_files(folder: Path) -> list[Path]:
    try:
        files = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}") from error
    return [
        file
        for file in files
        if file.suffix.lower() in _SUFFIXES
        and file.is_file()
        and file.name != SURFACE_FORMS
        and not file.name.startswith((".", "~$"))  # Excel's lock files
        and file == (tgen_pair(file) or (file,))[0]
    ]


def _folder_splits(folder: Path) -> dict[str, Path]:
    files = _data_files(folder)
    # Beside tables or TGen's pairs, other .txt files are notes, outputs or TGen's side files.
    files = [file for file in files if file.suffix.lower() != ".txt" or tgen_pair(file)] or files
    if len(files) == 1 and _split_of(files[0]) is None:
        return {"train": files[0]}
    official = {file for corpus in named_corpora().values() for file in corpus.splits.values()}
    splits = {}
    for split in ("train", "dev", "test"):
        found = [f for f in files if _split_of(f) == split and "noref" not in f.stem.lower()]
        if len({file.stem for file in found}) > 1:
            # E2E has testset.csv, without texts, beside testset_w_refs.csv.
            known = [file for file in found if file.name in official and file.stem != split]
            if len(known) != 1:
                names = ", ".join(file.name for file in found)
                raise InputError(f"{folder} has several {split} files ({names}); keep one of them")
            found = known
        if found:
            splits[split] = min(found, key=lambda file: _SUFFIXES.index(file.suffix.lower()))
    if "train" not in splits:
        names = ", ".join(file.name for file in files[:10]) or "no corpus file"
        raise InputError(
            f"{folder} has no training file, such as train.csv or train.xlsx (it holds {names}); "
            "rename one, or give the path of a file"
        )
    return splits
