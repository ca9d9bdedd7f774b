"""Training captions in which other nouns stand in for labels.

With only a corpus's own labels, a model would learn those by heart, and not to name whatever label
it is given.
"""

import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise

import lemminflect
import torch
from torch import Tensor
from torch.nn import functional as F

from ..realization.subwords import Subwords
from ..text import normalize, token_spans, tokenize
from .labels import Labels
from .scenes import Kind

# The chance that a label is replaced, in the prompt and in the caption.
_REPLACED = 0.25
# The chance that its stand-in is one of the nouns most like it. These teach the model to treat a
# new label as it treats its kin, and the others to manage with a label that means nothing to it.
_ALIKE, _KIN = 0.7, 16
_TWO_WORDS = 0.3
# The chance that another of a caption's nouns is added to its objects. These are mostly places, so
# with more of them, people stand on every new object.
_POSING = 0.1
# Captions have many words for this label, and hardly ever the label itself.
_NEVER_REPLACED = "person"
_WORDS = 1 << 16
_AFTER_NOUN = frozenset(
    {".", ",", "and", "at", "by", "for", "in", "is", "are", "near", "next", "on", "that", "with"}
)


class StandIns:
    def __init__(
        self,
        labels: Labels,
        captions: Iterable[str],
        novel: Collection[str],
        vocabulary: Subwords,
        embeddings: Tensor,
    ) -> None:
        """The stand-ins are the captions' nouns, less any word of a novel label."""
        self._labels, self._vocabulary, self._embeddings = labels, vocabulary, embeddings
        words = {word for label in novel for word in label.split()}
        barred = words | {lemma for word in words for lemma in lemminflect.getLemma(word, "NOUN")}
        nouns = {noun for text in captions for noun in _other_nouns(labels, text)} - barred
        self._nouns = sorted(filter(vocabulary.spell, nouns))
        self._novel, self._kin = novel, cache(self._nearest)
        if self._nouns:
            meanings = torch.stack([self._meaning(noun) for noun in self._nouns])
            self._centre = meanings.mean(0)
            self._meanings = F.normalize(meanings - self._centre)

    def varied(
        self, kinds: Sequence[Kind], text: str, chooser: random.Random
    ) -> tuple[list[Kind], str]:
        """An image's kinds and one of its captions, which name the same objects as before."""
        kinds = list(kinds)
        if chooser.random() < _POSING:
            own = {kind.label for kind in kinds}
            if nouns := [noun for noun in _other_nouns(self._labels, text) if noun not in own]:
                place = chooser.randrange(len(kinds))
                box = replace(kinds[place].objects[0], vectors=())
                kinds.insert(place + chooser.randrange(2), Kind(chooser.choice(nouns), (box,)))
        for i, kind in enumerate(kinds):
            if self._nouns and kind.label != _NEVER_REPLACED and chooser.random() < _REPLACED:
                noun = self._drawn(kind.label, chooser)
                taken = " ".join([text.lower(), *(each.label for each in kinds)])
                if not any(word in taken for word in noun.split()):
                    text = self._renamed(text, kinds, kind.label, noun)
                    kinds[i] = replace(kind, label=noun)
        return kinds, text

    def guises(self, label: str, count: int, chooser: random.Random) -> list[str]:
        """Stand-ins for a label, which are empty if the captions have no nouns to offer."""
        if label == _NEVER_REPLACED:
            return [label] * count
        return [self._drawn(label, chooser) if self._nouns else "" for _ in range(count)]

    def _drawn(self, label: str, chooser: random.Random) -> str:
        if chooser.random() < _ALIKE:
            return chooser.choice(self._kin(label))
        words = chooser.choices(self._nouns, k=1 + (chooser.random() < _TWO_WORDS))
        # Two harmless nouns may together be a synonym: suit case.
        return words[0] if self._labels.mentioned(self._novel, " ".join(words)) else " ".join(words)

    def _meaning(self, label: str) -> Tensor:
        tokens = sorted(self._vocabulary.spell(label) or ())
        return self._embeddings[tokens].sum(0) / max(len(tokens), 1)

    def _nearest(self, label: str) -> list[str]:
        likeness = self._meanings @ (self._meaning(label) - self._centre)
        order = likeness.argsort(descending=True, stable=True)
        return [self._nouns[i] for i in order[:_KIN].tolist()]

    def _renamed(self, text: str, kinds: Sequence[Kind], label: str, noun: str) -> str:
        """By place, as the dog of "a dog eats a hot dog" is only one of the two."""
        text = normalize(text)
        reading = self._labels.domain.read(self._labels.mr(kind.label for kind in kinds), text)
        mentions = [each for each in reading.mentions if each.constraint.value == label]
        spans = token_spans(text)
        for _, first, after in sorted(mentions, key=lambda each: -each.start):
            (start, _), (last, end) = spans[first], spans[after - 1]
            form = _plural(noun) if _is_plural(text[last:end].lower()) else noun
            text = text[:start] + form + text[end:]
        return text


def _other_nouns(labels: Labels, text: str) -> list[str]:
    """The lemmas of nouns that end a phrase, and that no listed label has for a name."""
    words = [*tokenize(text.lower()), "."]
    matches = labels.domain.matcher.scan(words)
    return [
        lemma
        for match, after in pairwise(matches)
        if not match.senses and after.tokens[0] in _AFTER_NOUN
        if (lemma := _noun(match.tokens[0])) and not labels.domain.matcher.scan([lemma])[0].senses
    ]


@lru_cache(_WORDS)
def _noun(word: str) -> str:
    lemmas = lemminflect.getAllLemmas(word)
    # "Stands" and "standing" are nouns in the dictionary, but hardly ever in a caption.
    verb = "VERB" in lemmas and word not in lemmas["VERB"]
    plain = "NOUN" in lemmas and not verb and lemmas.keys() <= {"NOUN", "VERB"} and len(word) > 2
    return str(lemmas["NOUN"][0]) if plain else ""


@lru_cache(_WORDS)
def _is_plural(word: str) -> bool:
    return word not in lemminflect.getLemma(word, "NOUN")


@lru_cache(_WORDS)
def _plural(noun: str) -> str:
    *first, last = noun.split()
    return " ".join([*first, lemminflect.getInflection(last, "NNS")[0]])
