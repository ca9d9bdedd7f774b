"""Experiments on a corpus of images, each of which is scored against all its captions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..captioning.corpus import Images, read_images, split_images
from ..captioning.labels import Labels, caption_lexicon
from ..captioning.measures import largest_boxes, named_share, selection_f1
from ..captioning.scenes import Scene
from ..errors import InputError
from ..evaluation.scores import METRICS, score_systems
from ..mentions import Domain, Lexicon
from ..settings import Settings
from .config import Experiment, sampled
from .scoring import tabulate
from .store import Generated, Run, Store
from .table import Results

if TYPE_CHECKING:
    from ..decoding.generator import Generator


@dataclass(frozen=True)
class CaptionBench:
    images: Images
    lexicon: Lexicon
    store: Store
    split: str
    scenes: list[Scene]

    @classmethod
    def of(cls, experiment: Experiment, out: Path) -> "CaptionBench":
        files = [*filter(None, [experiment.lexicon])]
        lexicon, split = caption_lexicon(files), experiment.split
        labels = Labels(Domain(lexicon))
        images = split_images(read_images(experiment.corpus), labels, experiment.novel)
        scenes = [scene for scene in getattr(images, split) if scene.objects and scene.captions]
        if not (scenes := sampled(scenes, experiment.sample)):
            raise InputError(f"{experiment.corpus} has no {split} split with captions to score.")
        content = [[*map(repr, part)] for part in (images.train, images.dev, images.test)]
        store = Store.of(out, "en", content, files, {split: scenes})
        return cls(images, lexicon, store, split, scenes)

    def train(self, folder: Path, settings: Settings, progress: bool) -> None:
        from ..captioning.training import train_captions_into

        train_captions_into(folder, self.images, self.lexicon, settings, progress=progress)

    def generate(self, generator: "Generator") -> dict[str, Generated]:
        from ..captioning.commands import load_captioner

        captions = load_captioner(generator).caption(self.scenes)
        generated = Generated(
            texts=[each.text for each in captions],
            templates=[],
            refused=sum(each.refused for each in captions),
            required=[list(each.required) for each in captions],
        )
        return {self.split: generated}

    def score(self, experiment: Experiment, runs: Mapping[str, Sequence[Run]]) -> Results:
        labels, scenes, novel = Labels(Domain(self.lexicon)), self.scenes, self.images.novel
        every = [run.splits[self.split] for each in runs.values() for run in each]
        meteor = None if "meteor" in experiment.columns else False
        references = [scene.captions for scene in scenes]
        scored = score_systems([each.texts for each in every], references, meteor=meteor)
        largest = selection_f1(labels, scenes, [largest_boxes(labels, each) for each in scenes])
        figures = []
        for made, result in zip(every, scored, strict=True):
            new = [[label for label in each if label in novel] for each in made.required]
            figures.append(
                {metric: getattr(result, metric) for metric in METRICS}
                | {
                    "met": named_share(labels, made.required, made.texts),
                    "novel_met": named_share(labels, new, made.texts),
                    "selector_f1": selection_f1(labels, scenes, made.required),
                    "largest_f1": largest,
                }
            )
        return tabulate(experiment, runs, scored, figures)
