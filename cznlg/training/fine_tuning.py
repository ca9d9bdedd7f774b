"""From a corpus to a fine-tuned T5."""

import random
from collections.abc import Sequence
from typing import Any

import torch

from ..corpora import Corpus, Row
from ..decoding.subword_guard import SubwordGuard
from ..decoding.texts import TextGenerator
from ..errors import InputError, located
from ..meaning import MR
from ..mentions import Domain, Lexicon
from ..mentions.lexicon import act_name
from ..models.hub import from_hub
from ..models.inventory import Inventory
from ..models.network import best_device
from ..models.pretrained import build_t5, t5_config
from ..realization.prompts import MAX_TOKENS, Prompt, prompt_of, source_tensor, tidy
from ..realization.subwords import Subwords
from ..settings import Settings
from .batches import Tensors, capped, flag_tensor
from .loop import Run, seeded
from .networks import train_network
from .preparation import report_left_out, usable_rows

# A row, with what the encoder reads for it.
Prompted = tuple[Row, Prompt]
# The share of texts that may be left out for a letter that the tokenizer lacks.
_MOST_UNSPELT = 0.05
# Dev only picks the best epoch, for which this many rows are enough.
_DEV_ROWS = 300


def fine_tune(corpus: Corpus, lexicon: Lexicon, settings: Settings, run: Run) -> TextGenerator:
    vocabulary = tokenizer_for(settings, [row.text for row in corpus.train], corpus.train[0].source)
    domain, *parts = usable_rows(corpus, lexicon, settings, run)
    if settings.clean:
        faulty = {row for row in parts[0] if _faulty(domain, row)}
        if lexicon.noisy:  # Of any other corpus, `usable_rows` has listed them.
            left_out = [row for row in parts[0] if row in faulty]
            report_left_out(run, left_out, "add or contradict a fact")
        parts[0] = [row for row in parts[0] if row not in faulty] or parts[0]
    inventory = inventory_of(domain, corpus.train)
    named = [len(inventory.names(what)) > 1 for what in ("act", "slot")]
    train, dev = (
        [(row, _prompt(domain, row, named)) for row in rows]
        for rows in (parts[0], random.Random(0).sample(parts[1], min(len(parts[1]), _DEV_ROWS)))
    )
    return fit_t5(domain, inventory, vocabulary, train, dev or train[:_DEV_ROWS], settings, run)


def tokenizer_for(settings: Settings, texts: Sequence[str], source: str) -> Subwords:
    """The model's tokenizer, unless it cannot spell these texts."""
    config = t5_config(settings.model)
    tokenizer = from_hub("AutoTokenizer", settings.model)
    vocabulary = Subwords.of(tokenizer, config.pad_token_id, config.eos_token_id)
    texts = texts[:: 1 + len(texts) // 2000]
    spelt = zip(texts, vocabulary.encode_all(texts), strict=True)
    unspelt = [text for text, tokens in spelt if tokens is None]
    if len(unspelt) > _MOST_UNSPELT * len(texts):
        raise InputError(
            f"The tokenizer of {settings.model} cannot spell {len(unspelt) / len(texts):.0%} of "
            f"the texts in {source}: it lacks {vocabulary.lacks(unspelt)[:40]}. Use a "
            "multilingual model such as google/mt5-small or google/byt5-small, or --model mf."
        )
    return vocabulary


def inventory_of(domain: Domain, rows: Sequence[Row]) -> Inventory:
    mrs = {row.mr for row in rows}
    items = {item for mr in mrs for item in mr.items}
    features = {f"act={act_name(item.act)}" for item in items}
    features |= {f"slot={item.slot}" for item in items if item.slot}
    # Values that no detector looks for are known only by having been learnt.
    features |= {
        f"value={each.value}"
        for item in items
        for each in domain.tracker(MR((item,))).constraints
        if not each.ways
    }
    return Inventory(sorted(features), sorted({tuple(map(act_name, mr.acts)) for mr in mrs}))


def fit_t5(
    domain: Domain,
    inventory: Inventory,
    vocabulary: Subwords,
    train: Sequence[Prompted],
    dev: Sequence[Prompted],
    settings: Settings,
    run: Run,
    vectors: int = 0,
) -> TextGenerator:
    """`vectors` is the size of those in the prompts."""
    (train, examples), (_, held_out) = (
        _tensors(domain, vocabulary, part, run, vectors) for part in (train, dev)
    )
    # A tokenizer's first tokens are its most common ones.
    seen = {*range(settings.shortlist), *torch.cat(examples.tokens).tolist()}
    worthwhile = settings.shortlist and len(seen) < vocabulary.size / 2
    with seeded(settings.seed):
        network = build_t5(settings, sorted(seen) if worthwhile else [], vectors)
    chances = capped([source for _, source in train], settings.rows_per_mr)
    network.to(best_device())
    train_network(network, examples, chances, held_out.mean_loss, settings, run, 1)
    return TextGenerator(
        settings=settings,
        domain=domain,
        inventory=inventory,
        network=network,
        vocabulary=vocabulary,
        curves=run.curves,
    )


def _faulty(domain: Domain, row: Row) -> bool:
    with located(row.where):
        return bool(domain.read(row.mr, row.text).faults)


def _prompt(domain: Domain, row: Row, named: Sequence[bool]) -> Prompt:
    with located(row.where):
        return prompt_of(domain, row.mr, *named)


def _tensors(
    domain: Domain, vocabulary: Subwords, pairs: Sequence[Prompted], run: Run, vectors: int
) -> tuple[list[Prompted], Tensors]:
    """The rows that the tokenizer can spell, and their tensors."""
    kept, unspelt = [], []
    columns: tuple[list[Any], ...] = ([], [], [])
    texts = vocabulary.encode_all([tidy(row.text) for row, _ in pairs])
    for (row, source), tokens in zip(pairs, texts, strict=True):
        if tokens is None or not all(map(vocabulary.spell, source.phrases)):
            unspelt.append(row)
            continue
        with located(row.where):
            if len(tokens) > MAX_TOKENS:
                raise InputError(
                    f"the text has {len(tokens):,} tokens; the limit is {MAX_TOKENS:,}"
                )
            columns[0].append(source_tensor(source, vocabulary, vectors))
        guard = SubwordGuard(domain.tracker(source.mr), vocabulary, enforce=False)
        columns[1].append(torch.tensor([vocabulary.start, *tokens, vocabulary.end]))
        columns[2].append(flag_tensor(guard.training_flags(tokens)))
        kept.append((row, source))
    report_left_out(run, unspelt, "have a letter that the tokenizer lacks")
    if not kept:
        raise InputError(f"{pairs[0][0].source} has no row that the tokenizer can spell.")
    return kept, Tensors(*columns)
