"""From a path to text."""

import re
import sys
import unicodedata
from pathlib import Path

from ..errors import InputError

MAX_BYTES = 200_000_000
STDIN = "-"

# What Czech and English Excel and Notepad write. A longer list makes short files ambiguous.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1250", "cp1252"]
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


def decode(data: bytes, source: str) -> str:
    """Text with composed accents and `\\n` line ends."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    text = str(match)
    if match is None or _BINARY.search(text):
        raise InputError(f"{source} is not a text file in UTF-8, UTF-16 or Windows-1250/1252")
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text))


def read_text(path: str | Path) -> str:
    """A text file as Excel or Notepad saved it; `-` is standard input."""
    return decode(read_bytes(path), source_name(path))


def split_lines(text: str) -> list[str]:
    # Not str.splitlines, which also breaks at U+2028 and would shift every later output.
    return text.removesuffix("\n").split("\n")


def read_lines(path: str | Path) -> list[str]:
    """Every line without its end, the empty ones too."""
    return split_lines(read_text(path))
