"""Reading images' objects and captions: COCO's and nocaps' files, box lists, and our own layout."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ..corpora.files import as_written, decode, opened, read_lines, source_name, split_lines
from ..errors import InputError, explain, located
from ..text import check_length, normalize
from .scenes import Object, Scene, packed, plain_label, relative_box

# COCO's largest file has 470 MB.
MAX_BYTES = 2_000_000_000
_SPACE = re.compile(r"\s*")
_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_Four = Annotated[list[float], Field(min_length=4, max_length=4)]
_Size = Annotated[float | None, Field(gt=0)]


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


def _corners(box: Any) -> Any:
    """The pipelines of transformers name a box's sides."""
    return [box.get(side) for side in _CORNERS] if isinstance(box, dict) else box


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class _Object(_Record, extra="forbid"):
    label: str
    box: Annotated[_Four, BeforeValidator(_corners)]
    score: float = Field(1.0, ge=0, le=1)
    vectors: list[list[float]] = []


class _Image(_Record, extra="forbid"):
    image: str = Field(min_length=1)
    id: int | str | None = None
    width: _Size = None
    height: _Size = None
    objects: list[_Object] | None = None
    captions: Annotated[list[str], BeforeValidator(_listed)] = []
    require: Annotated[list[str], BeforeValidator(_listed)] = []


class _CocoImage(_Record):
    id: int | str
    file_name: str = Field(validation_alias=AliasChoices("file_name", "coco_url"))
    width: _Size = None
    height: _Size = None


class _Category(_Record):
    id: int | str
    name: str


class _Annotation(_Record):
    image_id: int | str
    caption: str | None = None
    bbox: _Four | None = None
    category_id: int | str | None = None
    score: float = Field(1.0, ge=0, le=1)
    vectors: list[list[float]] = []


@dataclass
class _Entry:
    """What the files say of one image. Boxes stay in pixels until its size is known."""

    name: str
    id: int | str | None = None
    size: tuple[float, float] | None = None
    objects: list[tuple[str, str, list[float], float, tuple[bytes, ...]]] = field(
        default_factory=list
    )
    captions: list[str] = field(default_factory=list)
    require: list[str] = field(default_factory=list)

    def add(self, where: str, label: str, box: list[float], score: float, vectors: Any) -> None:
        plain_label(label)
        self.objects.append((where, label, box, score, tuple(map(packed, vectors))))

    def add_caption(self, where: str, caption: str) -> None:
        check_length(caption, where)
        if text := normalize(caption):
            self.captions.append(text)

    def scene(self) -> Scene:
        objects = []
        shares = self.objects and all(max(each[2]) < 2 for each in self.objects)
        if shares and self.size and min(self.size) > 2:
            where = self.objects[0][0]
            raise InputError(f"{where}: the boxes are not in pixels. Set width and height to 1.")
        for where, label, box, score, vectors in self.objects:
            with located(where):
                if self.size is None:
                    raise InputError(f"no file gives the width and height of {self.name}")
                objects.append(Object(label, relative_box(box, *self.size), score, vectors))
        return Scene(self.name, tuple(objects), tuple(self.captions), tuple(self.require), self.id)


