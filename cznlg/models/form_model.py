"""The lexicalizer's bidirectional RNN language model.

It predicts each word from both sides. A value's form is scored through its features, so that what
is learnt of Ananta's locative holds for a name that training never saw.
"""

from collections.abc import Sequence
from functools import lru_cache

import torch
from torch import Tensor, nn

from ..morphology import Form
from ..realization.lexicalizers import Choice, FrequentForm, form_key
from ..text import CACHED
from .dropout import Dropout
from .recurrent import BiLSTM

SIZE = 50
UNKNOWN, EDGE = 0, 1
# The first features name the form itself, and are sometimes hidden in training.
OWN_FEATURES = 2


def form_features(slot: str, form: Form) -> tuple[str, ...]:
    pos, gender, number, case = form.tag[:1], form.tag[2:3], form.tag[3:4], form.tag[4:5]
    return (
        f"form {form_key(form.text)}",
        f"lemma {form_key(form.lemma)}",
        f"kind {slot} {form.tag[:2]}",
        f"case {pos}{case}",
        f"number {slot} {pos}{number}{case}",
        # A noun's gender is its own, and says nothing of where it fits.
        f"agreement {pos}{gender if pos == 'A' else ''}{number}{case}",
        f"base {slot} {form.text == form.lemma}",
    )


class FormModel(nn.Module):
    def __init__(self, words: Sequence[str], features: Sequence[str]) -> None:
        super().__init__()
        self.words, self.features = list(words), list(features)
        self._word_ids = {word: i for i, word in enumerate(words, EDGE + 1)}
        self._feature_ids = {feature: i for i, feature in enumerate(features, UNKNOWN + 1)}
        self.embed = nn.Embedding(len(words) + 2, SIZE)
        self.read = BiLSTM(SIZE, SIZE)
        self.drop = Dropout(0.25)
        self.predict = nn.Linear(2 * SIZE, len(words) + 2)
        # The last column is a bias.
        self.describe = nn.Embedding(len(features) + 1, 2 * SIZE + 1, padding_idx=UNKNOWN)
        nn.init.zeros_(self.describe.weight)

    def word_ids(self, template: Sequence[str]) -> list[int]:
        return [EDGE, *(self._word_ids.get(word.lower(), UNKNOWN) for word in template), EDGE]

    def feature_ids(self, forms: Sequence[tuple[str, ...]]) -> Tensor:
        return torch.tensor([self.ids_of(form) for form in forms])

    def ids_of(self, features: tuple[str, ...]) -> tuple[int, ...]:
        return tuple([self._feature_ids.get(each, UNKNOWN) for each in features])

    def contexts(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """[batch, words + 2] -> [batch, words, 2 * SIZE]: what stands either side of each word."""
        before, after = self.read(self.drop(self.embed(ids)), lengths)
        both: Tensor = self.drop(torch.cat([before[:, :-2], after[:, 2:]], -1))
        return both

    def scores(self, contexts: Tensor, features: Tensor) -> Tensor:
        """[placeholders, 2 * SIZE] and [forms, features] -> [placeholders, forms]."""
        forms: Tensor = self.describe(features).sum(-2)
        return contexts @ forms[:, :-1].T + forms[:, -1]


class LikeliestForm:
    """The lexicalizer. A text that has several readings has the sum of their chances.

    Once grammar has settled the case, what is left is mostly a choice of synonyms, which a `prior`
    of their counts steadies.
    """

    def __init__(self, model: FormModel, prior: FrequentForm | None = None) -> None:
        self.prior = prior
        self.model = model.cpu().eval()
        self._contexts = lru_cache(256)(self._read)
        # Names that training never saw have the same features, and so share their chances.
        self._chances = lru_cache(CACHED)(self._weigh)

    def _read(self, template: tuple[str, ...]) -> Tensor:
        ids = self.model.word_ids(template)
        return self.model.contexts(torch.tensor([ids]), torch.tensor([len(ids)]))[0]

    @torch.inference_mode()
    def _weigh(
        self, template: tuple[str, ...], position: int, forms: tuple[tuple[int, ...], ...]
    ) -> list[float]:
        context = self._contexts(template)[position, None]
        return self.model.scores(context, torch.tensor(forms))[0].softmax(0).tolist()

    def __call__(self, choice: Choice) -> Form:
        ids = [self.model.ids_of(form_features(choice.filler.slot, f)) for f in choice.forms]
        chances = self._chances(choice.template, choice.position, tuple(ids))
        if self.prior:
            counts = (self.prior.times(choice, form) for form in choice.forms)
            chances = [p * (count + 0.5) for p, count in zip(chances, counts, strict=True)]
        totals: dict[str, float] = {}
        for form, chance in zip(choice.forms, chances, strict=True):
            totals[form.text] = totals.get(form.text, 0) + chance
        ranked = zip(choice.forms, chances, strict=True)
        return max(ranked, key=lambda pair: (totals[pair[0].text], pair[1]))[0]
