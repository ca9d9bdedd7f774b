"""Lexicons, detectors, the matcher and flags."""

from .constraints import Constraint, Group
from .detectors import Query, detector
from .domain import Domain
from .lexicon import Lexicon
from .lexicon_files import load_lexicon
from .tracker import Mention, Reading, State, Tracker

__all__ = [
    "Constraint",
    "Domain",
    "Group",
    "Lexicon",
    "Mention",
    "Query",
    "Reading",
    "State",
    "Tracker",
    "detector",
    "load_lexicon",
]
