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
from ..text import placeholder, tokenize
from .examples import SENTENCE_ENDS, Example

_TRIES = 20
# The share of listed values that stay as words in an example made to teach copying.
_KEPT = 0.4
# In fewer examples than this, most words occur once.
_ENOUGH = 1000
# More examples than this add time, and no new kinds of part.
_PLENTY = 6000


@dataclass(frozen=True)
class _Joint:
    """A place where a text could end, with what is said before and after it."""

    example: Example
    at: int
    head: list[Group]
    tail: list[Group]


class Recombiner:
    def __init__(self, domain: Domain, examples: Sequence[Example], seed: int) -> None:
        self.domain = domain
        self.syntax = get_syntax(domain.lexicon.lang)
        self.random = random.Random(seed)
        counts = Counter(word for each in examples for word in each.words if not word.inner)
        # A word that occurs once is often a typo, which recombining would multiply.
        once = {word for word, count in counts.items() if count == 1 and len(examples) >= _ENOUGH}
        distinct = list(dict.fromkeys(examples))
        if len(distinct) > _PLENTY:
            distinct = self.random.sample(distinct, _PLENTY)
        self.examples = [e for e in distinct if once.isdisjoint(e.words) and self._read(e).ok]
        self.known = {word.text: word for word, _ in reversed(counts.most_common())}
        self.tagged = any(word.tag for word in counts)
        self.joints: dict[tuple[str, ...], list[_Joint]] = defaultdict(list)
        for example in self.examples:
            for key, joint in self._joints(example):
                self.joints[key].append(joint)

    def recombined(self, count: int) -> list[Example]:
        """Up to `count` distinct new examples, and one round of topic swaps and of copying."""
        count = min(count, _PLENTY)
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
        for example in [*self.examples, *made[:cut]]:
            keep(self._copying(example))
        return made

    def _copying(self, example: Example) -> Example | None:
        """The example with placeholders for some listed values, to teach those that are not."""
        lexicon, tokens, words = self.domain.lexicon, example.tokens, list(example.words)
        groups = {
            group.slot: group
            for group in self.domain.groups(example.mr)
            if lexicon.slot(group.slot).delexicalize == "unlisted" and len(group.values) == 1
        }
        mentions = self._read(example).mentions if groups else ()
        times = Counter(mention.constraint.slot for mention in mentions)
        copied = {}
        for mention in reversed(mentions):
            slot, value = mention.constraint.slot, mention.constraint.value
            if slot not in groups or times[slot] > 1 or self.random.random() < _KEPT:
                continue
            own = tokenize(value.lower())
            for start in range(mention.start, mention.end - len(own) + 1):
                span = slice(start, start + len(own))
                if [token.lower() for token in tokens[span]] == own:
                    name, inner = placeholder(slot), tuple(words[span])
                    words[span] = [Word(name, inner[0].lemma and name, inner[0].tag, inner)]
                    # With a space after it, the value is spelt the same but is in no list.
                    copied[slot] = replace(groups[slot], values=(value + " ",))
                    break
        if not copied:
            return None
        changed = [copied.get(group.slot, group) for group in self.domain.groups(example.mr)]
        return self._checked(Example(mr_of(example.mr.acts, changed), tuple(words)))

    def _read(self, example: Example) -> Reading:
        return self.domain.tracker(delexicalize_mr(self.domain, example.mr)).read(example.tokens)

    def _joints(self, example: Example) -> Iterator[tuple[tuple[str, ...], _Joint]]:
        """Tails with equal keys can stand in for each other."""
        lexicon, tokens, groups = (
            self.domain.lexicon,
            example.tokens,
            self.domain.groups(example.mr),
        )
        sizes = [
            self.syntax.value_class(make_filler(self.domain, group.slot, group.values[-1]))
            for group in groups
            if group.values and lexicon.slot(group.slot).kind == "count"
        ]
        mentions = self._read(example).mentions
        places = {m.constraint.slot: m.start for m in mentions if not m.constraint.implied}
        for at, token in enumerate(tokens[1:-1], 1):
            rest = tokens[at + 1 : -1]
            plain = rest and not any(each in (",", *SENTENCE_ENDS) for each in rest)
            if token == ".":
                context = ""
            elif token == lexicon.words.both[0] and plain:
                # The tail goes on with the head's subject, which the opening word stands for.
                context = tokens[0]
            elif token == "," and plain and rest[0] in lexicon.words.relatives:
                context = tokens[at - 1]
            else:
                continue
            head = [group for group in groups if places.get(group.slot, 0) < at]
            tail = [group for group in groups if places.get(group.slot, 0) > at]
            if head and tail:
                yield (*example.mr.acts, *sizes, token, context), _Joint(example, at, head, tail)

    def _spliced(self, first: _Joint, second: _Joint | None) -> Example | None:
        ending, more = (second.example.words[second.at : -1], second.tail) if second else ((), [])
        if {group.slot for group in first.head} & {group.slot for group in more}:
            return None
        words = (*first.example.words[: first.at], *ending, first.example.words[-1])
        return self._checked(Example(mr_of(first.example.mr.acts, first.head + more), words))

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
                    if not self._suits(name, group, tokens[max(0, start - 3) : start], new[0]):
                        continue
                    if swapped := self.syntax.swap_phrase(tokens, start, end, old, new):
                        others = [replace(g, slot=name) if g is group else g for g in groups]
                        words = tuple(map(self._word_finder(example, new), swapped))
                        yield self._checked(Example(mr_of(example.mr.acts, others), words))

    def _suits(self, slot: str, group: Group, before: list[str], topic: Form) -> bool:
        """One searches "in" a place but not in a cuisine, and is never indifferent to a code."""
        kind, rules = self.domain.lexicon.slot(slot).kind, self.domain.inflector.rules
        inside = rules.place_preposition(topic.lemma) in (rules.vocalize(w, "a") for w in before)
        return kind == "place" or not (inside or (group.stances and kind == "verbatim"))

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
