"""From a path to text."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from ..errors import InputError

MAX_BYTES = 200_000_000
STDIN = "-"

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CENTRAL, _WESTERN = ("cp1250",), ("cp1252",)
# A few words are too little to tell code pages apart (č in one is è in another), so a known
# language leaves only its own.
_CODE_PAGES = {
    "": (*_CENTRAL, *_WESTERN),
    **dict.fromkeys(("cs", "sk", "pl", "hu", "sl", "hr", "ro"), _CENTRAL),
    **dict.fromkeys(("en", "de", "fr", "es", "it", "pt", "nl"), _WESTERN),
}
_ALL_PAGES = tuple(f"cp{page}" for page in range(1250, 1259))


def source_name(path: str | Path) -> str:
    """What messages call a file."""
    return "standard input" if str(path) == STDIN else str(path)


@contextmanager
def opened(path: str | Path) -> Iterator[IO[bytes]]:
    """A file to read; `-` is standard input."""
    source = source_name(path)
    with ExitStack() as stack:
        try:
            if str(path) == STDIN:
                file: IO[bytes] = sys.stdin.buffer
            elif Path(path).is_dir():
                raise InputError(f"{source} is a folder, and a file is needed here")
            else:
                file = stack.enter_context(Path(path).open("rb"))
        except FileNotFoundError:
            raise InputError(f"{source}: no such file") from None
        except OSError as error:
            raise InputError(f"{source} cannot be read: {error.strerror}") from error
        yield file


def read_bytes(path: str | Path) -> bytes:
    """The contents of a file that is neither empty nor too large; `-` is standard input."""
    with opened(path) as file:
        return read_limited(file, source_name(path))


def read_limited(file: IO[bytes], source: str) -> bytes:
    try:
        data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{source} is larger than the limit of {MAX_BYTES // 10**6} MB")
    if not data:
        raise InputError(f"{source} is empty")
    return data


def encoding_of(data: bytes, source: str, lang: str | None = None) -> str:
    import chardet

    pages = _CODE_PAGES.get(lang or "", _ALL_PAGES)
    encoding = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=(*_UNICODE, *pages), no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise InputError(f"{source} is not text in a known encoding; save it as UTF-8")
    return encoding


def decode(data: bytes, source: str, lang: str | None = None) -> str:
    return composed(as_written(data, source, lang))


def as_written(data: bytes, source: str, lang: str | None = None) -> str:
    """For text with file names in it, which composing their accents would change."""
    try:
        return data.decode(encoding_of(data, source, lang))
    except UnicodeDecodeError as error:
        raise InputError(
            f"{source} is cut short or not all in one encoding, at byte {error.start + 1:,}; "
            "save it as UTF-8"
        ) from error


def composed(text: str) -> str:
    """Text with composed accents and `\\n` line ends."""
    if "\r" in text:  # Python's csv module leaves \r\r\n on Windows
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def read_text(path: str | Path, lang: str | None = None) -> str:
    """A text file as Excel or Notepad saved it; `-` is standard input.

    `lang` matters only for a file that is not Unicode, whose code page it narrows.
    """
    return decode(read_bytes(path), source_name(path), lang)


def split_lines(text: str) -> list[str]:
    # Not str.splitlines, which also breaks at U+2028 and would shift every later output.
    return text.removesuffix("\n").split("\n")


def read_lines(path: str | Path, lang: str | None = None) -> list[str]:
    """Every line without its end, the empty ones too."""
    return split_lines(read_text(path, lang))
