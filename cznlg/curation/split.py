"""A split in which dev and test ask only for delexicalized MRs that training lacks."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..corpora import Row, write_rows
from ..corpora.loading import LEXICON, SURFACE_FORMS
from ..corpora.writing import write_whole
from ..errors import InputError
from ..meaning import MR
from ..mentions import Domain
from .material import Material, patterns_of

PARTS = ("train", "dev", "test")
RATIO = (3, 1, 1)
# An act type with too few MRs for every part goes to train first, and then to test.
_PRIORITY = (0, 2, 1)
# The ratio is one of rows. A small weight on MRs keeps a part from being a few huge ones.
_MR_WEIGHT = 0.05
_TRIES, _TRIES_PER_MR = 5000, 20


def split_rows(
    domain: Domain, rows: Sequence[Row], ratio: Sequence[float] = RATIO, seed: int = 1
) -> dict[str, list[Row]]:
    """Train, dev and test, each in the order of `rows`. An act type is the set of an MR's acts."""
    if len(ratio) != len(PARTS) or not all(share > 0 for share in ratio) or sum(ratio) == math.inf:
        raise InputError(
            "The ratio is three numbers above 0, for train, dev and test, as in 3:1:1."
        )
    patterns = patterns_of(domain, rows)
    sizes = Counter(patterns)
    homes = _Assignment(sizes, [share / sum(ratio) for share in ratio], seed).improved()
    parts: dict[str, list[Row]] = {name: [] for name in PARTS}
    for row, pattern in zip(rows, patterns, strict=True):
        parts[PARTS[homes[pattern]]].append(row)
    for name, part in parts.items():
        if not part:
            raise InputError(
                f"The {len(sizes)} delexicalized MRs leave nothing for {name}: "
                "at least one act type must have three of them."
            )
    return parts


class _Assignment:
    """Starts with every act type in each part that it can reach, and never gives that up."""

    def __init__(self, sizes: Counter[MR], shares: Sequence[float], seed: int) -> None:
        self.random, self.shares, self.total = random.Random(seed), shares, sizes.total()
        # Sorted first, so that the order of the rows does not matter.
        self.mrs = sorted(sizes, key=str)
        self.random.shuffle(self.mrs)
        self.sizes = [sizes[mr] for mr in self.mrs]
        self.types = [frozenset(mr.acts) for mr in self.mrs]
        self.rows, self.counts = [0] * len(PARTS), [0] * len(PARTS)
        self.present: dict[frozenset[str], list[int]] = defaultdict(lambda: [0] * len(PARTS))
        self.homes = []
        for i, kind in enumerate(self.types):
            lacking = [part for part in _PRIORITY if not self.present[kind][part]]
            emptiest = min(_PRIORITY, key=lambda part: self.rows[part] / shares[part])
            self.homes.append(lacking[0] if lacking else emptiest)
            self._add(i, 1)

    def improved(self) -> dict[MR, int]:
        """Try random moves and swaps, and keep those that come nearer to the ratio."""
        cost, count = self._cost(), len(self.mrs)
        for _ in range(_TRIES + _TRIES_PER_MR * count if count else 0):
            i, j = self.random.randrange(count), self.random.randrange(count)
            before = {i: self.homes[i], j: self.homes[j]}
            swap = {i: self.homes[j], j: self.homes[i]}
            self._move(swap if self.random.random() < 0.5 else {i: self.homes[j]})
            covered = all(self.present[self.types[k]][part] for k, part in before.items())
            if covered and (new := self._cost()) < cost:
                cost = new
            else:
                self._move(before)
        return dict(zip(self.mrs, self.homes, strict=True))

    def _move(self, moves: dict[int, int]) -> None:
        for i, part in moves.items():
            self._add(i, -1)
            self.homes[i] = part
            self._add(i, 1)

    def _add(self, i: int, sign: int) -> None:
        part = self.homes[i]
        self.rows[part] += sign * self.sizes[i]
        self.counts[part] += sign
        self.present[self.types[i]][part] += sign

    def _cost(self) -> float:
        return sum(
            (rows / self.total - share) ** 2 + _MR_WEIGHT * (count / len(self.mrs) - share) ** 2
            for rows, count, share in zip(self.rows, self.counts, self.shares, strict=True)
        )


def split_corpus(
    data: str | Path,
    out: str | Path,
    *,
    ratio: Sequence[float] = RATIO,
    seed: int = 1,
    lang: str | None = None,
    lexicon: str | Path | None = None,
    overwrite: bool = False,
) -> dict[str, list[Row]]:
    """Pool all the rows of `data`, and write a folder that `cznlg train --data` reads."""
    material, out = Material.load(data, lang, lexicon), Path(out)
    files = {name: out / f"{name}.csv" for name in PARTS}
    lexicons = {
        out / path.name: path
        for path in material.lexicons
        if path.name in (LEXICON, SURFACE_FORMS) and path.resolve() != (out / path.name).resolve()
    }
    for path in (*files.values(), *lexicons):
        material.check_free(path, overwrite)
    parts = split_rows(material.domain, material.rows, ratio, seed)
    for name, rows in parts.items():
        write_rows(files[name], rows)
    for copy, original in lexicons.items():
        write_whole(copy, original.read_bytes())
    return parts
