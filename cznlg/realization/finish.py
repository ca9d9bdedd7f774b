"""From tokens to finished text: spacing, capitals and the final full stop."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .syntax import Piece


@dataclass(frozen=True, slots=True)
class Typography:
    """What one language does differently."""

    opening: str = "“‘«"
    closing: str = "”’»%"
    abbreviations: frozenset[str] = frozenset()
    # Words before which a value and a dot are an ordinal; None where ordinals take no dot.
    after_ordinal: re.Pattern[str] | None = None


_TYPOGRAPHY = {
    "cs": Typography(
        opening="„‚»",
        closing="“‘”«",
        abbreviations=frozenset(
            re.findall(
                r"\w+",
                """aj apod atd bc č čp dr hod ing judr max mgr mil min mj mld mudr nábř nám např
                   odd odj os popř příj prof př resp sv str tel tis tj tř tzn tzv ul vč zast žst""",
            )
        ),
        after_ordinal=re.compile(
            r"\d|(led|únor|břez|dub|květ|červ|srp|září|říj|listopad|prosin"
            r"|patr|patř|podlaží|poschodí|nástupišt|kolej|tříd|století|ročník)"
        ),
    ),
    "en": Typography(
        abbreviations=frozenset(("approx", "ave", "dr", "etc", "mr", "mrs", "ms", "st", "vs"))
    ),
}
_OTHER = Typography()
_END_MARKS = ".!?…"
_CLITIC = re.compile(r"['’](s|re|ve|ll|d|m|t)|n['’]t|-li", re.IGNORECASE)
# A word that may take a capital: not iPhone, info@hotel.cz or www.hotel.cz.
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:[-'’]\w+)*[,;:]?(?: |$)")


def finish(pieces: Sequence[Piece], lang: str, capitals: bool = True) -> str:
    """Join tokens and values into text. A value changes only by a capital that opens a sentence."""
    style = _TYPOGRAPHY.get(lang, _OTHER)
    pieces = [piece for piece in pieces if piece.said]
    words = [piece.said for piece in pieces]
    out: list[str] = []
    open_quotes: set[str] = set()
    glued, sentence_starts = True, True
    for index, (piece, word) in enumerate(zip(pieces, words, strict=True)):
        following = words[index + 1] if index + 1 < len(words) else ""
        left = right = False
        if piece.filler or word[0].isalnum():
            if sentence_starts and capitals:
                word = _capitalize(word)
            sentence_starts = False
            left = not piece.filler and bool(_CLITIC.fullmatch(word))
        elif not word.strip(_END_MARKS):
            left = True
            sentence_starts = word != "." or not _dot_is_inside(pieces, index, style)
            right = word == "." and _initials(words, index)
            # Three dots are an ellipsis; a second one alone is a slip.
            doubled = (
                words[max(index - 2, 0) : index + 2].count(".") == 2 and words[index - 1] == "."
            )
            ended = index and (pieces[index - 1].filler or doubled) and out[-1][-1] in _END_MARKS
            if word == "." and ended:
                continue
        elif word in ('"', "'"):
            # An apostrophe that opens nothing is the one of "the kids' menu".
            right = word not in open_quotes and (word == '"' or word in words[index + 1 :])
            left = not right
            open_quotes = open_quotes | {word} if right else open_quotes - {word}
        elif word == "/" or (word == "-" and following == "li"):
            left = right = True
        else:
            left = word in ",;:)]}" or word in style.closing or bool(_CLITIC.fullmatch(word))
            right = word in "([{" or word in style.opening
            right = right or (word in "£$€" and following[:1].isdigit())
        out.append(word if glued or left else " " + word)
        glued = right
    return _closed("".join(out), pieces, style)


def _capitalize(word: str) -> str:
    first = _PLAIN_WORD.match(word)
    return word[0].upper() + word[1:] if first and first.group().islower() else word


def _dot_is_inside(pieces: Sequence[Piece], index: int, style: Typography) -> bool:
    """Whether a dot belongs to an abbreviation or an ordinal, and so ends no sentence."""
    if not 0 < index < len(pieces) - 1:
        return False
    before, word = pieces[index - 1], pieces[index - 1].said
    if word.isdigit():
        if style.after_ordinal is None or len(word) > 2:
            return False
        return not before.filler or bool(style.after_ordinal.match(pieces[index + 1].said))
    if before.filler:
        return False
    return word.lower() in style.abbreviations or (len(word) == 1 and word.isalpha())


def _initials(words: Sequence[str], index: int) -> bool:
    """Whether a dot is an inner one of "e.g." or "s.r.o."."""
    if index == 0 or words[index + 2 : index + 3] != ["."]:
        return False
    return all(len(words[at]) == 1 and words[at].islower() for at in (index - 1, index + 1))


def _closed(text: str, pieces: Sequence[Piece], style: Typography) -> str:
    if pieces and not pieces[-1].filler:
        text = text.rstrip(",;:")
    last = text.rstrip("\"')]" + style.closing)[-1:]
    return text if not last or last in _END_MARKS else text + "."
