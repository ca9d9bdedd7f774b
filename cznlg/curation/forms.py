"""A surface-form list for a corpus's values, grown from the forms that its texts use."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from ..corpora import Row
from ..corpora.writing import write_whole
from ..errors import InputError, located
from ..evaluation.consistency import LikelyForm, likely_forms
from ..meaning import MR
from ..mentions import Domain, Lexicon
from ..mentions.lexicon import Slot
from ..mentions.values import NUMERAL, UNINFLECTED
from ..realization.delexicalize import is_delexicalized
from ..text import PLACEHOLDER, tokenize
from ..training.examples import readings_of
from .material import Material

_VARIANT = "1"  # in the last position of a tag
Entry = tuple[str, str, str]


@dataclass(frozen=True)
class FormList:
    """`forms[slot][value]` has (lemma, form, tag). The rest says what the texts added.

    `attested` forms are known to the morphology. `guessed` ones only look like one of the value's
    forms, whose tag they borrow. `rejected` ones do too, but are likelier to mean something else.
    """

    forms: dict[str, dict[str, list[Entry]]]
    attested: list[LikelyForm]
    guessed: list[LikelyForm]
    rejected: list[LikelyForm]

    def to_json(self) -> dict[str, dict[str, list[str]]]:
        """TGen's format."""
        return {
            slot: {value: ["\t".join(entry) for entry in each] for value, each in values.items()}
            for slot, values in self.forms.items()
        }

    def __str__(self) -> str:
        entries = [each for values in self.forms.values() for each in values.values()]
        lines = [
            f'{verb} "{each.form}" for {each.slot}={each.value} (row {each.rows[0]}).'
            for verb, forms in (
                ("Added", self.attested),
                ("Added, as a guess to check,", self.guessed),
                ("Left out", self.rejected),
            )
            for each in forms
        ]
        return "\n".join([*lines, f"{sum(map(len, entries)):,} forms of {len(entries):,} values."])


def build_forms(domain: Domain, rows: Sequence[Row], others: Sequence[Row] = ()) -> FormList:
    """Inflect the values of the lexicon and of all the MRs; then learn from the texts of `rows`."""
    inflector = domain.inflector
    forms: dict[str, dict[str, list[Entry]]] = defaultdict(dict)
    for slot, value in sorted(set(_values(domain, [*rows, *others]))):
        forms[slot][value] = [(f.lemma, f.text, f.tag) for f in inflector.forms(slot, value)]
    slots = {slot: Slot.model_validate({"forms": values}) for slot, values in forms.items()}
    listed = Domain(domain.lexicon.merged(Lexicon(slots=slots)), domain.words)
    result = FormList(dict(forms), [], [], [])
    for found in likely_forms(listed, rows):
        key = listed.inflector.key(found.slot, found.value) or ""
        if (entries := forms.get(found.slot, {}).get(key)) is None:
            continue
        new = [
            (f.lemma, f.text, f.tag)
            for f in readings_of(listed, found.slot, found.value, found.form)
        ]
        if new:
            result.attested.append(found)
        elif guess := _guess(listed, found):
            result.guessed.append(found)
            new = [guess]
        else:
            result.rejected.append(found)
        if "_" in key:
            new = [(NUMERAL.sub("_", a), NUMERAL.sub("_", b), tag) for a, b, tag in new]
        entries[:] = dict.fromkeys([*entries, *new])
    return result


def _values(domain: Domain, rows: Sequence[Row]) -> Iterator[tuple[str, str]]:
    """The values that have forms, each spelt as the lexicon's entry for it."""
    pairs = [(name, v) for name, s in domain.lexicon.slots.items() for v in (*s.values, *s.forms)]
    asked = {item: row for row in rows for item in row.mr.items}
    for item, row in asked.items():
        with located(row.where):
            pairs += [(g.slot, value) for g in domain.groups(MR((item,))) for value in g.values]
    for slot, value in pairs:
        inflects = (
            is_delexicalized(domain, slot) and domain.lexicon.slot(slot).kind not in UNINFLECTED
        )
        has_words = any(map(str.isalpha, value)) and not PLACEHOLDER.fullmatch(value)
        if (inflects and has_words) or domain.inflector.listed(slot, value):
            yield slot, domain.inflector.key(slot, value) or value


def _guess(domain: Domain, found: LikelyForm) -> Entry | None:
    """Inflection changes the ends of words: another start makes a negation or another word."""
    matches = domain.matcher.scan(found.form.split())
    if any(len(match.tokens) == len(found.form.split()) and match.senses for match in matches):
        return None
    said = found.form.lower()
    alike = [
        form
        for form in domain.inflector.forms(found.slot, found.value)
        if _starts(form.text) == _starts(said)
    ]
    if not alike:
        return None
    nearest = max(alike, key=lambda form: SequenceMatcher(None, said, form.text.lower()).ratio())
    # The capital that opens a sentence is no part of a common word.
    text = said if nearest.text.islower() else found.form
    # With no tag it would fit every context. As a variant, it comes after the usual form.
    return nearest.lemma, text, nearest.tag and nearest.tag[:-1] + _VARIANT


def _starts(phrase: str) -> list[str]:
    return [token[:2] for token in tokenize(phrase.lower())]


def write_forms(
    data: str | Path,
    out: str | Path,
    *,
    lang: str | None = None,
    lexicon: str | Path | None = None,
    overwrite: bool = False,
) -> FormList:
    """Write a surface_forms.json. Of a corpus with splits, only the training texts are read."""
    material, out = Material.load(data, lang, lexicon), Path(out)
    if out.suffix.lower() != ".json":
        raise InputError(f"{out}: the name must end in .json, as in surface_forms.json.")
    material.check_free(out, overwrite)
    corpus = material.corpus
    result = build_forms(material.domain, corpus.train, [*corpus.dev, *corpus.test])
    if not result.forms:
        raise InputError(f"{data} has no values that inflect, so there is nothing to list.")
    if "street" in result.forms:
        raise InputError(
            "A surface-form list reads the slot 'street' as part of 'address'. Rename the slot."
        )
    write_whole(out, (json.dumps(result.to_json(), ensure_ascii=False, indent=2) + "\n").encode())
    return result
