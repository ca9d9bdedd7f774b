"""The one exception that users are meant to see, and help in wording its messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(Exception):
    """Bad usage or input. Its message names the file, the row and the cause, where known."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a file and row in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}" if where else str(error)) from error


def unknown(what: str, name: str, choices: Iterable[str]) -> InputError:
    return InputError(f"Unknown {what} '{name}'. Choose from: {', '.join(sorted(choices))}.")


def explain(error: "ValidationError") -> str:
    """The first thing wrong with a settings or lexicon file."""
    first = error.errors()[0]
    cause = "no such setting" if first["type"] == "extra_forbidden" else first["msg"]
    return f"{'.'.join(map(str, first['loc']))}: {cause}".removeprefix(": ")
