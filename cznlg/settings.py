"""Every setting of training and decoding, with its default."""

from collections.abc import Iterable
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .errors import InputError, explain, unknown

MAX_WIDTH = 1000
FlagKind = Literal["full", "static", "merged", "scalar", "shared"]
Precision = Literal["auto", "fp32", "bf16", "int8"]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    def changed(self, **changes: Any) -> Self:
        """A checked copy. A change of None is no change."""
        given = {name: value for name, value in changes.items() if value is not None}
        for name in given.keys() - type(self).model_fields.keys():
            raise unknown("setting", name, type(self).model_fields)
        try:
            return self.model_validate(self.model_dump() | given)
        except ValidationError as error:
            raise InputError(f"Bad setting {explain(error)}.") from error


class Decoding(_Settings):
    """The settings that can still be changed once a model is trained."""

    guard: bool = True
    # "consensus" draws `beam` texts and takes the one most like the others; "beam" the likeliest.
    # "grid" and "constrained" are the baselines that keep a beam for each stage of the constraints.
    # "panel" adds the likeliest texts to those drawn, and suits corpora with several references.
    search: Literal["consensus", "panel", "beam", "grid", "constrained"] = "consensus"
    beam: int = Field(default=64, ge=1, le=MAX_WIDTH)
    lexicalizer: Literal["random", "frequent", "rnnlm"] = "rnnlm"
    # Whether the language's grammar narrows each value's forms and mends the words around it.
    grammar: bool = True
    # Of a pretrained model's matrix products; "auto" is the fastest that the hardware has.
    precision: Precision = "auto"


class Settings(Decoding):
    # "mf", "tgen", or a T5 model's hub name or folder.
    model: str = Field(default="mf", min_length=1)
    # With a T5: take only its tokenizer and design, and train a network of the size given below.
    scratch: bool = False
    # With a T5: it writes the corpus's and the input's tokens and this many others; 0 for all.
    shortlist: int = Field(default=4096, ge=0)
    mode: Literal["word-forms", "lemma-tag"] = "word-forms"
    seed: int = Field(default=1, ge=0, lt=2**31)
    flags: bool = True
    # The others are the paper's ablations.
    flag_kind: FlagKind = "full"
    # Whether the decoder writes placeholders, and whether the encoder also sees their values.
    delexicalize: bool = True
    input: Literal["delexicalized", "lexicalized"] = "delexicalized"
    # Detectors for all slots, in place of the lexicon's own choice.
    detectors: tuple[str, ...] = ()

    # The share of the training rows that is used.
    share: float = Field(default=1.0, gt=0, le=1)
    # Made rows in an epoch for each real one: from parts of real rows, and from lexicon patterns.
    recombined: float = Field(default=0.6, ge=0, le=10)
    composed: float = Field(default=0.5, ge=0, le=10)
    # The most rows of one delexicalized MR in an epoch; 0 for all of them.
    rows_per_mr: int = Field(default=80, ge=0)
    # Whether rows that add or contradict a fact are left out.
    clean: bool = True

    members: int = Field(default=4, ge=1, le=16)
    width: int = Field(default=128, ge=8, le=2048, multiple_of=8)
    encoder_layers: int = Field(default=1, ge=0, le=24)
    decoder_layers: int = Field(default=3, ge=1, le=24)
    dropout: float = Field(default=0.15, ge=0, lt=1)
    epochs: int = Field(default=12, ge=1)
    # A small corpus is passed over more than once in an epoch, to get this many updates.
    fewest_steps: int = Field(default=30, ge=1)
    batch: int = Field(default=32, ge=1)
    learning_rate: float = Field(default=3e-3, gt=0, le=1)
    smoothing: float = Field(default=0.0, ge=0, lt=1)
    # The weights kept are a running mean over about this share of all steps.
    averaging: float = Field(default=0.15, ge=0, le=1)
    # What picks the best epoch on dev.
    validation: Literal["loss", "bleu"] = "loss"

    @property
    def pretrained(self) -> bool:
        return self.model not in ("mf", "tgen")

    @property
    def decoding(self) -> Decoding:
        return Decoding(**{name: getattr(self, name) for name in Decoding.model_fields})


PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "fast": {"members": 1, "beam": 12},
    "fastest": {"members": 1, "search": "beam", "beam": 3},
    # For tens of thousands of rows with several texts for each MR, as E2E has.
    "large": {
        "search": "panel",
        "beam": 80,
        "members": 2,
        "epochs": 8,
        "rows_per_mr": 2,
        "batch": 64,
        "dropout": 0.1,
        "recombined": 0.2,
    },
}
# The paper's system, with none of this package's additions.
_TGEN = {
    **dict.fromkeys(("flags", "guard", "grammar", "clean"), False),
    **dict.fromkeys(("recombined", "composed", "rows_per_mr", "smoothing", "averaging"), 0),
    "search": "beam",
    "beam": 20,
    "members": 1,
    "width": 200,
    "dropout": 0.5,
    "epochs": 20,
    "batch": 20,
    "learning_rate": 5e-3,
    "validation": "bleu",
}
# T5 writes the finished text itself. One pass over a corpus leaves no time to overfit it.
_PRETRAINED = {
    **dict.fromkeys(("delexicalize", "clean"), False),
    **dict.fromkeys(("recombined", "composed", "rows_per_mr", "averaging", "dropout"), 0),
    "search": "beam",
    "beam": 5,
    "members": 1,
    "epochs": 1,
    "fewest_steps": 200,
    "learning_rate": 1e-3,
}
# The paper's Transformer with 3 layers, at half its width.
_SCRATCH = {"width": 256, "encoder_layers": 3, "decoder_layers": 3, "fewest_steps": 600}
_NOT_FOR_PRETRAINED = ("mode", "delexicalize", "input", "members", "recombined", "composed")


def preset(name: str = "default", large: bool = False, /, **changes: Any) -> Settings:
    """With `large`, the named preset is laid over the one for large corpora."""
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    # Lemmas and tags double a text's length, so half the networks fit in the same time.
    base = ({"members": 2} if changes.get("mode") == "lemma-tag" else {}) | PRESETS[name]
    base = (PRESETS["large"] if large else {}) | base
    if changes.get("model") == "tgen":
        base |= _TGEN
    if (asked := Settings().changed(**changes)).pretrained:
        usual = Settings().changed(**_PRETRAINED | (_SCRATCH if asked.scratch else {}))
        chosen = usual.changed(**changes)
        for setting in _NOT_FOR_PRETRAINED:
            if getattr(chosen, setting) != getattr(usual, setting):
                raise InputError(f"The setting '{setting}' is for the models mf and tgen only.")
        return chosen
    return Settings().changed(**base).changed(**changes)


def parse_assignments(
    assignments: Iterable[str], kind: type[Decoding] = Settings
) -> dict[str, Any]:
    """Read NAME=VALUE pairs as the command line gives them; lists have commas."""
    changes: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"A setting is written NAME=VALUE, not '{assignment}'.")
        if (name := name.replace("-", "_")) not in kind.model_fields:
            raise unknown("setting", name, kind.model_fields)
        changes[name] = value.split(",") if name == "detectors" else value
    return changes
