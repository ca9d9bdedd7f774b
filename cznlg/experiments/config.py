"""An experiment's config file, checked whole before anything is trained."""

import itertools
import json
import math
import tomllib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ..captioning.commands import caption_settings
from ..captioning.corpus import has_images
from ..corpora import named_corpora, read_text
from ..corpora.named import named_images
from ..errors import InputError, explain, located, unknown
from ..mentions.detectors import get_detector
from ..settings import Settings, preset
from ..text import normalize
from .columns import CAPTION_COLUMNS, COLUMNS, DEFAULT_COLUMNS, OF_IMAGES, OF_MRS

MAX_RUNS = 10_000


@dataclass(frozen=True)
class Variant:
    """One row of the table. Each run replaces the seed of `settings`."""

    name: str
    settings: Settings
    published: Mapping[str, float]


@dataclass(frozen=True)
class Experiment:
    name: str
    corpus: str | Path
    lang: str | None
    lexicon: Path | None
    split: Literal["test", "dev"]
    references: Literal["row", "mr"]
    # How many of the split's MRs are scored, evenly spread; 0 for all.
    sample: int
    seeds: tuple[int, ...]
    variants: tuple[Variant, ...]
    baseline: str | None
    columns: tuple[str, ...]
    # Whether the corpus is of images, and labels to hold out of training besides its own.
    captions: bool = False
    novel: tuple[str, ...] = ()


def sampled[T](items: Sequence[T], sample: int) -> list[T]:
    count = min(sample or len(items), len(items))
    return [items[i * len(items) // count] for i in range(count)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _list_the_choices(cls, data: Any) -> Any:
        if isinstance(data, dict):
            _known("key", data, cls.model_fields)
        return data


class _Variant(_Section):
    name: str
    preset: str | None = None
    settings: dict[str, Any] = {}


class _Config(_Section):
    corpus: str = Field(min_length=1)
    lang: str | None = None
    lexicon: str | None = None
    split: Literal["test", "dev"] = "test"
    references: Literal["row", "mr"] = "row"
    sample: int = Field(0, ge=0)
    seeds: list[int] = Field([1], min_length=1)
    preset: str = "default"
    settings: dict[str, Any] = {}
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    variant: list[_Variant] = []
    baseline: str | None = None
    columns: list[str] = Field([], min_length=1)
    novel: list[str] = []
    published: dict[str, dict[str, float]] = {}


def packaged_experiments() -> dict[str, Path]:
    folder = Path(str(resources.files("cznlg.data") / "experiments"))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def read_experiment(config: str | Path) -> Experiment:
    """Read a TOML file, or the packaged one of that name. Its paths start at its own folder."""
    packaged, path = packaged_experiments(), Path(config)
    if not path.is_file() and str(config) in packaged:
        path = packaged[str(config)]
    if not path.exists():
        raise InputError(f"{path} is not a file or one of the experiments {', '.join(packaged)}.")
    text = read_text(path)
    with located(str(path)):
        try:
            return _experiment(_Config.model_validate(tomllib.loads(text)), path)
        except tomllib.TOMLDecodeError as error:
            raise InputError(str(error)) from error
        except ValidationError as error:
            raise InputError(explain(error)) from error


def _experiment(config: _Config, path: Path) -> Experiment:
    runs = (math.prod(map(len, config.grid.values())) + len(config.variant)) * len(config.seeds)
    if runs > MAX_RUNS:
        raise InputError(f"That is about {runs:,} runs, and the limit is {MAX_RUNS:,}.")
    for seed in config.seeds:
        preset(seed=seed)
    named = config.corpus in (*named_corpora(), *named_images())
    corpus = config.corpus if named else path.parent / config.corpus
    captions = has_images(corpus)
    if config.novel and not captions:
        raise InputError("The key 'novel' is for a corpus of images.")
    columns = config.columns or (CAPTION_COLUMNS if captions else DEFAULT_COLUMNS)
    variants = tuple(_variant(config, each, captions) for each in _wanted(config))
    names = [variant.name for variant in variants]
    for what, given in (("seed", config.seeds), ("variant", names), ("column", columns)):
        for name, count in Counter(map(str, given)).items():
            if count > 1:
                raise InputError(f"The {what} '{name}' is there {count} times.")
    _known("column", columns, COLUMNS.keys() - {*(OF_MRS if captions else OF_IMAGES)})
    _known("baseline", [] if config.baseline is None else [config.baseline], names)
    _known("variant under [published]", config.published, names)
    for figures in config.published.values():
        _known("column under [published]", figures, COLUMNS)
    return Experiment(
        path.stem,
        corpus,
        config.lang,
        path.parent / config.lexicon if config.lexicon else None,
        config.split,
        config.references,
        config.sample,
        tuple(config.seeds),
        variants,
        config.baseline,
        tuple(columns),
        captions,
        tuple(config.novel),
    )


def _wanted(config: _Config) -> Iterator[_Variant]:
    """The grid's cells and then the named variants or, with neither, the base settings."""
    if config.grid or not config.variant:
        for values in itertools.product(*config.grid.values()):
            cell = dict(zip(config.grid, values, strict=True))
            words = (
                value if isinstance(value, str) else f"{name}={json.dumps(value, default=str)}"
                for name, value in cell.items()
            )
            yield _Variant(name=" ".join(words) or config.preset, settings=cell)
    yield from config.variant


def _variant(config: _Config, wanted: _Variant, captions: bool) -> Variant:
    name, changes = normalize(wanted.name), config.settings | wanted.settings
    if not name:
        raise InputError("A variant's name is empty.")
    with located(f"variant '{name}'"):
        if "seed" in changes:
            raise InputError("Seeds are not settings here. List them as seeds = [1, 2, 3].")
        _known("setting", changes, Settings.model_fields)
        settings = (caption_settings if captions else preset)(
            wanted.preset or config.preset, **changes
        )
        for detector in settings.detectors:
            get_detector(detector)
    return Variant(name, settings, config.published.get(name, {}))


def _known(what: str, names: Iterable[str], choices: Collection[str]) -> None:
    for name in names:
        if name not in choices:
            # The names of a grid's variants have spaces in them.
            raise unknown(what, name, (f"'{c}'" if " " in c else c for c in choices))
