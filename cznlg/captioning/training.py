"""From captioned images to a fine-tuned T5 and its selector."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..corpora import Row
from ..decoding.texts import TextGenerator
from ..errors import InputError, located
from ..mentions import Domain, Lexicon
from ..models.inventory import Inventory
from ..models.pretrained import build_t5
from ..settings import Settings
from ..team import ALONE, Team
from ..text import tokenize
from ..training.fine_tuning import Prompted, fit_t5, tokenizer_for
from ..training.loop import Run, seeded
from ..training.run import fingerprint, train_and_save
from .corpus import Images
from .labels import ACT, LISTED, UNLISTED, Labels
from .measures import named_in_captions
from .scenes import Scene, vector_size
from .selection import Judged, train_selector
from .stand_ins import StandIns

# The chance that an object which a caption names is a constraint. The rest show that an object
# with flag 0 may be named too, as those that the selector passes over may.
_REQUIRED = 0.8
_DEV_IMAGES, _DEV_ROWS = 1000, 300


def train_captions_into(
    out: Path,
    images: Images,
    lexicon: Lexicon,
    settings: Settings,
    detector: str = "",
    progress: bool = True,
    team: Team = ALONE,
) -> TextGenerator:
    """`detector` made the objects' vectors, and the model will ask it for those of photographs."""
    name = fingerprint(
        [detector, images.novel, *images.train, None, *images.dev], lexicon, settings
    )
    train = partial(_train, images, lexicon, settings, detector)
    return train_and_save(out, train, name, progress, team)


def _train(
    images: Images, lexicon: Lexicon, settings: Settings, detector: str, run: Run
) -> TextGenerator:
    train, dev = (
        [s for s in part if s.objects and s.captions] for part in (images.train, images.dev)
    )
    if not train:
        raise InputError(
            f"{images.source} has no training image with both objects and a caption. Give the "
            "folder that has the caption and instance files, or detect objects with --photos DIR."
        )
    if left_out := len(images.train) - len(train):
        run.say(f"{images.source}: left out {left_out} images that have no object or no caption.")
    chooser = random.Random(settings.seed)
    train = chooser.sample(train, max(1, round(settings.share * len(train))))
    dev = random.Random(0).sample(dev or train, min(len(dev or train), _DEV_IMAGES))
    run.say(f"Training on {len(train):,} images, with {len(images.dev):,} for dev.")
    words = {word for scene in train for text in scene.captions for word in tokenize(text.lower())}
    labels, size = Labels(Domain(lexicon, words)), vector_size([*train, *dev])
    texts = [text for scene in train for text in scene.captions]
    vocabulary = tokenizer_for(settings, texts, images.source)
    with seeded(settings.seed):
        embeddings = build_t5(settings, []).embed.weight.detach()
    stand_ins = StandIns(labels, texts, images.novel, vocabulary, embeddings)
    rows, dev_rows = (
        [*_rows(images.source, part, labels, stand_ins, bool(size), chooser)]
        for part in (train, dev)
    )
    inventory = Inventory([f"act={ACT}", f"slot={UNLISTED}", f"slot={LISTED}"], [(ACT,)])
    dev_rows = chooser.sample(dev_rows, min(len(dev_rows), _DEV_ROWS))
    generator = fit_t5(labels.domain, inventory, vocabulary, rows, dev_rows, settings, run, size)
    judged = [[_judged(labels, scene) for scene in part] for part in (train, dev)]
    selector = train_selector(generator, judged[0], judged[1], stand_ins, run)
    return replace(generator, selector=selector, detector=detector)


def _judged(labels: Labels, scene: Scene) -> Judged:
    kinds, said = labels.kinds(scene), named_in_captions(labels, scene)
    return kinds, [sum(kind.label in each for each in said) / len(said) for kind in kinds]


def _rows(
    source: str,
    scenes: Sequence[Scene],
    labels: Labels,
    stand_ins: StandIns,
    vectors: bool,
    chooser: random.Random,
) -> Iterator[Prompted]:
    for number, scene in enumerate(scenes, 1):
        with located(f"{source}, {scene.name}"):
            for caption in scene.captions:
                kinds, text = stand_ins.varied(labels.kinds(scene), caption, chooser)
                said = sorted(labels.mentioned([kind.label for kind in kinds], text))
                required = [label for label in said if chooser.random() < _REQUIRED]
                prompt = labels.prompt(kinds, required, vectors)
                yield Row(prompt.mr, text, number, source), prompt
