"""The model folder: model.json and one safetensors file. Loading runs no code from it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import safetensors.torch
import torch
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..corpora.writing import write_whole
from ..decoding.generator import Generator
from ..decoding.templates import TemplateGenerator
from ..errors import InputError, explain
from ..mentions import Domain, Lexicon
from ..models.build import build_member
from ..models.form_model import FormModel
from ..models.inventory import Inventory
from ..models.network import Ensemble, Network, best_device
from ..models.selector import Selector, SelectorShape
from ..models.shape import Shape
from ..models.tgen import Reranker
from ..models.transformer import Transformer
from ..realization.lexicalizers import FrequentForm
from ..realization.vocabulary import Vocabulary
from ..settings import Settings
from .examples import MAX_WORDS
from .look_ahead import MANIFEST as MANIFEST

# Format 2 adds T5 models and settings to format 1, and format 3 caption models and the later
# fields of T5's shape. Each reads the earlier ones as they are.
FORMAT = 3


class _Pretrained(BaseModel):
    model_config = ConfigDict(extra="forbid")

    shape: Shape
    # As the tokenizers library saves it.
    tokenizer: str
    start: int
    end: int
    # The words of the corpus, among which the lemma detectors look for a value's forms.
    words: list[str]


class _Captions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    selector: SelectorShape
    # The detector whose vectors the model reads.
    detector: str = ""


class _Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int = Field(ge=1)
    settings: Settings
    weights_sha256: str = Field(pattern="^[0-9a-f]{64}$")
    # Each part's dev cost after each epoch.
    curves: dict[str, list[float]]
    features: list[str]
    acts: list[list[str]]
    lexicon: Lexicon
    pretrained: _Pretrained | None = None
    captions: _Captions | None = None
    # The rest is for models that write templates.
    placeholder_sizes: dict[str, Annotated[int, Field(ge=1, le=MAX_WORDS)]] = {}
    followers: dict[str, list[str]] = {}
    templates: list[int] = []
    tokens: list[str] = []
    table: dict[str, dict[str, str]] = {}
    form_counts: dict[str, dict[str, int]] = {}
    # The words and the features of the lexicalizer's language model.
    form_model: tuple[list[str], list[str]] | None = None
    reranker_labels: list[str] | None = None


def save_model(generator: Generator, folder: Path) -> None:
    """An earlier model stays whole until the one rename that puts the new one in its place."""
    inventory = generator.inventory
    if isinstance(generator, TemplateGenerator):
        forms, reranker = generator.form_model, generator.reranker
        parts = _parts(generator.network, forms, reranker)
        own: dict[str, Any] = {
            "tokens": generator.vocabulary.tokens,
            "table": generator.vocabulary.table,
            "form_counts": generator.frequent.counts,
            "form_model": (forms.words, forms.features) if forms else None,
            "reranker_labels": reranker.labels if reranker else None,
        }
    else:
        from ..decoding.texts import TextGenerator

        assert isinstance(generator, TextGenerator)
        parts, words = _parts(generator.network, selector=generator.selector), generator.vocabulary
        spelling = {"tokenizer": words.tokenizer.to_str(), "start": words.start, "end": words.end}
        own = {
            "pretrained": {
                "shape": generator.network.shape,
                "words": sorted(generator.domain.words),
                **spelling,
            }
        }
        if generator.selector:
            own["captions"] = {"selector": generator.selector.shape, "detector": generator.detector}
    # Copied, as safetensors refuses the tables that layers share.
    tensors = {name: each.cpu().clone() for name, each in parts.state_dict().items()}
    weights = safetensors.torch.save(tensors)
    manifest = _Manifest(
        format=FORMAT,
        settings=generator.settings,
        weights_sha256=hashlib.sha256(weights).hexdigest(),
        curves=generator.curves,
        features=list(inventory.features),
        acts=[list(acts) for acts in inventory.acts],
        placeholder_sizes=dict(inventory.sizes),
        followers={word: list(each) for word, each in inventory.followers.items()},
        templates=sorted(inventory.templates),
        lexicon=generator.domain.lexicon,
        **own,
    )
    current = _weights_file(folder, manifest)
    write_whole(current, weights)
    write_whole(folder / MANIFEST, manifest.model_dump_json().encode())
    for file in folder.glob("weights-" + "[0-9a-f]" * 12 + ".safetensors"):
        if file != current:
            file.unlink()


def load_model(folder: Path, extra: Lexicon | None = None) -> Generator:
    """`extra` is laid over the model's own lexicon."""
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"{folder} is not a model folder: it has no {MANIFEST}. Make one with `cznlg train`."
        )
    try:
        manifest = _read_manifest(folder)
        with _weights_file(folder, manifest).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != manifest.weights_sha256:
                raise ValueError("the weights do not match their checksum")
        weights = safetensors.torch.load_file(_weights_file(folder, manifest))
        lexicon = manifest.lexicon.merged(extra) if extra else manifest.lexicon
        inventory = Inventory(
            manifest.features,
            manifest.acts,
            manifest.placeholder_sizes,
            manifest.followers,
            frozenset(manifest.templates),
        )
        common = {"settings": manifest.settings, "inventory": inventory, "curves": manifest.curves}
        if manifest.pretrained:
            return _text_generator(manifest.pretrained, manifest.captions, weights, lexicon, common)
        return _template_generator(manifest, weights, lexicon, common)
    except ValidationError as error:
        raise InputError(f"The model in {folder} is damaged: {explain(error)}.") from error
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"The model in {folder} is damaged: {cause}") from error


