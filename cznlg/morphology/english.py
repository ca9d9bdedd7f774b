"""English inflection, from LemmInflect's dictionary and, for words that it lacks, its rules."""

from functools import lru_cache

from ..text import tokenize
from .base import Form, Morphology


class EnglishMorphology(Morphology):
    """Forms carry no tag: nothing in a sentence chooses among them, so a value is written as is."""

    def __init__(self) -> None:
        super().__init__("en")

    def forms(self, phrase: str, kind: str = "") -> tuple[Form, ...]:
        words = phrase.split()
        if kind != "word" or not words:
            return super().forms(phrase, kind)
        # The head is the last word in "coffee shop", and the first in "pick up" or "cup of tea".
        heads = [0] if _PARTICLES.intersection(words[1:2]) else [len(words) - 1]
        if len(words) > 1 and "VERB" in _lemmas(words[0].lower()):
            heads.append(0)
        forms = {phrase: Form(phrase, phrase)}
        for head in heads:
            start, hyphen, word = words[head].rpartition("-")
            for form, source in _inflections(word.lower()):
                if head != heads[0] and "VERB" not in _lemmas(form):
                    continue
                cased = word[:1] + form[1:] if word[:1].lower() == form[:1] else form
                text = " ".join([*words[:head], start + hyphen + cased, *words[head + 1 :]])
                forms.setdefault(text, Form(text, phrase, source=source))
        return tuple(forms.values())

    def stems(self, phrase: str, kind: str = "") -> tuple[str, ...] | None:
        return None if kind == "word" else tuple(map(str.lower, tokenize(phrase)))

    @property
    def has_dictionary(self) -> bool:
        return True

    def lemmas(self, word: str) -> frozenset[str]:
        import lemminflect

        word = word.lower()
        found = _lemmas(word) or {
            part: lemminflect.getAllLemmasOOV(word, part).get(part, ()) for part in ("NOUN", "VERB")
        }
        return frozenset(lemma for lemmas in found.values() for lemma in lemmas)


_PARTICLES = frozenset(
    {"about", "after", "at", "away", "back", "down", "for", "in", "of", "off", "on", "out", "over"}
    | {"through", "to", "up", "with"}
)


@lru_cache(maxsize=1 << 16)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    import lemminflect

    return dict(lemminflect.getAllLemmas(word))


@lru_cache(maxsize=1 << 16)
def _inflections(word: str) -> tuple[tuple[str, str], ...]:
    """Each form of a lower-case word, and whether the dictionary or the rules gave it."""
    import lemminflect

    if not word.isalpha():
        return ()
    listed = lemminflect.getAllInflections(word)
    forms = {form: "dictionary" for forms in listed.values() for form in forms}
    # Nearly any English noun serves as a verb and the reverse, which the dictionary often omits.
    # A word that it knows only as a form ("children") has no forms of its own.
    for part, tag in (("NOUN", "NN"), ("VERB", "VB")) if listed or not _lemmas(word) else ():
        if tag not in listed:
            for guesses in lemminflect.getAllInflectionsOOV(word, part).values():
                for form in guesses:
                    # "Caring" belongs to "care", not to "car".
                    owners = {lemma for lemmas in _lemmas(form).values() for lemma in lemmas}
                    if owners <= {form, word} or word in owners:
                        forms.setdefault(form, "rules")
    return tuple(forms.items())
