"""Czech sentence grammar."""

from ..syntax import Filler, Syntax


class CzechSyntax(Syntax):
    def value_class(self, filler: Filler) -> str:
        if filler.kind != "count":
            return ""
        return "few" if filler.value in ("1", "2", "3", "4") else "many"
