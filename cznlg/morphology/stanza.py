"""Lemmas from Stanza, for any language that it has a model for."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..errors import InputError


class StanzaLemmatizer:
    """Stanza's lemmatizer over tokens that are already split, loaded on first need.

    Models come from the folder in CZNLG_STANZA, or else Stanza downloads them.
    `pipeline_options` go to `stanza.Pipeline`.
    """

    def __init__(self, lang: str, **pipeline_options: Any) -> None:
        self.lang = lang
        self._options = pipeline_options

    def lemmatize(self, words: Sequence[str]) -> list[str]:
        """The lemma of each word taken on its own; the word itself where there is none."""
        distinct = list(dict.fromkeys(words))
        lemmas = dict(zip(distinct, self._run([[word] for word in distinct]), strict=True))
        return [lemmas[word] for word in words]

    def lemmatize_text(self, tokens: Sequence[str]) -> list[str]:
        """The lemma of each token of one text, in its context."""
        return self._run([list(tokens)])

    def _run(self, texts: list[list[str]]) -> list[str]:
        sentences = [kept for text in texts if (kept := [word for word in text if word.strip()])]
        tokens = self._pipeline(sentences).iter_tokens() if sentences else iter(())
        return [_lemma(next(tokens)) if word.strip() else word for text in texts for word in text]

    @cached_property
    def _pipeline(self) -> Any:
        import stanza

        # Pretokenized input is never split further, so aby and receptionist's stay whole.
        options = {
            "processors": "tokenize,pos,lemma",
            "tokenize_pretokenized": True,
            "download_method": stanza.DownloadMethod.REUSE_RESOURCES,
            "logging_level": "ERROR",
        }
        if folder := os.environ.get("CZNLG_STANZA"):
            options |= {"dir": folder, "download_method": None}
        try:
            return stanza.Pipeline(self.lang, **(options | self._options))
        except Exception as error:  # Stanza's errors for a missing model share no other base.
            raise InputError(
                f"Cannot load Stanza's model for {self.lang!r}: {str(error).rstrip('.')}. "
                "Stanza downloads it when online; offline, set CZNLG_STANZA to a folder that "
                "stanza.download() has filled, or use another detector."
            ) from error


def _lemma(token: Any) -> str:
    lemma = token.words[0].lemma if len(token.words) == 1 else None
    return str(token.text if lemma in (None, "", "_") else lemma)
