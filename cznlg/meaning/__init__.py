"""The MR type and its notations."""

from .mr import DONT_CARE, MR, NONE, Item
from .notation import CONCEPT, DESCRIBE, INFORM, MAX_CHARACTERS, MAX_ITEMS, format_mr, parse_mr

__all__ = [
    "CONCEPT",
    "DESCRIBE",
    "DONT_CARE",
    "INFORM",
    "MAX_CHARACTERS",
    "MAX_ITEMS",
    "MR",
    "NONE",
    "Item",
    "format_mr",
    "parse_mr",
]
