"""Which grammar serves which language."""

from functools import cache

from .syntax import Syntax


@cache
def get_syntax(lang: str) -> Syntax:
    """The sentence grammar of a language; one that changes nothing where none is built in."""
    if lang == "cs":
        from .czech.syntax import CzechSyntax

        return CzechSyntax()
    if lang == "en":
        from .english import EnglishSyntax

        return EnglishSyntax()
    return Syntax()
