"""An image as a list of objects."""

import math
import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..text import normalize

Box = tuple[float, float, float, float]
MAX_LABEL, MAX_VECTOR = 100, 16_384
MIN_SCORE = 0.5
# Beside a much larger one of its kind, an object is background, as the crowd behind a player is.
_PROMINENT = 0.2


@dataclass(frozen=True, slots=True)
class Object:
    """`box` is left, top, right and bottom, as shares of the image's width and height."""

    label: str
    box: Box
    score: float = 1.0
    # Each as float32 bytes: see `packed`.
    vectors: tuple[bytes, ...] = ()

    @property
    def area(self) -> float:
        left, top, right, bottom = self.box
        return (right - left) * (bottom - top)


@dataclass(frozen=True, slots=True)
class Scene:
    """An image's objects, with any reference captions and any objects that must be named."""

    name: str
    objects: tuple[Object, ...] = ()
    captions: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    id: int | str | None = None


@dataclass(frozen=True, slots=True)
class Kind:
    """The objects of one label, largest first. Prompts and the selector see each label once."""

    label: str
    objects: tuple[Object, ...] = ()

    @property
    def prominent(self) -> list[Object]:
        return [each for each in self.objects if each.area >= _PROMINENT * self.objects[0].area]

    @property
    def area(self) -> float:
        return sum(each.area for each in self.objects)


def confident(scene: Scene, min_score: float = MIN_SCORE) -> Scene:
    """Files of detections often keep the hundred best guesses for each image."""
    return replace(scene, objects=tuple(each for each in scene.objects if each.score >= min_score))


def packed(vector: Iterable[float]) -> bytes:
    numbers = array("f", vector)
    if not 0 < len(numbers) <= MAX_VECTOR or not all(map(math.isfinite, numbers)):
        raise InputError(f"a vector must have 1 to {MAX_VECTOR:,} finite numbers")
    return numbers.tobytes()


def vector_size(scenes: Iterable[Scene]) -> int:
    """The size that all their vectors share, or 0 if there are none."""
    sizes = {len(v) // 4: s.name for s in scenes for each in s.objects for v in each.vectors}
    if len(sizes) > 1:
        found = ", ".join(f"{size} in {name}" for size, name in list(sizes.items())[:3])
        raise InputError(f"All vectors must have one size, and these have {found}.")
    return next(iter(sizes), 0)


def plain_label(label: str) -> str:
    """Words for a class name: 'Bat (Animal)', 'traffic_light' or 'tabby, tabby cat'."""
    if len(label) > MAX_LABEL:
        raise InputError(f"a label has {len(label):,} characters; the limit is {MAX_LABEL}")
    words = unicodedata.normalize("NFKC", label).lower()
    words = normalize(re.sub(r"_|\(.*?\)|,.*", " ", words)).strip(" .")
    if not (words.isprintable() and any(map(str.isalpha, words))):
        raise InputError(f"the label {label!r} is not a word")
    return words


def relative_box(box: Sequence[float], width: float, height: float) -> Box:
    """A box in pixels as shares of its image. Detectors' boxes often reach a little outside."""
    left, top, right, bottom = box
    if right < left or bottom < top:
        raise InputError(f"the box {list(box)} is not left, top, right, bottom")
    if left > width or top > height or right < 0 or bottom < 0:
        raise InputError(f"the box {list(box)} is outside the image of {width:g} by {height:g}")
    shares = (left / width, top / height, right / width, bottom / height)
    left, top, right, bottom = (min(max(each, 0.0), 1.0) for each in shares)
    return left, top, right, bottom
