"""The meaning representation (MR) and its items."""

from dataclasses import dataclass, field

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
    # An MR is looked up in several caches, and hashing its items each time would show.
    _hash: int = field(default=0, init=False, repr=False, compare=False)

    def __hash__(self) -> int:
        if not self._hash:
            object.__setattr__(self, "_hash", hash(self.items))
        return self._hash

    def __reduce__(self) -> tuple[type[MR], tuple[tuple[Item, ...]]]:
        return MR, (self.items,)  # another process hashes texts differently

    @property
    def acts(self) -> tuple[str, ...]:
        return tuple({item.act: None for item in self.items})

    def __str__(self) -> str:
        from .notation import format_mr  # which imports this module

        return format_mr(self)
