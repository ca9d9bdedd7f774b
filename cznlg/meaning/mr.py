"""The meaning representation (MR) and its items."""

from dataclasses import dataclass

DONT_CARE = "dont_care"
NONE = "none"


@dataclass(frozen=True, slots=True)
class Item:
    """One act, with at most one slot and value: `goodbye`, `?request food`, `inform area Brno`.

    A coordinated value ("lunch or dinner") is kept whole, because only a lexicon can tell it from
    a name. `literal` marks a value in double quotes, which asks for it to stay one value.
    """

    act: str
    slot: str | None = None
    value: str | None = None
    literal: bool = False


@dataclass(frozen=True, slots=True)
class MR:
    """Items in the order written. A slot may repeat."""

    items: tuple[Item, ...]

    @property
    def acts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item.act for item in self.items))

    def __str__(self) -> str:
        from .notation import format_mr  # which imports this module

        return format_mr(self)
