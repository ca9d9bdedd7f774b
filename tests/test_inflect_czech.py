"""Inflecting Czech phrases. The expected forms are model-written."""

import csv
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cznlg.errors import InputError
from cznlg.morphology import Form, get_morphology, tags
from cznlg.morphology.czech import CzechMorphology
from cznlg.morphology.morphodita import Morphodita

DICTIONARIES = ["czech-morfflex-161115.dict", "czech-morfflex2.0-220710.dict"]


@pytest.fixture(scope="module")
def rules():
    return get_morphology("cs", dictionary=False)


@pytest.fixture(scope="module", params=["rules", *DICTIONARIES])
def czech(request, rules):
    if request.param == "rules":
        return rules
    shared = request.getfixturevalue("shared")
    return CzechMorphology(Morphodita(shared / "morphodita" / request.param))


def texts(forms, tag=""):
    return [form.text for form in forms if form.tag.startswith(tag)]


PARADIGMS = """
    pán pána pánu pána pane pánu pánem
    muž muže muži muže muži muži mužem
    předseda předsedy předsedovi předsedu předsedo předsedovi předsedou
    soudce soudce soudci soudce soudce soudci soudcem
    pes psa psovi psa pse psovi psem
    hrad hradu hradu hrad hrade hradě hradem
    stroj stroje stroji stroj stroji stroji strojem
    dům domu domu dům dome domě domem
    rytmus rytmu rytmu rytmus rytme rytmu rytmem
    matka matky matce matku matko matce matkou
    růže růže růži růži růže růži růží
    píseň písně písni píseň písni písni písní
    kost kosti kosti kost kosti kosti kostí
    město města městu město město městě městem
    moře moře moři moře moře moři mořem
    kuře kuřete kuřeti kuře kuře kuřeti kuřetem
    stavení stavení stavení stavení stavení stavení stavením
    muzeum muzea muzeu muzeum muzeum muzeu muzeem
    téma tématu tématu téma téma tématu tématem
    děti dětí dětem děti děti dětech dětmi
    ceny cen cenám ceny ceny cenách cenami
    Hradčany Hradčan Hradčanům Hradčany Hradčany Hradčanech Hradčany
    Pardubice Pardubic Pardubicím Pardubice Pardubice Pardubicích Pardubicemi
    Zdeněk Zdeňka Zdeňkovi Zdeňka Zdeňku Zdeňkovi Zdeňkem
    Jiří Jiřího Jiřímu Jiřího Jiří Jiřím Jiřím
    Olga Olgy Olze Olgu Olgo Olze Olgou
"""


def test_single_words_follow_their_paradigms(czech):
    for row in (line.split() for line in PARADIGMS.strip().splitlines()):
        assert [czech.inflect(row[0], case).text for case in range(1, 8)] == row


PHRASES = {
    "modifiers agree": [
        ("Malostranská beseda", 6, "Malostranské besedě"),
        ("Zlatý lev", 4, "Zlatého lva"),
        ("Babiččina zahrádka", 7, "Babiččinou zahrádkou"),
        ("Špindlerův Mlýn", 2, "Špindlerova Mlýna"),
        ("Tři růže", 6, "Třech růžích"),
        ("velmi dobré jídlo", 7, "velmi dobrým jídlem"),
        ("mladí lidé", 3, "mladým lidem"),
        ("Spojené státy americké", 2, "Spojených států amerických"),
        ("1. patro", 6, "1. patře"),
    ],
    "tails stay": [
        ("náměstí Jiřího z Poděbrad", 7, "náměstím Jiřího z Poděbrad"),
        ("cena ubytování", 4, "cenu ubytování"),
        ("káva s mlékem", 4, "kávu s mlékem"),
        ("Restaurace Zlatá husa", 6, "Restauraci Zlatá husa"),
        ("Hotel Svoboda", 2, "Hotelu Svoboda"),
        ("bratr Jana Nováka", 7, "bratrem Jana Nováka"),
        ("Nerudova 211/13", 2, "Nerudovy 211/13"),
        ("Dlouhá _", 4, "Dlouhou _"),
    ],
    "joined names": [
        ("Praha-Libeň", 2, "Prahy-Libně"),
        ("Brandýs nad Labem-Stará Boleslav", 6, "Brandýse nad Labem-Staré Boleslavi"),
        ("Bosna a Hercegovina", 4, "Bosnu a Hercegovinu"),
        ("oběd nebo večeře", 7, "obědem nebo večeří"),
        ("Coca-Cola", 4, "Coca-Colu"),
    ],
    "foreign word order": [
        ("Grand Hotel Pupp", 6, "Grand Hotelu Pupp"),
        ("New York", 2, "New Yorku"),
        ("Hard Rock Cafe", 2, "Hard Rock Cafe"),
    ],
    "people": [
        ("Václav Havel", 3, "Václavu Havlovi"),
        ("Petr Svoboda", 5, "Petře Svobodo"),
        ("pan Němec", 5, "pane Němče"),
        ("Ing. Jiří Černý", 2, "Ing. Jiřího Černého"),
        ("Jana Krejčí", 3, "Janě Krejčí"),
        ("Anna Nováková-Svobodová", 4, "Annu Novákovou-Svobodovou"),
        ("herec Karel Čapek", 7, "hercem Karlem Čapkem"),
        ("Karel IV.", 2, "Karla IV."),
    ],
}


