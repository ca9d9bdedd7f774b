"""Labels as constraints: their lexicon, the words that name them, and a scene's prompt."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from ..meaning import MR, Item
from ..mentions import Domain, Lexicon, load_lexicon
from ..mentions.lexicon_files import packaged_lexicon
from ..realization.prompts import Prompt
from ..text import CACHED
from .scenes import Kind, Scene, plain_label

ACT = "inform"
# The slots of the labels that the lexicon lists, and of all others.
LISTED, UNLISTED = "object", "label"
# A prompt has the largest kinds, and those that are required.
_MOST_KINDS, _MOST_VECTORS = 8, 4
_COUNTS = ("a", "two", "three", "many")
# Kinds that cover less of the image come after a word that says so.
_SMALL, _SMALL_MARK = 0.02, "near"


def caption_lexicon(files: Iterable[Path] = ()) -> Lexicon:
    return load_lexicon("en", [packaged_lexicon("coco"), *files])


class Labels:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self._listed = domain.lexicon.slot(LISTED).values
        phrases = (p for label in self._listed for p in domain.value_phrases(LISTED, label))
        spaced = [*(phrase for phrase in phrases if " " in phrase), *self._listed]
        # Some label sets leave out the spaces: pottedplant.
        self._spellings = {phrase.lower().replace(" ", ""): phrase for phrase in spaced}
        self.name = lru_cache(CACHED)(self._name)

    def _name(self, label: str) -> str:
        words = plain_label(label)
        return self._spellings.get(words.replace(" ", ""), words)

    def kinds(self, scene: Scene) -> list[Kind]:
        """Largest first."""
        found = defaultdict(list)
        for each in sorted(scene.objects, key=lambda each: (-each.area, each.label, each.box)):
            found[self.name(each.label)].append(each)
        kinds = [Kind(label, tuple(objects)) for label, objects in found.items()]
        return sorted(kinds, key=lambda kind: -kind.area)

    def mr(self, labels: Iterable[str]) -> MR:
        slots = {label: LISTED if label in self._listed else UNLISTED for label in sorted(labels)}
        items = [Item(ACT, slot, label, literal=True) for label, slot in slots.items()]
        return MR(tuple(items) or (Item(ACT),))

    def mentioned(self, labels: Iterable[str], text: str) -> set[str]:
        return {each.constraint.value for each in self.domain.read(self.mr(labels), text).mentions}

    def prompt(self, kinds: Sequence[Kind], required: Sequence[str], vectors: bool) -> Prompt:
        """Each kind once, after its count: "two zebra near a bird". Only flags mark constraints."""
        mr = self.mr(required)
        owners = {
            c.value: i for i, c in enumerate(self.domain.tracker(mr).constraints, 1) if c.ways
        }
        for label in set(required) - set(owners):
            raise InputError(f"'{label}' cannot be the name of an object.")
        known = {kind.label for kind in kinds}
        shown = [Kind(label) for label in required if label not in known]
        shown += [kind for i, kind in enumerate(kinds) if i < _MOST_KINDS or kind.label in required]
        rows: list[tuple[str, int, bytes]] = []
        marked = False
        for kind in shown:
            if kind.objects and kind.area < _SMALL and not marked:
                rows.append((_SMALL_MARK, 0, b""))
                marked = True
            seen = [vector for each in kind.prominent for vector in each.vectors if vectors]
            count = _COUNTS[min(max(len(kind.prominent), 1), len(_COUNTS)) - 1]
            rows.append((count, 0, b""))
            rows.append((kind.label, owners.get(kind.label, 0), b"".join(seen[:_MOST_VECTORS])))
        words, own, packed = zip(*rows, strict=True)
        return Prompt(mr, tuple((each,) for each in words), own, packed)
