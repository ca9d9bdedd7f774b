"""From a corpus to all the examples that training uses: real, recombined and composed."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from ..corpora import Corpus, Row
from ..errors import InputError
from ..evaluation.consistency import review_rows
from ..mentions import Domain, Lexicon
from ..realization.delexicalize import delexicalize_mr
from ..settings import Settings
from ..text import tokenize
from .examples import Example, attested_forms, make_examples, unspoken_slots
from .grafting import grafted, slot_sets
from .loop import Run
from .patterns import pattern_rows
from .recombine import Recombiner

_LISTED = 10
# Recombined examples made for each real one; an epoch draws only some of them.
_RECOMBINED, _MOST_RECOMBINED = 1.5, 20_000
_COMPOSED = 3000
# A corpus this small, with no patterns, gets grafted examples in their place.
_SMALL, _GRAFTED = 400, 3


@dataclass(frozen=True)
class Prepared:
    domain: Domain
    train: list[Example]
    recombined: list[Example]
    composed: list[Example]
    dev: list[Example]


def usable_rows(
    corpus: Corpus, lexicon: Lexicon, settings: Settings, run: Run
) -> tuple[Domain, list[Row], list[Row]]:
    """The domain, and the training and dev rows, for any kind of model."""
    rows, dev_rows = ([row for row in part if row.text] for part in (corpus.train, corpus.dev))
    report_left_out(run, [row for row in corpus.train if not row.text], "have no text")
    if settings.share < 1:
        count = max(1, round(settings.share * len(rows)))
        rows = random.Random(settings.seed).sample(rows, len(rows))[:count]
    words = {token for row in rows + dev_rows for token in tokenize(row.text)}
    if settings.detectors:
        unchecked = {name: slot for name, slot in lexicon.slots.items() if not slot.detectors}
        lexicon = lexicon.with_detectors(settings.detectors).merged(Lexicon(slots=unchecked))
    unspoken = unspoken_slots(Domain(lexicon, words), rows)
    for slot in unspoken.slots:
        run.say(f"No lexicon lists the words for the values of '{slot}', so it goes unchecked.")
    domain = Domain(lexicon.merged(unspoken), words)
    if not lexicon.noisy:  # There the MRs are corrected instead.
        review = review_rows(domain, [*rows, *dev_rows], settings.clean)
        run.say(str(review))
        stray = {each.row for each in review.verdicts if each.stray and settings.clean}
        rows, dev_rows = ([row for row in part if row not in stray] for part in (rows, dev_rows))
    if not dev_rows:
        rows, dev_rows = _split(domain, rows)
    return domain, rows, dev_rows


def prepare(corpus: Corpus, lexicon: Lexicon, settings: Settings, run: Run) -> Prepared:
    domain, rows, dev_rows = usable_rows(corpus, lexicon, settings, run)
    tagged = settings.mode == "lemma-tag"
    train, faulty = make_examples(domain, rows, tagged, settings.clean)
    if lexicon.noisy:
        report_left_out(run, faulty, "contradict their MRs, or have a likely typo")
    if not train:
        raise InputError(f"{corpus.train[0].source} has no row with a text that fits its MR.")
    dev = make_examples(domain, dev_rows, tagged, settings.clean)[0] or train
    domain = Domain(domain.lexicon.merged(attested_forms(domain, train)), domain.words)
    recombined, composed = [], []
    if settings.recombined:
        count = min(int(_RECOMBINED * len(train)), _MOST_RECOMBINED)
        recombined = Recombiner(domain, train, settings.seed).recombined(count)
    if settings.composed:
        made = pattern_rows(domain, rows, _COMPOSED, settings.seed)
        composed = make_examples(domain, made, tagged, clean=True)[0]
        if not composed and len(train) < _SMALL:
            composed = grafted(domain, train, _GRAFTED * len(train), settings.seed)
            together = slot_sets(domain, [*train, *recombined, *composed])
            domain = Domain(domain.lexicon.merged(together), domain.words)
    return Prepared(domain, train, recombined, composed, dev)


def report_left_out(run: Run, rows: Sequence[Row], reason: str) -> None:
    if rows:
        numbers = ", ".join(str(row.number) for row in rows[:_LISTED])
        more = ", ..." if len(rows) > _LISTED else ""
        run.say(f"{rows[0].source}: left out {len(rows)} rows ({numbers}{more}) that {reason}.")


def _split(domain: Domain, rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Hold out a tenth of the rows, but never the only example of an MR."""
    seen, spare = set(), []
    for row in rows:
        if (mr := delexicalize_mr(domain, row.mr)) in seen:
            spare.append(row)
        seen.add(mr)
    dev = set(random.Random(0).sample(spare, min(len(spare), len(rows) // 10)))
    return [row for row in rows if row not in dev], [row for row in rows if row in dev]
