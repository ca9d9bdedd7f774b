"""How grammar treats texts that people wrote. Run with -s to see the figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pytest

from cznlg.corpora import Row, load_corpus
from cznlg.mentions import Domain, load_lexicon
from cznlg.realization.delexicalize import value_spans
from cznlg.realization.fillers import make_filler
from cznlg.realization.languages import get_syntax
from cznlg.realization.syntax import Piece
from cznlg.text import tokenize

CZECH = get_syntax("cs")


def written(domain: Domain, rows: Sequence[Row]) -> Iterator[list[Piece]]:
    """Each text that has a value, with the values in the forms that its writer chose."""
    for row in rows:
        tokens = tokenize(row.text)
        pieces = [Piece(token) for token in tokens]
        for span in reversed(value_spans(domain, tokens, domain.read(row.mr, row.text))):
            for mention in reversed(span.mentions):
                filler = make_filler(domain, span.slot, mention.constraint.value)
                filler = replace(filler, continues=mention is not span.mentions[0])
                said = "".join(tokens[mention.start : mention.end]).lower()
                forms = (f for f in filler.forms if "".join(f.text.split()).lower() == said)
                if form := next(forms, None):
                    pieces[mention.start : mention.end] = [Piece(form.text, filler, form)]
        if any(piece.filler for piece in pieces):
            yield pieces


@pytest.mark.parametrize("split", ["train", "dev"])
def test_grammar_allows_what_people_wrote(
    shared: Path, monkeypatch: pytest.MonkeyPatch, split: str
) -> None:
    monkeypatch.setenv("CZNLG_DATA", str(shared))
    corpus = load_corpus("cs-restaurant")
    texts = list(written(Domain(load_lexicon("cs", corpus.lexicons)), getattr(corpus, split)))
    choices = kept = first = offered = listed = 0
    for pieces in texts:
        for index, piece in enumerate(pieces):
            if not piece.filler or len(every := {form.text for form in piece.filler.forms}) == 1:
                continue
            unfilled = [Piece(later.text, later.filler) for later in pieces[index:]]
            fitting = [form.text for form in CZECH.fitting(pieces[:index] + unfilled, index)]
            choices += 1
            kept += piece.text in fitting
            first += piece.text == fitting[0]
            offered += len(fitting)
            listed += len(every)
    unchanged = sum(CZECH.agree(pieces) == pieces for pieces in texts)
    print(
        f"\n{split}: {choices} values, kept {kept / choices:.1%}, first {first / choices:.1%}, "
        f"{offered / choices:.1f} of {listed / choices:.1f} forms offered; "
        f"{unchanged} of {len(texts)} texts unchanged ({unchanged / len(texts):.1%})"
    )
    assert kept / choices > 0.97
    assert first / choices > 0.7
    assert offered < listed / 4
    assert unchanged / len(texts) > 0.95
