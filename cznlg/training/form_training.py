"""Training the lexicalizer's language model."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from ..mentions import Domain
from ..models.form_model import OWN_FEATURES, UNKNOWN, FormModel, form_features
from ..realization.lexicalizers import form_key
from ..text import placeholder
from .batches import Epochs
from .examples import Example
from .loop import Run, Schedule, fit, seeded

_EPOCHS, _BATCH, _RATE, _MOST_STEPS = 6, 64, 1e-2, 1000


class _Targets:
    """For each placeholder of each example: its position, its value's forms, and the right ones."""

    def __init__(self, domain: Domain, examples: Sequence[Example]) -> None:
        self.forms: dict[tuple[str, ...], int] = {}
        self.templates: list[list[str]] = []
        self.targets: list[list[tuple[int, Tensor, Tensor]]] = []
        for example in examples:
            slots = {placeholder(i.slot): i.slot for i in example.mr.items if i.slot}
            targets = []
            for position, word in enumerate(example.words):
                for value, text in word.said[:1]:
                    slot = slots[word.text]
                    forms = domain.inflector.forms(slot, value)
                    right = [form_key(form.text) == form_key(text) for form in forms]
                    if any(right) and not all(right):
                        ids = [
                            self.forms.setdefault(form_features(slot, f), len(self.forms))
                            for f in forms
                        ]
                        targets.append((position, torch.tensor(ids), torch.tensor(right)))
            if targets:
                self.templates.append(example.tokens)
                self.targets.append(targets)

    def bind(self, model: FormModel) -> None:
        self.words = [torch.tensor(model.word_ids(template)) for template in self.templates]
        self.features = model.feature_ids(list(self.forms))

    def losses(self, model: FormModel, rows: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Mean cross-entropy of the values' forms, and of all words."""
        words = pad_sequence([self.words[i] for i in rows], batch_first=True)
        contexts = model.contexts(words, torch.tensor([len(self.words[i]) for i in rows]))
        targets = [(place, *each) for place, i in enumerate(rows) for each in self.targets[i]]
        places, positions, ids, right = zip(*targets, strict=True)
        features = self.features
        if model.training:
            hidden = ~model.drop.keep(features[:, :1])
            own = torch.arange(features.shape[1]) < OWN_FEATURES
            features = features.masked_fill(hidden & own, UNKNOWN)
        columns = pad_sequence(list(ids), batch_first=True, padding_value=-1)
        scores = model.scores(contexts[places, positions], features).gather(1, columns.clamp(min=0))
        scores = scores.masked_fill(columns < 0, -math.inf)
        wanted = scores.masked_fill(~pad_sequence(list(right), batch_first=True), -math.inf)
        logits = model.predict(contexts).flatten(0, 1)
        language = F.cross_entropy(logits, words[:, 1:-1].flatten(), ignore_index=UNKNOWN)
        return (scores.logsumexp(1) - wanted.logsumexp(1)).mean(), language


def train_form_model(
    domain: Domain,
    train: Sequence[Example],
    dev: Sequence[Example],
    seed: int,
    run: Run,
) -> FormModel:
    """The model with the lowest dev perplexity of forms."""
    known, held_out = _Targets(domain, train), _Targets(domain, dev)
    words = sorted({token.lower() for template in known.templates for token in template})
    with seeded(seed):
        model = FormModel(words, sorted({feature for form in known.forms for feature in form}))
    if not known.targets:  # Nothing inflects, and an untrained model takes grammar's first form.
        return model
    held_out = held_out if held_out.targets else known
    known.bind(model)
    held_out.bind(model)
    epochs = Epochs([len(each) for each in known.words], [1.0] * len(known.words), _BATCH, seed)
    steps = min(epochs.steps, _MOST_STEPS // _EPOCHS)

    def loss_at(model: FormModel, epoch: int, step: int) -> Tensor:
        forms, language = known.losses(model, epochs.batches(epoch)[step])
        return forms + 0.3 * language

    def validate(model: FormModel) -> float:
        return float(held_out.losses(model, range(min(len(held_out.words), 2000)))[0])

    schedule = Schedule(_EPOCHS, steps, _RATE, seed)
    fit(model, loss_at, validate, schedule, run, "lexicalizer")
    return model