@pytest.mark.parametrize("group", PHRASES)
def test_phrases_inflect_their_head_and_what_agrees_with_it(czech, group):
    for phrase, case, expected in PHRASES[group]:
        assert czech.inflect(phrase, case).text == expected
        assert expected in [f.text for f in czech.forms(phrase) if tags.case(f.tag) == case]


WHERE = """
    Karlín: v Karlíně; Smíchov: na Smíchově; Vinohrady: na Vinohradech; Teplice: v Teplicích;
    Bystřice: v Bystřici; Znojmo: ve Znojmě; Třebíč: v Třebíči; Most: v Mostě;
    Karlův most: na Karlově mostě; Kutná Hora: v Kutné Hoře; Lysá hora: na Lysé hoře;
    Nové Město: na Novém Městě; Nové Město na Moravě: v Novém Městě na Moravě;
    Dvůr Králové: ve Dvoře Králové; Uherské Hradiště: v Uherském Hradišti; Srbsko: v Srbsku;
    Valašsko: na Valašsku; jižní Morava: na jižní Moravě; Krkonoše: v Krkonoších;
    Wilsonova 8: ve Wilsonově 8; Milady Horákové: na Milady Horákové; pošta: na poště;
    U Fleků: U Fleků; Na Příkopě: Na Příkopě; Peru: v Peru
"""


def test_where_gives_the_preposition_that_the_place_takes(czech):
    for place, expected in (pair.strip().split(": ") for pair in WHERE.split(";")):
        assert czech.where(place).text == expected
    found = [czech.place_preposition(place) for place in ("Zlín", "Letná", "U Fleků")]
    assert found == ["v", "na", ""]


