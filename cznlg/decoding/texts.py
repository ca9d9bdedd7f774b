"""A T5 model, which reads an MR as words and writes the finished text in subwords."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..errors import InputError
from ..meaning import MR
from ..models.network import Network
from ..models.precision import for_decoding
from ..models.selector import Selector
from ..models.transformer import Transformer
from ..realization.prompts import Prompt, prompt_of, rows_of, source_tensor, tidy
from ..realization.realizer import Realized
from ..realization.sources import Source
from ..realization.subwords import Subwords
from ..realization.vocabulary import Word
from ..text import tokenize
from ..workers import threads
from .consensus import agreement
from .generator import Generator
from .ranking import Candidate
from .search import Result
from .subword_guard import SubwordGuard

# With fewer inputs, products are too small to run at full speed.
_WORTH_HALVING = 16


@dataclass(kw_only=True)
class TextGenerator(Generator):
    network: Transformer
    vocabulary: Subwords
    # A caption model picks its own constraints, and may read one detector's vectors.
    selector: Selector | None = None
    detector: str = ""
    # By precision. Making one takes a second, so reconfigured copies share them.
    _decoders: dict[str, Network] = field(default_factory=dict, repr=False)

    @property
    def decoder(self) -> Network:
        if (wanted := self.settings.precision) not in self._decoders:
            self._decoders[wanted] = for_decoding(self.network, wanted, not self.settings.scratch)
        return self._decoders[wanted]

    @property
    def hypotheses_in_batch(self) -> int:
        """On a CPU, more only fill memory."""
        return 160 if self.network.device.type == "cpu" else 1280

    @property
    def vector_size(self) -> int:
        t5 = self.network.shape.t5
        return t5.vectors if t5 else 0

    def check_reads_mrs(self) -> None:
        if self.selector:
            raise InputError("This model reads images, and not MRs. Use `cznlg caption`.")

    def sources(self, mr: MR) -> Prompt:
        return prompt_of(self.domain, mr, len(self._acts) > 1, len(self._slots) > 1)

    def rows(self, source: Source) -> list[tuple[int, int]]:
        assert isinstance(source, Prompt)
        return rows_of(source, self.vocabulary)

    def _encode(self, sources: Sequence[Source]) -> Tensor:
        prompts, size = cast(Sequence[Prompt], sources), self.vector_size
        rows = [source_tensor(each, self.vocabulary, size) for each in prompts]
        return pad_sequence(rows, batch_first=True)

    def _search(self, batch: list[Source], width: int) -> list[list[Result]]:
        """Two threads take half each, so that one's Python runs during the other's products.

        One core does the same halves in turn, and so writes the same texts.
        """
        search, cores = super()._search, torch.get_num_threads()
        if len(batch) < _WORTH_HALVING or self.decoder.device.type != "cpu":
            return search(batch, width)
        with threads(min(cores, 2), max(cores // 2, 1)) as pool:
            halves = list(pool.map(search, (batch[::2], batch[1::2]), (width, width)))
        return [halves[i % 2][i // 2] for i in range(len(batch))]

    def _check(self, source: Source) -> None:
        self.rows(source)
        super()._check(source)

    def _guard(self, source: Source) -> SubwordGuard:
        return SubwordGuard(self.domain.tracker(source.mr), self.vocabulary, self.settings.guard)

    def _rank(self, source: Source, results: Sequence[Result]) -> list[Candidate]:
        texts = [self.vocabulary.text(result.tokens) for result in results]
        # For each word, not token: that would favour the words that a tokenizer splits.
        sizes = [len(text.split()) or 1 for text in texts]
        merits = [each.log_probability / size for each, size in zip(results, sizes, strict=True)]
        if results and self.settings.search in ("consensus", "panel"):
            words = [tokenize(text.lower()) for text in texts]
            merits = agreement(words, [result.weight for result in results], {})
        order = sorted(range(len(results)), key=lambda i: -merits[i])
        return [Candidate((Word(texts[i]),), results[i].weight, 0) for i in order]

    def _realize(self, mr: MR, candidate: Candidate) -> Realized:
        values = [item.value for item in mr.items if item.value]
        return Realized(tidy(candidate.words[0].text, values), (), ())
