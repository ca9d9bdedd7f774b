"""What `cznlg train` and `cznlg caption` do for images, as functions."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..mentions import Domain
from ..settings import Settings, preset
from ..team import ALONE, Team
from .corpus import Images, read_images, split_images
from .files import read_scenes
from .labels import Labels, caption_lexicon
from .results import check_ids
from .scenes import MIN_SCORE, Scene, confident

if TYPE_CHECKING:
    from ..decoding.generator import Generator
    from ..decoding.texts import TextGenerator
    from .captioner import Caption, Captioner

_DEFAULTS = {"model": "google-t5/t5-small", "epochs": 2, "fewest_steps": 50}
_NOT_FOR_CAPTIONS = ("clean", "detectors")
# Photographs are slow, so their captions are not held back for long.
_PHOTOGRAPHS_IN_BATCH, _SCENES_IN_BATCH = 32, 1024
_LISTED = 10


def caption_settings(name: str = "default", /, **changes: Any) -> Settings:
    given = {key: value for key, value in changes.items() if value is not None}
    settings = preset(name, **_DEFAULTS | given)
    if not settings.pretrained:
        raise InputError(f"Captions need a T5 model, such as {_DEFAULTS['model']}.")
    for setting in _NOT_FOR_CAPTIONS:
        if getattr(settings, setting):
            raise InputError(f"The setting '{setting}' is not for captions.")
    return settings


def train_captions(
    data: str | Path,
    out: Path,
    settings: Settings,
    *,
    lexicons: Sequence[Path] = (),
    photos: str | Path | None = None,
    detector: str | None = None,
    novel: Sequence[str] = (),
    overwrite: bool = False,
    progress: bool = True,
    team: Team = ALONE,
) -> "TextGenerator":
    """With `photos`, objects and their vectors come from the detector, and not from the files."""
    from ..training.run import check_free
    from .training import train_captions_into

    check_free(out, overwrite)
    if detector and not photos:
        raise InputError("--detector needs the photographs. Give their folder with --photos.")
    lexicon = caption_lexicon(lexicons)
    labels = Labels(Domain(lexicon))
    images = split_images(read_images(data), labels, novel)
    if photos:
        images, detector = _detected(images, _folder(photos), detector, progress and team.leads)
        # The detector may find a novel object that the files lack.
        images = replace(images, train=split_images(images, labels).train)
    return train_captions_into(out, images, lexicon, settings, detector or "", progress, team)


def _detected(images: Images, photos: Path, name: str | None, progress: bool) -> tuple[Images, str]:
    from .detection import DEFAULT_DETECTOR, Detector

    detector, parts, errors = Detector(name or DEFAULT_DETECTOR), [], []
    for part in (images.train, images.dev):
        found = list(detector.scenes(part, photos, progress))
        errors += [each for each in found if isinstance(each, InputError)]
        parts.append(tuple(each for each in found if isinstance(each, Scene)))
    if errors and not parts[0]:
        raise InputError(f"No training photograph can be read. The first: {errors[0]}")
    if errors and progress:
        lines = [f"Left out {len(errors):,} photographs that cannot be read:", *errors[:_LISTED]]
        print(*lines, sep="\n  ", file=sys.stderr)
    # The model folder may be used from anywhere.
    name = str(Path(detector.name).resolve()) if Path(detector.name).is_dir() else detector.name
    return replace(images, train=parts[0], dev=parts[1]), name


def load_captioner(model: "str | Path | Generator", **decoding: Any) -> "Captioner":
    from ..decoding.texts import TextGenerator
    from ..training.folder import load_model
    from .captioner import Captioner

    generator = load_model(Path(model)) if isinstance(model, str | Path) else model
    if not (isinstance(generator, TextGenerator) and generator.selector):
        which = f"The model in {model}" if isinstance(model, str | Path) else "This model"
        raise InputError(f"{which} does not write captions. Try `cznlg train --data coco`.")
    return Captioner(generator.configured(**decoding))


def caption(
    model: "str | Path | Generator",
    images: Sequence[str | Path | Scene] = (),
    **options: Any,
) -> "list[Caption]":
    """A caption for each image, in order. The options are those of `caption_all`."""
    return list(caption_all(model, images, **options))


def caption_all(
    model: "str | Path | Generator",
    images: Sequence[str | Path | Scene] = (),
    *,
    files: Sequence[str | Path] = (),
    photos: str | Path | None = None,
    require: Sequence[str] = (),
    detector: str | None = None,
    min_score: float = MIN_SCORE,
    distinct_ids: bool = False,
    **decoding: Any,
) -> "Iterator[Caption]":
    """Captions for photographs or ready scenes, and then for the images that `files` list.

    Those have the files' objects or, with `photos`, the ones detected in that folder. `require`
    names objects in place of the selector's. COCO's results format needs `distinct_ids`. Further
    keywords are `Decoding` settings.
    """
    from .captioner import Caption

    if not 0 <= min_score <= 1:
        raise InputError(f"The least score must be 0 to 1, not {min_score}.")
    listed, folder = read_scenes(*files), _folder(photos or ".")
    if listed and not photos and not any(s.objects or s.require for s in listed) and not require:
        names = ", ".join(map(str, files))
        if any(scene.captions or scene.id is not None for scene in listed):
            raise InputError(f"{names}: no image has objects. Add their file, or --photos DIR.")
    # Each scene, and whether it is a photograph still to be looked at.
    given = [images] if isinstance(images, str | Path) else images
    work = [(s, False) if isinstance(s, Scene) else (Scene(str(s)), True) for s in given]
    work += [(scene, bool(photos)) for scene in listed]
    if distinct_ids:
        check_ids(scene for scene, _ in work)
    captioner = load_captioner(model, **decoding)
    required = captioner.required([require] if isinstance(require, str) else require)
    found: Iterator[Scene | InputError] = iter(())
    if unseen := [scene for scene, look in work if look]:
        from .detection import Detector

        found = Detector(_detector_for(captioner, detector), min_score).scenes(unseen, folder)
    stream = ((scene, next(found) if look else scene) for scene, look in work)
    while batch := list(islice(stream, _PHOTOGRAPHS_IN_BATCH if unseen else _SCENES_IN_BATCH)):
        scenes = [
            replace(confident(each, min_score), require=required or each.require)
            for _, each in batch
            if isinstance(each, Scene)
        ]
        captions = iter(captioner.caption(scenes))
        for scene, each in batch:
            bad = isinstance(each, InputError)
            yield Caption(scene, problem=str(each), refused=True) if bad else next(captions)


def _detector_for(captioner: "Captioner", asked: str | None) -> str:
    """Labels and boxes may come from any detector, but each has vectors of its own kind."""
    from .detection import DEFAULT_DETECTOR

    own = captioner.generator.detector
    if captioner.generator.vector_size and not (own or asked):
        raise InputError("The model reads a file's vectors. Name their detector with --detector.")
    if own and asked not in (None, own) and not Path(str(asked)).is_dir():
        raise InputError(f"The model reads the vectors of {own}, and not those of {asked}.")
    return asked or own or DEFAULT_DETECTOR


def _folder(photos: str | Path) -> Path:
    if not Path(photos).is_dir():
        raise InputError(f"{photos} is not a folder of photographs.")
    return Path(photos)