def test_the_shared_example_phrases_are_all_right(czech, shared):
    with (shared.parent / "expected" / "czech-phrases.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            phrase, ask = row["phrase"], row["ask"]
            form = czech.where(phrase) if ask == "where" else czech.inflect(phrase, int(ask))
            assert form.text in row["accepted"].split("|")


def test_the_kind_tells_a_surname_from_a_town(czech):
    assert czech.inflect("Písek", 4, "place").text == "Písek"
    assert czech.inflect("Písek", 4, "person").text == "Píska"
    assert czech.inflect("Svoboda", 3, "person").text == "Svobodovi"
    assert czech.inflect("svoboda", 3).text == "svobodě"


def test_names_have_their_own_number_and_common_nouns_both(czech):
    def slots(*args):
        return list(dict.fromkeys(form.tag[2:4] for form in czech.forms(*args)))

    assert slots("Kolkovna") == ["FS"]
    assert slots("Karlovy Vary") == ["IP"]
    assert slots("cenová skupina") == ["FS", "FP"]
    assert slots("dítě") == ["NS", "FP"]
    assert slots("děti") == ["FP"]
    assert slots("Němec", "word") == ["MS", "MP"]
    assert texts(czech.forms("malý zákazník"), "NNMP1") == ["malí zákazníci"]
    assert texts(czech.forms("dobré jídlo"), "NNNP2") == ["dobrých jídel"]


def test_variants_follow_the_usual_form(czech):
    assert texts(czech.forms("Karlín"), "NNIS6") == ["Karlíně", "Karlínu"]
    assert texts(czech.forms("Jan Novák"), "NNMS3")[:2] == ["Janu Novákovi", "Janovi Novákovi"]


def test_each_form_says_where_it_came_from(czech):
    assert czech.inflect("Brno", 2).source == ("dictionary" if czech.has_dictionary else "rules")
    assert czech.inflect("Žbrblov", 2) == Form("Žbrblova", "Žbrblov", "NNIS2-----A----", "rules")
    assert czech.inflect("U Fleků", 2).source == "unchanged"


@pytest.mark.parametrize(("name", "gender"), [("Café Louvre", "N"), ("U Fleků", "X"), ("KFC", "N")])
def test_indeclinable_names_fit_every_case(czech, name, gender):
    found = [(form.text, form.tag[:5]) for form in czech.forms(name, "name")]
    assert found == [(name, f"NN{gender}S{case}") for case in range(1, 8)]


def test_adverbs_numbers_and_english_are_one_unchanged_form(czech):
    for phrase in ("levně", "zdarma", "12", "_ Kč", "mezi _ a _ Kč", "near the river", "pro děti"):
        assert czech.forms(phrase) == (Form(phrase, phrase),)


AGREEING = [
    ("středně drahý", "MP1", "středně drazí"),
    ("český", "MP1", "čeští"),
    ("vhodný pro děti", "FS4", "vhodnou pro děti"),
    ("jarní", "NS2", "jarního"),
    ("žádný", "FS4", "žádnou"),
    ("který", "MP1", "kteří"),
    ("jakýkoli", "FS2", "jakékoli"),
    ("všechen", "MP1", "všichni"),
    ("tento", "IP6", "těchto"),
    ("její", "MS3", "jejímu"),
    ("jeho", "FP7", "jeho"),
    ("jeden", "FS4", "jednu"),
]


def test_adjectives_have_every_gender_number_and_case(czech):
    for phrase, slot, expected in AGREEING:
        forms = czech.forms(phrase)
        assert len({form.tag[2:5] for form in forms}) == 56
        assert next(form.text for form in forms if form.tag[2:5] == slot) == expected
    assert czech.inflect("česká", 4).text == "českou"


# Infinitive, first singular, third plural, feminine past, polite imperative.
VERBS = """
    nabízet nabízím nabízejí nabízela nabízejte
    doporučovat doporučuji doporučují doporučovala doporučujte
    koupit koupím koupí koupila kupte
    nabídnout nabídnu nabídnou nabídla nabídněte
    být jsem jsou byla buďte
    mít mám mají měla mějte
    chtít chci chtějí chtěla chtějte
    najít najdu najdou našla najděte
    přijít přijdu přijdou přišla přijďte
    vědět vím vědí věděla vězte
    jíst jím jedí jedla jezte
    stát stojím stojí stála stůjte
    vzít vezmu vezmou vzala vezměte
    nalézt naleznu naleznou nalezla nalezněte
    vybrat vyberu vyberou vybrala vyberte
    nenajít nenajdu nenajdou nenašla nenajděte
    nechat nechám nechají nechala nechejte
"""


def test_verbs_are_conjugated(czech):
    for verb, *expected in (line.split() for line in VERBS.strip().splitlines()):
        forms = czech.forms(verb)
        wanted = ("VB-S---1P", "VB-P---3P", "VpFS", "Vi-P---2")
        assert [texts(forms, tag)[0] for tag in wanted] == expected


def test_a_verb_keeps_its_polarity_and_its_tail_and_drops_its_clitic(czech):
    for verb in ("nebýt", "nemoci", "nezáležet", "nevědět"):
        assert all(f.text.startswith("ne") and tags.negated(f.tag) for f in czech.forms(verb))
    assert "není" in texts(czech.forms("nebýt"))
    assert not any(form.text.startswith("ne") for form in czech.forms("smět"))
    assert "naobědváte" in texts(czech.forms("naobědvat se"))
    assert "dáte kávu se šlehačkou" in texts(czech.forms("dát si kávu se šlehačkou"))
    assert texts(czech.forms("povolen"), "VsFP") == ["povoleny"]


def test_nouns_that_end_like_infinitives_are_declined(czech):
    found = [czech.inflect(noun, 2).text for noun in ("salát", "výlet", "bufet", "stát")]
    assert found == ["salátu", "výletu", "bufetu", "státu"]


def test_combining_accents_give_the_same_forms(rules):
    assert rules.forms(unicodedata.normalize("NFD", "Plzeň")) == rules.forms("Plzeň")


def test_prepositions_are_vocalized_as_they_are_said(rules):
    said = """ve Francii, v Praze, ve Zlíně, v Srbsku, ve 2, v 5, ve 12, ve 14:30, v 1500, ke kávě,
        k obědu, ke stolu, se 7, s 5, se salátem, ze 100, z 10, ze Znojma, z Třebíče, ode mne,
        od Prahy, Ve středu, na stole, ke „Kotvě“"""
    for preposition, word in (pair.split() for pair in said.split(",")):
        plain = preposition if preposition == "na" else preposition.removesuffix("e")
        for variant in {preposition, plain, plain + "e" * (plain != "na")}:
            assert rules.vocalize(variant, word) == preposition


def test_a_wrong_case_or_an_overlong_phrase_is_refused(rules):
    with pytest.raises(InputError, match="1 to 7"):
        rules.inflect("Praha", 8)
    with pytest.raises(InputError, match="limit is 1,000"):
        rules.forms("Praha " * 200)


AWKWARD = "Nová dva jeho Karlův a nad pan Jan 12 1. _ se je být Praha-Libeň město í Ž. ß İ , -"
ODD_WORDS = st.sampled_from(AWKWARD.split()) | st.text(
    "aeiíyýoěkňcstvrABŽ-.'1", min_size=1, max_size=7
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    words=st.lists(ODD_WORDS, max_size=5),
    kind=st.sampled_from(["", "name", "place", "person", "word"]),
)
def test_any_text_keeps_its_nominative_and_its_numbers(czech, words, kind):
    phrase = " ".join(words)
    assert czech.inflect(phrase, 1, kind).text == phrase
    for form in (*czech.forms(phrase, kind), czech.where(phrase)):
        assert len(form.tag) in (0, 15)
        assert form.text.count("1") == phrase.count("1")
