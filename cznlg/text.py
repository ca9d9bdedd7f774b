"""Tokens and placeholders, the same for every part of the package."""

import re
import unicodedata
from functools import lru_cache

from .errors import InputError

MAX_TEXT = 10_000
# The size of every cache that new values fill. A run or a service reaches it in a few thousand MRs,
# and then takes no more memory.
CACHED = 2048
PLACEHOLDER = re.compile(r"X-(?P<slot>\w+)(?::(?P<ask>\w+))?")
NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*")
_OPENING, _CLOSING = "([„“‚‘«»\"'", ")]“”‘’«»\"'.,;:!?…"
_TOKEN = re.compile(
    r"""X-\w+(?::\w+)?            # X-area, X-area:6
      | \d+(?:[.,:/]\d+)+\w*      # 12:30, 3,5, 604/12a
      | \w+(?:-(?!X-)\w+)*        # Frýdek-Místek
      | (?<=\w)['’]\w+            # the 's of receptionist's
      | (?<=\w\ )(?:-(?:s|ly)|'s)\b  # RNNLG sets endings apart: child -s
      | \S""",
    re.VERBOSE,
)


def normalize(text: str) -> str:
    """Compose accents and collapse white space."""
    text = unicodedata.normalize("NFC", text)
    # The plain space is the only white space that counts as printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def tokenize(text: str) -> list[str]:
    """Split a text or a template into words, numbers, placeholders and punctuation."""
    text = unicodedata.normalize("NFC", text)
    if " -" in text or " '" in text:  # only these tokens depend on what is before a space
        return _TOKEN.findall(text)
    # Most words stand between spaces, and splitting takes a third of the pattern's time.
    tokens: list[str] = []
    for chunk in text.split():
        if chunk.isalpha():
            tokens.append(chunk)
        else:
            tokens += _TOKEN.findall(chunk)
    return tokens


def token_spans(text: str) -> list[tuple[int, int]]:
    """The character offsets of the tokens of a normalized text."""
    return [match.span() for match in _TOKEN.finditer(text)]


@lru_cache(maxsize=1024)
def placeholder(slot: str) -> str:
    """The token that stands for a slot's value in a template."""
    return "X-" + re.sub(r"\W", "_", slot)


def check_length(text: str, where: str) -> None:
    if len(text) > MAX_TEXT:
        raise InputError(
            f"{where}: a text of {len(text):,} characters is over the limit of {MAX_TEXT:,}"
        )


def template_tokens(template: str) -> list[str]:
    """Like `tokenize`, but what was typed without spaces stays whole: www.hotel.cz, 5°C, 10–12."""
    tokens = []
    for chunk in normalize(template).split():
        core = "" if "X-" in chunk else chunk.lstrip(_OPENING).rstrip(_CLOSING)
        before, _, after = chunk.partition(core) if core else (chunk, "", "")
        tokens += [*tokenize(before), *filter(None, [core]), *tokenize(after)]
    return tokens


def without_cases(template: str) -> str:
    """X-area for X-area:6."""
    return PLACEHOLDER.sub(r"X-\g<slot>", template) if "X-" in template else template
