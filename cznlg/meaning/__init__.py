"""The MR type and its notations."""

from .mr import DONT_CARE, MR, NONE, Item

__all__ = ["DONT_CARE", "MR", "NONE", "Item"]
