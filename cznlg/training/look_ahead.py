"""Loading the dictionary while torch is imported, as each takes seconds.

MorphoDiTa holds the GIL as it loads, so a thread would not help. A forked process loads it,
inflects the MRs' values, and sends back what the dictionary answered.
"""

import json
import multiprocessing
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from ..errors import InputError
from ..meaning import MR
from ..mentions import Domain, Lexicon
from ..mentions.lexicon_files import read_lexicon
from ..morphology import morphodita
from ..realization.delexicalize import is_delexicalized
from ..realization.fillers import make_filler
from ..workers import default_workers

MANIFEST = "model.json"


def look_ahead(folder: Path, extra: Path | None, mrs: Sequence[MR]) -> None:
    """Call before loading a model for a few MRs. It changes no text, only the wait for it."""
    if mrs and "torch" not in sys.modules and default_workers() > 1:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe(duplex=False)
        context.Process(target=_look_up, args=(folder, extra, mrs, theirs), daemon=True).start()
        theirs.close()
        morphodita.expect_answers(ours.recv)


def _look_up(folder: Path, extra: Path | None, mrs: Sequence[MR], parent: Connection) -> None:
    answers = morphodita.record_answers()
    # The parent meets any fault of the model or an MR for itself, and reports it.
    with suppress(InputError, OSError, ValueError, LookupError, TypeError, KeyboardInterrupt):
        lexicon = Lexicon.model_validate(json.loads((folder / MANIFEST).read_bytes())["lexicon"])
        domain = Domain(lexicon.merged(read_lexicon(extra)) if extra else lexicon)
        if domain.inflector.morphology.has_dictionary:
            for group in (group for mr in mrs for group in domain.groups(mr)):
                for value in group.values if is_delexicalized(domain, group.slot) else ():
                    make_filler(domain, group.slot, value)
        parent.send(answers)
    os._exit(0)  # freeing the dictionary would only take time
