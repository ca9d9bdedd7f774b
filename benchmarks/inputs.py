"""MRs and texts with varied values, made from the restaurant corpora by a seeded generator.

Names, places and streets are put together from syllables and Czech endings, so no model or lexicon
has seen them. Phones, postcodes, house numbers, prices and counts are drawn anew for each row.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cznlg.corpora import Row
from cznlg.meaning import DONT_CARE, MR, NONE

_ONSETS = "b br č d dr h hl ch j k kl kr l m n p pr r ř s sl st š t tr v vl z ž".split()  # noqa: SIM905
_CODAS = "b č d h k l m n p r s š t v z ž".split()  # noqa: SIM905
_SHAPES = {
    "name": (
        *("{}a", "{}ka", "{}ovna", "{}ík", "{}o", "U {}ů", "Café {}io", "Pivnice {}ice"),
        *("Zlatý {}ec", "Stará {}árna", "{}ova hospoda", "The {}y Garden"),
    ),
    "area": ("{}ice", "{}ov", "{}ín", "{}any", "Horní {}á", "Nové {}ovice"),
    "near": ("{}ský most", "{}ovo náměstí", "{}ská věž", "{}ův park", "{}inum"),
    "address": ("{}ova", "{}ská", "{}ní", "Na {}ici", "{}ovo nábřeží"),
}
# How many of each there are to draw from.
POOLS = {"name": 5000, "area": 500, "near": 1000, "address": 1000}


class Values:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pools = {
            slot: [self.random.choice(_SHAPES[slot]).format(self._stem()) for _ in range(size)]
            for slot, size in POOLS.items()
        }

    def _stem(self) -> str:
        pick = self.random.choice
        syllables = (pick(_ONSETS) + pick("aeiouáí") for _ in range(pick((1, 2, 2))))
        return ("".join(syllables) + pick(_CODAS)).capitalize()

    def draw(self, slot: str | None, old: str | None) -> str | None:
        """A new value. Kinds of food, meals and the like are few in real use too, and stay."""
        number = self.random.randrange
        if old in (None, DONT_CARE, NONE):
            return old
        if slot in self.pools:
            value = self.random.choice(self.pools[slot])
            return f"{value} {number(1, 120)}" if slot == "address" else value
        if slot == "price":
            low = 10 * number(5, 60)
            between = old.startswith("between")
            return f"between {low} and {low + 10 * number(2, 40)} Kč" if between else f"{low} Kč"
        ranges = {"phone": (2 * 10**8, 8 * 10**8), "postcode": (10000, 80000), "count": (1, 300)}
        return str(number(*ranges[slot])) if slot in ranges else old

    def renewed(self, mr: MR) -> MR:
        return MR(tuple(replace(item, value=self.draw(item.slot, item.value)) for item in mr.items))


def varied(rows: Sequence[Row], count: int, seed: int = 1) -> Iterator[Row]:
    """`count` random rows, each with new values in its MR, and its template as its text."""
    values = Values(seed)
    for _ in range(count):
        row = values.random.choice(rows)
        yield Row(values.renewed(row.mr), row.delex_text or "")


def renamed(rows: Sequence[Row], count: int, seed: int = 1) -> Iterator[Row]:
    """`count` random rows of an English corpus, each with new names in its MR and its text."""
    values = Values(seed)
    for _ in range(count):
        row = values.random.choice(rows)
        items, text = [], row.text
        for item in row.mr.items:
            if item.slot in ("name", "near") and item.value:
                new = values.random.choice(values.pools[item.slot])
                item, text = replace(item, value=new), text.replace(item.value, new)
            items.append(item)
        yield Row(MR(tuple(items)), text)
