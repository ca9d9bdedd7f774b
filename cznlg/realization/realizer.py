"""From a template and an MR to finished text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError
from ..meaning import MR
from ..mentions import Domain, Group
from ..morphology import Form, parse_case, tags
from ..text import CACHED, PLACEHOLDER, placeholder, template_tokens, without_cases
from .fillers import make_filler
from .finish import finish
from .languages import get_syntax
from .lexicalizers import Choice, Lexicalizer, by_grammar
from .sources import number_tokens
from .syntax import Piece, Syntax
from .vocabulary import Word


class Filled(NamedTuple):
    slot: str
    value: str
    form: Form


class Realized(NamedTuple):
    text: str
    filled: tuple[Filled, ...]
    # Placeholders for which the MR has no value; they are left out of the text.
    unfilled: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Template:
    """All that can be known of a template without its MR."""

    pieces: tuple[Piece, ...]
    # Each placeholder's position, slot in lower case, and case if it asks for one.
    holes: tuple[tuple[int, str, str | None], ...]
    uses: Counter[str]
    without_cases: tuple[str, ...]


@lru_cache(maxsize=CACHED)
def _template(words: tuple[str, ...]) -> _Template:
    found = enumerate(map(PLACEHOLDER.fullmatch, words))
    holes = tuple((at, match["slot"].lower(), match["ask"]) for at, match in found if match)
    uses = Counter(slot for _, slot, _ in holes)
    return _Template(tuple(map(Piece, words)), holes, uses, tuple(map(without_cases, words)))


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
        template = _template(tuple([word.text for word in words]))
        pieces, positions, unfilled = self._pieces(groups, template)
        for index, position in positions.items():
            if filler := pieces[index].filler:
                forms = self.syntax.fitting(pieces, index)
                if len(forms) > 1 and (tag := words[position].tag):
                    # Grammar and the lexicalizer tell a case better than a tagger's guesses do.
                    forms = tags.back_off(f"{tag[:4]}X{tag[5:]}" if self.grammar else tag, forms)
                if len(forms) > 1 and len({form.text for form in forms}) > 1:
                    forms = (self.choose(Choice(template.without_cases, position, filler, forms)),)
                pieces[index] = Piece(forms[0].text, filler, forms[0])
        pieces = self.syntax.agree(pieces) if self.grammar else self._vocalized(pieces)
        if generated:
            pieces = self.syntax.punctuate(pieces)
        filled = tuple(
            [Filled(p.filler.slot, p.filler.value, p.form) for p in pieces if p.filler and p.form]
        )
        text = finish(pieces, self.lang, self.domain.lexicon.capitals)
        return Realized(text, filled, tuple(unfilled))

    def _pieces(
        self, groups: Sequence[Group], template: _Template
    ) -> tuple[list[Piece], dict[int, int], list[str]]:
        """The pieces, the word that each value came from, and the placeholders left without one."""
        shares = {name: self._shares(groups, name, count) for name, count in template.uses.items()}
        pieces: list[Piece] = []
        positions: dict[int, int] = {}
        unfilled, done = [], 0
        for position, slot, ask in template.holes:
            pieces += template.pieces[done:position]
            done = position + 1
            if group := next(shares[slot], None):
                for piece in self._members(group, ask):
                    positions[len(pieces)] = position
                    pieces.append(piece)
                continue
            numbers = {k: n for g in groups for k, n in number_tokens(g.slot, g.values).items()}
            if (word := template.pieces[position].text) in numbers:
                pieces.append(Piece(numbers[word]))
            else:
                unfilled.append(word)
        return [*pieces, *template.pieces[done:]], positions, unfilled

    @staticmethod
    def _shares(groups: Sequence[Group], name: str, uses: int) -> Iterator[Group]:
        """The values for each use of a placeholder: one each, and the rest for the last."""
        own = [group for group in groups if placeholder(group.slot)[2:].lower() == name]
        if uses == 1 == len(own):
            yield own[0]
            return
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
