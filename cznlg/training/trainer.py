"""From a corpus to a trained generator."""

import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from ..corpora import Corpus, Row
from ..decoding.generator import Generator, Inventory
from ..errors import InputError
from ..mentions import Domain, Lexicon
from ..mentions.lexicon import act_name
from ..models.build import build_member
from ..models.network import Ensemble, Network, best_device
from ..realization.delexicalize import delexicalize_mr
from ..realization.lexicalizers import FrequentForm
from ..realization.sources import Sources
from ..realization.vocabulary import Vocabulary, Word
from ..settings import Settings
from ..text import tokenize
from .batches import Epochs, Pair, Tensors, capped
from .examples import Example, attested_forms, make_examples, target_words, unspoken_slots
from .form_training import train_form_model
from .loop import Schedule, fit
from .recombine import Recombiner

_SMOOTHING, _AVERAGING = 0.05, 0.15


@dataclass(frozen=True)
class Prepared:
    domain: Domain
    train: list[Example]
    recombined: list[Example]
    dev: list[Example]


def train_generator(
    corpus: Corpus, lexicon: Lexicon, settings: Settings, work: Path, progress: bool = True
) -> Generator:
    """`work` keeps the checkpoints from which an interrupted run resumes."""
    data = prepare(corpus, lexicon, settings, progress)
    sources = Sources(data.domain, settings)
    real, extra, dev = (
        [Pair(sources(each.mr), tuple(target_words(sources, each))) for each in examples]
        for examples in (data.train, data.recombined, data.dev)
    )
    vocabulary = _vocabulary(
        [w for pair in real + extra for w in pair.words], data.domain, settings
    )
    domain = Domain(data.domain.lexicon, vocabulary.spellings)
    inventory = Inventory(
        sorted({f for pair in real + extra for item in pair.source.features for f in item}),
        sorted({tuple(map(act_name, each.mr.acts)) for each in data.train}),
    )
    train, held_out = (Tensors(p, domain, vocabulary, inventory) for p in (real + extra, dev))
    chances = _chances(real, extra, settings)
    members, curves = [], {}
    for number in range(1, settings.members + 1):
        seed = settings.seed * 100 + number
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            member = build_member(settings, len(inventory.features) + 1, len(vocabulary.tokens))
        name = f"generator-{number}"
        label = f"Generator {number}/{settings.members}"
        epochs = Epochs([len(each) for each in train.tokens], chances, settings.batch, seed)
        curves[name] = _fit_member(
            member.to(best_device()),
            train,
            held_out,
            epochs,
            settings,
            work / f"{name}.pt",
            label,
            progress,
        )
        members.append(member)
    form_model = None
    if settings.lexicalizer == "rnnlm":
        form_model, curves["lexicalizer"] = train_form_model(
            data.domain, data.train, data.dev, settings.seed, work / "lexicalizer.pt", progress
        )
    frequent = FrequentForm.count(word for each in data.train for word in each.words)
    parts = (vocabulary, inventory, Ensemble(members), frequent, form_model)
    return Generator(settings, domain, *parts, curves)


def prepare(corpus: Corpus, lexicon: Lexicon, settings: Settings, progress: bool) -> Prepared:
    def say(message: str) -> None:
        if progress:
            print(message, file=sys.stderr)

    words = {token for row in corpus.train + corpus.dev for token in tokenize(row.text)}
    if settings.detectors:
        lexicon = lexicon.with_detectors(settings.detectors)
    unspoken = unspoken_slots(Domain(lexicon, words), corpus.train)
    for slot in unspoken.slots:
        say(
            f"The texts do not spell out '{slot}', so it is not checked. A lexicon can list its words."
        )
    domain = Domain(lexicon.merged(unspoken), words)
    rows, dev_rows = (corpus.train, corpus.dev) if corpus.dev else _split(domain, corpus.train)
    tagged = settings.mode == "lemma-tag"
    train, left_out = make_examples(domain, rows, tagged, settings.clean)
    if left_out:
        numbers = ", ".join(str(row.number) for row in left_out[:10]) + ", ..." * (
            len(left_out) > 10
        )
        say(
            f"Left out {len(left_out)} of {len(rows)} rows that add or contradict a fact "
            f"({numbers}). `cznlg check-slots` says why."
        )
    if not train:
        raise InputError(
            f"{rows[0].source}: every row adds or contradicts a fact; see `cznlg check-slots`."
        )
    dev = make_examples(domain, dev_rows, tagged, settings.clean)[0] or train
    domain = Domain(domain.lexicon.merged(attested_forms(domain, train)), words)
    recombined = []
    if settings.augment:
        recombined = Recombiner(domain, train, settings.seed).recombined(2 * len(train))
    return Prepared(domain, train, recombined, dev)


def _split(domain: Domain, rows: Sequence[Row]) -> tuple[Sequence[Row], Sequence[Row]]:
    """Hold out a tenth of the rows, but never the only example of an MR."""
    seen, spare = set(), []
    for row in rows:
        if (mr := delexicalize_mr(domain, row.mr)) in seen:
            spare.append(row)
        seen.add(mr)
    dev = set(random.Random(0).sample(spare, min(len(spare), len(rows) // 10)))
    return [row for row in rows if row not in dev], [row for row in rows if row in dev]


def _vocabulary(words: list[Word], domain: Domain, settings: Settings) -> Vocabulary:
    if settings.mode == "word-forms":
        return Vocabulary.of_forms(words)

    def inflected() -> Iterator[Word]:
        for lemma, text in sorted({(word.lemma, word.text) for word in words}):
            for form in domain.inflector.morphology.paradigm(lemma, text):
                yield Word(form.text, lemma, form.tag)

    return Vocabulary.of_lemmas(words, inflected())


def _chances(real: list[Pair], extra: list[Pair], settings: Settings) -> list[float]:
    """Real rows come first: recombined ones only fill what room their MR has left."""
    cap = settings.rows_per_mr
    own = capped([pair.source for pair in real], cap)
    shared = capped([pair.source for pair in real + extra], cap / 2)[len(real) :]
    scale = min(1.0, settings.augment * sum(own) / max(sum(shared), 1))
    return own + [chance * scale for chance in shared]


def _fit_member(
    member: Network,
    train: Tensors,
    dev: Tensors,
    epochs: Epochs,
    settings: Settings,
    checkpoint: Path,
    label: str,
    progress: bool,
) -> list[float]:
    def loss_at(model: Network, epoch: int, step: int) -> Tensor:
        # Dividing by rows, not tokens, keeps a token's weight the same in short and long batches.
        return train.loss(model, epochs.batches(epoch)[step], _SMOOTHING) / settings.batch / 10

    schedule = Schedule(
        settings.epochs, epochs.steps, settings.learning_rate, epochs.seed, averaging=_AVERAGING
    )
    return fit(member, loss_at, dev.mean_loss, schedule, checkpoint, label, progress)
