"""The decoder's tokens: word forms, or a lemma and then a tag for each word."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

PAD, START, END = 0, 1, 2
_SPECIAL = ("<pad>", "<s>", "</s>")
_TAG = "<tag> "


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    lemma: str = ""
    tag: str = ""
    # Behind a placeholder in training: the words it replaced, and each (value, form) among them.
    inner: tuple[Word, ...] = ()
    said: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Vocabulary:
    """`table` is empty for word forms. Otherwise it maps lemma and tag to the form, and decoding
    is limited to its pairs, so a model needs no morphology to spell its words.
    """

    tokens: Sequence[str]
    table: dict[str, dict[str, str]]

    @classmethod
    def of_forms(cls, words: Iterable[Word]) -> Vocabulary:
        return cls([*_SPECIAL, *sorted({word.text for word in words})], {})

    @classmethod
    def of_lemmas(cls, words: Iterable[Word], more: Iterable[Word] = ()) -> Vocabulary:
        """`more` are further forms of the words' lemmas, kept where their tag is a known one."""
        table: dict[str, dict[str, str]] = {}
        counts = Counter((word.lemma, word.tag, word.text) for word in words)
        for (lemma, tag, text), _ in counts.most_common():
            table.setdefault(lemma, {}).setdefault(tag, text)
        tags = {tag for _, tag, _ in counts}
        for word in more:
            if word.tag in tags:
                table[word.lemma].setdefault(word.tag, word.text)
        return cls([*_SPECIAL, *sorted(table), *(_TAG + tag for tag in sorted(tags))], table)

    @property
    def tokens_per_word(self) -> int:
        return 2 if self.table else 1

    @cached_property
    def spellings(self) -> dict[str, tuple[int, ...]]:
        """One way to write each word that the decoder can write."""
        return {word.text: ids for ids, word in reversed(self.words.items())}

    @cached_property
    def by_lower_case(self) -> dict[str, str]:
        """A word for each lower-cased one: that with a capital, which any phrase accepts."""
        return {word.lower(): word for word in sorted(self.spellings, reverse=True)}

    @cached_property
    def words(self) -> dict[tuple[int, ...], Word]:
        """Each valid token, or pair of tokens, and its word."""
        if not self.table:
            return {(i,): Word(token) for i, token in enumerate(self.tokens) if i > END}
        return {
            (self._ids[lemma], self._ids[_TAG + tag]): Word(text, lemma, tag)
            for lemma, forms in self.table.items()
            for tag, text in forms.items()
        }

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: i for i, token in enumerate(self.tokens)}

    def forms_of(self, lemma: int) -> Iterable[str]:
        return self.table.get(self.tokens[lemma], {}).values()

    def encode(self, words: Iterable[Word]) -> list[int]:
        """Words that are not in the vocabulary, as in dev texts, become padding."""
        if not self.table:
            return [self._ids.get(word.text, PAD) for word in words]
        return [self._ids.get(t, PAD) for word in words for t in (word.lemma, _TAG + word.tag)]

    def decode(self, ids: Sequence[int]) -> tuple[Word, ...]:
        size = self.tokens_per_word
        chunks = (tuple(ids[i : i + size]) for i in range(0, len(ids), size))
        return tuple(self.words[chunk] for chunk in chunks if chunk in self.words)

    def written(self, ids: Sequence[int]) -> list[str | None]:
        """The word that each token completes, or None."""
        size = self.tokens_per_word
        words = (
            self.words.get(tuple(ids[end - size : end])) if end % size == 0 else None
            for end in range(1, len(ids) + 1)
        )
        return [word.text if word else None for word in words]
