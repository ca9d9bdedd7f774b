"""Gathering what grammar needs to know of a value."""

from functools import lru_cache

from ..mentions import Domain
from ..morphology import Form
from ..text import CACHED
from .syntax import Filler


@lru_cache(maxsize=CACHED)
def make_filler(domain: Domain, slot: str, value: str) -> Filler:
    entry, inflector = domain.lexicon.slot(slot), domain.inflector
    if entry.delexicalize == "unlisted":
        # Its phrases are whole wordings ("highly rated"), which would not fit a placeholder.
        return Filler(slot, value, entry.kind, (Form(value, value),))
    # Of a case's variants only the usual one is written, unless the lexicon lists the others.
    usual: dict[tuple[str, str], Form] = {}
    forms = tuple(
        form
        for form in inflector.forms(slot, value)
        if usual.setdefault((form.lemma, form.tag[:12]), form) is form or form.source == "lexicon"
    )
    lemma = forms[0].lemma
    has_place = entry.kind in ("place", "") or "where" in domain.lexicon.forms.get(lemma, {})
    where = inflector.preposition(lemma, listed=forms[0].source == "lexicon") if has_place else ""
    return Filler(slot, value, entry.kind, forms, where, noun=entry.noun)
