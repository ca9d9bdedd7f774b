"""From MRs to finished, checked texts."""

import itertools
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch

from ..errors import InputError, unknown
from ..meaning import MR, parse_mr
from ..mentions import Domain, Reading
from ..mentions.lexicon import act_name
from ..models.form_model import FormModel, LikeliestForm
from ..models.inventory import Inventory
from ..models.network import Network
from ..models.tgen import Reranker
from ..realization.lexicalizers import FrequentForm, Lexicalizer, RandomForm
from ..realization.realizer import Realized, Realizer
from ..realization.sources import Source, Sources
from ..realization.vocabulary import END, START, Vocabulary, Word
from ..settings import Decoding, Settings
from ..text import token_spans
from .consensus import agreement
from .guard import Guard
from .search import Result, search

_HYPOTHESES_IN_BATCH = 1024
_MRS_IN_CHUNK = 2048
_CACHED_SOURCES = 4096
MAX_ALTERNATIVES = 100
# What each difference between an MR and the reranker's reading of a text costs.
_MISFIT = 100


@dataclass(frozen=True, slots=True)
class Said:
    """Where a text says an item. `source` tells where a value's form came from."""

    slot: str
    value: str
    text: str
    start: int
    end: int
    source: str = ""


@dataclass(frozen=True, slots=True)
class Output:
    """`ok` is whether the finished text passes the slot check; `problems` say why not."""

    text: str
    ok: bool
    mentions: tuple[Said, ...] = ()
    problems: tuple[str, ...] = ()
    template: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    words: tuple[Word, ...]
    weight: float
    log_probability: float


