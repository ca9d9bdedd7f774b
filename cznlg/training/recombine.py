"""New training examples from parts of real ones, for MRs that the corpus lacks.

Each new text is given the MR of what it says, and is kept only if it passes the slot check.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..mentions import Domain, Group, Reading
from ..morphology import Form, tags
from ..realization.delexicalize import delexicalize_mr, mr_of
from ..realization.fillers import make_filler
from ..realization.languages import get_syntax
from ..realization.vocabulary import Word
from .examples import SENTENCE_ENDS, Example

_TRIES = 20


@dataclass(frozen=True)
class _Joint:
    """A place where a text could end, and from which a self-contained tail runs to its last mark."""

    example: Example
    at: int


class Recombiner:
    def __init__(self, domain: Domain, examples: Sequence[Example], seed: int) -> None:
        self.domain = domain
        self.syntax = get_syntax(domain.lexicon.lang)
        self.random = random.Random(seed)
        self.examples = [e for e in dict.fromkeys(examples) if self._read(e).ok]
        counts = Counter(word for each in examples for word in each.words if not word.inner)
        self.known = {word.text: word for word, _ in reversed(counts.most_common())}
        self.tagged = any(word.tag for word in counts)
        self.joints: dict[tuple[str, ...], list[_Joint]] = defaultdict(list)
        for example in self.examples:
            for key, at in self._joints(example):
                self.joints[key].append(_Joint(example, at))

    def recombined(self, count: int) -> list[Example]:
        """Up to `count` distinct new examples, and one round of topic swaps."""
        seen = {(e.mr.acts, tuple(e.tokens)) for e in self.examples}
        made: list[Example] = []

        def keep(example: Example | None) -> None:
            if example and (key := (example.mr.acts, tuple(example.tokens))) not in seen:
                seen.add(key)
                made.append(example)

        joints = [(key, joint) for key, each in self.joints.items() for joint in each]
        for _, joint in joints:
            keep(self._spliced(joint, None))
        cut = len(made)
        for _ in range(_TRIES * count if joints else 0):
            if len(made) >= cut + count:
                break
            key, head = self.random.choice(joints)
            keep(self._spliced(head, self.random.choice(self.joints[key])))
        for example in [*self.examples, *made]:
            for swapped in self._topic_swaps(example):
                keep(swapped)
        return made

    def _read(self, example: Example) -> Reading:
        return self.domain.tracker(delexicalize_mr(self.domain, example.mr)).read(example.tokens)

    def _joints(self, example: Example) -> Iterator[tuple[tuple[str, ...], int]]:
        """Tails with equal keys can stand in for each other."""
        words, tokens = self.domain.lexicon.words, example.tokens
        reading, groups = self._read(example), self.domain.groups(example.mr)
        counts = [
            make_filler(self.domain, g.slot, g.values[-1])
            for g in groups
            if g.values and self.domain.lexicon.slot(g.slot).kind == "count"
        ]
        size = " ".join(map(self.syntax.value_class, counts))
        act = " ".join(example.mr.acts)
        items = [m for m in reading.mentions if m.constraint.slot and not m.constraint.implied]
        for at, token in enumerate(tokens[1:-1], 1):
            tail = tokens[at + 1 : -1]
            if not (items and items[-1].start > at):
                continue
            plain = not any(each in (",", *SENTENCE_ENDS) for each in tail)
            if token == "." and items[0].start < at:
                yield (act, size, token), at
            elif token == words.both[0] and plain and items[0].start < at:
                # The tail goes on with the head's subject, which the opening words stand for.
                yield (act, size, token, tokens[0]), at
            elif token == "," and plain and tail[0] in words.relatives:
                yield (act, size, token, tokens[at - 1]), at

    def _spliced(self, head: _Joint, tail: _Joint | None) -> Example | None:
        first = head.example
        ending = tail.example.words[tail.at : -1] if tail else ()
        words = (*first.words[: head.at], *ending, first.words[-1])
        groups = self._said(first, 0, head.at)
        more = self._said(tail.example, tail.at, len(tail.example.words)) if tail else []
        if {g.slot for g in groups} & {g.slot for g in more} or not (groups or more):
            return None
        said = {group.slot for group in (*groups, *more)}
        implied = [
            g
            for g in self.domain.groups(first.mr)
            if self.domain.lexicon.slot(g.slot).implied and g.slot not in said
        ]
        return self._checked(Example(mr_of(first.mr.acts, [*groups, *more, *implied]), words))

    def _said(self, example: Example, start: int, end: int) -> list[Group]:
        mentions = self._read(example).mentions
        slots = {
            m.constraint.slot
            for m in mentions
            if start <= m.start < end and not m.constraint.implied
        }
        return [group for group in self.domain.groups(example.mr) if group.slot in slots]

    def _checked(self, example: Example) -> Example | None:
        names = [word.text for word in example.words if word.inner]
        return example if len(names) == len(set(names)) and self._read(example).ok else None

    def _topic_swaps(self, example: Example) -> Iterator[Example | None]:
        """ "Which price range?" also teaches "Which area?", for each slot that has a topic."""
        slots, groups = self.domain.lexicon.slots, self.domain.groups(example.mr)
        taken, tokens = {group.slot for group in groups}, example.tokens
        for group in groups:
            if group.values or group.slot not in slots or slots[group.slot].kind == "boolean":
                continue
            for start, end, old in self._topics(tokens, group.slot):
                for name, slot in slots.items():
                    if name in taken or slot.kind == "boolean" or not (topics := self._nouns(name)):
                        continue
                    # Earlier topics are the more usual ones.
                    (new,) = self.random.choices(topics, [1 / i for i in range(1, len(topics) + 1)])
                    if swapped := self.syntax.swap_phrase(tokens, start, end, old, new):
                        others = [replace(g, slot=name) if g is group else g for g in groups]
                        words = tuple(map(self._word_finder(example, new), swapped))
                        yield self._checked(Example(mr_of(example.mr.acts, others), words))

    def _nouns(self, slot: str) -> list[tuple[Form, ...]]:
        phrases = self.domain.lexicon.slot(slot).topic
        forms = (self.domain.inflector.rules.forms(p, "word") for p in phrases if p[0] != "=")
        return [each for each in forms if tags.pos(each[0].tag) in ("N", "-")]

    def _topics(self, tokens: list[str], slot: str) -> Iterator[tuple[int, int, list[Form]]]:
        start = 0
        forms = [form for each in self._nouns(slot) for form in each]
        for match in self.domain.matcher.scan(tokens):
            text, end = " ".join(match.tokens), start + len(match.tokens)
            if readings := [form for form in forms if form.text == text]:
                yield start, end, readings
            start = end

    def _word_finder(self, example: Example, forms: Sequence[Form]) -> Callable[[str], Word]:
        own = {word.text: word for word in example.words}

        def find(text: str) -> Word:
            # A form that no text has is its own lemma, under the tag for an unknown word.
            fresh = Word(text, text, "X@-------------") if self.tagged else Word(text)
            return own.get(text) or self.known.get(text) or fresh

        return find
