"""Sets of (gender, number, case) readings as bits of an integer, so that agreement is one `&`."""

from functools import lru_cache

from ...morphology import tags

_READINGS = tuple((g, n, c) for n in "SP" for c in range(1, 8) for g in "FINM")


def readings(genders: str = "MIFN", numbers: str = "SP", cases: str = "1234567") -> int:
    """Every combination of these features."""
    return sum(
        1 << bit
        for bit, (g, n, c) in enumerate(_READINGS)
        if g in genders and n in numbers and str(c) in cases
    )


ANY = readings()
SINGULAR, PLURAL = readings(numbers="S"), readings(numbers="P")
GENDERS = MASCULINE_ANIMATE, MASCULINE, FEMININE, NEUTER = tuple(readings(g) for g in "MIFN")
CASES = NOM, GEN, DAT, ACC, VOC, LOC, INS = tuple(readings(cases=c) for c in "1234567")


@lru_cache(maxsize=4096)
def of_tag(tag: str) -> int:
    """What a positional tag allows; a feature that it leaves open allows everything."""
    if tags.gender(tag) == "Q":
        return FEMININE & SINGULAR | NEUTER & PLURAL
    number = {"S": "S", "P": "P", "D": "P"}.get(tags.number(tag), "SP")
    return readings(tags.genders(tag), number, str(tags.case(tag) or "1234567"))


@lru_cache(maxsize=4096)
def cases_of(mask: int) -> int:
    """The same cases in any gender and number."""
    return sum(case for case in CASES if case & mask)


@lru_cache(maxsize=4096)
def genders_of(mask: int) -> int:
    """The same genders in any number and case."""
    return sum(gender for gender in GENDERS if gender & mask)


def numbers_of(mask: int) -> int:
    """The same numbers in any gender and case."""
    return (SINGULAR if mask & SINGULAR else 0) | (PLURAL if mask & PLURAL else 0)


def in_any_case(mask: int) -> int:
    """The same genders in the same numbers."""
    return genders_of(mask & SINGULAR) & SINGULAR | genders_of(mask & PLURAL) & PLURAL
