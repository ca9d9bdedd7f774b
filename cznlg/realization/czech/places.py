"""The preposition that a place takes, and the vowel that a preposition gains."""

import re
from collections.abc import Container

from ...morphology import get_morphology
from . import vocabulary as known
from .features import ACC, GEN, LOC, in_any_case
from .government import cases, is_governed, moves, phrase_start
from .sentence import Sentence
from .words import Part

_VOCALIZING = frozenset(("v", "ve", "s", "se", "z", "ze", "k", "ke", "od", "ode"))


_CLASH = re.compile(r"v [vf]|[sz] [szšž]|k [kg]|\w+ mn(e|ě|ou)$")


def agree_place(s: Sentence, index: int) -> None:
    """V or na, and do or na, for a value and the later members of its coordination."""
    members = s.members(index)
    start = phrase_start(s, index, s.words[index].mask)[0]
    written = s.words[start - 1].text
    if members[0] != index or s.words[start - 1].part is not Part.PREPOSITION:
        return
    chosen = [_preposition(s, start, index, member, written) for member in members]
    if chosen[0][0] != written:
        s.put(start - 1, chosen[0][0])
        for at in range(start, index):
            if s.words[at].part is Part.ADJECTIVE:
                s.inflect(at, chosen[0][1] & in_any_case(s.words[index].mask))
    for member, (_, case) in zip(members, chosen, strict=True):
        s.inflect(member, case)
    plain = {preposition.replace("ve", "v") for preposition, _ in chosen}
    # A comma before "nebo" sets the choices apart, and each then has its own preposition.
    apart = s.words[members[-1] - 2].text == "," and s.words[members[-1] - 1].text != ","
    if len(plain) > 1 or apart:
        for member, (preposition, _) in reversed(list(zip(members, chosen, strict=True))[1:]):
            if s.words[member - 1].part is Part.JOINER:
                s.insert(member, "s" if preposition == "se" else preposition)


def _preposition(s: Sentence, start: int, first: int, member: int, written: str) -> tuple[str, int]:
    """The preposition for one member, and the case that it then needs; 0 for the one it has."""
    filler, word = s.filler(member), s.words[member]
    if not filler or filler.where not in ("v", "na") or written not in ("v", "ve", "na", "do"):
        return written, 0
    if written == "do":
        # "Od Karlína do Smíchova" is a stretch, not a goal.
        stretch = any(w.text == "od" for w in s.words[s.clause(first).start : first])
        return ("na", ACC) if filler.where == "na" and not stretch else (written, 0)
    allowed = [case for case in cases(s, start, first) if case & s.words[first].mask]
    if written == "na" and (filler.case == 4 or (not filler.case and allowed[:1] == [ACC])):
        goal = moves(s, first) and not is_governed(s, start - 1, known.TAKES_ACCUSATIVE)
        return ("do", GEN) if goal and filler.where == "v" else (written, 0)
    if not word.mask & LOC:
        return written, 0
    if written == "na":
        # A house number takes either: "na Karmelitské 36", "na Praze 5".
        if word.text[-1:].isdigit() or is_governed(s, start - 1, known.TAKES_LOCATIVE):
            return written, 0
        return filler.where, 0
    return (written if filler.where == "v" else "na"), 0


def vocalize(s: Sentence, changed: Container[int]) -> None:
    """Set the vowel before a value or a changed word, and elsewhere add it where sounds clash.

    Many words allow both, and the template's own choice is then as good as ours.
    """
    morphology = get_morphology("cs", dictionary=False)
    for at, word in enumerate(s.words):
        if word.text in _VOCALIZING and word.part is Part.PREPOSITION:
            following = s.words[at + 1]
            if following.text in ("", "sebou"):
                continue
            said = morphology.vocalize(word.text, following.text)
            ours = s.filler(at + 1) or at in changed or at + 1 in changed
            if said != word.text and (ours or _CLASH.match(f"{word.text} {following.text}")):
                s.put(at, said)