def _template_generator(
    manifest: _Manifest, weights: dict[str, Tensor], lexicon: Lexicon, common: dict[str, Any]
) -> Generator:
    settings, labels = manifest.settings, manifest.reranker_labels
    vocabulary, inventory = Vocabulary(manifest.tokens, manifest.table), common["inventory"]
    with _unfilled():
        members = [build_member(settings, inventory, vocabulary) for _ in range(settings.members)]
        form_model = FormModel(*manifest.form_model) if manifest.form_model else None
        reranker = Reranker(len(vocabulary.tokens), labels) if labels else None
    network = Ensemble(members)
    _parts(network, form_model, reranker).load_state_dict(weights, assign=True)
    return TemplateGenerator(
        domain=Domain(lexicon, vocabulary.spellings),
        network=network.to(best_device()),
        vocabulary=vocabulary,
        frequent=FrequentForm(manifest.form_counts),
        form_model=form_model,
        reranker=reranker,
        **common,
    )


def _text_generator(
    saved: _Pretrained,
    captions: _Captions | None,
    weights: dict[str, Tensor],
    lexicon: Lexicon,
    common: dict[str, Any],
) -> Generator:
    from tokenizers import Tokenizer

    from ..decoding.texts import TextGenerator
    from ..realization.subwords import Subwords

    if saved.shape.encoder_layers + saved.shape.decoder_layers > len(weights):
        raise ValueError("the settings describe a larger network than the weights hold")
    with _unfilled():
        network = Transformer(saved.shape)
        selector = Selector(captions.selector) if captions else None
    _parts(network, selector=selector).load_state_dict(weights, assign=True)
    try:
        vocabulary = Subwords(Tokenizer.from_str(saved.tokenizer), saved.start, saved.end)
    except Exception as error:  # The library raises no narrower kind.
        raise ValueError(f"its tokenizer cannot be read: {error}") from error
    return TextGenerator(
        domain=Domain(lexicon, saved.words),
        network=network.to(best_device()),
        vocabulary=vocabulary,
        selector=selector.eval() if selector else None,
        detector=captions.detector if captions else "",
        **common,
    )


class _NoInitialWeights(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__module__", "") == nn.init.__name__:
            return args[0] if args else kwargs["tensor"]
        # On the meta device randn is written in Python, and imports sympy: 0.4 s.
        return (torch.empty if func is torch.randn else func)(*args, **kwargs or {})


@contextmanager
def _unfilled() -> Iterator[None]:
    """Networks made here take no memory or random numbers until saved weights are assigned."""
    with torch.device("meta"), _NoInitialWeights():
        yield


def _read_manifest(folder: Path) -> _Manifest:
    data: Any = json.loads((folder / MANIFEST).read_bytes())
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"The model in {folder} has format {version}, which is newer than this cznlg's "
            f"{FORMAT}. Upgrade cznlg to use it."
        )
    return _Manifest.model_validate(data)


def _parts(
    network: Network,
    form_model: FormModel | None = None,
    reranker: Reranker | None = None,
    selector: Selector | None = None,
) -> nn.Module:
    parts = {"network": network, "forms": form_model, "reranker": reranker, "selector": selector}
    return nn.ModuleDict({name: part for name, part in parts.items() if part})


def _weights_file(folder: Path, manifest: _Manifest) -> Path:
    return folder / f"weights-{manifest.weights_sha256[:12]}.safetensors"
