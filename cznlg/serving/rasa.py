"""Rasa's NLG protocol: a file says what each response means, and a request brings the values."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from ..corpora import read_text
from ..errors import InputError, explain, located, unknown
from ..meaning import MAX_ITEMS, MR, Item, parse_mr
from ..text import normalize
from . import messages
from .examples import stand_in
from .service import Reply, read_mr

if TYPE_CHECKING:
    from ..decoding.generator import Generator

_VARIABLE = re.compile(r"\{(?P<name>[\w.-]+)(?P<optional>\?)?\}")
_DECIMAL_COMMA = ("cs", "sk", "pl", "de")


class _Entry(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    mr: str | None = None
    text: str | None = None
    buttons: list[dict[str, str]] = []

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if (self.mr is None) == (self.text is None):
            raise ValueError("give either mr or text")
        return self


@dataclass(frozen=True, slots=True)
class Response:
    """An MR to generate from, or a fixed text. Either may hold {variables}."""

    says: MR | str
    buttons: tuple[dict[str, str], ...] = ()


Responses = Mapping[str, Response]


@dataclass(frozen=True, slots=True)
class _Values:
    """What a request brings for the variables."""

    given: Mapping[str, Any]
    lang: str

    def spelt(self, variable: re.Match[str]) -> list[str]:
        name, value = variable["name"], self.given.get(variable["name"])
        members = value if isinstance(value, list) else [value]
        if len(members) > MAX_ITEMS:
            raise InputError(f"'{name}' has {len(members):,} values; the limit is {MAX_ITEMS}")
        spelt = [text for member in members if (text := self._spelling(name, member))]
        if not spelt and not variable["optional"]:
            raise InputError(f"'{name}' has no value in tracker.slots or arguments")
        return spelt

    def _spelling(self, name: str, value: object) -> str:
        match value:
            case None:
                return ""
            case bool():
                return "yes" if value else "no"
            case int():
                return str(value)
            case float() if math.isfinite(value):
                # Rasa's float slots hold a count of 3 as 3.0.
                return f"{value:.15g}".replace(".", "," if self.lang in _DECIMAL_COMMA else ".")
            case str():
                return normalize(messages.checked_value(name, value))
        raise InputError(f"'{name}' should be a text, a number, true or false, or a list of them")


def read_responses(path: str | Path) -> Responses:
    try:
        entries = tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a TOML file of responses: {error}") from error
    if not entries:
        raise InputError(f"{path} has no responses.")
    responses = {}
    for name, entry in entries.items():
        with located(f"{path}, {name}"):
            responses[name] = _response(entry)
    return responses


def _response(given: object) -> Response:
    if not isinstance(given, str | dict):
        raise InputError("a response is an MR in quotes, or a table with mr or text")
    try:
        entry = _Entry.model_validate({"mr": given} if isinstance(given, str) else given)
    except ValidationError as error:
        raise InputError(explain(error).removeprefix("Value error, ")) from error
    if re.search(r"[{}]", _VARIABLE.sub("", entry.mr or entry.text or "")):
        raise InputError("a variable is written {name}, or {name?} if it may be unset")
    return Response(entry.text or "" if entry.mr is None else parse_mr(entry.mr), (*entry.buttons,))


def check_responses(generator: "Generator", responses: Responses) -> None:
    """Refuse now an act or a slot that the model would refuse in the middle of a conversation."""
    for name, response in responses.items():
        if isinstance(response.says, MR):
            items = []
            for item in response.says.items:
                if not (item.slot and _VARIABLE.search(item.value or "")):
                    items.append(item)
                elif value := stand_in(generator, item.slot):
                    items.append(replace(item, value=value))
            with located(f"Rasa response {name}"):
                if items:
                    generator.validate(MR(tuple(items)))


def answer(generator: "Generator", responses: Responses, request: messages.Rasa) -> Reply:
    if not responses:
        raise InputError("The server has no Rasa responses. Start it with --rasa FILE.")
    if request.response not in responses:
        raise unknown("response", request.response, responses)
    response = responses[request.response]
    given = ((request.tracker and request.tracker.slots) or {}) | (request.arguments or {})
    values = _Values(given, generator.domain.lexicon.lang)
    with located(request.response):
        if isinstance(response.says, MR):
            output = generator.generate(_filled(response.says, values))
            # Rasa shows whatever text it gets, so there is no way to mark one as bad.
            if not output.ok:
                raise InputError(f"no text passed the check: {', '.join(output.problems)}")
            text = output.text
        else:
            text = _VARIABLE.sub(lambda found: ", ".join(values.spelt(found)), response.says)
    return {"text": text} | ({"buttons": response.buttons} if response.buttons else {})


def _filled(pattern: MR, values: _Values) -> MR:
    """Values go into parsed items, so no value can add an item of its own."""
    items = [each for item in pattern.items for each in _items(item, values)]
    if not items:
        raise InputError("none of its variables has a value")
    # Reading it back applies the limits and checks of every other MR.
    return read_mr(str(MR(tuple(items))))


def _items(item: Item, values: _Values) -> Iterator[Item]:
    """One item for each member of a list, and none if an optional variable is unset."""
    if item.value is None:
        yield item
        return
    spelt = {found[0]: values.spelt(found) for found in _VARIABLE.finditer(item.value)}
    if len(spelt) > 1 and any(len(each) > 1 for each in spelt.values()):
        raise InputError(f"{item.slot} has several variables, so none of them can be a list")
    for members in zip(*spelt.values(), strict=False) if spelt else [()]:
        yield replace(item, value=_substituted(item.value, dict(zip(spelt, members, strict=True))))


def _substituted(pattern: str, chosen: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda found: chosen[found[0]], pattern)
