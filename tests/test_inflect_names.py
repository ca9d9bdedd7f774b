"""Names that are easy to misread, given with no kind. The expected forms are model-written."""

import pytest

from cznlg.morphology.czech import CzechMorphology
from cznlg.morphology.morphodita import Morphodita

# Each question is "phrase, case or where, answer".
QUESTIONS = {
    "towns with a genitive in -a": """
        Zlín, 2, Zlína; Tábor, 2, Tábora; Beroun, 2, Berouna; Lanžhot, 2, Lanžhota;
        Týn nad Vltavou, 2, Týna nad Vltavou; Králův Dvůr, 2, Králova Dvora; Cheb, 2, Chebu
    """,
    "feminine towns that end in a consonant": """
        Zruč nad Sázavou, 7, Zručí nad Sázavou; Kouřim, 7, Kouřimí; Litomyšl, 7, Litomyšlí;
        Choceň, where, v Chocni; Ledeč nad Sázavou, where, v Ledči nad Sázavou;
        Zliv, where, ve Zlivi; Chotěboř, 7, Chotěboří; Stará Ves, where, ve Staré Vsi
    """,
    "singular and plural towns": """
        Sušice, where, v Sušici; Otrokovice, 2, Otrokovic; Vejprnice, where, ve Vejprnicích;
        Jince, where, v Jincích; Úvaly, where, v Úvalech; Odry, 2, Oder;
        Staré Splavy, 2, Starých Splavů; Pustevny, where, na Pustevnách
    """,
    "places that look like adjectives": """
        Vrchlabí, 7, Vrchlabím; Zubří, 7, Zubřím; Kozí, 7, Kozí; Slaný, where, ve Slaném
    """,
    "prepositions": """
        Nýrsko, where, v Nýrsku; Plzeňsko, where, na Plzeňsku; Třemošnice, where, v Třemošnici;
        Křtiny, where, ve Křtinách; nám. Svobody, where, na nám. Svobody;
        ul. Dlouhá, where, v ul. Dlouhá; Pražského povstání, where, na Pražského povstání;
        Svatý Jan pod Skalou, where, ve Svatém Janu pod Skalou
    """,
    "foreign places": """
        Ottawa, where, v Ottawě; Uruguay, where, v Uruguayi; Provence, where, v Provence
    """,
    "venues": """
        Červený jelen, 6, Červeném jelenu; Černý orel, 3, Černému orlu;
        Vila Richter, 6, Vile Richter; Motorest Naháč, 2, Motorestu Naháč;
        Interhotel Central, 2, Interhotelu Central; Da Pietro, 2, Da Pietro;
        Taj Mahal, 2, Taj Mahalu
    """,
    "people": """
        Vlasta Burian, 3, Vlastovi Burianovi; Vlasta Chramostová, 3, Vlastě Chramostové;
        Mráz, 2, Mráze; Tomáš Švec, 3, Tomáši Švecovi; Nezval, 2, Nezvala; Mia, 5, Mio;
        Kysela, 3, Kyselovi; William Shakespeare, 2, Williama Shakespeara;
        manželé Novákovi, 3, manželům Novákovým;
        rodina Novákova, 3, rodině Novákově
    """,
    "animacy": """
        mazlíček, 2, mazlíčka; domácí mazlíček, 4, domácího mazlíčka; chlapeček, 4, chlapečka;
        kocourek, 4, kocourka; tmavý ležák, 4, tmavý ležák; moučník, 2, moučníku;
        hrneček, 4, hrneček
    """,
}


@pytest.fixture(
    scope="module", params=["rules", "czech-morfflex-161115.dict", "czech-morfflex2.0-220710.dict"]
)
def czech(request):
    if request.param == "rules":
        return CzechMorphology()
    shared = request.getfixturevalue("shared")
    return CzechMorphology(Morphodita(shared / "morphodita" / request.param))


@pytest.mark.parametrize("group", QUESTIONS)
def test_names_need_no_kind(czech, group):
    rows = [question.strip().split(", ") for question in QUESTIONS[group].split(";")]
    found = [
        czech.where(phrase) if ask == "where" else czech.inflect(phrase, int(ask))
        for phrase, ask, _ in rows
    ]
    assert [form.text for form in found] == [answer for *_, answer in rows]


def test_a_venue_named_after_an_animal_prefers_u_and_the_animal_ovi(czech):
    forms = czech.forms("Červený jelen", "name")
    locatives = [form.text for form in forms if form.tag[4] == "6"]
    assert locatives == ["Červeném jelenu", "Červeném jelenovi"]
    assert czech.inflect("Jelen", 6, "name").text == "Jelenu"
    assert czech.inflect("Jelen", 6, "person").text == "Jelenovi"
    assert czech.inflect("červený jelen", 6).text == "červeném jelenovi"


def test_a_first_name_in_o_inflects_before_a_surname(czech):
    assert czech.inflect("Ivo Šmoldas", 3).text in ("Ivovi Šmoldasovi", "Ivu Šmoldasovi")


@pytest.mark.parametrize(
    ("phrase", "where"),
    [
        ("Palackého most", "na Palackého mostě"),
        ("Komenského ulice", "v Komenského ulici"),
        ("Dobrovského sady", "v Dobrovského sadech"),
    ],
)
def test_a_noun_after_a_genitive_surname_inflects(phrase, where):
    assert CzechMorphology().where(phrase).text == where
