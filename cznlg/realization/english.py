"""English around filled values: "a" or "an", and no word said twice."""

import re
import unicodedata
from collections.abc import Sequence

from .syntax import Piece, Syntax

_ARTICLES = ("a", "an", "the")
# Spelling misleads in an hour, a European, a one-off and a university, but not in an umbrella.
_SILENT_H = re.compile(r"h(our(?!i)|onest|onou?r|eir)")
_GLIDE = re.compile(r"e[uw]|on(c?e)\b|u([bcfgklrstv][aeiouy]|kr|ni(?![mnd])|nanim)")
# Eight, eighty, eleven and eighteen thousand, and the years 1800 to 1899.
_VOWEL_NUMBER = re.compile(r"8|1[18](\d\d|(,?\d{3})*)(?![\d,])")
# Letters whose names start with a vowel, in what can only be spelt out: an NHS clinic, an X-ray.
_SPELT_OUT = re.compile(r"(?:[A-Z]{1,3}|[B-DF-HJ-NP-TV-XZ]+)(?![^\W\d])")
# The same in lower case, as labels are: an x-ray, a u-turn, an mp3, but a st. bernard.
_SPELT_IN_LOWER = re.compile(
    r"[a-z][-\d]|(?!(st|mt|mrs?|sq|lb)\b)([b-df-hj-np-tv-xz]+|suvs?)(?![^\W\d])"
)
_VOWEL_LETTERS = "aefhilmnorsx"


def indefinite_article(phrase: str) -> str:
    """The article that goes before a phrase, by its first sound."""
    # A currency sign is read after its number, and an accent does not change the sound's kind.
    text = re.sub(r"^\W+|[\u0300-\u036f]", "", unicodedata.normalize("NFD", phrase))
    word = text.lower()
    if _SPELT_OUT.match(text) or _SPELT_IN_LOWER.match(text):
        vowel = word[0] in _VOWEL_LETTERS
    elif word[:1].isdigit():
        vowel = bool(_VOWEL_NUMBER.match(word))
    else:
        opens = word.startswith((*"aeiou",)) and not _GLIDE.match(word)
        vowel = opens or bool(_SILENT_H.match(word))
    return "an" if vowel else "a"


class EnglishSyntax(Syntax):
    def agree(self, pieces: Sequence[Piece]) -> list[Piece]:
        result: list[Piece] = []
        for piece in pieces:
            if piece.filler and result and _is_word(result[-1], _ARTICLES):
                # "Near the The Mill": the value brings its own article.
                if piece.said.lower().startswith("the "):
                    result.pop()
                else:
                    result[-1] = _article_for(result[-1], piece)
            elif result and result[-1].filler and _is_word(piece, result[-1].said.split()[1:][-1:]):
                continue  # "Street food food"
            result.append(piece)
        return result

    def punctuate(self, pieces: Sequence[Piece]) -> list[Piece]:
        """Corpora are full of "a average", and a generator learns it."""
        result = list(pieces)
        for i, following in enumerate(pieces[1:]):
            result[i] = _article_for(result[i], following)
        return result


def _is_word(piece: Piece, words: Sequence[str]) -> bool:
    return not piece.filler and piece.text.lower() in words


def _article_for(piece: Piece, following: Piece) -> Piece:
    if not _is_word(piece, ("a", "an")) or not following.said.strip(".,;:!?)"):
        return piece
    return Piece(piece.text[0] + indefinite_article(following.said)[1:])
