"""Values and templates for the tests of Czech agreement."""

from dataclasses import replace

from cznlg.morphology import Form, get_morphology
from cznlg.realization.languages import get_syntax
from cznlg.realization.syntax import Filler, Piece
from cznlg.text import PLACEHOLDER, tokenize

CZECH = get_syntax("cs")
MORPHOLOGY = get_morphology("cs", dictionary=False)


def value(kind: str, *lemmas: str, where: str = "", noun: str = "") -> Filler:
    forms: list[Form] = []
    for lemma in lemmas:
        if kind in ("count", "verbatim"):
            forms.append(Form(lemma, lemma))
        elif lemma.startswith("~"):
            forms.append(Form(lemma[1:], lemma[1:], "Dg-------1A----"))
        else:
            forms += MORPHOLOGY.forms(lemma, kind)
    return Filler(lemmas[0], lemmas[0], kind, tuple(forms), where, noun=noun)


VALUES = {
    "ananta": value("name", "Ananta", noun="restaurace"),
    "barbar": value("name", "Kompas", noun="restaurace"),
    "slunce": value("name", "Modré nebe"),
    "fleku": value("name", "U Fleků", noun="restaurace"),
    "kopci": value("name", "Na Kopci"),
    "evropa": value("name", "Hotel Evropa"),
    "ruze": value("name", "Tři růže", noun="restaurace"),
    "jelen": value("name", "Červený jelen", noun="restaurace"),
    "svejk": value("name", "Švejk restaurant", noun="restaurace"),
    "namesti": value("place", "Rašínovo nábřeží 80", where="na"),
    "amount": value("verbatim", "150 Kč"),
    "karlin": value("place", "Karlín", where="v"),
    "zlin": value("place", "Zlín", where="v"),
    "smichov": value("place", "Smíchov", where="na"),
    "dejvice": value("place", "Dejvice", where="v"),
    "ulice": value("place", "Dlouhá 12", where="v"),
    "novak": value("person", "Jan Novák"),
    "cheap": value("word", "levný", "nízký", "~levně", "~levno"),
    "dear": value("word", "vysoký", "drahý", "~draze"),
    "mid": value("word", "cenově dostupný", "středně drahý", "střední", "~středně"),
    "czech": value("word", "český", "~česky"),
    "lunch": value("word", "oběd", "polední", "naobědvat"),
    "dinner": value("word", "večeře", "večerní", "povečeřet"),
    "brunch": value("word", "dát brunch"),
    "stay": value("word", "ubytovat se"),
    "hotel": value("word", "hotel"),
    "range": value("verbatim", "mezi 100 a 200 Kč", "100 až 200 Kč"),
    "span": value("verbatim", "od 100 do 200 Kč"),
}


def pieces_of(template: str) -> list[Piece]:
    """X-3 is a count, and X-a_b the coordination of the values a and b."""
    pieces = []
    for token in tokenize(template):
        if not (match := PLACEHOLDER.fullmatch(token)):
            pieces.append(Piece(token))
            continue
        for nth, name in enumerate(match["slot"].split("_")):
            if not name:
                pieces.append(Piece(","))
                continue
            filler = value("count", name) if name.isdigit() else VALUES[name]
            pieces += [Piece("nebo")] if nth else []
            filler = replace(filler, case=int(match["ask"] or 0), continues=nth > 0)
            pieces.append(Piece(token, filler))
    return pieces


def chosen(pieces: list[Piece]) -> list[Piece]:
    for index, piece in enumerate(pieces):
        if piece.filler:
            form = CZECH.fitting(pieces, index)[0]
            pieces[index] = Piece(form.text, piece.filler, form)
    return pieces


def table(text: str) -> list[tuple[str, ...]]:
    rows = [line.split("|") for line in text.strip().splitlines()]
    return [tuple(cell.strip() for cell in row) for row in rows]
