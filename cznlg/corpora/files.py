"""From a path to text."""

import re
import sys
import unicodedata
from pathlib import Path

from ..errors import InputError

MAX_BYTES = 200_000_000
STDIN = "-"

# The code pages cannot be told apart reliably (£ in one is Ł in the other), so the language picks.
_WINDOWS_1250 = (None, "cs", "sk", "pl", "hu", "sl", "hr", "ro")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_LINE_END = re.compile(r"\r{1,2}\n|\r")  # Python's csv module leaves \r\r\n on Windows


def source_name(path: str | Path) -> str:
    """What messages call a file."""
    return "standard input" if str(path) == STDIN else str(path)


def read_bytes(path: str | Path) -> bytes:
    """The contents of a file that is neither empty nor too large; `-` is standard input."""
    source = source_name(path)
    try:
        if str(path) == STDIN:
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        elif Path(path).is_dir():
            raise InputError(f"{source} is a folder, and a file is needed here")
        else:
            with Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{source}: no such file") from None
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{source} is larger than the limit of {MAX_BYTES // 10**6} MB")
    if not data:
        raise InputError(f"{source} is empty")
    return data


def decode(data: bytes, source: str, lang: str | None = None) -> str:
    """Text with composed accents and `\\n` line ends."""
    from charset_normalizer import from_bytes

    page = 1250 if lang in _WINDOWS_1250 else 1252
    # These options turn the letter statistics off. They misjudge short files and MR punctuation,
    # and whether the bytes decode at all is enough to choose among three encodings.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", f"cp{page}"],
        steps=1,
        chunk_size=1,
        threshold=10.0,
        preemptive_behaviour=False,
    ).best()
    if match is None or _BINARY.search(text := str(match)):
        raise InputError(
            f"{source} is not text in UTF-8, UTF-16 or Windows-{page}; save it as UTF-8"
        )
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text) if "\r" in text else text)


def read_text(path: str | Path, lang: str | None = None) -> str:
    """A text file as Excel or Notepad saved it; `-` is standard input.

    `lang` matters only for a file that is not Unicode, which is otherwise read as Windows-1250.
    """
    return decode(read_bytes(path), source_name(path), lang)


def split_lines(text: str) -> list[str]:
    # Not str.splitlines, which also breaks at U+2028 and would shift every later output.
    return text.removesuffix("\n").split("\n")


def read_lines(path: str | Path, lang: str | None = None) -> list[str]:
    """Every line without its end, the empty ones too."""
    return split_lines(read_text(path, lang))
