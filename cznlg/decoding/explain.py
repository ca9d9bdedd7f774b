"""Why a text came out as it did. It is read from the finished text, so any model's will do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..meaning import MR
from ..mentions import Constraint, Domain, Reading, State
from ..morphology import Form, tags
from ..realization.delexicalize import value_spans
from ..realization.fillers import make_filler
from ..realization.realizer import Realizer
from ..realization.syntax import Piece, Syntax
from ..text import tokenize
from .outputs import Output, said_in

_CASES = "nominative genitive dative accusative vocative locative instrumental"
_CASE_NAMES = dict(enumerate(_CASES.split(), 1))
_SOURCES = {
    "lexicon": "The lexicon lists it.",
    "dictionary": "It comes from the dictionary.",
    "rules": "The built-in rules made it.",
}
# How many words away the one that decides a form is looked for.
_REACH = 4
_RIVALS_NAMED = 4


@dataclass(frozen=True, slots=True)
class FormChoice:
    """How a text writes a value, and what grammar says of that place in it."""

    slot: str
    value: str
    text: str
    # Where the lexicalizer got the form; "" if the network wrote it.
    source: str = ""
    case: str = ""
    # The nearest word without which grammar would choose another form or case.
    cue: str = ""
    # The forms that grammar allows here; none for a value that has no forms to choose from.
    fitting: tuple[str, ...] = ()
    grammar: bool = True

    @property
    def why(self) -> str:
        return " ".join(self._reasons())

    def _reasons(self) -> Iterator[str]:
        rivals = [form for form in self.fitting if _key(form) != _key(self.text)]
        others = ", ".join(f"“{form}”" for form in rivals[:_RIVALS_NAMED])
        if len(rivals) > _RIVALS_NAMED:
            others += f" and {len(rivals) - _RIVALS_NAMED} more"
        if self.cue:
            yield f"The word “{self.cue}” decides it."
        if not self.source:
            yield "The network wrote it, and the lexicon counts it as this value."
        if not self.fitting:
            if self.source and self.grammar:
                yield "The value has no other form."
            elif self.source:
                yield "Grammar is off, so the lexicalizer alone chose it."
        elif len(rivals) == len(self.fitting):
            yield f"Grammar alone would write {others} here."
        elif not rivals:
            yield "Grammar allows no other form here."
        else:
            chooser = "lexicalizer" if self.source else "network"
            yield f"Grammar also allows {others}, and the {chooser} chose."
        if self.source in _SOURCES:
            yield _SOURCES[self.source]


@dataclass(frozen=True, slots=True)
class FlagMatrix:
    """A row for each constraint: its flag at the start, after each token, and at the end."""

    tokens: tuple[str, ...]
    constraints: tuple[Constraint, ...]
    rows: tuple[tuple[int, ...], ...]


def flag_matrix(domain: Domain, mr: MR, text: str) -> FlagMatrix:
    tracker, tokens = domain.tracker(mr, text.islower()), tokenize(text)
    states = [State()]
    for token in (*tokens, None):
        states.append(tracker.step(states[-1], token))
    rows = zip(*map(tracker.flags, states), strict=True)
    return FlagMatrix(tuple(tokens), tracker.constraints, tuple(rows))


def form_choices(realizer: Realizer, mr: MR, output: Output) -> list[FormChoice]:
    """Each value that the text says, in order. A yes or no has no form, and is left out."""
    reading = realizer.domain.read(mr, output.text)
    pieces, places = _pieces(realizer.domain, tokenize(output.text), reading)
    sources = {each.start: each.source for each in output.mentions}
    choices = []
    for mention, said in zip(reading.mentions, said_in(output.text, reading), strict=True):
        if mention.constraint.role == "value" and mention.constraint.polarity is None:
            choice = FormChoice(
                said.slot,
                said.value,
                said.text,
                sources.get(said.start, ""),
                grammar=realizer.grammar,
            )
            if realizer.grammar and mention.start in places:
                choice = _by_grammar(choice, realizer.syntax, pieces, places[mention.start])
            choices.append(choice)
    return choices


def _pieces(
    domain: Domain, tokens: Sequence[str], reading: Reading
) -> tuple[list[Piece], dict[int, int]]:
    """The text as grammar sees a template, and the piece of each value by its first token."""
    pieces: list[Piece] = []
    places, done = {}, 0
    for span in value_spans(domain, tokens, reading):
        for nth, mention in enumerate(span.mentions):
            pieces += map(Piece, tokens[done : mention.start])
            filler = make_filler(domain, span.slot, mention.constraint.value)
            form = _spelt("".join(tokens[mention.start : mention.end]), filler.forms)
            places[mention.start], done = len(pieces), mention.end
            pieces.append(Piece(filler.value, replace(filler, continues=nth > 0), form))
    return [*pieces, *map(Piece, tokens[done:])], places


def _by_grammar(choice: FormChoice, syntax: Syntax, pieces: list[Piece], index: int) -> FormChoice:
    filler = pieces[index].filler
    if filler is None or len({form.text for form in filler.forms}) < 2:
        return choice
    # Values are chosen from left to right, so only those before this one have their forms.
    pieces = [*pieces[:index], *(replace(piece, form=None) for piece in pieces[index:])]
    fitting = syntax.fitting(pieces, index)
    choice = replace(choice, fitting=tuple(dict.fromkeys(form.text for form in fitting)))
    form = _spelt(choice.text, fitting)
    if form is None:
        return choice
    case = tags.case(form.tag)

    def decides(at: int) -> bool:
        without = syntax.fitting([*pieces[:at], *pieces[at + 1 :]], index - (at < index))
        same = _spelt(form.text, without)
        return same is None or tags.case(same.tag) != case

    near = range(max(0, index - _REACH), min(len(pieces), index + _REACH + 1))
    words = [at for at in near if pieces[at].text.isalpha() and not pieces[at].filler]
    cues = (pieces[at].text for at in sorted(words, key=lambda at: abs(at - index)) if decides(at))
    return replace(choice, case=_CASE_NAMES.get(case, ""), cue=next(cues, ""))


def _spelt(text: str, forms: Sequence[Form]) -> Form | None:
    return next((form for form in forms if _key(form.text) == _key(text)), None)


def _key(text: str) -> str:
    return "".join(text.lower().split())
