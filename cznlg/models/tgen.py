"""TGen (Dušek and Jurčíček, 2019): an attention LSTM generator, and the classifier that reranks."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .dropout import Dropout
from .network import Network, Steps
from .recurrent import BiLSTM

RERANKER_SIZE = 50


class Seq2Seq(Network):
    """Reads each item as three tokens: its act, its slot and its value. It uses no flags."""

    def __init__(self, features: int, tokens: int, size: int, dropout: float) -> None:
        super().__init__()
        self.describe = nn.Embedding(features, size, padding_idx=0)
        self.embed = nn.Embedding(tokens, size)
        for table in (self.describe, self.embed):
            with torch.no_grad():
                table.weight *= 0.3
        self.encoder = BiLSTM(size, size // 2)
        self.decoder = nn.LSTM(size, size, batch_first=True)
        self.keys = nn.Linear(size, size, bias=False)
        self.combine = nn.Linear(2 * size, size)
        self.predict = nn.Linear(size, tokens)
        self.drop = Dropout(dropout)

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor, tuple[Tensor, Tensor]]:
        """The encoder's states [inputs, 3 * items, size], their mask, and the decoder's first."""
        features = self.describe(source)
        triples = torch.cat([features[:, :, :2], features[:, :, 2:].sum(2, keepdim=True)], 2)
        mask = source.any(-1).repeat_interleave(3, 1)
        lengths = mask.sum(1)
        rightward, leftward = self.encoder(self.drop(triples.flatten(1, 2)), lengths)
        last = rightward[torch.arange(len(source)), lengths - 1]
        summary = torch.cat([last, leftward[:, 0]], -1)[None]
        return torch.cat([rightward, leftward], -1), mask[:, None], (summary, summary)

    def attend(self, states: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        """[inputs, queries, size] -> logits."""
        context = F.scaled_dot_product_attention(states, self.keys(memory), memory, mask)
        mixed = self.combine(self.drop(torch.cat([states, context], -1))).tanh()
        logits: Tensor = self.predict(self.drop(mixed))
        return logits

    def forward(self, source: Tensor, tokens: Tensor, flags: Tensor) -> Tensor:
        memory, mask, state = self.encode(source)
        return self.attend(self.decoder(self.drop(self.embed(tokens)), state)[0], memory, mask)

    def start(self, source: Tensor, beam: int, needed: Sequence[Collection[int]] = ()) -> Steps:
        return _Steps(self, source)


class _Steps:
    tokens: Tensor | None = None

    def __init__(self, model: Seq2Seq, source: Tensor) -> None:
        self.model = model
        self.memory, self.mask, self.state = model.encode(source)

    def step(self, tokens: Tensor, flags: Tensor) -> Tensor:
        output, self.state = self.model.decoder(self.model.embed(tokens.reshape(-1, 1)), self.state)
        states = output.view(*tokens.shape, -1)
        return self.model.attend(states, self.memory, self.mask).log_softmax(-1)

    def select(self, inputs: Tensor, parents: Tensor) -> None:
        rows = (inputs[:, None] * (self.state[0].shape[1] // len(self.mask)) + parents).flatten()
        self.state = (self.state[0][:, rows], self.state[1][:, rows])
        self.memory, self.mask = self.memory[inputs], self.mask[inputs]


class Reranker(nn.Module):
    """Predicts from a text which acts and slot-value pairs it says."""

    def __init__(self, tokens: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = list(labels)
        self.embed = nn.Embedding(tokens, RERANKER_SIZE, padding_idx=0)
        self.encoder = BiLSTM(RERANKER_SIZE, RERANKER_SIZE)
        self.predict = nn.Linear(2 * RERANKER_SIZE, len(labels))

    def forward(self, texts: Sequence[Tensor]) -> Tensor:
        """A logit for each label."""
        tokens = nn.utils.rnn.pad_sequence(list(texts), batch_first=True)
        lengths = torch.tensor([len(text) for text in texts])
        states = torch.cat(self.encoder(self.embed(tokens), lengths), -1)
        padding = torch.arange(tokens.shape[1]) >= lengths[:, None]
        logits: Tensor = self.predict(states.masked_fill(padding[..., None], -1).amax(1))
        return logits

    def targets(self, labels: Sequence[frozenset[str]]) -> Tensor:
        return torch.tensor([[label in own for label in self.labels] for own in labels])

    def errors(self, texts: Sequence[Tensor], targets: Tensor) -> Tensor:
        """For each text, the number of labels on which it differs from its MR."""
        differences: Tensor = (self(texts) > 0) != targets
        return differences.sum(1)
