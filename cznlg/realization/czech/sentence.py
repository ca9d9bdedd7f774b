"""A text as analysed words and clauses, with the edits that agreement makes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ...errors import InputError
from ...morphology import Form
from ...text import CACHED, PLACEHOLDER
from ..syntax import Filler, Piece
from . import vocabulary as known
from .features import ANY, GEN, INS, MASCULINE_ANIMATE, NOM, PLURAL
from .values import paradigm
from .words import NOMINAL, Part, Word, analyse, inflected

# Far above any reply; the time to analyse a text grows faster than its length.
MAX_TOKENS = 1000
EDGE = Word("", Part.STOP)
_BREAKS = frozenset((Part.COMMA, Part.CONJUNCTION, Part.SUBORDINATOR, Part.STOP))
_LINKS = (Part.COMMA, Part.CONJUNCTION)
_GUESSED_VERBS = (Part.PAST, Part.PASSIVE, Part.INFINITIVE)
# Most words are of no other part, and so are passed over at once.
_IN_DOUBT = frozenset((*_LINKS, *_GUESSED_VERBS, Part.RELATIVE))
_SHAPING = frozenset(
    (Part.PAST, Part.PRESENT, Part.INFINITIVE, Part.AUXILIARY, Part.REFLEXIVE, Part.RELATIVE)
)
_PREPOSITION_SE = Word("se", Part.PREPOSITION)


@dataclass(slots=True)
class Clause:
    """The words between two commas, conjunctions or full stops. An index of -1 means none."""

    start: int
    end: int
    opener: Part
    verb: int = -1
    infinitive: int = -1
    auxiliary: int = -1
    reflexive: int = -1
    relative: int = -1
    # The verb is in the first or second person.
    personal: bool = False
    copula: bool = False

    @property
    def subordinate(self) -> bool:
        return self.opener is Part.SUBORDINATOR or self.relative >= 0

    @property
    def has_verb(self) -> bool:
        return self.verb >= 0 or self.auxiliary >= 0


class Sentence:
    """`words` ends with EDGE, which is thus found both before the first word and after the last."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        if len(pieces) > MAX_TOKENS:
            raise InputError(
                f"The text has {len(pieces):,} words and marks, and the limit is {MAX_TOKENS:,}. "
                "Split it into shorter ones."
            )
        self.pieces = list(pieces)
        # Whether a word has been added or dropped.
        self.shifted = False
        self.words = [_word(p) if p.filler else _plain(p.text) for p in pieces]
        # The rules ask for the same few again and again. Any edit empties it.
        self._clauses: dict[int, Clause] = {}
        self.words.append(EDGE)
        for index, word in enumerate(self.words):
            doubtful = word.part in _IN_DOUBT or word.lemma in known.ADJECTIVAL_PEOPLE
            if not doubtful and word.text != "se":
                continue
            if word.part in _LINKS:
                if self._joins(index):
                    self.take_as(index, Word(word.text, Part.JOINER))
            elif word.part in _GUESSED_VERBS and self._cannot_be_verb(index):
                self.take_as(index, Word(word.text, Part.NOUN, lemma=word.text))
            elif word.text == "se" and self._is_preposition(index):
                self.take_as(index, _PREPOSITION_SE)
            elif word.part is Part.RELATIVE and not self._has_antecedent(index):
                self.take_as(index, replace(word, part=Part.ADJECTIVE))
            elif word.lemma in known.ADJECTIVAL_PEOPLE and self._is_counted_alone(index):
                mask = word.mask & MASCULINE_ANIMATE
                self.take_as(index, replace(word, part=Part.NOUN, mask=mask or word.mask))

    def filler(self, index: int) -> Filler | None:
        return self.pieces[index].filler if 0 <= index < len(self.pieces) else None

    def kind(self, index: int) -> str:
        filler = self.filler(index)
        return paradigm(filler).kind if filler else ""

    def members(self, index: int) -> list[int]:
        """Where the members of the coordination that a value belongs to stand."""
        found = [index]
        for at in range(index - 1, -1, -1):
            filler = self.filler(found[0])
            if not filler or not filler.continues:
                break
            if self.pieces[at].filler:
                found.insert(0, at)
        for at in range(index + 1, len(self.pieces)):
            if filler := self.pieces[at].filler:
                if not filler.continues:
                    break
                found.append(at)
        return found

    def clause(self, index: int) -> Clause:
        if index not in self._clauses:
            self._clauses[index] = self._clause(index)
        return self._clauses[index]

    def _clause(self, index: int) -> Clause:
        words = self.words
        start = index
        while words[start - 1].part not in _BREAKS:
            start -= 1
        clause = Clause(start, start, words[start - 1].part)
        at = start
        while (part := words[at].part) not in _BREAKS:
            if part not in _SHAPING:
                pass
            elif part is Part.PAST or (part is Part.PRESENT and clause.verb < 0):
                clause.verb = at
            elif part is Part.INFINITIVE:
                clause.infinitive = at
            elif part is Part.AUXILIARY:
                clause.auxiliary = at
            elif part is Part.REFLEXIVE:
                clause.reflexive = at
            elif part is Part.RELATIVE and at <= start + 1 and clause.opener is not Part.STOP:
                clause.relative = at
            at += 1
        clause.end = at
        helper = words[clause.auxiliary].text
        if clause.verb >= 0:
            clause.personal = words[clause.verb].personal or helper not in ("", "by")
            clause.copula = bool(known.COPULA.fullmatch(words[clause.verb].text))
        else:
            clause.personal = bool(helper) and helper != "by"
            clause.copula = helper.startswith("j")
        if clause.infinitive >= 0 and words[clause.infinitive].text == "být":
            clause.copula = True
        return clause

    def after(self, clause: Clause) -> Clause | None:
        at = clause.end
        while at < len(self.pieces) and self.words[at].part in _BREAKS:
            at += 1
        return self.clause(at) if at < len(self.pieces) else None

    def before(self, clause: Clause) -> Clause | None:
        at = clause.start - 1
        while at >= 0 and self.words[at].part in _BREAKS:
            at -= 1
        return self.clause(at) if at >= 0 else None

    def inflect(self, index: int, mask: int, was: int = ANY) -> None:
        """Put a word or value into one of these readings, unless it has one or cannot."""
        word, piece = self.words[index], self.pieces[index]
        if not mask or word.mask & mask:
            return
        if piece.filler:
            if piece.form and (form := paradigm(piece.filler).inflected(piece.form, mask)):
                self.choose(index, form)
        elif text := inflected(word, mask, was):
            self.put(index, text)

    def take_as(self, index: int, word: Word) -> None:
        """Change how a word is read."""
        self.words[index] = word
        self._clauses.clear()

    def choose(self, index: int, form: Form) -> None:
        self.pieces[index] = Piece(form.text, self.pieces[index].filler, form)
        self.take_as(index, _word(self.pieces[index]))

    def put(self, index: int, text: str) -> None:
        """Replace a template word, keeping its capital."""
        capital = self.pieces[index].text[:1].isupper()
        self.pieces[index] = Piece(text[0].upper() + text[1:] if capital else text)
        same = self.words[index].part is Part.PREPOSITION and text == "se"
        self.take_as(index, _PREPOSITION_SE if same else analyse(text))

    def insert(self, index: int, text: str) -> None:
        self.shifted = True
        self._clauses.clear()
        self.pieces.insert(index, Piece(text))
        self.words.insert(index, analyse(text))

    def delete(self, index: int) -> None:
        self.shifted = True
        self._clauses.clear()
        del self.pieces[index], self.words[index]

    def _has_antecedent(self, index: int) -> bool:
        """False for the "který" of a question, which is an attribute like any other."""
        while self.words[index := index - 1].part is not Part.STOP:
            if self.words[index].part in (*NOMINAL, Part.ADJECTIVE, Part.PRONOUN):
                return True
        return False

    def _cannot_be_verb(self, index: int) -> bool:
        """A capital or a preposition outweighs an ending: "poblíž Anděla", "z kola"."""
        before = self.words[index - 1]
        if self.filler(index) or before.part in (Part.STOP, Part.OTHER, Part.COMMA):
            return False
        governed = (
            before.part is Part.PREPOSITION and before.text not in known.ADVERBIAL_PREPOSITIONS
        )
        return governed or self.pieces[index].text.istitle()

    def _is_counted_alone(self, index: int) -> bool:
        before, after = self.words[index - 1].part, self.words[index + 1].part
        return before is Part.NUMBER and after not in (Part.NOUN, Part.ADJECTIVE)

    def _joins(self, index: int) -> bool:
        """Whether a comma or conjunction joins the members of a value or two attributes."""
        words = self.words
        at = index + 1
        while words[at].part in _LINKS or words[at].part is Part.PREPOSITION:
            at += 1
        if (filler := self.filler(at)) and filler.continues:
            return True
        if words[index - 1].part is not Part.ADJECTIVE:
            return False
        mask, at = words[index - 1].mask, index + 1
        while words[at].part is Part.ADJECTIVE and not words[at].text.endswith("ící"):
            mask &= words[at].mask
            at += 1
        return at > index + 1 and words[at].part is Part.NOUN and bool(mask & words[at].mask)

    def _is_preposition(self, index: int) -> bool:
        """Whether "se" means "with". The reflexive comes second in its clause, or by its verb."""
        words = self.words
        at, mask = index + 1, INS
        while words[at].part in (Part.ADJECTIVE, Part.NUMBER):
            mask &= words[at].mask
            at += 1
        if words[at].part not in NOMINAL or not mask & words[at].mask:
            return words[index + 1].text == "sebou"
        if not self.filler(at) and not words[at].mask & (NOM | GEN & PLURAL):
            return True
        clause = self.clause(index)
        if index == clause.start:
            return clause.opener is Part.STOP or not clause.has_verb
        if clause.copula or any(w.part is Part.REFLEXIVE for w in words[clause.start : index]):
            return True
        if words[index - 1].part not in (*NOMINAL, Part.ADJECTIVE):
            return False
        if clause.has_verb:
            return clause.verb < index
        filler = self.filler(at)
        return not filler or Part.PRESENT not in paradigm(filler).parts


def _word(piece: Piece) -> Word:
    return paradigm(piece.filler).word(piece.form) if piece.filler else _plain(piece.text)


@lru_cache(maxsize=CACHED)
def _plain(text: str) -> Word:
    return Word(text, Part.NAME) if PLACEHOLDER.fullmatch(text) else analyse(text)
