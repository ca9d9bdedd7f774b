"""METEOR and SPICE, from the official Java scorers that pycocoevalcap ships."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ..errors import InputError
from .ngrams import Floats
from .overlap import Sums, Words, mean_statistics

# METEOR 1.5's English settings: the weights of exact, stem, synonym and paraphrase matches.
_WEIGHTS = (1.0, 0.6, 0.8, 0.6)
_ALPHA, _BETA, _GAMMA, _DELTA = 0.85, 0.2, 0.6, 0.75
_CHUNKS = 20
_SPICE_PARSER = ("stanford-corenlp-3.6.0.jar", "stanford-corenlp-3.6.0-models.jar")


class Unavailable(InputError):
    """A Java scorer cannot run here."""


def _folder(metric: str) -> Path:
    spec = find_spec("pycocoevalcap")
    if spec is None or not spec.submodule_search_locations:
        raise Unavailable(f"{metric} needs its official scorer: pip install 'cznlg[meteor]'")
    if shutil.which("java") is None:
        raise Unavailable(f"{metric} needs Java, and there is no `java` on the PATH")
    return Path(next(iter(spec.submodule_search_locations))) / metric.lower()


@contextmanager
def meteor_scorer() -> Iterator[Callable[[Words], tuple[float, Floats]]]:
    """A function giving METEOR in percent and its statistics. Starting it takes seconds."""
    # Without the properties, the user's locale decides how letters and decimals are read.
    java = ["java", "-Xmx2G", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"]
    jar = ["-jar", str(_folder("METEOR") / "meteor-1.5.jar"), "-", "-", "-stdio", "-l", "en"]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [*java, *jar, "-norm"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
        )

        def ask(fields: list[str], answers: int) -> list[float]:
            assert process.stdin and process.stdout
            try:
                print(" ||| ".join(fields), file=process.stdin, flush=True)
                for _ in range(answers):
                    line = process.stdout.readline()
                return [float(number) for number in line.strip().split(" ")]
            except (OSError, ValueError) as error:
                log.seek(0)
                cause = " ".join(log.read(300).decode(errors="replace").split()) or "no answer"
                raise Unavailable(f"METEOR's Java scorer failed: {cause}") from error

        def meteor(words: Words) -> tuple[float, Floats]:
            # The tokenizer splits "|||", so no text can pass for the separator.
            rows = [
                ask(["SCORE", *map(" ".join, texts), " ".join(output)], 1)
                for output, texts in zip(words.outputs, words.references, strict=True)
            ]
            # The answer is each segment's score, then that of the corpus.
            [total] = ask(["EVAL", *(" ".join(map(str, row)) for row in rows)], len(rows) + 1)
            return 100 * total, _summable(np.array(rows))

        try:
            yield meteor
        finally:
            process.kill()
            with suppress(OSError, ValueError):
                process.communicate()


def _summable(rows: Floats) -> Floats:
    """A segment matched whole and in order adds no chunk to the corpus total."""
    whole = (rows[:, :2] == rows[:, _CHUNKS + 1 :]).all(1) & (rows[:, _CHUNKS] == 1)
    rows[whole, _CHUNKS] = 0
    return rows


def meteor_from(sums: Sums) -> float:
    """METEOR of summed statistics, so that a bootstrap needs no Java."""
    matches = (sums[_CHUNKS + 1] + sums[_CHUNKS + 2]) / 2
    if not matches:
        return 0.0

    def rate(side: int) -> float:
        length, function_words = sums[side], sums[2 + side]
        stages = zip(_WEIGHTS, sums[4 + side : _CHUNKS : 4], sums[6 + side :: 4], strict=False)
        matched = sum(w * (_DELTA * content + (1 - _DELTA) * rest) for w, content, rest in stages)
        return matched / (_DELTA * (length - function_words) + (1 - _DELTA) * function_words)

    mean = 1 / ((1 - _ALPHA) / rate(0) + _ALPHA / rate(1))
    return float(100 * mean * (1 - _GAMMA * (sums[_CHUNKS] / matches) ** _BETA))


def require_spice() -> None:
    """pycocoevalcap would download the parser unasked, so it is looked for first."""
    folder = _folder("SPICE") / "lib"
    if not all((folder / name).is_file() for name in _SPICE_PARSER):
        raise Unavailable(f"SPICE needs {' and '.join(_SPICE_PARSER)} in {folder}")


def spice_statistics(words: Words) -> Floats:
    """Each segment's SPICE in percent. Untested: it has never been run with the parser."""
    require_spice()
    from pycocoevalcap.spice.spice import Spice

    references = {i: [" ".join(text) for text in texts] for i, texts in enumerate(words.references)}
    outputs = {i: [" ".join(text)] for i, text in enumerate(words.outputs)}
    try:
        _, scores = Spice().compute_score(references, outputs)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Unavailable(f"SPICE's Java scorer failed: {error}") from error
    return mean_statistics(np.nan_to_num([100 * score["All"]["f"] for score in scores]))
