"""Tools for building a corpus: statistics, splitting, expansion, form lists and drafts."""

from .dedup import dedup_corpus, deduplicate
from .drafting import write_draft, write_example
from .expand import Expansion, expand_corpus, expand_rows
from .forms import FormList, build_forms, write_forms
from .split import split_corpus, split_rows
from .stats import Statistics, corpus_statistics

__all__ = [
    "Expansion",
    "FormList",
    "Statistics",
    "build_forms",
    "corpus_statistics",
    "dedup_corpus",
    "deduplicate",
    "expand_corpus",
    "expand_rows",
    "split_corpus",
    "split_rows",
    "write_draft",
    "write_example",
    "write_forms",
]
