"""The words that METEOR, ROUGE-L and CIDEr are computed on.

The official scorers lower-case a text, split it with Stanford's Penn Treebank tokenizer and drop
most punctuation. That tokenizer needs Java, so this follows what it does to ordinary sentences.
"""

import re
from functools import lru_cache

_LETTER = r"[^\W\d_]"
_ALNUM = r"[^\W_]"
_CLITIC = r"(?:n't|'(?:s|d|m|ll|re|ve))\b"
_TOKEN = re.compile(
    rf"""(?:{_LETTER}+(?=n't\b)|can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))
       | {_CLITIC}
       | (?:[A-Za-z]\.){{2,}}(?!\w)                      # e.g.
       | (?:[a-z]|mrs?|ms|dr|jr|st|ave|rd|blvd|ft|etc|vs|co|inc|ltd)\.(?!\w)
       | {_ALNUM}+\.(?=[,;:])                            # taken for an abbreviation
       | [\w.]+@\w+(?:\.\w+)*
       | (?-i:[A-Z]+(?:&[A-Z]+)+)                        # B&B
       | {_LETTER}{_ALNUM}*(?:[.!?]{_LETTER}{_ALNUM}*)+(?:-{_ALNUM}+)*   # a missing space.Like this
       | [a-z0-9][a-z0-9.,]*(?:-{_ALNUM}+)+              # 20-25, 4.5-star
       | [-+]?\d*(?:[.,:]\d+)+ | [-+]\d+
       | (?:[dlo]'(?={_ALNUM}{{2}}))?{_ALNUM}+(?:[-_/]{_ALNUM}+)*
       | [?!]+
       | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_DROPPED = frozenset(".?!,:;-'`\"“”‘«»–—…")
_RENAMED = {
    "£": "#",
    "€": "$",
    "(": "-lrb-",
    ")": "-rrb-",
    "[": "-lsb-",
    "]": "-rsb-",
    "{": "-lcb-",
    "}": "-rcb-",
}


def ptb_words(text: str) -> list[str]:
    """Lower-cased Penn Treebank tokens without sentence punctuation."""
    return [word for chunk in text.split() for word in _split(chunk)]


@lru_cache(maxsize=2**16)
def _split(chunk: str) -> tuple[str, ...]:
    tokens = _TOKEN.findall(chunk.replace("’", "'"))
    return tuple(_RENAMED.get(token, token.lower()) for token in tokens if token not in _DROPPED)
