"""From a corpus's rows to the templates that a generator learns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..corpora import Row
from ..errors import InputError, located
from ..meaning import MR
from ..mentions import Domain, Lexicon, Reading
from ..mentions.lexicon import Slot
from ..mentions.values import NUMERAL
from ..morphology import Form
from ..realization.delexicalize import Span, value_spans
from ..realization.lexicalizers import form_key, placeholder_tag
from ..realization.sources import Sources, number_tokens
from ..realization.vocabulary import Word
from ..text import placeholder, tokenize
from .denoise import misses_copied_value, rare_words, relabelled

MAX_WORDS = 300
# A word keeps its capital if it has it this many times as often as not: "italian food" is a slip.
_SLIP = 5
SENTENCE_ENDS = (".", "?", "!")
PUNCTUATION_TAG = "Z:-------------"


@dataclass(frozen=True, slots=True)
class Example:
    """An MR with its real values, and its text with placeholders, sentence capitals undone."""

    mr: MR
    words: tuple[Word, ...]

    @property
    def tokens(self) -> list[str]:
        return [word.text for word in self.words]


def unspoken_slots(domain: Domain, rows: Sequence[Row]) -> Lexicon:
    """Settings for slots whose values the texts put in words that no lexicon lists.

    The network still learns them, as plain inputs, but nothing can check them.
    """
    given: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    for row in rows:
        if all(item.slot in domain.lexicon.slots for item in row.mr.items if item.slot):
            continue
        with located(row.where):
            missing = domain.read(row.mr, row.text).missing
        for each in domain.tracker(row.mr).constraints:
            if each.role == "value" and each.slot not in domain.lexicon.slots:
                given[each.slot] += 1
                missed[each.slot] += each in missing or not each.ways
    silent = Slot(delexicalize=False, detectors=())
    return Lexicon(slots={slot: silent for slot in given if 2 * missed[slot] > given[slot]})


def make_examples(
    domain: Domain, rows: Sequence[Row], tagged: bool, clean: bool
) -> tuple[list[Example], list[Row]]:
    """The examples, and the rows left out for adding or contradicting a fact.

    A noisy corpus has its MRs corrected first, and also loses the rows with a likely typo.
    """
    noisy = clean and domain.lexicon.noisy
    texts = [tokenize(row.text) for row in rows]
    casing = _usual_casing(texts)
    rare = rare_words(map(str.lower, text) for text in texts) if noisy else set()
    examples, left_out = [], []
    for given, tokens in zip(rows, texts, strict=True):
        with located(given.where):
            row, reading = given, domain.read(given.mr, given.text)
            for _ in range(2 if noisy else 0):  # A yes or no takes a second reading.
                row, reading = relabelled(domain, row, reading)
            if (clean and reading.faults) or (noisy and misses_copied_value(domain, reading)):
                left_out.append(given)
                continue
            words = _template(domain, row, tokens, reading, casing, tagged)
        if rare and any(word.text.lower() in rare for word in words):
            left_out.append(given)
        else:
            examples.append(Example(row.mr, words))
    return examples, left_out


def _usual_casing(texts: Iterable[list[str]]) -> dict[str, str]:
    """How each word is written inside a sentence: in lower case, unless that is a rare slip.

    A capital beside another is not counted, as it may be a name's: Café Rouge.
    """
    inside: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    for tokens in texts:
        for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], ""], strict=False):
            if before not in SENTENCE_ENDS:
                inside[token] += 1
                if token[0].isupper() and not (before[0].isupper() or after[:1].isupper()):
                    alone[token] += 1
    casing = {token.lower(): token for token in sorted(inside)}
    usual = (token for token, count in alone.items() if count > _SLIP * inside[token.lower()])
    return casing | {token.lower(): token for token in usual if token.lower() in inside}


def _template(
    domain: Domain,
    row: Row,
    tokens: list[str],
    reading: Reading,
    casing: dict[str, str],
    tagged: bool,
) -> tuple[Word, ...]:
    if not 0 < len(tokens) <= MAX_WORDS:
        raise InputError(f"the text has {len(tokens)} words; it must have 1 to {MAX_WORDS}")
    analysis: Sequence[tuple[str, str]] = [("", "")] * len(tokens)
    if tagged:
        analysis = row.analysis or domain.inflector.morphology.tag(tokens)
    words = [
        Word(
            casing.get(
                token.lower(), token if token.isupper() and len(token) > 1 else token.lower()
            ),
            *pair,
        )
        for token, pair in zip(tokens, analysis, strict=True)
    ]
    for span in reversed(value_spans(domain, tokens, reading)):
        words[span.start : span.end] = [_folded(domain, span, tokens, words, tagged)]
    if words[-1].text not in SENTENCE_ENDS:
        words.append(punctuation(".", tagged))
    return tuple(words)


def punctuation(mark: str, tagged: bool) -> Word:
    return Word(mark, mark, PUNCTUATION_TAG) if tagged else Word(mark)


def _folded(domain: Domain, span: Span, tokens: list[str], words: list[Word], tagged: bool) -> Word:
    said = tuple((m.constraint.value, " ".join(tokens[m.start : m.end])) for m in span.mentions)
    readings = readings_of(domain, span.slot, *said[0])
    # A name keeps its capitals, and a common word loses the one that opened the sentence.
    common = bool(readings) and readings[0].text[0].islower()
    inner = tuple(
        replace(words[i], text=tokens[i].lower() if common and i == span.start else tokens[i])
        for i in range(span.start, span.end)
    )
    name = placeholder(span.slot)
    if not tagged:
        return Word(name, inner=inner, said=said)
    return Word(name, name, placeholder_tag(readings, inner), inner, said)


def readings_of(domain: Domain, slot: str, value: str, text: str) -> list[Form]:
    """The forms of a value that are spelt as in a text; by rules, where its list has none."""
    inflector, key = domain.inflector, form_key(text)
    listed = [form for form in inflector.forms(slot, value) if form_key(form.text) == key]
    by_rules = () if listed else inflector.derived(slot, value, inflector.rules)
    return listed or [form for form in by_rules if form_key(form.text) == key]


def attested_forms(domain: Domain, examples: Iterable[Example]) -> Lexicon:
    """The form lists that training texts extend, as Hradčanech does the published one."""
    grown: dict[str, dict[str, tuple[tuple[str, str, str], ...]]] = {}
    slots = {placeholder(name): name for name, slot in domain.lexicon.slots.items() if slot.forms}
    said = {
        (slots[w.text], *pair)
        for e in examples
        for w in e.words
        if w.text in slots
        for pair in w.said
    }
    for slot, value, text in sorted(said):
        listed = domain.lexicon.slots[slot].forms.get(value)
        new = [f for f in readings_of(domain, slot, value, text) if f.source != "lexicon"]
        if listed and new:
            forms = grown.setdefault(slot, {})
            forms[value] = (*forms.get(value, listed), *((f.lemma, f.text, f.tag) for f in new))
    return Lexicon(slots={slot: Slot(forms=forms) for slot, forms in grown.items()})


def target_words(sources: Sources, example: Example) -> Iterator[Word]:
    """What the decoder is to write: with delexicalization off, the values themselves."""
    if sources.settings.delexicalize:
        yield from example.words
        return
    groups = {placeholder(group.slot): group for group in sources.domain.groups(example.mr)}
    for word in example.words:
        group = groups.get(word.text)
        if group is None or sources.has_placeholder(group.slot, group.values):
            yield word
            continue
        copies = {
            number: token for token, number in number_tokens(group.slot, group.values).items()
        }
        for each in word.inner:
            token = copies.get(each.text) if NUMERAL.fullmatch(each.text) else None
            yield Word(token, each.lemma and token, each.tag) if token else each