class _Reader:
    def __init__(self) -> None:
        self.entries: dict[str, _Entry] = {}
        self.by_id: dict[str, _Entry] = {}
        self.categories: dict[str, str] = {}
        # Annotations wait for all the files, as a results file has no images or categories.
        self.annotations: list[tuple[str, list[Any]]] = []
        self.results: list[tuple[str, list[Any]]] = []

    def entry(self, name: str, id: int | str | None = None, *size: float | None) -> _Entry:
        entry = self.entries.setdefault(name, _Entry(name))
        if id is not None:
            if self.by_id.setdefault(str(id), entry) is not entry:
                raise InputError(f"{name} and {self.by_id[str(id)].name} both have the id {id}")
            entry.id = id
        if len(size) == 2 and size[0] and size[1]:
            entry.size = size[0], size[1]
        return entry

    def read(self, path: Path) -> None:
        source = source_name(path)
        with opened(path) as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{source} is larger than the limit of {MAX_BYTES // 10**9} GB")
        if path.suffix.lower() == ".txt":
            return self._box_lines(path, split_lines(decode(data, source)))
        values = list(_json_values(as_written(data, source, "en"), source))
        records = values[0] if len(values) == 1 and isinstance(values[0], list) else values
        if not records or not isinstance(records[0], dict):
            raise InputError(f"{source} has no images")
        if "image_id" in records[0]:
            self.results.append((f"{source}, result", records))
        elif len(records) == 1 and "images" in records[0]:
            self._coco(source, records[0])
        else:
            self._own(source, records)
        return None

    def _own(self, source: str, records: list[Any]) -> None:
        seen = set()
        for where, image in _each(_Image, records, f"{source}, image"):
            with located(where):
                if image.image in seen:
                    raise InputError(f"{image.image} is there twice")
                seen.add(image.image)
                entry = self.entry(image.image, image.id, image.width, image.height)
                entry.require += image.require
                for each in image.objects or ():
                    entry.add(where, each.label, each.box, each.score, each.vectors)
            for caption in image.captions:
                entry.add_caption(where, caption)

    def _coco(self, source: str, data: dict[str, Any]) -> None:
        for where, image in _each(_CocoImage, data["images"], f"{source}, image"):
            # An address stands for its file, as in LVIS.
            name = image.file_name
            name = PureWindowsPath(name).name if "://" in name else name
            with located(where):
                self.entry(name, image.id, image.width, image.height)
        for _, each in _each(_Category, data.get("categories", []), f"{source}, category"):
            self.categories[str(each.id)] = each.name
        for key, one in (("annotations", "annotation"), ("captions", "caption"), ("boxes", "box")):
            self.annotations.append((f"{source}, {one}", data.get(key, [])))

    def _box_lines(self, path: Path, lines: list[str]) -> None:
        """`image x1,y1,x2,y2,class ...`, with the classes counted from 0 in a .names file."""
        lists = sorted(path.parent.glob("*.names"))
        if len(lists) != 1:
            raise InputError(f"{path} needs one .names file beside it, with a label on each line")
        names = read_lines(lists[0])
        for number, (name, *boxes) in enumerate((line.split() or [""] for line in lines), 1):
            where = f"{path}, line {number}"
            entry = self.entry(name) if name else _Entry(name)
            for box in boxes:
                with located(where):
                    *corners, index = _five_numbers(box)
                    if not (index.is_integer() and 0 <= index < len(names)):
                        raise InputError(f"{lists[0].name} has no class {index:g}")
                    entry.add(where, names[int(index)], corners, 1.0, ())

    def annotate_all(self, lists: list[tuple[str, list[Any]]]) -> None:
        for what, records in lists:
            for where, each in _each(_Annotation, records, what):
                self._annotate(where, each)

    def _annotate(self, where: str, each: _Annotation) -> None:
        others = "Add the COCO file that lists it"
        if (entry := self.by_id.get(str(each.image_id))) is None:
            raise InputError(f"{where}: no image has the id {each.image_id}. {others}.")
        if each.caption is not None:
            entry.add_caption(where, each.caption)
        elif each.bbox is None:
            raise InputError(f"{where} has neither a caption nor a bbox")
        elif (label := self.categories.get(str(each.category_id))) is None:
            raise InputError(f"{where}: no category has the id {each.category_id}. {others}.")
        else:
            x, y, width, height = each.bbox
            with located(where):
                entry.add(where, label, [x, y, x + width, y + height], each.score, each.vectors)


def read_scenes(*paths: str | Path) -> list[Scene]:
    """The images of these files, in order. What several files say of one image is joined."""
    reader = _Reader()
    for path in paths:
        reader.read(Path(path))
    reader.annotate_all(reader.annotations)
    if any("bbox" in records[0] for _, records in reader.results):
        # The instance file beside a detector's results is there for its images and categories.
        for entry in reader.entries.values():
            entry.objects.clear()
    reader.annotate_all(reader.results)
    return [entry.scene() for entry in reader.entries.values()]


def _five_numbers(box: str) -> list[float]:
    try:
        numbers = [float(each) for each in box.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != 5 or not all(map(math.isfinite, numbers)):
        raise InputError(f"'{box[:40]}' is not x1,y1,x2,y2,class")
    return numbers


def _each[Record: _Record](
    kind: type[Record], records: Any, what: str
) -> Iterator[tuple[str, Record]]:
    if not isinstance(records, list):
        raise InputError(f"{what}: a list is needed here")
    for number, record in enumerate(records, 1):
        try:
            yield f"{what} {number}", kind.model_validate(record)
        except ValidationError as error:
            cause = explain(error).replace("no such setting", "no such key")
            raise InputError(f"{what} {number}: {cause}") from error


def _json_values(text: str, source: str) -> Iterable[Any]:
    """One JSON document, or one on each line."""
    # Outlines are nine tenths of an instance file, and would fill several GB.
    decoder = json.JSONDecoder(object_hook=lambda each: (each.pop("segmentation", 0), each)[1])
    try:
        place = 0
        while (place := _SPACE.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            value, place = decoder.raw_decode(text, place)
            yield value
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not valid JSON: {error}") from error
