"""Finding, loading and asking a Czech MorphoDiTa model."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, wraps
from pathlib import Path
from typing import Any, cast

from ..errors import InputError

RELEASE = "czech-morfflex2.1-pdtc2.0-250909"
URL = (
    "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234/1-5985/"
    f"{RELEASE}.zip"
)
SHA256 = "4dcc33862cd4a2919c1079cd843d0e68b8ebbe01ea8895bb02179805e03774e7"
_TAGGER_IN_ZIP = f"{RELEASE}/{RELEASE}.tagger"
_DICTIONARY_BESIDE_IT = "czech-morfflex2.1-250909.dict"
_LICENCE = "CC BY-NC-SA 4.0 (non-commercial), by Hajič, Hlaváčová, Straka and Straková, ÚFAL"
_WAYS_OUT = (
    "Set CZNLG_MORPHODITA to a MorphoDiTa .tagger file, use a corpus that brings its own lemmas "
    "and tags, or use --mode word-forms."
)


def download_morphodita() -> Path:
    """The official Czech tagger (103 MB), downloaded into the user's cache unless it is there."""
    from ..corpora.download import fetch_zip

    return fetch_zip(URL, SHA256, RELEASE, licence=_LICENCE, ways_out=_WAYS_OUT) / _TAGGER_IN_ZIP


Answers = dict[tuple[object, ...], Any]


@dataclass
class _Ahead:
    """What the dictionary has answered in another process, which spares this one loading it."""

    answers: Answers = field(default_factory=dict)
    recording: bool = False
    receive: Callable[[], Answers] | None = None


_AHEAD = _Ahead()


def record_answers() -> Answers:
    """From now on, every answer is also put in this table."""
    _AHEAD.recording = True
    return _AHEAD.answers


def expect_answers(receive: Callable[[], Answers]) -> None:
    """Wait for recorded answers before the dictionary is first needed."""
    _AHEAD.receive = receive


def _answered_ahead[Method: Callable[..., Any]](method: Method) -> Method:
    @wraps(method)
    def ask(self: Morphodita, *question: str) -> Any:
        if receive := _AHEAD.receive:
            _AHEAD.receive = None
            with suppress(EOFError):  # the other process gave up
                _AHEAD.answers.update(receive())
        if not (_AHEAD.answers or _AHEAD.recording):
            return method(self, *question)
        key = (self.path, method.__name__, *question)
        answer = _AHEAD.answers[key] if key in _AHEAD.answers else method(self, *question)
        if _AHEAD.recording:
            _AHEAD.answers[key] = answer
        return answer

    return cast(Method, ask)


class Morphodita:
    """A model that is loaded on first need. With no `path`, only `tag` works: it downloads one."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._has_tagged = False

    @cached_property
    def _morpho(self) -> Any:
        assert self.path is not None
        # The official tagger holds the same dictionary and a large model besides.
        beside = self.path.with_name(_DICTIONARY_BESIDE_IT)
        alone = self.path.stem == RELEASE and not self._has_tagged and beside.is_file()
        return _load(beside if alone else self.path)[0]

    @property
    def is_loaded(self) -> bool:
        return "_morpho" in vars(self)

    @classmethod
    def from_environment(cls) -> Morphodita | None:
        """The model that the user's settings name, or None where they turn MorphoDiTa off."""
        setting = os.environ.get("CZNLG_MORPHODITA", "")
        if setting.lower() == "none":
            return None
        if not setting:
            return cls(_at_hand())
        path = Path(setting).expanduser()
        if path.suffix not in (".tagger", ".dict") or not path.is_file():
            raise InputError(
                f"CZNLG_MORPHODITA: {setting} is not an existing .tagger or .dict file. "
                "Set it to one, or to 'none' to work without MorphoDiTa."
            )
        return cls(path)

    @_answered_ahead
    def analyze(self, word: str) -> list[tuple[str, str]]:
        """Each (full lemma, tag) of a form. A capitalized form also has its lower-case readings."""
        from ufal.morphodita import TaggedLemmas

        morpho, found = self._morpho, TaggedLemmas()
        if morpho.analyze(word, morpho.NO_GUESSER, found) < 0:
            return []
        return [(each.lemma, each.tag) for each in _items(found)]

    @_answered_ahead
    def generate(self, lemma: str, wildcard: str) -> list[tuple[str, str]]:
        """Each (form, tag) of a full lemma whose tag fits a MorphoDiTa wildcard."""
        from ufal.morphodita import TaggedLemmasForms

        morpho, found = self._morpho, TaggedLemmasForms()
        morpho.generate(lemma, wildcard, morpho.NO_GUESSER, found)
        # A lemma with no number also brings its numbered homonyms.
        return [
            (each.form, each.tag)
            for entry in _items(found)
            if entry.lemma == lemma
            for each in _items(entry.forms)
        ]

    @_answered_ahead
    def raw_lemma(self, lemma: str) -> str:
        """A lemma without its homonym number and comments."""
        return str(self._morpho.rawLemma(lemma))

    def tag(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        """A (raw lemma, tag) for each token of one text."""
        from ufal.morphodita import Forms, TaggedLemmas

        self.path = self.path or download_morphodita()
        if self.path.suffix != ".tagger":
            raise no_tagger(f"{self.path} is only a dictionary")
        forms, found = Forms(), TaggedLemmas()
        for token in tokens:
            forms.append(token)
        _load(self.path)[1].tag(forms, found)
        self._has_tagged = True
        return [
            (self.raw_lemma(each.lemma) or token, each.tag)
            for token, each in zip(tokens, _items(found), strict=True)
        ]


def no_tagger(why: str) -> InputError:
    """The error for tagging without a tagger."""
    return InputError(
        f"Tagging Czech needs a MorphoDiTa tagger, and {why}. {_WAYS_OUT} "
        "With CZNLG_MORPHODITA unset, the official tagger is downloaded."
    )


def _at_hand() -> Path | None:
    from ..corpora.download import cache_dir

    official = cache_dir() / RELEASE / _TAGGER_IN_ZIP
    if official.is_file():
        return official
    data = os.environ.get("CZNLG_DATA")
    taggers = Path(data, "morphodita").glob("*.tagger") if data else ()
    czech = (path for path in taggers if not path.name.startswith("english"))
    return min(czech, key=lambda path: ("pdtc" not in path.name, path.name), default=None)


def _items(vector: Any) -> list[Any]:
    # Iterating a SWIG vector ends with a C++ exception, which costs more than the look-up did.
    return [vector[index] for index in range(len(vector))]


@cache
def _load(path: Path) -> tuple[Any, Any]:
    """The dictionary of a file, and the tagger, if any, that owns it.

    Never evicted: a freed tagger would leave its dictionary a dangling pointer.
    """
    from ufal.morphodita import Morpho, Tagger

    is_tagger = path.suffix == ".tagger"
    model: Any = (Tagger if is_tagger else Morpho).load(str(path))
    if model is None:
        raise InputError(f"{path} is damaged or is not a MorphoDiTa {path.suffix} file.")
    return (model.getMorpho(), model) if is_tagger else (model, None)
