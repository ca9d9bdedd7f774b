"""From a template and an MR to finished text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..errors import InputError
from ..meaning import MR
from ..mentions import Domain, Group
from ..morphology import Form, parse_case, tags
from ..text import PLACEHOLDER, placeholder, template_tokens, without_cases
from .fillers import make_filler
from .finish import finish
from .languages import get_syntax
from .lexicalizers import Choice, Lexicalizer, by_grammar
from .sources import number_tokens
from .syntax import Piece, Syntax
from .vocabulary import Word


@dataclass(frozen=True, slots=True)
class Filled:
    slot: str
    value: str
    form: Form


@dataclass(frozen=True, slots=True)
class Realized:
    text: str
    filled: tuple[Filled, ...]
    # Placeholders for which the MR has no value; they are left out of the text.
    unfilled: tuple[str, ...]


class Realizer:
    def __init__(self, domain: Domain, choose: Lexicalizer = by_grammar, grammar: bool = True):
        self.domain = domain
        self.choose = choose
        self.grammar = grammar
        self.lang = domain.lexicon.lang
        self.syntax = get_syntax(self.lang) if grammar else Syntax()

    def lexicalize(self, mr: MR, template: str) -> Realized:
        """Fill a template that a person wrote, in which every placeholder must have a value."""
        result = self.realize(
            mr, [Word(token) for token in template_tokens(template)], generated=False
        )
        if result.unfilled:
            raise InputError(
                f"The template has {result.unfilled[0]}, but {mr} has no value for it."
            )
        return result

    def realize(self, mr: MR, words: Sequence[Word], generated: bool = True) -> Realized:
        groups = [group for group in self.domain.groups(mr) if group.values]
        pieces, positions, unfilled = self._pieces(groups, words)
        template = tuple(without_cases(word.text) for word in words)
        for index, piece in enumerate(pieces):
            if filler := piece.filler:
                forms = self.syntax.fitting(pieces, index)
                if tag := words[positions[index]].tag:
                    # Grammar and the lexicalizer tell a case better than a tagger's guesses do.
                    forms = tags.back_off(f"{tag[:4]}X{tag[5:]}" if self.grammar else tag, forms)
                if len({form.text for form in forms}) > 1:
                    forms = (self.choose(Choice(template, positions[index], filler, forms)),)
                pieces[index] = Piece(forms[0].text, filler, forms[0])
        pieces = self.syntax.agree(pieces) if self.grammar else self._vocalized(pieces)
        if generated:
            pieces = self.syntax.punctuate(pieces)
        filled = tuple(
            Filled(p.filler.slot, p.filler.value, p.form) for p in pieces if p.filler and p.form
        )
        text = finish(pieces, self.lang, self.domain.lexicon.capitals)
        return Realized(text, filled, tuple(unfilled))

    def _pieces(
        self, groups: Sequence[Group], words: Sequence[Word]
    ) -> tuple[list[Piece], list[int], list[str]]:
        """The pieces, the word that each came from, and the placeholders left without a value."""
        found = [PLACEHOLDER.fullmatch(word.text) for word in words]
        uses = Counter(match["slot"].lower() for match in found if match)
        shares = {name: self._shares(groups, name, count) for name, count in uses.items()}
        numbers: dict[str, str] = {}
        pieces: list[Piece] = []
        positions: list[int] = []
        unfilled = []
        for position, (word, match) in enumerate(zip(words, found, strict=True)):
            if match is None:
                pieces.append(Piece(word.text))
            elif group := next(shares[match["slot"].lower()], None):
                pieces += self._members(group, match["ask"])
            else:
                for each in groups:
                    numbers |= number_tokens(each.slot, each.values)
                if word.text in numbers:
                    pieces.append(Piece(numbers[word.text]))
                else:
                    unfilled.append(word.text)
            positions += [position] * (len(pieces) - len(positions))
        return pieces, positions, unfilled

    @staticmethod
    def _shares(groups: Sequence[Group], name: str, uses: int) -> Iterator[Group]:
        """The values for each use of a placeholder: one each, and the rest for the last."""
        own = [group for group in groups if placeholder(group.slot).lower() == f"x-{name}"]
        values = tuple(value for group in own for value in group.values)
        for use in range(uses if own else 0):
            start = min(use, len(values) - 1)
            yield replace(own[0], values=values[start : None if use == uses - 1 else start + 1])

    def _members(self, group: Group, ask: str | None) -> Iterator[Piece]:
        words = self.domain.lexicon.words
        case = parse_case(ask) if ask else 0
        for i, value in enumerate(group.values):
            last = i == len(group.values) - 1
            # Czech sets off alternatives that exclude each other by a comma.
            if i and (
                not last or (words.comma_in_choice and self.domain.lexicon.act(group.act).choice)
            ):
                yield Piece(",")
            if i and last:
                yield Piece((words.either if group.either else words.both)[0])
            filler = make_filler(self.domain, group.slot, value)
            yield Piece(value, replace(filler, case=case, continues=i > 0) if case or i else filler)

    def _vocalized(self, pieces: list[Piece]) -> list[Piece]:
        vocalize = self.domain.inflector.rules.vocalize
        return [
            Piece(vocalize(piece.text, following.said))
            if following.filler and not piece.filler
            else piece
            for piece, following in pairwise(pieces)
        ] + pieces[-1:]
