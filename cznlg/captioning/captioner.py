"""From scenes to finished, checked captions."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..decoding.outputs import Said
from ..decoding.texts import TextGenerator
from ..errors import InputError
from ..realization.prompts import Prompt
from .labels import Labels
from .scenes import Scene, vector_size
from .selection import pick
from .writer import Writer

MOST_REQUIRED = 8


@dataclass(frozen=True, slots=True)
class Caption:
    """`problem` names the image, and says why there is no text, or what the text misses."""

    scene: Scene
    text: str = ""
    # The labels that the text had to name: the user's, or else the selector's.
    required: tuple[str, ...] = ()
    mentions: tuple[Said, ...] = ()
    problem: str = ""
    # Whether the problem is in the input, as with a damaged file, and not in the result.
    refused: bool = False

    @property
    def ok(self) -> bool:
        return not self.problem


class Captioner:
    def __init__(self, generator: TextGenerator) -> None:
        self.generator, self.labels = Writer.of(generator), Labels(generator.domain)

    def caption(self, scenes: Sequence[Scene]) -> list[Caption]:
        """One for each scene, in order. A bad scene gets a `problem`, and spoils no other."""
        planned = [self._plan(scene) for scene in scenes]
        found = self.generator.candidates(prompt for _, prompt in planned if prompt)
        captions = []
        for caption, prompt in planned:
            if prompt:
                output = self.generator.finish(prompt.mr, found[prompt])[0]
                said = {each.value for each in output.mentions}
                missing = [f"missing {label}" for label in caption.required if label not in said]
                problem = "; ".join(output.problems or missing)
                problem = problem and f"{caption.scene.name}: {problem}"
                caption = Caption(
                    caption.scene, output.text, caption.required, output.mentions, problem
                )
            captions.append(caption)
        return captions

    def required(self, names: Sequence[str]) -> tuple[str, ...]:
        """The user's names as labels. Raises InputError for any that the model cannot be given."""
        listed = (name for each in names for name in each.strip(", ").split(","))
        labels = tuple(dict.fromkeys(map(self.labels.name, listed)))
        if len(labels) > MOST_REQUIRED:
            raise InputError(f"{len(labels)} objects are required; the limit is {MOST_REQUIRED}.")
        if labels:
            self.generator.rows(self.labels.prompt([], labels, False))
        return labels

    def _plan(self, scene: Scene) -> tuple[Caption, Prompt | None]:
        generator, size = self.generator, self.generator.vector_size
        if not (scene.objects or scene.require):
            return Caption(scene, problem=f"{scene.name}: no object was detected"), None
        try:
            if size and (given := vector_size([scene])) not in (0, size):
                raise InputError(f"its vectors have {given} numbers, and the model reads {size}")
            for each in (o for o in scene.objects if not all(0 <= x <= 1 for x in o.box)):
                raise InputError(f"the box {each.box} is not in shares of the image, from 0 to 1")
            kinds = self.labels.kinds(scene)
            # An object that the tokenizer cannot spell is passed over, unless all are such.
            kinds = [kind for kind in kinds if generator.vocabulary.spell(kind.label)] or kinds
            required = self.required(scene.require) or tuple(pick(generator, kinds))
            prompt = self.labels.prompt(kinds, required, bool(size))
            generator.rows(prompt)
        except InputError as error:
            return Caption(scene, problem=f"{scene.name}: {error}", refused=True), None
        return Caption(scene, required=required), prompt
