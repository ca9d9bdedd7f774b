"""Tags, inflection and tagging."""

from .base import Form, Morphology
from .cases import parse_case
from .languages import get_morphology
from .morphodita import download_morphodita

__all__ = ["Form", "Morphology", "download_morphodita", "get_morphology", "parse_case"]
