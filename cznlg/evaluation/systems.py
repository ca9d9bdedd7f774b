"""Several systems' outputs for one corpus file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..corpora import Row, read_outputs
from ..errors import InputError
from ..text import check_length

# Far above any data-to-text output, and below where METEOR's alignment takes minutes.


@dataclass(frozen=True)
class Systems:
    """`texts[s][i]` is what system `names[s]` says for the rows `groups[i]`."""

    names: list[str]
    texts: list[list[str]]
    groups: list[tuple[Row, ...]]


def read_systems(
    paths: str | Path | Sequence[str | Path], rows: Sequence[Row], lang: str | None = None
) -> Systems:
    """A system is named by its file, with the folders where that is needed to tell it apart."""
    paths = [paths] if isinstance(paths, str | Path) else paths
    if not paths:
        raise InputError("give at least one file of outputs")
    outputs = [read_outputs(path, rows, lang) for path in paths]
    first = outputs[0]
    for path, system in zip(paths, outputs, strict=True):
        if len(system.texts) != len(first.texts):
            raise InputError(
                f"{paths[0]} has {len(first.texts)} outputs and {path} has {len(system.texts)}; "
                "systems are compared either all by row or all by distinct MR"
            )
        for number, text in enumerate(system.texts, 1):
            check_length(text, f"{path}, output {number}")
    stems = [Path(path).stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else [str(path) for path in paths]
    return Systems(names, [system.texts for system in outputs], first.groups)
