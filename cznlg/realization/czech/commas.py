"""The comma that ends a relative clause, which a generator learns to omit from its corpus."""

from .government import subject_before
from .sentence import Sentence
from .words import Part


def close_relatives(s: Sentence) -> None:
    """A clause with its own subject is no longer relative: "..., která vaří, a ceny jsou..."."""
    relative = False
    clause = s.clause(0) if s.pieces else None
    while clause:
        before = clause.start - 1
        if clause.opener is not Part.CONJUNCTION or clause.relative >= 0:
            # After "kde" or "kam", a clause with its own subject may well go on.
            relative = clause.relative >= 0 and s.words[clause.relative].text.startswith("kte")
        elif relative and clause.verb >= 0 and subject_before(s, clause, clause.verb) >= 0:
            relative = False
            if s.words[before - 1].part is not Part.COMMA:
                s.insert(before, ",")
                clause = s.clause(clause.start + 1)
        clause = s.after(clause)
