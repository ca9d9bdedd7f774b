"""What requests and replies hold, and the limits on requests."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from ..decoding.outputs import Said
from ..errors import InputError
from ..meaning import MAX_CHARACTERS, MAX_ITEMS
from ..morphology import Form
from ..text import MAX_TEXT

# Rasa sends a conversation's whole history with each request.
MAX_BODY = 4 << 20
MAX_BATCH = 256
MAX_TEXTS = 20
MAX_VALUE = 300
MAX_WAITING = 256
LIMITS = {
    "body_bytes": MAX_BODY,
    "batch": MAX_BATCH,
    "items_in_mr": MAX_ITEMS,
    "characters_in_mr": MAX_CHARACTERS,
    "characters_in_value": MAX_VALUE,
    "characters_in_text": MAX_TEXT,
    "texts_for_mr": MAX_TEXTS,
    "waiting_requests": MAX_WAITING,
}

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def _whole(value: Any) -> Any:
    if isinstance(value, str) and (found := _SURROGATE.search(value)):
        raise ValueError(f"character {found.start() + 1} is a lone surrogate, {found[0]!a}")
    return value


def _within(limit: int, what: str) -> BeforeValidator:
    """Runs first, since describing each fault of a huge list would take seconds."""

    def check(value: Any) -> Any:
        if isinstance(value, str | list) and len(value) > limit:
            raise ValueError(f"{len(value):,} {what} are over the limit of {limit:,}")
        return value

    return BeforeValidator(check)


def _digits(value: Any) -> Any:
    return str(value) if type(value) is int else value


Text = Annotated[str, BeforeValidator(_whole), _within(MAX_TEXT, "characters")]
Phrase = Annotated[str, BeforeValidator(_whole), _within(MAX_VALUE, "characters")]
_PHRASE: TypeAdapter[str] = TypeAdapter(Phrase)
_MR = "inform(name=Aurora,area=Zlín)"


def cause(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as a clause."""
    if error["type"] == "extra_forbidden":
        return "no such field"
    if error["type"] == "string_unicode":
        return "a key has a lone surrogate"
    message: str = error["msg"].removeprefix("Value error, ")
    return message[:1].lower() + message[1:]


def checked_value(name: str, value: str) -> str:
    """Check a string from a part of a request that is only read in places."""
    try:
        return _PHRASE.validate_python(value)
    except ValidationError as error:
        raise InputError(f"'{name}': {cause(error.errors()[0])}") from error


def _example(**fields: Any) -> ConfigDict:
    return ConfigDict(strict=True, extra="forbid", json_schema_extra={"examples": [fields]})


def _one_of(request: BaseModel, one: str, many: str) -> None:
    if (getattr(request, one) is None) == (getattr(request, many) is None):
        raise ValueError(f"give either '{one}', a string, or '{many}', a list of strings")


class Generate(BaseModel):
    model_config = _example(mr=_MR)

    mr: Text | None = None
    mrs: Annotated[list[Text], _within(MAX_BATCH, "MRs")] | None = None
    n_best: int = Field(default=1, ge=1, le=MAX_TEXTS, description="Distinct texts for each MR.")
    seed: int | None = Field(default=None, description="Draw a good text at random.")

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        _one_of(self, "mr", "mrs")
        return self


class Lexicalize(BaseModel):
    model_config = _example(mr=_MR, template="X-name je v X-area .")

    mr: Text
    template: Text


class Inflect(BaseModel):
    model_config = _example(phrase="Karlovy Vary", case="genitive")

    phrase: Phrase | None = None
    phrases: Annotated[list[Phrase], _within(MAX_BATCH, "phrases")] | None = None
    case: Annotated[Phrase, BeforeValidator(_digits, json_schema_input_type=int | str)] = Field(
        description="1 to 7, a case's name, or `where` for the place adverbial."
    )
    kind: Phrase = Field(default="", description="name, place, person or word, if known.")

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        _one_of(self, "phrase", "phrases")
        return self


class Check(BaseModel):
    model_config = _example(mr=_MR, text="Aurora je ve Zlíně.")

    mr: Text
    text: Text


class RasaTracker(BaseModel):
    slots: dict[str, Any] | None = None


class Rasa(BaseModel):
    """Rasa's NLG request. Its other fields, which differ between versions, are not read."""

    model_config = _example(
        response="utter_offer",
        arguments={},
        tracker={"slots": {"hotel": "Aurora", "city": "Zlín"}},
        channel={"name": "rest"},
    ) | ConfigDict(extra="ignore")

    response: Phrase
    arguments: dict[str, Any] | None = None
    tracker: RasaTracker | None = None


class Generated(BaseModel):
    text: str
    ok: bool = Field(description="Whether the text passes the slot check. If not, do not show it.")
    mentions: list[Said]
    problems: list[str]
    template: str
    alternatives: list[Generated] = Field(default=[], description="With `n_best` over 1.")


class GeneratedAll(BaseModel):
    results: list[Generated]


class Lexicalized(BaseModel):
    text: str
    unused: list[str] = Field(description="Slots with a value that the text does not say.")


class InflectedAll(BaseModel):
    results: list[Form]


class Problem(BaseModel):
    kind: str = Field(description="missing, added or wrong")
    slot: str
    value: str = Field(description="The MR's value.")
    text: str = Field(description="What the text says instead.")


class Checked(BaseModel):
    ok: bool
    findings: list[Problem]
    mentions: list[Said]
    unchecked: list[str] = Field(description="Slots for which the lexicon has no words.")


class RasaReply(BaseModel):
    text: str
    buttons: list[dict[str, str]] = []


class Refusal(BaseModel):
    detail: str = Field(description="The cause.")
