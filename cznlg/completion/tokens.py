"""Classes of a tokenizer's tokens, so that a step masks thousands of them at once."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from ..realization.subwords import Subwords
from ..text import tokenize

CLOSERS = "\"'”“’»«)]*"
STOP = re.compile(rf"[.!?…]+[{re.escape(CLOSERS)}]*\s*$")
_PLAIN_STOP = re.compile(rf"[.!?][{re.escape(CLOSERS)}]?\s*")
# In any language, the shortest words are mostly articles, prepositions and conjunctions.
_SMALL = re.compile(r" \w{1,3}|,")
_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029]")
# The first byte of dashes and curly quotes, which byte-level tokenizers often split.
_PUNCTUATION_BYTE = b"\xe2"


def split_utf8(data: bytes) -> tuple[str, bytes] | None:
    """The whole characters and the bytes of an unfinished one; None if it cannot become text."""
    try:
        text, used = codecs.utf_8_decode(data, "strict", False)
    except UnicodeDecodeError:
        return None
    # The codec lets the start of a surrogate wait for a last byte that cannot exist.
    return None if b"\xed\xa0" <= data[used:] < b"\xee" else (text, data[used:])


class Tokens:
    """Built once for each tokenizer, by `tokens_of`."""

    def __init__(self, subwords: Subwords) -> None:
        self.subwords = subwords
        self.pieces = [subwords.piece(token) for token in range(subwords.size)]
        self.by_piece = {piece: token for token, piece in enumerate(self.pieces) if piece}
        # Lower-case word -> the tokens that have it in them.
        self.by_word: dict[str, list[int]] = defaultdict(list)
        self.members: dict[str, set[int]] = defaultdict(set)
        for token, piece in enumerate(self.pieces):
            for kind in self._kinds(piece):
                self.members[kind].add(token)
            for word in tokenize((piece or b"").decode(errors="ignore").lower()):
                self.by_word[word].append(token)
        self.words = frozenset(self.by_word)
        self._indexes: dict[tuple[Any, ...], Tensor] = {}

    def piece(self, token: int) -> bytes | None:
        """None for a special token, and for the rows by which a model pads its output layer."""
        return self.pieces[token] if token < len(self.pieces) else None

    def index(self, like: Tensor, *kinds: str) -> Tensor:
        """The tokens of some kinds, as an index into a row of scores."""
        key = (len(like), like.device, *kinds)
        if key not in self._indexes:
            found = set[int]().union(*(self.members[kind] for kind in kinds))
            if "special" in kinds:
                found.update(range(len(self.pieces), len(like)))
            self._indexes[key] = index_of(like, sorted(found))
        return self._indexes[key]

    @staticmethod
    def _kinds(piece: bytes | None) -> Iterable[str]:
        if not piece:
            yield "special"
        elif (split := split_utf8(piece)) is None:
            yield "inside a letter"
        else:
            text = split[0]
            if text and unicodedata.combining(text[0]):
                yield "accent"
                yield "glued"
            elif re.match(r"[\w-]", text) or not (text or piece.startswith(_PUNCTUATION_BYTE)):
                yield "glued"
            if stop := STOP.search(text):
                yield "stop"
            if _PLAIN_STOP.fullmatch(text):
                yield "plain stop"
            if _SMALL.fullmatch(text):
                yield "small"
            if _BREAK.search(text.rstrip() if stop else text):
                yield "break"


def index_of(like: Tensor, tokens: Iterable[int]) -> Tensor:
    size = len(like)
    return torch.tensor([t for t in tokens if t < size], dtype=torch.long, device=like.device)


_BUILT: WeakKeyDictionary[Any, tuple[int, Tokens]] = WeakKeyDictionary()


def tokens_of(tokenizer: Any) -> Tokens:
    # A tokenizer may have gained tokens since it was last seen.
    if tokenizer not in _BUILT or _BUILT[tokenizer][0] != len(tokenizer):
        # The processor looks after the start and the end itself.
        _BUILT[tokenizer] = len(tokenizer), Tokens(Subwords.of(tokenizer, -1, -1))
    return _BUILT[tokenizer][1]
