"""Tags, inflection and tagging."""

from .base import Form, Morphology

__all__ = ["Form", "Morphology"]
