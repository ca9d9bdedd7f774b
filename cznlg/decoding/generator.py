"""From MRs to finished, checked texts: what all kinds of model do alike."""

import hashlib
import itertools
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any, Self

import torch
from torch import Tensor, nn

from ..errors import InputError, unknown
from ..meaning import MR, parse_mr
from ..mentions import Domain
from ..mentions.constraints import as_trained, by_subject
from ..mentions.lexicon import act_name
from ..models.inventory import Inventory
from ..models.network import Network
from ..realization.realizer import Realized, Realizer
from ..realization.sources import Source
from ..settings import Settings
from ..text import placeholder
from ..workers import seldom_collected, threads
from .automaton import Automaton
from .outputs import Output, joined, output_of
from .ranking import Candidate, drawn
from .search import Result, search

MRS_IN_BATCH = 1024
_CACHED_SOURCES = 4096
MAX_ALTERNATIVES = 100
# Constrained beam search has a beam for each subset of the constraints.
_MOST_SUBSETS = 1 << 8
# Further threads would only wait for their turn at Python.
_MOST_THREADS = 4


def check_count(n: int) -> None:
    if not 1 <= n <= MAX_ALTERNATIVES:
        raise InputError(f"The number of texts must be 1 to {MAX_ALTERNATIVES}, not {n}.")


