"""Which morphology serves which language."""

import os
from collections.abc import Callable
from functools import lru_cache

from .base import Morphology
from .czech import CzechMorphology
from .english import EnglishMorphology
from .morphodita import Morphodita


def _czech(dictionary: bool) -> Morphology:
    return CzechMorphology(Morphodita.from_environment() if dictionary else None)


# To add a language, add a function that is told whether it may use a dictionary.
LANGUAGES: dict[str, Callable[[bool], Morphology]] = {
    "cs": _czech,
    "en": lambda _: EnglishMorphology(),
}
_SETTINGS = ("CZNLG_MORPHODITA", "CZNLG_DATA", "CZNLG_CACHE")


def get_morphology(lang: str, dictionary: bool = True) -> Morphology:
    """The morphology of a language. With `dictionary` off it uses built-in rules only."""
    settings = tuple(os.environ.get(name) for name in _SETTINGS) if dictionary else ()
    return _cached(lang, dictionary, settings)


@lru_cache(maxsize=16)
def _cached(lang: str, dictionary: bool, settings: tuple[str | None, ...]) -> Morphology:
    return LANGUAGES[lang](dictionary) if lang in LANGUAGES else Morphology(lang)