@dataclass
class Generator:
    """A trained model. `cznlg.load` and `cznlg.train` return one."""

    settings: Settings
    domain: Domain
    vocabulary: Vocabulary
    inventory: Inventory
    network: Network
    frequent: FrequentForm
    form_model: FormModel | None = None
    reranker: Reranker | None = None
    # Each part's dev cost after each epoch of training.
    curves: dict[str, list[float]] = field(default_factory=dict, repr=False)
    _decoded: dict[Any, list[Candidate]] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.network.eval()
        self.sources = Sources(self.domain, self.settings)
        self.realizer = Realizer(self.domain, self._lexicalizer(), self.settings.grammar)
        self._acts, self._slots = self.inventory.names("act"), self.inventory.names("slot")
        self._act_sets = {frozenset(acts) for acts in self.inventory.acts}

    def configured(self, **changes: Any) -> "Generator":
        """The same model with other Decoding settings, such as `guard=False`."""
        decoding = self.settings.decoding.changed(**changes)
        return replace(self, settings=self.settings.changed(**decoding.model_dump()))

    def generate(self, mr: MR | str, seed: int | None = None) -> Output:
        """The best text or, given a seed, one drawn from the good ones."""
        return next(self.generate_all([mr], seed=seed))[0]

    def alternatives(self, mr: MR | str, n: int, seed: int | None = None) -> list[Output]:
        """Up to n distinct texts that pass the check, best first."""
        return next(self.generate_all([mr], n, seed))

    def generate_all(
        self, mrs: Iterable[MR | str], n: int = 1, seed: int | None = None
    ) -> Iterator[list[Output]]:
        """For each MR in order, up to n good texts, or else one that failed."""
        if not 1 <= n <= MAX_ALTERNATIVES:
            raise InputError(f"The number of texts must be 1 to {MAX_ALTERNATIVES}, not {n}.")
        chooser = None if seed is None else random.Random(seed)
        stream = iter(mrs)
        while chunk := list(itertools.islice(stream, _MRS_IN_CHUNK)):
            parts = [self._parts(parse_mr(mr) if isinstance(mr, str) else mr) for mr in chunk]
            sources = {part: self.sources(part) for each in parts for part in each}
            decoded = self.candidates(sources.values(), n)
            for each in parts:
                outputs = [self._finish(part, decoded[sources[part]], n, chooser) for part in each]
                yield outputs[0] if len(each) == 1 else [*map(_joined, zip(*outputs, strict=False))]

    def lexicalize(self, mr: MR | str, template: str) -> str:
        return self.realizer.lexicalize(parse_mr(mr) if isinstance(mr, str) else mr, template).text

    def validate(self, mr: MR) -> None:
        """Raise InputError for an act, slot or value that this model cannot say."""
        for part in self._parts(mr):
            self._guard(self.sources(part))

    def candidates(self, sources: Iterable[Source], n: int = 1) -> Mapping[Source, list[Candidate]]:
        """The decoder's texts for each source, best first."""
        options = self.settings.decoding
        # Several templates may finish as one text, so alternatives need room to spare.
        width = max(options.beam, 3 * n if n > 1 else 1)
        key = (options.guard, options.search, width)
        found = {source: self._decoded.get((source, key)) for source in sources}
        fresh = sorted(
            (s for s, known in found.items() if known is None), key=lambda s: len(s.features)
        )
        size = max(1, _HYPOTHESES_IN_BATCH // width)
        if len(self._decoded) > _CACHED_SOURCES:
            self._decoded.clear()
        for start in range(0, len(fresh), size):
            batch = fresh[start : start + size]
            for source, results in zip(batch, self._search(batch, options, width), strict=True):
                found[source] = self._decoded[source, key] = self._ranked(source, results)
        return {source: each or [] for source, each in found.items()}

    def _search(self, batch: list[Source], options: Decoding, width: int) -> list[list[Result]]:
        guards = [self._guard(source) for source in batch]
        seed = self.settings.seed if options.search == "consensus" else None
        results = search(self.network, self.inventory.encode(batch), guards, width, seed)
        for i, found in enumerate(results):
            if not found:  # The guard forbade every likely token, so consider them all.
                source, everything = self.inventory.encode([batch[i]]), len(self.vocabulary.tokens)
                results[i] = search(self.network, source, [guards[i]], width, None, everything)[0]
        return results

    def _ranked(self, source: Source, results: list[Result]) -> list[Candidate]:
        candidates = [
            Candidate(self.vocabulary.decode(r.tokens), r.weight, r.log_probability)
            for r in results
        ]
        if self.settings.search == "consensus" and results:
            texts = [[word.text for word in each.words] for each in candidates]
            merits = agreement(texts, [each.weight for each in candidates])
        else:
            merits = [r.log_probability / (len(r.tokens) + 1) for r in results]
        if self.reranker and results:
            with torch.inference_mode():
                tokens = [torch.tensor([START, *r.tokens, END]) for r in results]
                errors = self.reranker.errors(tokens, self.reranker.targets([source.labels]))
            merits = [m - _MISFIT * e for m, e in zip(merits, errors.tolist(), strict=True)]
        ranked = sorted(zip(merits, candidates, strict=True), key=lambda pair: -pair[0])
        return [candidate for _, candidate in ranked]

    def _guard(self, source: Source) -> Guard:
        guard = Guard(self.domain.tracker(source.mr), self.vocabulary, self.settings.guard)
        for each in guard.unsayable() if self.settings.guard else ():
            what = (
                f"{each.slot}={each.value}" if each.value and "X-" not in each.value else each.label
            )
            raise InputError(f"The model cannot say {what}: no training text does.")
        return guard

    def _parts(self, mr: MR) -> list[MR]:
        """The MR whole or, where training never joined its acts, one MR for each act."""
        for item in mr.items:
            if act_name(item.act) not in self._acts:
                raise unknown("act", item.act, self._acts)
            if item.slot is not None and item.slot not in self._slots:
                raise unknown("slot", item.slot, self._slots)
        acts = dict.fromkeys(map(act_name, mr.acts))
        if len(acts) == 1 or frozenset(acts) in self._act_sets:
            return [mr]
        return [MR(tuple(i for i in mr.items if act_name(i.act) == act)) for act in acts]

    def _finish(
        self, mr: MR, candidates: list[Candidate], n: int, chooser: random.Random | None
    ) -> list[Output]:
        if chooser is not None:
            candidates = _drawn(candidates, chooser)
        good: dict[str, Output] = {}
        failed = None
        for candidate in candidates:
            realized = self.realizer.realize(mr, candidate.words)
            output = _output(realized, self.domain.read(mr, realized.text), candidate)
            if output.ok or not self.settings.guard:
                good.setdefault(output.text, output)
                if len(good) == n:
                    break
            failed = failed or output
        return [*good.values()] or [failed or Output("", False, problems=("no text was found",))]

    def _lexicalizer(self) -> Lexicalizer:
        if self.settings.lexicalizer == "random":
            return RandomForm(self.settings.seed)
        if self.settings.lexicalizer == "frequent":
            return self.frequent
        if self.form_model is None:
            raise InputError("This model was trained without the rnnlm lexicalizer.")
        return LikeliestForm(self.form_model)


def _drawn(candidates: list[Candidate], chooser: random.Random) -> list[Candidate]:
    """A weighted shuffle that favours the half nearest the consensus, as outliers hold the slips."""
    half = (len(candidates) + 1) // 2
    draws = [chooser.expovariate(1) / max(each.weight, 1e-300) for each in candidates[:half]]
    return [candidates[i] for i in sorted(range(half), key=draws.__getitem__)] + candidates[half:]


def _output(realized: Realized, reading: Reading, candidate: Candidate) -> Output:
    text, offsets = realized.text, token_spans(realized.text)
    sources = {(each.slot, each.value): each.form.source for each in realized.filled}
    mentions = []
    for mention in reading.mentions:
        item, start, end = (
            mention.constraint,
            offsets[mention.start][0],
            offsets[mention.end - 1][1],
        )
        source = sources.get((item.slot, item.value), "")
        mentions.append(Said(item.label, item.value, text[start:end], start, end, source))
    problems = (
        *(f"missing {each.label}" for each in reading.missing if not each.implied),
        *(f"{each.kind} {each.concept.name or each.text}" for each in reading.faults),
        *(f"added {each}" for each in realized.unfilled),
    )
    template = " ".join(word.text for word in candidate.words)
    return Output(text, not problems, tuple(mentions), problems, template)


def _joined(parts: Sequence[Output]) -> Output:
    text, mentions = "", []
    for part in parts:
        shift = len(text := text and text + " ")
        mentions += [replace(m, start=m.start + shift, end=m.end + shift) for m in part.mentions]
        text += part.text
    problems = tuple(problem for part in parts for problem in part.problems)
    return Output(
        text, not problems, tuple(mentions), problems, " ".join(p.template for p in parts)
    )
