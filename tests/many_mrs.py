"""Long inputs for the stored hotel model, which needs no training."""

import random
from pathlib import Path

MODEL = Path(__file__).parent / "stored" / "format-1"


def hotel_mrs(count, seed=0):
    pick = random.Random(seed).choice

    def name():
        return "".join(pick("bdklmrvž") + pick("aeiouá") for _ in range(3)).capitalize()

    kinds = (
        lambda: f"inform(name={name()}ka,area={name()}nov)",
        lambda: f"inform(name='U {name()}rů',price_range=cheap)",
        lambda: "inform(name=Orion,area=Zlín)",
    )
    # The last has a pattern that only one batch needs.
    return [pick(kinds)() for _ in range(count - 1)] + [
        "inform(name=Duha,area=Brno,price_range=cheap)"
    ]
