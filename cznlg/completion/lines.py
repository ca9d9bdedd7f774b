"""One finished line from a pretrained model: what `cznlg complete` does."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from ..errors import InputError
from ..models.hub import from_hub
from ..text import check_length, normalize
from .processor import RequiredWords
from .tokens import STOP, tokens_of
from .words import check_encoding, checked_words

MAX_BEAMS, MAX_NEW_TOKENS = 64, 4096
_PAIRS = {'"': '"', "“": "”", "„": "“", "(": ")", "[": "]"}
# The default length: room for a short sentence, and for what joins each word to it.
_BASE_TOKENS, _TOKENS_PER_WORD, _BYTES_PER_TOKEN = 24, 6, 4


@dataclass(frozen=True)
class Completion:
    """`text` is the line to show, and `new` the part of it that the model wrote."""

    text: str
    new: str
    problems: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.problems


def load_model(name: str | Path) -> tuple[Any, Any]:
    """A causal or encoder-decoder model and its tokenizer, on a GPU if there is one."""
    both_sides = from_hub("AutoConfig", name).is_encoder_decoder
    tokenizer = from_hub("AutoTokenizer", name, padding_side="right" if both_sides else "left")
    auto_class = "AutoModelForSeq2SeqLM" if both_sides else "AutoModelForCausalLM"
    device, dtype = ("cuda", "auto") if torch.cuda.is_available() else ("cpu", torch.float32)
    model, loading = from_hub(auto_class, name, dtype=dtype, output_loading_info=True)
    if lacking := loading["missing_keys"]:
        raise InputError(f"'{name}' cannot generate text: it has no weights for {min(lacking)}.")
    return model.to(device), tokenizer


def complete(
    model: str | Path | tuple[Any, Any],
    prompt: str,
    mention: Sequence[str] = (),
    forbid: Sequence[str] = (),
    *,
    lang: str | None = None,
    lexicon: str | Path | None = None,
    detectors: Sequence[str] | None = None,
    max_new_tokens: int | None = None,
    beams: int = 4,
    n_best: int = 1,
    temperature: float | None = None,
    top_p: float = 0.95,
    seed: int | None = None,
    chat: bool | None = None,
) -> list[Completion]:
    """Up to `n_best` distinct lines whose new text has each of `mention` and none of `forbid`.

    `model` is a hub name, a folder, or a loaded model and its tokenizer. A `temperature` or a
    `seed` samples instead of searching with beams. `chat` defaults to whether there is a template.
    """
    mention, forbid = checked_words(mention, "required"), checked_words(forbid, "forbidden")
    check_length(prompt, "The prompt")
    check_encoding(prompt, "The prompt")
    search = _search(beams, n_best, temperature, top_p, seed)
    if max_new_tokens is not None:
        _check_range("The number of new tokens", max_new_tokens, MAX_NEW_TOKENS)
    network, tokenizer = model if isinstance(model, tuple) else load_model(model)
    if chat and not tokenizer.chat_template:
        raise InputError("The model has no chat template.")
    chat = bool(tokenizer.chat_template) if chat is None else chat
    prompt = _composed(prompt)
    ids = _encoded(tokenizer, prompt, chat)
    length = _fitted(network.config, len(ids), max_new_tokens, _usual_length(tokenizer, mention))
    ends = _ends(network, tokenizer)
    words = RequiredWords(
        tokenizer,
        mention,
        forbid,
        max_new_tokens=length,
        eos_token_id=ends,
        lang=lang,
        lexicon=lexicon,
        detectors=detectors,
        sentence=True,
    )
    inputs = torch.tensor([ids], device=network.device)
    with torch.random.fork_rng(enabled=seed is not None):
        if seed is not None:
            torch.manual_seed(seed)
        outputs = network.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            logits_processor=[words],
            max_new_tokens=length,
            eos_token_id=ends,
            pad_token_id=ends[0],
            **search,
        )
    both_sides = network.config.is_encoder_decoder
    shown = "" if chat or both_sides else prompt.rpartition("\n")[2]
    piece = tokens_of(tokenizer).piece
    lines: dict[str, Completion] = {}
    for output in outputs[:, 1 if both_sides else len(ids) :].tolist():
        written = b"".join(piece(token) or b"" for token in output)
        text, new = _finished(shown, written.decode(errors="replace"), words)
        lines.setdefault(text, Completion(text, new, tuple(words.problems(new))))
    best, *others = sorted(lines.values(), key=lambda line: not line.ok)
    return [best, *(line for line in others if line.ok)][:n_best]


def _check_range(what: str, value: int, most: int) -> None:
    if not 1 <= value <= most:
        raise InputError(f"{what} must be from 1 to {most:,}, not {value}.")


def _search(
    beams: int, n_best: int, temperature: float | None, top_p: float, seed: int | None
) -> dict[str, Any]:
    _check_range("The number of beams", beams, MAX_BEAMS)
    _check_range("The number of texts", n_best, MAX_BEAMS)
    if not 0 < top_p <= 1:
        raise InputError(f"top-p must be above 0 and at most 1, not {top_p}.")
    if temperature is not None and not 0.01 <= temperature <= 100:
        raise InputError(f"The temperature must be from 0.01 to 100, not {temperature}.")
    if seed is not None and not 0 <= seed < 1 << 64:
        raise InputError(f"The seed must be from 0 to 2^64 - 1, not {seed}.")
    # Different tokens can spell the same line, so there are spare ones.
    drawn = 2 * n_best - 1
    if temperature is None and seed is None:
        width = max(beams, drawn)
        return {"do_sample": False, "num_beams": width, "num_return_sequences": width}
    sampling = {"temperature": temperature or 0.8, "top_p": top_p}
    return {"do_sample": True, "num_beams": 1, "num_return_sequences": drawn, **sampling}


def _composed(prompt: str) -> str:
    """A space belongs to the next word's token, so a prompt that ends in one derails a model."""
    return unicodedata.normalize("NFC", prompt).rstrip(" ")


