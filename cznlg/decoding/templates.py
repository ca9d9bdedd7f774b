"""A model that writes templates, word by word, for a lexicalizer to fill."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from torch import Tensor, nn

from ..errors import InputError
from ..meaning import MR
from ..models.form_model import FormModel, LikeliestForm
from ..models.network import Network
from ..models.stacking import stacked
from ..models.tgen import Reranker
from ..realization.lexicalizers import FrequentForm, Lexicalizer, RandomForm
from ..realization.realizer import Realized, Realizer
from ..realization.sources import Source, Sources
from ..realization.vocabulary import Vocabulary
from .generator import Generator
from .guard import Guard
from .ranking import Candidate, Ranker
from .search import Result


@dataclass(kw_only=True)
class TemplateGenerator(Generator):
    vocabulary: Vocabulary
    frequent: FrequentForm
    form_model: FormModel | None = None
    reranker: Reranker | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.realizer = Realizer(self.domain, self._lexicalizer(), self.settings.grammar)
        self._sources = Sources(self.domain, self.settings)
        self._ranker = Ranker(
            self.domain,
            self.vocabulary,
            self.inventory,
            self.settings.search == "consensus",
            self.reranker,
            by_panel=self.settings.search == "panel",
        )

    @cached_property
    def decoder(self) -> Network:
        return stacked(self.network)

    def sources(self, mr: MR) -> Source:
        return self._sources(mr)

    def _modules(self) -> list[nn.Module]:
        return [each for each in (self.network, self.form_model, self.reranker) if each]

    def _encode(self, sources: Sequence[Source]) -> Tensor:
        return self.inventory.encode(sources)

    def _guard(self, source: Source) -> Guard:
        return Guard(self.domain.tracker(source.mr), self.vocabulary, self.settings.guard)

    def _rank(self, source: Source, results: Sequence[Result]) -> list[Candidate]:
        return self._ranker.rank(source, results)

    def _realize(self, mr: MR, candidate: Candidate) -> Realized:
        return self.realizer.realize(mr, candidate.words)

    def _lexicalizer(self) -> Lexicalizer:
        if self.settings.lexicalizer == "random":
            return RandomForm(self.settings.seed)
        if self.settings.lexicalizer == "frequent":
            return self.frequent
        if self.form_model is None:
            raise InputError("This model was trained without the rnnlm lexicalizer.")
        return LikeliestForm(self.form_model, self.frequent if self.settings.grammar else None)
