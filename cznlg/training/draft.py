"""A lexicon drafted from a corpus, for the slots and acts that no lexicon lists."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from ..corpora import Corpus, Row
from ..errors import located
from ..mentions import Domain, Lexicon
from ..mentions.lexicon import Slot, act_name
from ..text import check_length, tokenize
from .draft_phrases import SLIPS, PhraseFinder
from .draft_values import KindFinder, Trial, corrections, declines, only_slot, values_of
from .draft_words import GAP, Rows, WordIndex, are_kin, flat

# A slot with more values than this is no closed class, and listing them would only slow matching.
_MOST_LISTED = 300


@dataclass(frozen=True)
class Draft:
    """`lexicon` is laid over the one that was given. The rest is the evidence, for its comments."""

    lexicon: Lexicon
    # Whether the given lexicon has slots of its own, so that this one only adds to it.
    partial: bool = False
    # Slot -> the rows in which it has a value, and those in which the draft finds it said.
    given: Counter[str] = field(default_factory=Counter)
    said: Counter[str] = field(default_factory=Counter)
    # Slot -> value -> the other spellings that the texts have for it.
    forms: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def is_unchecked(self, name: str) -> bool:
        slot = self.lexicon.slots[name]
        return not (slot.topic or slot.loose_topic if slot.kind == "boolean" else slot.detectors)

    def __str__(self) -> str:
        lang = self.lexicon.lang
        lines = [f"Drafted a lexicon in the language '{lang}' for these slots:"]
        for name, slot in self.lexicon.slots.items():
            kind: str = "yes/no" if slot.kind == "boolean" else slot.kind or "no values"
            kind = kind if slot.delexicalize else "fixed values"
            found = f"said in {self.said[name]:,} of {self.given[name]:,} rows"
            unchecked = "its words were not found, so it is learnt but not checked"
            lines.append(f"  '{name}': {kind}, {unchecked if self.is_unchecked(name) else found}")
        return "\n".join(lines)


def draft_lexicon(base: Lexicon, corpus: Corpus) -> Draft | None:
    """None if `base` leaves nothing to draft. Test rows are not read."""
    rows = [row for row in (*corpus.train, *corpus.dev) if row.text]
    slots = dict.fromkeys(item.slot for row in rows for item in row.mr.items)
    names = [name for name in slots if name and name not in base.slots]
    if base.closed or not names:
        return None
    for row in rows:
        check_length(row.text, row.where)
    return _Drafter(base, rows, names).draft()


class _Drafter:
    def __init__(self, base: Lexicon, rows: Sequence[Row], names: list[str]) -> None:
        self.base, self.rows = base, rows
        self.words = frozenset(token for row in rows for token in tokenize(row.text))
        self.valued = {
            name: [i for i, row in enumerate(rows) if values_of(row, name)] for name in names
        }
        self.slots = {
            name: KindFinder(base, self.words, name, self._rows(name)).slot() for name in names
        }
        if base.detectors:
            for name in names:
                self._set(name, detectors=base.detectors)
        self.extra: dict[str, Any] = {"lang": base.lang}

    def draft(self) -> Draft:
        spelt = [name for name, slot in self.slots.items() if slot.kind != "boolean"]
        self._correct_forms(spelt)
        index, missed = self._read()
        for name in spelt:
            if 2 * len(missed[name]) > len(self.valued[name]):
                self._paraphrased(name, index)
            else:
                self._synonyms(name, index, missed[name])
        finder = PhraseFinder(self.base, self.rows, self._read()[0])
        acts = dict.fromkeys(act_name(act) for row in self.rows for act in row.mr.acts)
        self.extra["acts"] = {act: entry for act in acts if (entry := finder.act(act))}
        for name in self.slots:
            found = finder.topics(name) if name in spelt else finder.answers(name, self._merged())
            self._set(name, **{key: value for key, value in found.items() if value})
        self._list_values([name for name in spelt if self.slots[name].detectors])
        if sum(row.text.islower() for row in self.rows) > 0.95 * len(self.rows):
            self.extra["capitals"] = False
        if self._has_fixed_numbers():
            self.extra["strict_numbers"] = False
        return self._with_evidence()

    def _rows(self, name: str) -> list[Row]:
        return [self.rows[i] for i in self.valued[name]]

    def _by_value(self, name: str) -> dict[str, Rows]:
        """Each member of "A or B" is a value of its own."""
        rows = defaultdict(set)
        domain = Trial(self.base, self.words, name, Slot(kind=self.slots[name].kind)).domain
        for i in self.valued[name]:
            for group in domain.groups(only_slot(self.rows[i], name)):
                for value in group.values:
                    rows[value].add(i)
        return {value: frozenset(each) for value, each in rows.items()}

    def _set(self, name: str, **changes: Any) -> None:
        self.slots[name] = Slot(**self.slots[name].model_dump(exclude_unset=True) | changes)

    def _lexicon(self) -> Lexicon:
        return Lexicon(slots=self.slots, **self.extra)

    def _merged(self) -> Lexicon:
        return self.base.merged(self._lexicon())

    def _read(self) -> tuple[WordIndex, dict[str, set[int]]]:
        """The texts without their values, and for each slot the rows that miss one."""
        domain, texts = Domain(self._merged(), self.words), []
        missed: dict[str, set[int]] = defaultdict(set)
        for number, row in enumerate(self.rows):
            with located(row.where):
                reading = domain.read(row.mr, row.text)
            tokens = [token.lower() for token in tokenize(row.text)]
            for each in reading.mentions:
                if each.constraint.role == "value" and each.constraint.polarity is None:
                    tokens[each.start : each.end] = [GAP] * (each.end - each.start)
            texts.append(tokens)
            for wanted in domain.tracker(row.mr).constraints:
                if wanted.role == "value" and (wanted in reading.missing or not wanted.ways):
                    missed[wanted.slot].add(number)
        return WordIndex(texts), missed

    def _correct_forms(self, names: list[str]) -> None:
        forms: dict[str, dict[str, str]] = defaultdict(dict)
        missed = self._read()[1]
        for name in names:
            # Only a value that some text misses can need it.
            values = {v for i in missed[name] for v in values_of(self.rows[i], name)}
            rows = [row for row in self._rows(name) if values_of(row, name)[0] in values]
            trial = Trial(self.base, self.words, name, self.slots[name])
            for value, case, form in corrections(trial, rows):
                if value not in self.base.forms:
                    forms[value][case] = form
        if forms:
            self.extra["forms"] = dict(forms)

    def _synonyms(self, name: str, index: WordIndex, missed: set[int]) -> None:
        """For a slot whose values are filled in, so that a synonym must fit as the value does."""
        values = {}
        for value, own in self._by_value(name).items():
            if not (wanted := own & missed):
                continue
            words = index.typical(own, 1.0)
            forms = [w for w in words if are_kin(w, value.lower()) and index.rows[w] & wanted]
            forms = [] if declines(self.base.lang, [value]) or not value.isalpha() else forms
            families = index.cover(wanted - index.having(forms), own, words, fewest=3)
            found = [self._spelling(word, index) for word in forms]
            found += filter(None, (self._base_form(name, value, f, index) for f in families[:2]))
            if found:
                values[value] = (*([value] if own - missed or forms else []), *found)
        if values:
            self._set(name, values=values)

    def _spelling(self, word: str, index: WordIndex) -> str:
        """In lower case, if any text has it so."""
        tokens = (token for i in index.rows[word] for token in tokenize(self.rows[i].text))
        return max(token for token in tokens if token.lower() == word)

    def _base_form(self, name: str, value: str, family: list[str], index: WordIndex) -> str:
        """The word from which grammar makes the others, each in its own text; "" for none."""
        rows = [self.rows[i] for i in sorted(index.having(family))]
        # A word that also stands beside the value itself is no other way to say it.
        literal = Trial(self.base, self.words, name, self.slots[name])
        for word in sorted(family, key=len) if not any(map(literal.spans, rows)) else ():
            phrase = self._spelling(word, index)
            slot = self.slots[name].model_copy(update={"values": {value: (phrase,)}})
            trial = Trial(self.base, self.words, name, slot)
            if all(trial.merit(row) == 2 and self._stands_in(trial, literal, row) for row in rows):
                return phrase
        return ""

    def _stands_in(self, trial: Trial, literal: Trial, row: Row) -> bool:
        """Whether some text has one of the slot's own values after the same word."""

        def before(each: Trial, row: Row) -> set[str]:
            tokens = [*tokenize(row.text.lower()), ""]
            return {tokens[span.start - 1] for span in each.spans(row)}

        wanted = before(trial, row)
        return any(wanted & before(literal, other) for other in self._rows(trial.name))

    def _paraphrased(self, name: str, index: WordIndex) -> None:
        """For codes such as `cheap` in Czech texts. The decoder writes their words itself."""
        by_value = self._by_value(name)
        literal = Trial(self.base, self.words, name, self.slots[name])
        phrases: dict[str, list[str]] = {value: [] for value in by_value}
        said: dict[str, set[int]] = {value: set() for value in by_value}
        for value, own in by_value.items() if len(by_value) <= _MOST_LISTED else ():
            for i in sorted(own):
                tokens = tokenize(self.rows[i].text.lower())
                for each in (m for span in literal.spans(self.rows[i]) for m in span.mentions):
                    if each.constraint.value == value:
                        phrases[value].append(" ".join(tokens[each.start : each.end]))
                        said[value].add(i)
        # In the second round, "dear" is left to say `expensive` where it is not in "fairly dear".
        texts = index.texts
        for _ in range(2 if len(by_value) <= _MOST_LISTED else 0):
            for value, own in by_value.items():
                words = index.typical(own, 1 - SLIPS)
                fewest = max(min(2, len(own)), len(own) // 5)
                found = flat(index.cover(own - said[value], own, words, fewest))
                phrases[value] += found
                said[value] |= index.having(found) & own
            taken = set(flat(phrases.values()))
            index = WordIndex(
                [[GAP if a in taken else b for a, b in pairwise(["", *text])] for text in texts]
            )
        for value, own in by_value.items():
            others = taken - {*phrases[value]} if len(by_value) <= _MOST_LISTED else set()
            pairs = (pair for i in sorted(own) for pair in pairwise(texts[i]))
            phrases[value] += [
                f"{a} {other}"
                for a, b in dict.fromkeys(pairs)
                if a in phrases[value]
                for other in sorted(others)
                if are_kin(b, other)
            ]
        if all(phrases.values()) and _total(said) >= 0.8 * _total(by_value):
            values = {value: tuple(dict.fromkeys(each)) for value, each in phrases.items()}
            self.slots[name] = Slot(kind="verbatim", delexicalize=False, values=values)
        else:
            self.slots[name] = Slot(delexicalize=False, detectors=())

    def _list_values(self, names: list[str]) -> None:
        """A listed value counts as added where the MR lacks it, so a common word is not listed."""
        names = [name for name in names if self.slots[name].delexicalize]
        own = {name: dict(self.slots[name].values) for name in names}
        for name in names:
            values = self._by_value(name)
            wordy = [v for v in sorted(values) if v[0].isalpha() and not _is_coordinated(v)]
            if len(values) <= _MOST_LISTED and self.slots[name].kind != "count":
                self._set(name, values=dict.fromkeys(wordy, ()) | own[name])
        domain = Domain(self._merged(), self.words)
        added: Counter[tuple[str, str]] = Counter()
        for row in self.rows:
            reading = domain.read(row.mr, row.text)
            missing = [each.value.lower() for each in reading.missing if each.role == "value"]
            for fault in set(reading.faults):
                # In place of a missing value it is a true fault, unless it only hides that one.
                if not missing or any(value in fault.text.lower() for value in missing):
                    added[fault.concept.name, fault.concept.value] += 1
        for name in names:
            by_value = self._by_value(name)
            common = {
                value
                for value, rows in by_value.items()
                # A name is no common word, so one use too many is a cell left empty.
                if added[name, value] > max(SLIPS * len(rows), value[0].isupper())
            }
            if len(by_value) == 1 and common:
                self._set(name, delexicalize=False, implied=True)
            else:
                kept = self.slots[name].values.items()
                self._set(name, values={v: each for v, each in kept if v not in common})

    def _has_fixed_numbers(self) -> bool:
        """Whether the numbers that no MR has are mostly the same few, as in "open 24 hours"."""
        domain = Domain(self._merged(), self.words)
        readings = (domain.read(row.mr, row.text) for row in self.rows)
        numbers = Counter(
            fault.text
            for reading in readings
            for fault in set(reading.faults)
            if fault.concept.role == "number" and not reading.missing
        )
        return sum(count for count in numbers.values() if count > 1) > 0.8 * numbers.total()

    def _with_evidence(self) -> Draft:
        draft = Draft(self._lexicon(), bool(self.base.slots))
        domain, missed = Domain(self._merged(), self.words), self._read()[1]
        forms: dict[str, dict[str, set[str]]] = {name: defaultdict(set) for name in self.slots}
        for row in self.rows:
            tokens = tokenize(row.text)
            for each in domain.read(row.mr, row.text).mentions:
                said, text = each.constraint, " ".join(tokens[each.start : each.end])
                if said.slot in forms and tokenize(text.lower()) != tokenize(said.value.lower()):
                    forms[said.slot][said.value].add(text)
        for name, rows in self.valued.items():
            draft.given[name], draft.said[name] = len(rows), len({*rows} - missed[name])
        seen = {name: {v: sorted(f) for v, f in each.items()} for name, each in forms.items()}
        return replace(draft, forms=seen)


def _total(rows: Mapping[str, Set[int]]) -> int:
    return sum(map(len, rows.values()))


def _is_coordinated(value: str) -> bool:
    """Listed, "A or B" would be one value."""
    return " or " in value or " and " in value
