"""Captions for real photographs: how good and how fast they are, and whether vectors are used.

    python benchmarks/captions.py photos MODEL_DIR FOLDER
    python benchmarks/captions.py vectors FOLDER

FOLDER has annotations.json, with captions and gold boxes, and the photographs in images/.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cznlg
from cznlg.captioning.commands import caption_settings
from cznlg.captioning.corpus import Images
from cznlg.captioning.files import read_scenes
from cznlg.captioning.labels import Labels, caption_lexicon
from cznlg.evaluation.scores import score
from cznlg.mentions import Domain


def cider(texts, scenes):
    return 100 * score(texts, [scene.captions for scene in scenes], meteor=False).cider


def photos(model, folder):
    """Runs the command as a user would, with an empty cache and then with a full one."""
    scenes = read_scenes(folder / "annotations.json")
    files = [str(folder / "images" / scene.name) for scene in scenes]
    with TemporaryDirectory() as cache:
        for name in ("first run", "cached"):
            start, spent = time.monotonic(), children_seconds()
            texts = subprocess.run(
                [sys.executable, "-m", "cznlg", "caption", model, *files],
                env=os.environ | {"CZNLG_CACHE": cache},
                stdout=subprocess.PIPE,
                text=True,
            ).stdout.splitlines()
            wall, cpu = time.monotonic() - start, children_seconds() - spent
            print(
                f"{name}: {wall / len(files):.2f} s a photograph, {cpu / len(files):.2f} s of CPU"
            )
    labels, named = Labels(Domain(caption_lexicon())), 0
    for scene, text in zip(scenes, texts, strict=True):
        gold = labels.mentioned({labels.name(each.label) for each in scene.objects}, text)
        named += bool(gold)
        print(scene.name, "+" if gold else "-", text, file=sys.stderr)
    print(f"{named} of {len(scenes)} name a gold object; CIDEr×100 {cider(texts, scenes):.1f}")


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def changed(scenes, **fields):
    return [replace(s, objects=tuple(replace(o, **fields) for o in s.objects)) for s in scenes]


def with_others_vectors(scenes):
    """Each image keeps its labels and boxes, and takes the vectors of the image before it."""
    for scene, other in zip(scenes, [scenes[-1], *scenes], strict=False):
        theirs = sorted(other.objects, key=lambda each: -each.area)
        own = enumerate(sorted(scene.objects, key=lambda each: -each.area))
        objects = (replace(each, vectors=theirs[i % len(theirs)].vectors) for i, each in own)
        yield replace(scene, objects=tuple(objects))


def vectors(folder, steps):
    """Fits the photographs and scores the same ones. That shows what the model reads."""
    from cznlg.captioning.detection import Detector
    from cznlg.captioning.training import train_captions_into

    detected = Detector().scenes(read_scenes(folder / "annotations.json"), folder / "images")
    found = [scene for scene in detected if scene.objects]
    settings = caption_settings(epochs=1, batch=16, fewest_steps=steps)
    # With one label for all, only the vectors and a count can tell the images apart.
    for name, scenes in (("labels", found), ("no labels", changed(found, label="thing"))):
        for kind, own in (("vectors", scenes), ("no vectors", changed(scenes, vectors=()))):
            with TemporaryDirectory() as out:
                images = Images(str(folder), tuple(own))
                train_captions_into(Path(out), images, caption_lexicon(), settings, progress=False)
                # The guard would put "thing" into every caption.
                model = cznlg.load(out, guard=name == "labels")
            inputs = {kind: own}
            if model.vector_size:
                inputs["another image's vectors"] = list(with_others_vectors(own))
            print(f"{name}, {kind}: cross-entropy {model.curves['generator-1'][-1]:.2f}")
            for given, each in inputs.items():
                texts = [caption.text for caption in cznlg.caption(model, each)]
                print(f"  given {given}: CIDEr×100 {cider(texts, own):.1f}; {texts[0]}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    first, second = commands.add_parser("photos"), commands.add_parser("vectors")
    first.add_argument("model")
    second.add_argument("--steps", type=int, default=120)
    for command, function in ((first, photos), (second, vectors)):
        command.add_argument("folder", type=Path)
        command.set_defaults(run=function)
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)


if __name__ == "__main__":
    main()