@dataclass(kw_only=True)
class Generator:
    """A trained model. `cznlg.load` and `cznlg.train` return one."""

    settings: Settings
    domain: Domain
    inventory: Inventory
    network: Network
    # Each part's dev cost after each epoch of training.
    curves: dict[str, list[float]] = field(default_factory=dict, repr=False)
    _decoded: dict[Any, list[Candidate]] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.network.eval()
        self.realizer = Realizer(self.domain)
        self._acts, self._slots = self.inventory.names("act"), self.inventory.names("slot")
        self._values = self.inventory.names("value")
        self._act_sets = {frozenset(acts) for acts in self.inventory.acts}
        self._sayable: set[MR] = set()

    def configured(self, **changes: Any) -> Self:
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
        check_count(n)
        stream = iter(mrs)
        batches = iter(lambda: list(itertools.islice(stream, MRS_IN_BATCH)), [])
        for index, batch in enumerate(batches):
            yield from self.generate_batch(batch, n, seed, index)

    def generate_batch(
        self,
        mrs: Sequence[MR | str],
        n: int,
        seed: int | None,
        index: int,
        decoded: Mapping[Source, list[Candidate]] | None = None,
    ) -> Iterator[list[Output]]:
        """One batch of `generate_all`. Its draws depend on its index, and not on other batches.

        `decoded` takes the place of the generator's own memory of sources, and is not added to.
        """
        chooser = None if seed is None else random.Random(f"{seed} {index}" if index else seed)
        parts = [self._parts(parse_mr(mr) if isinstance(mr, str) else mr) for mr in mrs]
        sources = [self.sources(part) for each in parts for part in each]
        if decoded is None:
            found = self.candidates(sources, n)
        else:
            found = {source: decoded.get(source, []) for source in dict.fromkeys(sources)}
            found.update(self._decode_all([s for s in found if s not in decoded], n))
        ranked = map(found.__getitem__, sources)
        for each in parts:
            outputs = [self.finish(part, next(ranked), n, chooser) for part in each]
            yield outputs[0] if len(each) == 1 else [*map(joined, zip(*outputs, strict=False))]

    def lexicalize(self, mr: MR | str, template: str) -> str:
        return self.realizer.lexicalize(parse_mr(mr) if isinstance(mr, str) else mr, template).text

    def validate(self, mr: MR) -> list[Source]:
        """The MR's sources. Raises InputError for an act, slot or value that cannot be said."""
        sources = [self.sources(part) for part in self._parts(mr)]
        for source in sources:
            self._check(source)
        return sources

    def candidates(self, sources: Iterable[Source], n: int = 1) -> dict[Source, list[Candidate]]:
        """The decoder's texts for each source, best first. Recent sources are not decoded again."""
        options = self.settings
        key = (options.guard, options.search, options.precision, self._width(n))
        found = {source: self._decoded.get((source, key)) for source in dict.fromkeys(sources)}
        if len(self._decoded) > _CACHED_SOURCES:
            self._decoded.clear()
        for source, ranked in self._decode_all([s for s in found if found[s] is None], n).items():
            found[source] = self._decoded[source, key] = ranked
        return {source: each or [] for source, each in found.items()}

    def search_batches(self, sources: Iterable[Source], n: int = 1) -> list[list[Source]]:
        """The sources in the groups that are decoded together, which are of like length."""
        ordered = sorted(sources, key=lambda source: len(source.features))
        banks = {"grid": 4, "constrained": 16}.get(self.settings.search, 1)
        size = max(1, self.hypotheses_in_batch // (self._width(n) * banks))
        return [ordered[start : start + size] for start in range(0, len(ordered), size)]

    def decode(self, batch: list[Source], n: int = 1) -> list[list[Candidate]]:
        """Search and rank, with nothing reused."""
        return list(map(self._rank, batch, self._search(batch, self._width(n)), strict=True))

    def fingerprint(self) -> dict[str, str]:
        """Checksums of all that a text depends on, besides its MR."""
        weights = hashlib.sha256()
        for module in self._modules():
            for tensor in module.state_dict().values():
                weights.update(tensor.cpu().flatten().view(torch.uint8).numpy())
        return {
            "model": weights.hexdigest(),
            "settings": self.settings.model_dump_json(),
            "lexicon": hashlib.sha256(self.domain.lexicon.model_dump_json().encode()).hexdigest(),
            "dictionary": self.domain.inflector.morphology.dictionary_name,
            "version of cznlg": version("cznlg"),
        }

    @seldom_collected()
    def _decode_all(self, sources: Sequence[Source], n: int) -> dict[Source, list[Candidate]]:
        """Batches side by side gain more from several cores than one batch's products do."""
        batches, cores = self.search_batches(sources, n), torch.get_num_threads()
        count = min(len(batches), cores, _MOST_THREADS)
        if count < 2 or self.decoder.device.type != "cpu":
            ranked = [self.decode(batch, n) for batch in batches]
        else:
            with threads(count, cores // count) as pool:
                ranked = list(pool.map(self.decode, batches, itertools.repeat(n)))
        return dict(zip(itertools.chain(*batches), itertools.chain(*ranked), strict=True))

    def _width(self, n: int) -> int:
        # Several templates may finish as one text, so alternatives need room to spare.
        return max(self.settings.beam, 3 * n if n > 1 else 1)

    def finish(
        self, mr: MR, candidates: list[Candidate], n: int = 1, chooser: random.Random | None = None
    ) -> list[Output]:
        """The first n candidates that pass the check once realized, or else one that failed."""
        if chooser is not None:
            candidates = drawn(candidates, chooser)
        good: dict[str, Output] = {}
        failed = None
        for candidate in candidates:
            realized = self._realize(mr, candidate)
            output = output_of(realized, self.domain.read(mr, realized.text), candidate.words)
            if output.ok or not self.settings.guard:
                good.setdefault(output.text, output)
                if len(good) == n:
                    break
            failed = failed or output
        return [*good.values()] or [failed or Output("", False, problems=("no text was found",))]

    def _search(self, batch: list[Source], width: int) -> list[list[Result]]:
        for source in batch:
            self._check(source)
        kind, guards = self.settings.search, [self._guard(source) for source in batch]
        seed = self.settings.seed if kind in ("consensus", "panel") else None
        banks = kind if kind == "grid" or kind == "constrained" else None
        results = search(self.decoder, self._encode(batch), guards, width, seed, banks=banks)
        if kind == "panel":
            likeliest = search(self.decoder, self._encode(batch), guards, max(1, width // 4))
            for panel, best in zip(results, likeliest, strict=True):
                panel += [replace(result, weight=0.0) for result in best]
        for i, found in enumerate(results):
            if not found:  # The guard forbade every likely token, so consider many more.
                alone = self._encode([batch[i]])
                results[i] = search(self.decoder, alone, [guards[i]], width, None, 2000)[0]
        return results

    def _check(self, source: Source) -> None:
        if source.mr in self._sayable:
            return
        guard = self._guard(source)
        # With no phrases to check it by, a value is known only if the encoder has learnt it.
        unchecked = [each for each in guard.tracker.constraints if each.value and not each.ways]
        unlearnt = [each for each in unchecked if each.value not in self._values]
        for each in (*unlearnt, *(guard.unsayable() if self.settings.guard else ())):
            own = each.value not in ("", placeholder(each.slot))
            what = f"{each.slot}={each.value}" if own else each.label
            raise InputError(f"The model cannot say {what}: no training text has words for it.")
        subsets = 1 << guard.tracker.required.bit_count()
        if self.settings.search == "constrained" and subsets > _MOST_SUBSETS:
            raise InputError(
                f"Constrained beam search would need {subsets:,} beams for this MR, and its limit "
                f"is {_MOST_SUBSETS}. Use search=grid or search=beam."
            )
        if len(self._sayable) > _CACHED_SOURCES:
            self._sayable.clear()
        self._sayable.add(source.mr)

    def _parts(self, mr: MR) -> list[MR]:
        """The MR whole, or a part for each subject, and for each act that training kept apart."""
        self.check_reads_mrs()
        for item in mr.items:
            if act_name(item.act) not in self._acts:
                raise unknown("act", item.act, self._acts)
            if item.slot is not None and item.slot not in self._slots:
                raise unknown("slot", item.slot, self._slots)
        acts = {act_name(item.act): None for item in mr.items}
        parts = [mr]
        if len(acts) > 1 and frozenset(acts) not in self._act_sets:
            parts = [MR(tuple(i for i in mr.items if act_name(i.act) == act)) for act in acts]
        lexicon = self.domain.lexicon
        subjects = (each for part in parts for each in by_subject(part, lexicon))
        return [each for subject in subjects for each in as_trained(subject, lexicon)]

    # What each kind of model does in its own way.

    @property
    def decoder(self) -> Network:
        """The network in the form that search runs."""
        return self.network

    @property
    def hypotheses_in_batch(self) -> int:
        """On a CPU, more spend a third of their time on fresh pages of memory."""
        return 192 if self.network.device.type == "cpu" else 1024

    def check_reads_mrs(self) -> None:
        """Raises InputError for a model of images."""

    def sources(self, mr: MR) -> Source:
        raise NotImplementedError

    def _modules(self) -> list[nn.Module]:
        return [self.network]

    def _encode(self, sources: Sequence[Source]) -> Tensor:
        raise NotImplementedError

    def _guard(self, source: Source) -> Automaton:
        raise NotImplementedError

    def _rank(self, source: Source, results: Sequence[Result]) -> list[Candidate]:
        raise NotImplementedError

    def _realize(self, mr: MR, candidate: Candidate) -> Realized:
        raise NotImplementedError
