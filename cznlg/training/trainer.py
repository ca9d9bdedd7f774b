"""From a corpus to a trained generator."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import Any

from ..corpora import Corpus
from ..decoding.generator import Generator
from ..decoding.guard import Guard
from ..decoding.search import search
from ..decoding.templates import TemplateGenerator
from ..evaluation.overlap import bleu
from ..mentions import Domain, Lexicon
from ..mentions.lexicon import act_name
from ..models.build import build_member
from ..models.inventory import Inventory, checksum
from ..models.network import Ensemble, Network, best_device
from ..realization.lexicalizers import FrequentForm
from ..realization.sources import Sources
from ..realization.vocabulary import Vocabulary, Word
from ..settings import Settings
from .batches import Pair, TemplateTensors, capped
from .examples import target_words
from .fine_tuning import fine_tune
from .form_training import train_form_model
from .loop import Run, seeded
from .networks import member_seed, train_network
from .preparation import prepare
from .reranker_training import train_reranker


def train_generator(corpus: Corpus, lexicon: Lexicon, settings: Settings, run: Run) -> Generator:
    if settings.pretrained:
        return fine_tune(corpus, lexicon, settings, run)
    data = prepare(corpus, lexicon, settings, run)
    sources = Sources(data.domain, settings)
    real, recombined, composed, dev = (
        [Pair(sources(each.mr), tuple(target_words(sources, each))) for each in examples]
        for examples in (data.train, data.recombined, data.composed, data.dev)
    )
    pairs = real + recombined + composed
    vocabulary = _vocabulary([w for pair in pairs for w in pair.words], data.domain, settings)
    domain = Domain(data.domain.lexicon, vocabulary.spellings)
    inventory = Inventory(
        sorted({feature for pair in pairs for item in pair.source.features for feature in item}),
        sorted({tuple(map(act_name, each.mr.acts)) for each in data.train}),
        _placeholder_sizes(real),
        _followers(pairs, domain.lexicon.avoid),
        frozenset(checksum(word.text for word in pair.words) for pair in pairs),
    )
    train, held_out = (
        TemplateTensors(part, domain, vocabulary, inventory) for part in (pairs, dev)
    )
    task = _Task(settings, train, held_out, _chances(real, recombined, composed, settings), run)
    jobs: dict[Any, Callable[[], Any]] = {
        number: partial(task.train_member, number) for number in range(1, settings.members + 1)
    }
    if settings.model == "tgen":
        tokens = len(vocabulary.tokens)
        jobs["reranker"] = partial(train_reranker, train, held_out, tokens, settings.seed, run)
    if settings.lexicalizer == "rnnlm":
        jobs["forms"] = partial(
            train_form_model, data.domain, data.train, data.dev, settings.seed, run
        )
    trained = dict(zip(jobs, run.side_by_side(list(jobs.values())), strict=True))
    form_model, reranker = trained.pop("forms", None), trained.pop("reranker", None)
    frequent = FrequentForm.count(word for each in data.train for word in each.words)
    return TemplateGenerator(
        settings=settings,
        domain=domain,
        inventory=inventory,
        network=Ensemble(list(trained.values())).to(best_device()),
        curves=dict(sorted(run.curves.items())),
        vocabulary=vocabulary,
        frequent=frequent,
        form_model=form_model,
        reranker=reranker,
    )


def _placeholder_sizes(pairs: list[Pair]) -> dict[str, int]:
    sizes = defaultdict(list)
    for word in (word for pair in pairs for word in pair.words if word.inner):
        sizes[word.text].append(len(word.inner))
    return {name: round(fmean(each)) for name, each in sorted(sizes.items())}


def _followers(pairs: list[Pair], avoid: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    seen = {each for pair in pairs for each in pairwise(["", *(word.text for word in pair.words)])}
    followers = defaultdict(list)
    for word, follower in sorted(seen.difference(avoid)):
        followers[word].append(follower)
    return dict(followers)


def _vocabulary(words: list[Word], domain: Domain, settings: Settings) -> Vocabulary:
    if settings.mode == "word-forms":
        return Vocabulary.of_forms(words)

    def inflected() -> Iterator[Word]:
        for lemma, text in sorted({(word.lemma, word.text) for word in words}):
            for form in domain.inflector.morphology.paradigm(lemma, text):
                yield Word(form.text, lemma, form.tag)

    return Vocabulary.of_lemmas(words, inflected())


def _chances(
    real: list[Pair], recombined: list[Pair], composed: list[Pair], settings: Settings
) -> list[float]:
    """Real rows come first: made ones only fill what room their MR has left."""
    cap = settings.rows_per_mr
    chances = capped([pair.source for pair in real], cap)
    rows = sum(chances)
    for made, share in ((recombined, settings.recombined), (composed, settings.composed)):
        room = capped([pair.source for pair in real + made], cap)[len(real) :]
        scale = min(1.0, share * rows / max(len(made), 1))
        chances += [min(chance, scale) for chance in room]
    return chances


@dataclass(frozen=True)
class _Task:
    settings: Settings
    train: TemplateTensors
    dev: TemplateTensors
    chances: list[float]
    run: Run

    def train_member(self, number: int) -> Network:
        settings, train = self.settings, self.train
        with seeded(member_seed(settings, number)):
            member = build_member(settings, train.inventory, train.vocabulary).to(best_device())
        validate = self.dev.mean_loss if settings.validation == "loss" else self._negative_bleu
        train_network(member, train, self.chances, validate, settings, self.run, number)
        return member

    def _negative_bleu(self, network: Network) -> float:
        """Of greedily decoded templates, against the dev rows' own."""
        dev = self.dev
        sources = list(dict.fromkeys(pair.source for pair in dev.pairs))
        guards = [Guard(dev.domain.tracker(s.mr), dev.vocabulary, enforce=False) for s in sources]
        results = search(network, dev.inventory.encode(sources), guards, width=1)
        texts = {
            source: _text(dev.vocabulary.decode(found[0].tokens)) if found else ""
            for source, found in zip(sources, results, strict=True)
        }
        return -bleu([texts[p.source] for p in dev.pairs], [[_text(p.words)] for p in dev.pairs])


def _text(words: tuple[Word, ...]) -> str:
    # BLEU's tokenizer would split a placeholder at its punctuation.
    return " ".join(word.text.replace("X-", "X").replace("_", "") for word in words)