def _encoded(tokenizer: Any, prompt: str, chat: bool) -> list[int]:
    if not prompt.strip():
        raise InputError("The prompt is empty.")
    if chat:
        turn = [{"role": "user", "content": prompt}]
        encoded = tokenizer.apply_chat_template(turn, add_generation_prompt=True, return_dict=True)
    else:
        encoded = tokenizer(prompt)
    if not encoded["input_ids"]:
        raise InputError("The model's tokenizer gives no tokens for the prompt.")
    if not chat and (lacking := tokens_of(tokenizer).subwords.lacks(prompt.split())):
        warnings.warn(f"The model cannot read {', '.join(lacking)} in the prompt.", stacklevel=3)
    return list(encoded["input_ids"])


def _usual_length(tokenizer: Any, words: Sequence[str]) -> int:
    subwords = tokens_of(tokenizer).subwords
    spelt = sum(len(subwords.spell(word) or ()) for word in words)
    free = _BASE_TOKENS + _TOKENS_PER_WORD * len(words)
    return 2 * spelt + free * (_BYTES_PER_TOKEN if subwords.bytewise else 1)


def _fitted(config: Any, prompt: int, asked: int | None, usual: int) -> int:
    """The number of new tokens, within the positions that the model has."""
    positions: int | None = getattr(config.get_text_config(), "max_position_embeddings", None)
    if positions is None:
        return asked or usual
    room = positions - (1 if config.is_encoder_decoder else prompt)
    if prompt > positions or room < (asked or 1):
        more = f", with {asked:,} new ones to follow" if asked else ""
        raise InputError(f"The model takes {positions:,} tokens. The prompt has {prompt:,}{more}.")
    return asked or min(usual, room)


def _ends(network: Any, tokenizer: Any) -> list[int]:
    own = network.generation_config.eos_token_id
    ends = [*(own if isinstance(own, list) else [own]), tokenizer.eos_token_id]
    return [end for end in dict.fromkeys(ends) if end is not None]


def _finished(shown: str, written: str, words: RequiredWords) -> tuple[str, str]:
    """The line and its new part, with a capital, closed quotes and a full stop."""
    new = written.rstrip()
    closed = re.sub(r"[\s,;:]+(?=\.$)", "", new if STOP.search(new) else new + ".")
    closed = _balanced(shown, closed)
    if not shown and (first := re.match(r"\W*(\w+)[,;:]?(?: |$)", closed)) and first[1].islower():
        closed = closed[: first.start(1)] + first[1].capitalize() + closed[first.end(1) :]
    # These touches give way to the constraints, as when a full stop is forbidden.
    if len(words.problems(closed)) <= len(words.problems(new)):
        new = closed
    return normalize(shown + new), normalize(new)


def _balanced(shown: str, new: str) -> str:
    """Close the quotes and brackets that the line leaves open, and drop ours that close nothing."""
    line, kept = shown + new, ""
    expected: list[str] = []
    for i, mark in enumerate(line):
        if mark in expected:
            expected.remove(mark)
        elif mark in _PAIRS and (mark != '"' or not line[i - 1 : i].strip("([: ")):
            expected.append(_PAIRS[mark])
        elif mark in '"”' and not line[i - 1 : i].isdigit():
            continue
        kept += mark * (i >= len(shown))
    return kept + "".join(reversed(expected))
