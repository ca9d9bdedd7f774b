"""How well objects are picked, and how many of the picked ones the captions name."""

from collections.abc import Collection, Sequence

from .labels import Labels
from .scenes import Scene


def named_in_captions(labels: Labels, scene: Scene) -> list[set[str]]:
    """For each reference caption, the image's labels that it names."""
    own = {labels.name(each.label) for each in scene.objects}
    return [labels.mentioned(own, text) for text in scene.captions]


def largest_boxes(labels: Labels, scene: Scene) -> set[str]:
    """The baseline for the selector: the labels of the two largest boxes."""
    return {labels.name(each.label) for each in sorted(scene.objects, key=lambda o: -o.area)[:2]}


def selection_f1(
    labels: Labels, scenes: Sequence[Scene], picks: Sequence[Collection[str]]
) -> float | None:
    """In percent, over all pairs of an image's picks and the labels that one reference names."""
    right = total = 0
    for scene, picked in zip(scenes, picks, strict=True):
        for named in named_in_captions(labels, scene):
            right += len(named.intersection(picked))
            total += len(named) + len(picked)
    return 200 * right / total if total else None


def named_share(
    labels: Labels, required: Sequence[Collection[str]], texts: Sequence[str]
) -> float | None:
    """The percentage of the required labels that their texts name."""
    named = sum(len(labels.mentioned(*pair)) for pair in zip(required, texts, strict=True))
    return 100 * named / total if (total := sum(map(len, required))) else None
