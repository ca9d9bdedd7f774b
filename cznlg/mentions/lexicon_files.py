"""Reading lexicons: our TOML, its JSON twin in a model folder, and TGen's surface-form lists."""

import json
import re
import tomllib
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..corpora import read_text
from ..corpora.language import LikelyLanguage
from ..errors import InputError, explain, located
from ..morphology import parse_case
from ..text import normalize
from .lexicon import Lexicon, act_name


def load_lexicon(lang: str | None, paths: Iterable[Path] = (), default: str = "") -> Lexicon:
    """The language's own lexicon, with each file laid over it in turn.

    The language is `lang`, else the one that the files name, else `default`. A `lang` that was
    only told from the texts takes the place of `default`.
    """
    if isinstance(lang, LikelyLanguage):
        lang, default = None, str(lang)
    layers = [read_lexicon(path, lang) for path in paths]
    lang = lang or next((layer.lang for layer in reversed(layers) if layer.lang), default)
    if not lang:
        raise InputError("The language is not known. Give it with --lang, such as --lang cs.")
    lang = lang.lower()
    if not re.fullmatch(r"[a-z]{2,3}([-_][a-z]+)?", lang):
        raise InputError(f"'{lang}' is not a language code. Use one such as cs or en.")
    packaged = packaged_lexicon(lang)
    lexicon = read_lexicon(packaged) if packaged.is_file() else Lexicon()
    for layer in (*layers, Lexicon(lang=lang)):
        lexicon = lexicon.merged(layer)
    # MRs are rewritten with yes and no, so a language's own words come beside these.
    for answer, spellings in (("yes", lexicon.words.yes), ("no", lexicon.words.no)):
        if answer not in spellings:
            words = {"words": {answer: (*spellings, answer)}}
            lexicon = lexicon.merged(Lexicon.model_validate(words))
    return lexicon


def packaged_lexicon(name: str) -> Path:
    return Path(str(resources.files("cznlg.lexicons") / f"{name}.toml"))


def read_lexicon(path: Path, lang: str | None = None) -> Lexicon:
    # Text pasted from a web page brings no-break spaces, which TOML does not take for spaces.
    text = read_text(path, lang).replace("\u00a0", " ")
    try:
        data = _composed(
            json.loads(text) if path.suffix.lower() == ".json" else tomllib.loads(text)
        )
        if not isinstance(data, dict) or not data:
            raise ValueError("it lists nothing")
        if path.suffix.lower() == ".json" and not data.keys() & Lexicon.model_fields.keys():
            data = _from_surface_forms(data)
        if isinstance(data.get("acts"), dict):
            data["acts"] = {act_name(name): act for name, act in data["acts"].items()}
        lexicon = Lexicon.model_validate(data)
        for phrase, asked in lexicon.forms.items():
            with located(f"{path}, forms of '{phrase}'"):
                for case in asked.keys() - {"where"}:
                    parse_case(case)
                if len(asked.get("where", "- -").split()) < 2:
                    raise InputError("`where` needs its preposition, as in 'v Brně'.")
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a lexicon: {error}") from error
    return lexicon


def _composed(data: Any) -> Any:
    if isinstance(data, dict):
        return {normalize(key): _composed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_composed(value) for value in data]
    # Tabs separate the fields of a surface form.
    return "\t".join(map(normalize, data.split("\t"))) if isinstance(data, str) else data


def _from_surface_forms(data: dict[str, Any]) -> dict[str, Any]:
    slots: dict[str, Any] = {}
    for slot, values in data.items():
        if not isinstance(values, dict) or not all(isinstance(v, list) for v in values.values()):
            raise ValueError(f"slot '{slot}' should map each value to a list of forms")
        # In this format an address is a listed street and a number.
        name, tail = ("address", " _") if slot == "street" else (slot, "")
        forms = slots.setdefault(name, {"forms": {}})["forms"]
        for value, lines in values.items():
            forms[value + tail] = [_surface_form(str(line), value, tail) for line in lines]
    return {"lang": "cs", "slots": slots}


def _surface_form(line: str, value: str, tail: str) -> tuple[str, str, str]:
    fields = line.split("\t")
    if len(fields) not in (2, 3):
        raise ValueError(f"a form of '{value}' should be lemma, form and tag with tabs between")
    lemma, form, tag = fields if len(fields) == 3 else (value, *fields)
    return lemma + tail, form + tail, tag
