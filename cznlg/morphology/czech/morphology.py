"""The Czech implementation of the morphology interface."""

from collections.abc import Sequence

from ...text import normalize
from ..base import Form, Morphology
from ..morphodita import Morphodita, no_tagger
from . import prepositions, verbs
from .adjectives import SLOTS, adjective
from .sounds import attach, palatalize, recase


def _noun(w: str) -> tuple[str, dict[str, list[str]]]:
    s = w[:-1]
    if w.endswith("a"):
        e = attach(palatalize(s), "ě")
        return "F", {
            "S": [w, s + "y", e, s + "u", s + "o", e, s + "ou"],
            "P": [s + x for x in ("y", "", "ám", "y", "y", "ách", "ami")],
        }
    if w.endswith("o"):
        g, a, b = "N", "o a u o o ě em", "a - ům a a ech y"
    elif w.endswith("e"):
        g, a, b = "F", "e e i i e i í", "e í ím e e ích emi"
    elif w.endswith("í"):
        g, a, b = "N", "í í í í í í ím", "í í ím í í ích ími"
    else:
        s, g, a, b = (
            w,
            "I",
            "- u u - e " + ("ě" if w.endswith(("ín", "ov")) else "u") + " em",
            "y ů ům y y ech y",
        )
    return g, {n: [attach(s, x.strip("-")) for x in r.split()] for n, r in (("S", a), ("P", b))}


class CzechMorphology(Morphology):
    def __init__(self, model: Morphodita | None = None) -> None:
        super().__init__("cs")
        self._model = model

    def forms(self, phrase: str, kind: str = "") -> tuple[Form, ...]:
        ws = normalize(phrase).split()
        if not ws or not ws[0].isalpha():
            return (Form(phrase, phrase),)
        if phrase.islower():
            pairs = (
                verbs.conjugate(ws[0]) if verbs.is_infinitive(ws[0]) else verbs.short_forms(ws[0])
            )
            if pairs:
                rest = [w for w in ws[1:] if w not in ("se", "si")]
                return tuple(Form(" ".join([f, *rest]), phrase, t, "rules") for f, t in pairs)
            if (a := adjective(ws[-1])) and not ws[-1].endswith(("a", "ání", "ení")):
                return tuple(
                    Form(" ".join([*ws[:-1], f]), phrase, a.tag.format(f"{g}{n}{c}"), "rules")
                    for g, n in SLOTS
                    for c in range(1, 8)
                    for f in a.forms(g, n, c)
                )
        if ws[0].lower() in prepositions.PREPOSITIONS:
            return tuple(Form(phrase, phrase, f"NNXS{c}-----A----") for c in range(1, 8))
        i = 0
        while i < len(ws) - 1 and ws[i][-1] in "ýáéí" and adjective(ws[i].lower()):
            i += 1
        g, table = _noun(ws[i].lower())
        out = []
        for n in "SP" if phrase.islower() else "S":
            for c in range(1, 8):
                mods = [
                    recase(a.forms(g, n, c)[0], w) for w in ws[:i] if (a := adjective(w.lower()))
                ]
                out.append(
                    Form(
                        " ".join([*mods, recase(table[n][c - 1], ws[i]), *ws[i + 1 :]]),
                        phrase,
                        f"NN{g}{n}{c}-----A----",
                        "rules",
                    )
                )
        return tuple(out)

    def inflect(self, phrase: str, case: int, kind: str = "") -> Form:
        forms = self.forms(phrase, kind)
        return next((f for f in forms if f.tag[4:5] == str(case)), forms[0])

    def place_preposition(self, phrase: str) -> str:
        return "v"

    def where(self, phrase: str) -> Form:
        form = self.inflect(phrase, 6, "place")
        return Form(f"{self.vocalize('v', form.text)} {form.text}", phrase, form.tag, form.source)

    def vocalize(self, preposition: str, next_word: str) -> str:
        return prepositions.vocalize(preposition, next_word)

    @property
    def has_dictionary(self) -> bool:
        return self._model is not None and self._model.path is not None

    def lemmas(self, word: str) -> frozenset[str]:
        if self._model is None or self._model.path is None:
            return frozenset()
        return frozenset(self._model.raw_lemma(lemma) for lemma, _ in self._model.analyze(word))

    def tag(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        if self._model is None:
            raise no_tagger("MorphoDiTa is turned off")
        return self._model.tag(tokens)
