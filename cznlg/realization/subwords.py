"""A pretrained model's tokens, as the bytes of text that each one writes."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from ..errors import InputError

_CACHED = 1 << 16
# Byte-level tokenizers show a printable byte as itself, and each other one as a later character.
_PRINTABLE = [b for b in range(256) if chr(b).isprintable() and b != ord(" ")]
_BYTES = {chr(b): b for b in _PRINTABLE} | {
    chr(256 + i): b for i, b in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))
}
_RAW_BYTE = re.compile(r"<0x([0-9A-F]{2})>")


class Subwords:
    """`start` opens a decoder's input, and `end` ends a text."""

    def __init__(self, tokenizer: Tokenizer, start: int, end: int) -> None:
        self.tokenizer, self.start, self.end = tokenizer, start, end
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A user's "</s>" is text.
        tokenizer.encode_special_tokens = True
        added = tokenizer.get_added_tokens_decoder()
        self._special = {i for i, token in added.items() if token.special} | {start, end}
        self._added = {i: token.content.encode() for i, token in added.items()}
        decoder = json.loads(tokenizer.decoder.__getstate__()) if tokenizer.decoder else {}
        self._kinds = {each.get("type") for each in decoder.get("decoders", [decoder])}
        if "BPEDecoder" in self._kinds:
            raise InputError("cznlg cannot read a tokenizer that marks the ends of words.")
        self._byte_level = "ByteLevel" in self._kinds
        self.size = tokenizer.get_vocab_size()
        self.piece = lru_cache(None)(self._piece)
        self.spell = lru_cache(_CACHED)(self._spell)
        self.tokens_of = lru_cache(_CACHED)(self._tokens_of)

    @classmethod
    def of(cls, tokenizer: Any, start: int, end: int) -> Subwords:
        """From a tokenizer of transformers, which is left as it is."""
        if type(tokenizer).__name__ == "ByT5Tokenizer":
            return cls(_byte_tokenizer(tokenizer), start, end)
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise InputError(f"{type(tokenizer).__name__} is not a tokenizer that cznlg can read.")
        return cls(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()), start, end)

    @cached_property
    def bytewise(self) -> bool:
        """Whether words are spelt letter by letter, so that any word is a prefix of others."""
        return self._byte_level and self.size < 1000

    def _piece(self, token: int) -> bytes | None:
        """What a token writes, with the space before it; None for a special token."""
        name = None if token in self._special else self.tokenizer.id_to_token(token)
        if name is None:
            return None
        if self._byte_level:
            return self._added.get(token) or bytes(_BYTES[letter] for letter in name)
        if raw := _RAW_BYTE.fullmatch(name):
            return bytes.fromhex(raw[1])
        if "WordPiece" in self._kinds:
            return (name[2:] if name.startswith("##") else " " + name).encode()
        return name.replace("▁", " ").encode()

    def _spell(self, phrase: str, first: bool = False) -> tuple[int, ...] | None:
        """A phrase's tokens, after a space unless it is `first`; None if one is unknown."""
        spaced = " " + phrase if self._byte_level and not first else phrase
        tokens = self.tokenizer.encode(spaced, add_special_tokens=False).ids
        if not first and tokens and not (self.piece(tokens[0]) or b" ")[:1].isspace():
            # Most SentencePiece models put a space before any text, but not all.
            tokens = self.tokenizer.encode(" " + phrase, add_special_tokens=False).ids
        return None if self._special.intersection(tokens) else tuple(tokens)

    def _tokens_of(self, phrases: tuple[str, ...]) -> frozenset[int]:
        """The tokens that write these phrases, inside a sentence or at its start."""
        cased = (each for phrase in phrases for each in (phrase, phrase[:1].upper() + phrase[1:]))
        return frozenset(token for phrase in cased for token in self.spell(phrase) or ())

    def encode_all(self, texts: Sequence[str]) -> list[list[int] | None]:
        """Each text's tokens, or None where one is unknown."""
        encoded = self.tokenizer.encode_batch(list(texts), add_special_tokens=False)
        return [None if self._special.intersection(each.ids) else each.ids for each in encoded]

    def lacks(self, texts: Iterable[str]) -> str:
        """The characters in some texts that have no token."""
        letters = sorted({letter for text in texts for letter in text})
        return "".join(letter for letter in letters if self.spell(letter) is None)

    def text(self, tokens: Iterable[int]) -> str:
        written = b"".join(self.piece(token) or b"" for token in tokens)
        return written.decode(errors="ignore").strip()


def _byte_tokenizer(byt5: Any) -> Tokenizer:
    """ByT5's tokenizer in a form that can be saved: its special tokens, then the 256 bytes."""
    special = byt5.convert_ids_to_tokens(range(byt5.offset))
    vocabulary = {name: i for i, name in enumerate(special)}
    vocabulary |= {letter: byte + byt5.offset for letter, byte in _BYTES.items()}
    tokenizer = Tokenizer(models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(special)
    return tokenizer
