"""The lexicon: what a language and a domain say for each act, slot and value."""

import itertools
import math
import re
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, field_validator

Kind = Literal["", "name", "place", "person", "word", "count", "verbatim", "boolean"]
MAX_CHOICES = 10_000
_CHOICE = re.compile(r"\{([^{}|]*\|[^{}]*)\}")


@lru_cache(maxsize=1 << 12)
def spell_out(phrases: tuple[str, ...]) -> tuple[str, ...]:
    """The phrases with each choice made: "{low|poor} rating{|s}" stands for four."""
    spelt: list[str] = []
    for phrase in phrases:
        # Odd parts are the insides of braces.
        parts = [p.split("|") if i % 2 else [p] for i, p in enumerate(_CHOICE.split(phrase))]
        if math.prod(map(len, parts)) > MAX_CHOICES:
            raise ValueError(f"'{phrase}' stands for more than {MAX_CHOICES:,} phrases")
        spelt += (" ".join("".join(each).split()) for each in itertools.product(*parts))
    return tuple(dict.fromkeys(spelt))


def _spellable(phrases: tuple[str, ...]) -> tuple[str, ...]:
    spell_out(phrases)
    return phrases


Wordings = Annotated[tuple[str, ...], AfterValidator(lambda phrases: spell_out(phrases))]
# A value's phrases run to hundreds, so they are kept, and saved with a model, as written.
Synonyms = Annotated[tuple[str, ...], AfterValidator(_spellable)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Slot(_Section):
    """Loose phrases count when the MR needs them, but are too common to prove an added item."""

    kind: Kind = ""
    # With "unlisted", the decoder words the listed values itself and copies any other.
    delexicalize: bool | Literal["unlisted"] = True
    # A value that every text may say and none has to, such as the kind of venue.
    implied: bool = False
    noun: str = ""
    detectors: tuple[str, ...] = ("exact", "synonyms", "inflection")
    topic: Wordings = ()
    loose_topic: Wordings = ()
    # Value -> base forms of the phrases that say it. With none, the value says itself.
    values: dict[str, Synonyms] = {}
    # Value -> (lemma, form, tag), as in a surface-form list.
    forms: dict[str, tuple[tuple[str, str, str], ...]] = {}

    @field_validator("values", mode="before")
    @classmethod
    def _accept_short_spellings(cls, values: Any) -> Any:
        if isinstance(values, list):
            return dict.fromkeys(map(str, values), ())
        if isinstance(values, dict):
            return {k: [v] if isinstance(v, str) else v for k, v in values.items()}
        return values


class Act(_Section):
    phrases: Wordings = ()
    loose_phrases: Wordings = ()
    # Acts whose strong phrases this one may use too, as "the only" uses "no (other)".
    borrows: tuple[str, ...] = ()
    # The act offers its values as alternatives, so the text needs an "or" between them.
    choice: bool = False
    # Its wording is negative ("there are no..."), which must not be read as a slot's "no".
    negative: bool = False
    # Each slot gets a sentence of its own, for a corpus that never has several in this act.
    apart: bool = False
    # The sets of slots that training had in one text. Any other is said as several of these.
    together: tuple[tuple[str, ...], ...] = ()


class Words(_Section):
    """The language's function words. The first of `either` and `both` is the one written."""

    either: tuple[str, ...] = ("or",)
    both: tuple[str, ...] = ("and",)
    comma_in_choice: bool = False
    yes: tuple[str, ...] = ("yes", "true")
    no: tuple[str, ...] = ("no", "false")
    dont_care: Wordings = ()
    loose_dont_care: Wordings = ()
    none: Wordings = ()
    loose_none: Wordings = ()
    # A regular expression for the words that negate a clause.
    negation: str = ""
    # Words that share one negation with their verb, which then negates nothing else.
    concord: Wordings = ()
    # Wordings whose negation denies nothing else in the clause: "not far from".
    idioms: Wordings = ()
    # Words that end a negation's reach, besides punctuation.
    clause_breaks: tuple[str, ...] = ()
    # Words that carry "does not matter" or "do not know" across a comma.
    continuations: tuple[str, ...] = ()
    # Words that open a relative clause, where training texts can be cut and recombined.
    relatives: tuple[str, ...] = ()
    numbers: dict[str, tuple[str, ...]] = {}

    @field_validator("negation")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        return _checked_pattern(pattern)


class Hole(_Section):
    """A place in a frame for (item, words) parts. `like` borrows another hole's parts."""

    parts: tuple[tuple[str, str], ...] = ()
    like: str = ""
    lead: str = ""
    joint: str = ""
    trail: str = ""


class Patterns(_Section):
    """Frames are (MR, template); {name} is a hole, and {name!} one that must be filled."""

    frames: tuple[tuple[str, str], ...] = ()
    holes: dict[str, Hole] = {}


class Lexicon(_Section):
    lang: str = ""
    # A closed lexicon lists every slot of its domain, so any other slot is a mistake.
    closed: bool = False
    # The detectors of the slots that are not listed.
    detectors: tuple[str, ...] = ()
    words: Words = Words()
    acts: dict[str, Act] = {}
    slots: dict[str, Slot] = {}
    # What slots of these names usually hold, in any domain.
    kinds: dict[str, Kind] = {}
    # Phrase -> case or "where" -> form: the user's corrections.
    forms: dict[str, dict[str, str]] = {}
    patterns: Patterns = Patterns()
    # Word pairs that the corpus has, but that a generator should not imitate.
    avoid: tuple[tuple[str, str], ...] = ()
    # Regular expressions for templates that pass the check, but that a reader could mistake.
    unclear: tuple[str, ...] = ()
    # A crowd-written corpus: training corrects MRs to what their texts say, and skips typos.
    noisy: bool = False
    # Whether a number that the MR does not have is an added fact.
    strict_numbers: bool = True
    # False for a corpus in lower case, whose values must not gain a capital either.
    capitals: bool = True

    @field_validator("unclear")
    @classmethod
    def _compile(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(_checked_pattern, patterns))

    def slot(self, name: str) -> Slot:
        slot = self.slots.get(name)
        if slot is None:
            return _unlisted_slot(self.detectors, self.kinds.get(name, ""))
        if not slot.kind and name in self.kinds:
            return slot.model_copy(update={"kind": self.kinds[name]})
        return slot

    def act(self, name: str) -> Act:
        return self.acts.get(act_name(name), _PLAIN_ACT)

    def merged(self, other: Lexicon) -> Lexicon:
        """This lexicon with another laid over it: tables merge, and anything else is replaced."""
        ours, theirs = self.model_dump(exclude_unset=True), other.model_dump(exclude_unset=True)
        return Lexicon.model_validate(_overlay(ours, theirs))

    def with_detectors(self, detectors: tuple[str, ...]) -> Lexicon:
        slots = {name: Slot(detectors=detectors) for name in self.slots}
        return self.merged(Lexicon(slots=slots, detectors=detectors))


_PLAIN_ACT = Act()


@lru_cache(maxsize=256)
def _unlisted_slot(detectors: tuple[str, ...], kind: Kind) -> Slot:
    return Slot(kind=kind, detectors=detectors) if detectors else Slot(kind=kind)


def act_name(act: str) -> str:
    """`?request` and `request` are two notations' names for one act."""
    return act.removeprefix("?")


def _checked_pattern(pattern: str) -> str:
    try:
        return re.compile(pattern).pattern
    except re.error as error:
        raise ValueError(error) from error


def _overlay(below: Any, above: Any) -> Any:
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {key: _overlay(below.get(key), value) for key, value in above.items()}
    return above
