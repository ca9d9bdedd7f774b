"""The Czech implementation of the syntax interface."""

from collections.abc import Callable, Sequence

from ...morphology import Form
from ..syntax import Filler, Piece, Syntax
from . import choice, commas, names, numerals, places, reflexives, swap, topic
from . import vocabulary as known
from .sentence import Sentence
from .words import Part

# In this order, each rule for the values of its parts of speech. The first three settle which
# noun is the head of a phrase, and the others make the rest agree with it.
_RULES: tuple[tuple[Callable[[Sentence, int], None], tuple[Part, ...]], ...] = (
    (names.drop_doubled_classifier, (Part.NAME,)),
    (places.agree_place, (Part.NAME, Part.NOUN)),
    (names.carry_preposition, (Part.NAME, Part.ADVERB, Part.OTHER)),
    (numerals.agree_count, (Part.NUMBER,)),
    (numerals.introduce_amount, (Part.NUMBER, Part.OTHER)),
    (topic.mend_case, (Part.ADJECTIVE,)),
    (names.agree_noun, (Part.NOUN,)),
    (names.agree_coordination, (Part.NAME, Part.NOUN)),
    (names.agree_name, (Part.NAME,)),
    (reflexives.agree_reflexive, reflexives.VERBS),
)


class CzechSyntax(Syntax):
    def value_class(self, filler: Filler) -> str:
        """A count is "few" from 1 to 4 (`agree` makes the singular), and otherwise "many"."""
        if filler.kind != "count":
            return ""
        return "few" if numerals.number_class(filler.value) in ("one", "few") else "many"

    def fitting(self, pieces: Sequence[Piece], index: int) -> tuple[Form, ...]:
        filler = pieces[index].filler
        assert filler is not None
        if len(filler.forms) == 1:
            return filler.forms
        return choice.fitting(Sentence(pieces), index, filler)

    def agree(self, pieces: Sequence[Piece]) -> list[Piece]:
        sentence = Sentence(pieces)
        values = _values(sentence)
        for rule, parts in _RULES:
            for nth in range(len(values)):
                if sentence.words[values[nth]].part in parts:
                    rule(sentence, values[nth])
                    # A rule may add or drop words, though never a value.
                    if sentence.shifted:
                        values = _values(sentence)
        for at, word in enumerate(sentence.words):
            if word.lemma in known.CLASSIFIERS and word.part is Part.NOUN:
                topic.mend_relatives(sentence, at)
        written = set(map(id, pieces))
        changed = {at for at, piece in enumerate(sentence.pieces) if id(piece) not in written}
        places.vocalize(sentence, changed)
        return sentence.pieces

    def punctuate(self, pieces: Sequence[Piece]) -> list[Piece]:
        if "kte" not in [piece.text[:3] for piece in pieces]:
            return list(pieces)
        sentence = Sentence(pieces)
        commas.close_relatives(sentence)
        return sentence.pieces

    def swap_phrase(
        self, tokens: Sequence[str], start: int, end: int, old: Sequence[Form], new: Sequence[Form]
    ) -> list[str] | None:
        return swap.swap_phrase(tokens, start, end, old, new)


def _values(sentence: Sentence) -> list[int]:
    return [at for at, piece in enumerate(sentence.pieces) if piece.filler]
