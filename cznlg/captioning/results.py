"""Captions as JSON Lines, and in COCO's results format."""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from ..corpora.writing import write_whole
from ..errors import InputError
from .scenes import Scene

if TYPE_CHECKING:
    from .captioner import Caption


def print_captions(captions: Iterable["Caption"], as_json: bool) -> list["Caption"]:
    """A line for each on standard output, and any problem on standard error."""
    printed = []
    for each in captions:
        print(json.dumps(reply_of(each), ensure_ascii=False) if as_json else each.text, flush=True)
        if each.problem:
            print("Error: " * each.refused + each.problem, file=sys.stderr)
        printed.append(each)
    return printed


def reply_of(caption: "Caption") -> dict[str, Any]:
    objects = [
        {"label": each.label, "score": round(each.score, 4), "box": [round(x, 4) for x in each.box]}
        for each in caption.scene.objects
    ]
    return {
        "image": caption.scene.name,
        "text": caption.text,
        "ok": caption.ok,
        "problem": caption.problem,
        "required": caption.required,
        "mentions": [asdict(each) for each in caption.mentions],
        "objects": objects,
    }


def image_id(scene: Scene) -> int | str:
    """The id that a file gave, the number in a name like COCO's, or else the name."""
    if scene.id is not None:
        return scene.id
    number = re.fullmatch(r"(?:COCO_\w+_)?([0-9]{12})", PurePath(scene.name).stem)
    return int(number[1]) if number else scene.name


def check_target(path: Path, inputs: Iterable[str | Path]) -> None:
    """Before the work, and not after it."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give --results the name of a file.")
    if path.suffix.lower() != ".json" or any(path.resolve() == Path(i).resolve() for i in inputs):
        raise InputError(f"--results needs a .json file that is not an input, and not {path}.")
    folder = next(each for each in path.resolve().parents if each.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path} cannot be written: {folder} is not a folder that can be.")


def check_ids(scenes: Iterable[Scene]) -> None:
    names: dict[int | str, str] = {}
    for scene in scenes:
        if (first := names.setdefault(key := image_id(scene), scene.name)) != scene.name:
            raise InputError(f"{first} and {scene.name} would both have the id {key} in --results.")


def write_results(path: str | Path, captions: Sequence["Caption"]) -> None:
    """An image with no caption has an empty one, as the evaluation servers want every image."""
    texts = {image_id(each.scene): each.text for each in captions}
    records = [{"image_id": key, "caption": text} for key, text in texts.items()]
    write_whole(Path(path), (json.dumps(records, indent=1) + "\n").encode())
