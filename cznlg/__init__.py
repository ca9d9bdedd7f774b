"""Constrained data-to-text generation: every fact said, none added, all correctly inflected."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .api import inflect, inflect_all, lexicalize, lexicalize_rows, load, train
    from .captioning.commands import caption
    from .completion.lines import complete
    from .completion.processor import RequiredWords
    from .evaluation.evaluate import evaluate
    from .evaluation.report import check_slots
    from .meaning import parse_mr
    from .mentions import Query, detector

__all__ = [
    "InputError",
    "Query",
    "RequiredWords",
    "caption",
    "check_slots",
    "complete",
    "detector",
    "evaluate",
    "inflect",
    "inflect_all",
    "lexicalize",
    "lexicalize_rows",
    "load",
    "parse_mr",
    "train",
]

_HOMES = {
    "Query": "mentions",
    "RequiredWords": "completion.processor",
    "caption": "captioning.commands",
    "complete": "completion.lines",
    "detector": "mentions",
    "check_slots": "evaluation.report",
    "evaluate": "evaluation.evaluate",
    "parse_mr": "meaning",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `cznlg --help` loads almost nothing."""
    if name not in __all__:
        raise AttributeError(f"module 'cznlg' has no attribute '{name}'")
    return getattr(import_module(f".{_HOMES.get(name, 'api')}", __name__), name)
