"""The cznlg command."""

import atexit
import gc
import io
import sys
import warnings

import typer

from cznlg.errors import InputError

from . import corpus, sheet
from .caption import caption
from .check_slots import check_slots
from .complete import complete
from .evaluate import evaluate
from .experiment import experiment
from .generate import generate
from .inflect import inflect
from .lexicalize import lexicalize
from .serve import serve
from .train import demo, train

# Plain help, since loading rich would double the time that --help takes.
app = typer.Typer(
    help="Data-to-text generation that says every fact, adds none, and inflects it.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (train, generate, lexicalize, inflect, check_slots, evaluate, experiment, demo):
    app.command()(command)
app.command()(complete)
app.command()(caption)
app.command()(serve)
app.add_typer(corpus.app, name="corpus")
app.add_typer(sheet.app, name="sheet")
# These make many small objects and hardly any cycles, unlike those that train or serve.
_BRIEF = ("generate", "lexicalize", "inflect", "check-slots", "evaluate", "corpus", "caption")


def _skip_last_collection() -> None:
    # Triton, which transformers' models import, reports every uncollected object as a leak.
    if "triton" not in sys.modules:
        gc.freeze()


def main() -> None:
    # A redirected stream on Windows would otherwise be in a code page that lacks Czech.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    if sys.argv[1:2] and sys.argv[1] in _BRIEF:
        # Python looks for cycles every few thousand new objects, and once more on leaving. That
        # slows down both torch's import and a long file.
        gc.set_threshold(100_000)
        atexit.register(_skip_last_collection)
    try:
        app(prog_name="cznlg")
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
