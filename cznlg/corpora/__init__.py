"""Reading corpus files, and the named corpora."""

from .files import read_lines, read_text
from .loading import Recognised, load_corpus, recognise, sibling_splits, written_in
from .named import default_corpus, named_corpora
from .outputs import Outputs, align_outputs, read_outputs
from .reading import read_rows
from .rows import Corpus, Row
from .tables import Table, read_table
from .writing import write_rows

__all__ = [
    "Corpus",
    "Outputs",
    "Recognised",
    "Row",
    "Table",
    "align_outputs",
    "default_corpus",
    "load_corpus",
    "named_corpora",
    "read_lines",
    "read_outputs",
    "read_rows",
    "read_table",
    "read_text",
    "recognise",
    "sibling_splits",
    "write_rows",
    "written_in",
]
