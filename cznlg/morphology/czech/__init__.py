"""Czech inflection: MorphoDiTa's dictionary where there is one, then built-in rules."""

from .morphology import CzechMorphology

__all__ = ["CzechMorphology"]
