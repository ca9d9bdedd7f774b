"""Objects from photographs, by any object detector of transformers, with a cache."""

import hashlib
import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor
from tqdm import tqdm

from ..corpora.download import cache_dir
from ..corpora.files import read_bytes
from ..corpora.writing import write_whole
from ..errors import InputError, located
from ..models.hub import from_hub
from ..models.network import best_device
from .photographs import check_vision, picture_of
from .scenes import MIN_SCORE, Object, Scene, packed

if TYPE_CHECKING:
    from PIL.Image import Image

DEFAULT_DETECTOR = "facebook/detr-resnet-50"
# DETR's usual 800 pixels take 2.4 times the work, to find objects too small to be salient.
_SHORT_SIDE, _LONG_SIDE = 512, 854
# What is cached changes with this number.
_VERSION = 1
_NO_OBJECT = ("n/a", "background", "__background__")
# DETR's checkpoints name timm's ResNet, and timm needs torchvision. Transformers has the same
# network under other names, so these need neither.
_RESNETS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}
_PARTS = {"conv": "convolution", "bn": "normalization"}


class Detector:
    def __init__(self, name: str = DEFAULT_DETECTOR, min_score: float = MIN_SCORE) -> None:
        check_vision()
        self.name, self.min_score = name, min_score
        self.config = from_hub("AutoConfig", name)
        self._cache = cache_dir() / "features" / self._identity()

    def scenes(
        self, scenes: Sequence[Scene], folder: Path = Path(), progress: bool = False
    ) -> Iterator[Scene | InputError]:
        """Each scene with the objects of the photograph that it names, or why that has none."""
        for scene in tqdm(scenes, "Detecting", unit="image", disable=not progress, delay=3):
            path = folder / scene.name
            try:
                data = read_bytes(path)
                file = self._cache / f"{hashlib.sha256(data).hexdigest()}.safetensors"
                if (found := _cached(file)) is None:
                    with located(str(path)):
                        picture = picture_of(data)
            except InputError as error:
                yield error
                continue
            if found is None:
                found = self._detect(picture)
                _store(file, found)
            yield replace(scene, objects=tuple(self._objects(found)))

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        options = _without_timm(self.config)
        model, report = from_hub(
            "AutoModelForObjectDetection", self.name, output_loading_info=True, **options
        )
        if missing := sorted(report["missing_keys"]):
            raise InputError(f"'{self.name}' is not a trained detector: it lacks {missing[0]}.")
        # Pillow's resizing, so that objects do not depend on whether torchvision is installed.
        processor = from_hub("AutoImageProcessor", self.name, backend="pil")
        if (processor.size.get("shortest_edge") or 0) > _SHORT_SIDE:
            processor.size = {"shortest_edge": _SHORT_SIDE, "longest_edge": _LONG_SIDE}
        return model.eval().to(best_device(), memory_format=torch.channels_last), processor

    @torch.no_grad()
    def _detect(self, picture: "Image") -> dict[str, Tensor]:
        from transformers.image_transforms import center_to_corners_format

        model, processor = self._loaded
        outputs = model(**processor(images=picture, return_tensors="pt").to(model.device))
        (found,) = processor.post_process_object_detection(outputs, self.min_score, [(1, 1)])
        # An object's vector is the last state of the query that made its box.
        boxes = center_to_corners_format(outputs.pred_boxes[0])
        queries = (found["boxes"][:, None] - boxes).abs().sum(-1).argmin(-1)
        found["vectors"] = outputs.last_hidden_state[0, -len(boxes) :][queries]
        return {name: each.cpu().contiguous() for name, each in found.items()}

    def _objects(self, found: dict[str, Tensor]) -> Iterator[Object]:
        columns = (found["labels"], found["boxes"].clamp(0, 1), found["scores"], found["vectors"])
        for index, box, score, vector in zip(*(each.tolist() for each in columns), strict=True):
            label = self.config.id2label[index]
            if label.lower() not in _NO_OBJECT:
                yield Object(label, tuple(box), score, (packed(vector),))

    def _identity(self) -> str:
        """A hub model changes with its commit, and a folder with its files."""
        from transformers.utils.hub import cached_file

        files = sorted(Path(self.name).iterdir()) if Path(self.name).is_dir() else []
        stamps = [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
        commit = Path(cached_file(self.name, "config.json", local_files_only=True) or "").parent
        made_by = [_VERSION, commit.name, stamps, self.min_score, _SHORT_SIDE]
        return hashlib.sha256(json.dumps(made_by).encode()).hexdigest()[:16]


def _without_timm(config: Any) -> dict[str, Any]:
    """The options that load a detector with a plain timm ResNet onto transformers' own."""
    from transformers import ResNetConfig

    timm: Any = getattr(config, "backbone_config", None)
    if getattr(timm, "model_type", "") != "timm_backbone":
        return {}
    depths = _RESNETS.get(getattr(timm, "backbone", ""))
    if not depths or getattr(config, "dilation", False):
        if not find_spec("timm"):
            raise InputError(f"The detector '{config.name_or_path}' needs timm: pip install timm")
        return {}
    config.backbone_config = ResNetConfig.from_dict(
        {"depths": depths, "out_indices": [*timm.out_indices]}
    )
    names = {}
    for number, (theirs, ours) in enumerate(_PARTS.items()):
        names[rf"\.model\.{theirs}1\."] = f".model.embedder.embedder.{ours}."
        for stage in range(4):
            old, new = rf"\.layer{stage + 1}\.(\d+)\.", rf".encoder.stages.{stage}.layers.\1."
            names[rf"{old}downsample\.{number}\."] = f"{new}shortcut.{ours}."
            names |= {rf"{old}{theirs}{i + 1}\.": f"{new}layer.{i}.{ours}." for i in range(3)}
    return {"config": config, "key_mapping": names}


def _cached(file: Path) -> dict[str, Tensor] | None:
    with suppress(OSError, SafetensorError):
        return safetensors.torch.load(file.read_bytes())
    return None


def _store(file: Path, found: dict[str, Tensor]) -> None:
    try:
        write_whole(file, safetensors.torch.save(found))
    except InputError:
        message = f"{file.parent} cannot be written, so nothing is cached. CZNLG_CACHE moves it."
        warnings.warn(message, stacklevel=1)
