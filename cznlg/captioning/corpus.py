"""A corpus of captioned images: finding its files, splitting it, and holding objects out."""

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..corpora.named import NamedImages, named_images
from ..errors import InputError
from .files import read_scenes
from .labels import Labels
from .scenes import Scene, confident

# The percentages of images for dev and test. With a novel object, the rest are test images too.
_DEV, _TEST, _NOVEL_DEV = 6, 8, 25
# A smaller corpus is all trained on.
_WORTH_SPLITTING = 100
_SPLITS = {"train": "train", "dev": "dev|val", "test": "test"}
# COCO's other annotations repeat its boxes, or have no objects.
_OTHER_TASKS = ("person_keypoints", "stuff", "panoptic", "image_info")
_OF_IMAGES = (
    re.compile(rb'"(?:images|objects|captions)"\s*:\s*[\["]'),
    re.compile(rb'"(?:file_name|coco_url|image)"\s*:'),
)
_OF_MRS = re.compile(rb'"(?:mr|da|meaning_representation|concept_set|concepts)"\s*:', re.I)


@dataclass(frozen=True)
class Images:
    """No training image has an object of a `novel` label."""

    source: str
    train: tuple[Scene, ...]
    dev: tuple[Scene, ...] = ()
    test: tuple[Scene, ...] = ()
    novel: tuple[str, ...] = ()


def has_images(data: str | Path) -> bool:
    """Whether a corpus's name, file or folder is one of images, and not of MRs."""
    if _named(data):
        return True
    heads = []
    for file in _files(Path(data)):
        if file.suffix.lower() != ".txt":
            with file.open("rb") as opened:
                heads.append(opened.read(1 << 16).replace(b"\0", b""))
    of_images = any(all(each.search(head) for each in _OF_IMAGES) for head in heads)
    tables = Path(data).is_dir() and any(Path(data).glob("*train*.[ctx][sl][vs]*"))
    return of_images and not tables and not any(map(_OF_MRS.search, heads))


def read_images(data: str | Path) -> Images:
    """A named corpus, a folder or a file, with the splits that its files' names give."""
    if named := _named(data):
        apart = {scene.name for scene in read_scenes(*named.kept_apart())}
        scenes = (scene for scene in read_scenes(*named.get()) if scene.name not in apart)
        return Images(named.home.name, tuple(scenes), novel=tuple(named.novel))
    files = _files(Path(data))
    splits = {
        split: [file for file in files if re.search(rf"(?<![a-z])({words})", file.stem.lower())]
        for split, words in _SPLITS.items()
    }
    if not splits["train"]:
        for own in (each for each in splits.values() if 0 < len(each) < len(files)):
            raise InputError(
                f"{own[0]} is for another split than the files beside it, and none of them has "
                "'train' in its name. Rename the training files."
            )
        splits = {"train": files}
    if rest := set(files).difference(*splits.values()):
        raise InputError(f"{min(rest)} is beside training files, and its name has no split.")
    read = {split: tuple(map(confident, read_scenes(*own))) for split, own in splits.items()}
    return Images(str(data), read["train"], read.get("dev", ()), read.get("test", ()))


def split_images(images: Images, labels: Labels, novel: Sequence[str] = ()) -> Images:
    """Hold out the images with a novel object and, where there are none, dev and test images."""
    novel = tuple(dict.fromkeys(map(labels.name, (*images.novel, *novel))))
    splits: dict[str, list[Scene]] = {"train": [], "dev": [*images.dev], "test": [*images.test]}
    dividing = len(images.train) >= _WORTH_SPLITTING and not images.dev
    for scene in images.train:
        # By its name, so that an image stays in its split when others are added.
        lot = zlib.crc32(scene.name.encode(errors="replace")) % 100
        if any(labels.name(each.label) in novel for each in scene.objects):
            if not images.dev:
                splits["dev" if lot < _NOVEL_DEV else "test"].append(scene)
        elif dividing and lot < _DEV + _TEST * (not images.test):
            splits["dev" if lot < _DEV else "test"].append(scene)
        else:
            splits["train"].append(_without(scene, novel, labels))
    train, dev, test = map(tuple, splits.values())
    return Images(images.source, train, dev, test, novel)


def _without(scene: Scene, novel: Collection[str], labels: Labels) -> Scene:
    """A caption may name an object that has no box."""
    if not novel:
        return scene
    return replace(
        scene, captions=tuple(c for c in scene.captions if not labels.mentioned(novel, c))
    )


def _named(data: str | Path) -> NamedImages | None:
    # A folder with a corpus's name is reached as "./coco", or as a Path.
    return named_images().get(str(data)) if isinstance(data, str) or not data.exists() else None


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.is_file() else []
    patterns = ("*.json", "*.jsonl", "*boxes*.txt")
    files = sorted(file for pattern in patterns for file in path.glob(pattern) if file.is_file())
    return [file for file in files if not file.name.startswith((".", *_OTHER_TASKS))]
