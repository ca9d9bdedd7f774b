"""The model folder: model.json and one safetensors file. Loading runs no code from it."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any

import safetensors.torch
import torch
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from torch import nn

from ..corpora.writing import write_whole
from ..decoding.generator import Generator
from ..errors import InputError, explain
from ..mentions import Domain, Lexicon
from ..models.build import build_member
from ..models.form_model import FormModel
from ..models.inventory import Inventory
from ..models.network import Ensemble, Network, best_device
from ..models.tgen import Reranker
from ..realization.lexicalizers import FrequentForm
from ..realization.vocabulary import Vocabulary
from ..settings import Settings
from .examples import MAX_WORDS

FORMAT = 1
MANIFEST = "model.json"


class _Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int = Field(ge=1)
    settings: Settings
    weights_sha256: str = Field(pattern="^[0-9a-f]{64}$")
    # Each part's dev cost after each epoch.
    curves: dict[str, list[float]]
    features: list[str]
    acts: list[list[str]]
    placeholder_sizes: dict[str, Annotated[int, Field(ge=1, le=MAX_WORDS)]]
    followers: dict[str, list[str]]
    templates: list[int]
    tokens: list[str]
    table: dict[str, dict[str, str]]
    form_counts: dict[str, dict[str, int]]
    # The words and the features of the lexicalizer's language model.
    form_model: tuple[list[str], list[str]] | None
    reranker_labels: list[str] | None
    lexicon: Lexicon


def save_model(generator: Generator, folder: Path) -> None:
    """An earlier model stays whole until the one rename that puts the new one in its place."""
    parts = _parts(generator.network, generator.form_model, generator.reranker)
    weights = safetensors.torch.save({k: v.cpu() for k, v in parts.state_dict().items()})
    form_model = generator.form_model
    manifest = _Manifest(
        format=FORMAT,
        settings=generator.settings,
        weights_sha256=hashlib.sha256(weights).hexdigest(),
        curves=generator.curves,
        features=list(generator.inventory.features),
        acts=[list(acts) for acts in generator.inventory.acts],
        placeholder_sizes=dict(generator.inventory.sizes),
        followers={word: list(each) for word, each in generator.inventory.followers.items()},
        templates=sorted(generator.inventory.templates),
        tokens=list(generator.vocabulary.tokens),
        table=generator.vocabulary.table,
        form_counts=generator.frequent.counts,
        form_model=(form_model.words, form_model.features) if form_model else None,
        reranker_labels=generator.reranker.labels if generator.reranker else None,
        lexicon=generator.domain.lexicon,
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
        weights = _weights_file(folder, manifest).read_bytes()
        if hashlib.sha256(weights).hexdigest() != manifest.weights_sha256:
            raise ValueError("the weights do not match their checksum")
        settings, labels = manifest.settings, manifest.reranker_labels
        if settings.members * settings.decoder_layers * settings.width**2 > len(weights):
            raise ValueError("the settings describe a larger network than the weights hold")
        vocabulary = Vocabulary(manifest.tokens, manifest.table)
        inventory = Inventory(
            manifest.features,
            manifest.acts,
            manifest.placeholder_sizes,
            manifest.followers,
            frozenset(manifest.templates),
        )
        with torch.random.fork_rng([]):  # Loading leaves the caller's random numbers alone.
            members = [
                build_member(settings, inventory, vocabulary) for _ in range(settings.members)
            ]
            form_model = FormModel(*manifest.form_model) if manifest.form_model else None
            reranker = Reranker(len(vocabulary.tokens), labels) if labels else None
        network = Ensemble(members)
        _parts(network, form_model, reranker).load_state_dict(safetensors.torch.load(weights))
        words = vocabulary.spellings
    except ValidationError as error:
        raise InputError(f"The model in {folder} is damaged: {explain(error)}.") from error
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"The model in {folder} is damaged: {cause}") from error
    return Generator(
        settings,
        Domain(manifest.lexicon.merged(extra) if extra else manifest.lexicon, words),
        vocabulary,
        inventory,
        network.to(best_device()),
        FrequentForm(manifest.form_counts),
        form_model,
        reranker,
        manifest.curves,
    )


def _read_manifest(folder: Path) -> _Manifest:
    data: Any = json.loads((folder / MANIFEST).read_bytes())
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"The model in {folder} has format {version}, which is newer than this cznlg's "
            f"{FORMAT}. Upgrade cznlg to use it."
        )
    return _Manifest.model_validate(data)


def _parts(network: Network, form_model: FormModel | None, reranker: Reranker | None) -> nn.Module:
    parts = {"network": network, "forms": form_model, "reranker": reranker}
    return nn.ModuleDict({name: part for name, part in parts.items() if part})


def _weights_file(folder: Path, manifest: _Manifest) -> Path:
    return folder / f"weights-{manifest.weights_sha256[:12]}.safetensors"
