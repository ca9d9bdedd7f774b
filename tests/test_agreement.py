"""Templates filled from grammar alone. The sentences are model-written."""

import random
from dataclasses import replace

import pytest

import cznlg
from cznlg.errors import InputError
from cznlg.morphology import Form, get_morphology
from cznlg.realization.finish import finish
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


CASES = table("""
X-ananta je v X-karlin . | Ananta je v Karlíně.
Doporučuji X-ananta . | Doporučuji Anantu.
X-ananta najdete poblíž X-karlin . | Anantu najdete poblíž Karlína.
X-ananta byste našli v oblasti X-dejvice . | Anantu byste našli v oblasti Dejvic.
V restauraci X-ananta vaří X-czech . | V restauraci Ananta vaří česky.
Adresa X-ananta je X-ulice . | Adresa Ananty je Dlouhá 12.
Je na adrese X-ulice . | Je na adrese Dlouhá 12.
Našla jsem podnik jménem X-ananta . | Našla jsem podnik jménem Ananta.
Českou kuchyni nabízí X-ananta . | Českou kuchyni nabízí Ananta.
Lze doporučit X-ananta . | Lze doporučit Anantu.
Zavolejte panu X-novak . | Zavolejte panu Janu Novákovi.
Děkujeme X-novak . | Děkujeme Janu Novákovi.
Dobrý den , X-novak . | Dobrý den, Jane Nováku.
Vážený pane X-novak , děkujeme . | Vážený pane Jane Nováku, děkujeme.
Pošlu to X-novak . | Pošlu to Janu Novákovi.
Spoj mezi X-zlin a X-karlin nejede . | Spoj mezi Zlínem a Karlínem nejede.
Je to před X-ananta . | Je to před Anantou.
Jde o X-ananta . | Jde o Anantu.
Vím o X-ananta . | Vím o Anantě.
Slovo X-ananta:7 . | Slovo Anantou.
Hodí se na X-dinner . | Hodí se na večeři.
K X-dinner podávají X-czech jídla . | K večeři podávají česká jídla.
Má X-lunch menu . | Má polední menu.
Nabízí X-cheap X-czech kuchyni . | Nabízí levnou českou kuchyni.
Nabízí X-cheap X-lunch . | Nabízí levný oběd.
Je to hotel X-mid kategorie . | Je to hotel střední kategorie.
Má X-cheap ceny . | Má nízké ceny.
Je to X-dear hotel . | Je to drahý hotel.
Je cenově X-mid . | Je cenově střední.
Ceny jsou tu X-cheap . | Ceny jsou tu nízké.
Je tu X-cheap . | Je tu levno.
Chcete něco X-cheap ? | Chcete něco levného?
Chcete X-cheap_dear hotel ? | Chcete levný nebo drahý hotel?
Hledáte podnik na X-lunch_dinner ? | Hledáte podnik na oběd nebo večeři?
Stojí to kolem X-range . | Stojí to kolem 100 až 200 Kč.
Je to za X-span . | Je to od 100 do 200 Kč.
Ceny jsou mezi X-range . | Ceny jsou mezi 100 a 200 Kč.
Ceny se tu pohybují X-amount . | Ceny se tu pohybují kolem 150 Kč.
Ceny se pohybují okolo X-amount . | Ceny se pohybují okolo 150 Kč.
Ceny se pohybují X-span . | Ceny se pohybují od 100 do 200 Kč.
Je v lokalitě X-dejvice . | Je v lokalitě Dejvice.
Dejte si dobrý X-dinner . | Dejte si dobrou večeři.
K dobrému X-dinner patří víno . | K dobré večeři patří víno.
Pochutnáte si na X-czech kuchyni . | Pochutnáte si na české kuchyni.
Patří do X-mid cenové kategorii . | Patří do střední cenové kategorie.
""")
PLACES = table("""
Je v X-smichov . | Je na Smíchově.
Je na X-zlin . | Je ve Zlíně.
Je ve X-karlin . | Je v Karlíně.
Jede z X-zlin do X-smichov . | Jede ze Zlína na Smíchov.
Jede na X-zlin . | Jede do Zlína.
Chcete jízdenku na X-zlin ? | Chcete jízdenku do Zlína?
Vlak stojí v X-smichov . | Vlak stojí na Smíchově.
Vede od X-karlin do X-smichov . | Vede od Karlína do Smíchova.
Záleží na X-karlin . | Záleží na Karlíně.
Hledáte v X-karlin__smichov ? | Hledáte v Karlíně, nebo na Smíchově?
Hledáte na X-karlin__zlin ? | Hledáte v Karlíně, nebo ve Zlíně?
Je v X-karlin_dejvice . | Je v Karlíně nebo Dejvicích.
Jede do X-smichov_karlin . | Jede na Smíchov nebo do Karlína.
Je k X-karlin blíž a děti s sebou vzít lze . | Je ke Karlínu blíž a děti s sebou vzít lze.
Je to podnik se X-czech kuchyní . | Je to podnik s českou kuchyní.
Je to hotel s X-mid cenami . | Je to hotel se středními cenami.
V X-fleku vaří dobře . | V restauraci U Fleků vaří dobře.
Ceny v X-kopci jsou nízké . | Ceny Na Kopci jsou nízké.
Adresa X-fleku je X-ulice . | Adresa restaurace U Fleků je Dlouhá 12.
Kromě X-fleku tu nic není . | Kromě restaurace U Fleků tu nic není.
Zajděte do X-kopci . | Zajděte do místa Na Kopci.
Bydlíte v hotelu X-evropa . | Bydlíte v Hotelu Evropa.
Hotel X-evropa je drahý . | Hotel Evropa je drahý.
Restaurace X-svejk je vhodná pro děti . | Švejk restaurant je vhodný pro děti.
Nachází se v ulici X-namesti . | Nachází se na Rašínově nábřeží 80.
Nachází se na ulici X-namesti . | Nachází se na Rašínově nábřeží 80.
V X-jelen vaří dobře . | V restauraci Červený jelen vaří dobře.
Je poblíž X-jelen . | Je poblíž Červeného jelena.
""")
NAMES = table("""
X-barbar je vhodná pro děti a není drahá . | Kompas je vhodný pro děti a není drahý.
Restaurace X-barbar je vhodná pro děti . | Restaurace Kompas je vhodná pro děti.
Hotel X-ananta je X-cheap . | Hotel Ananta je levný.
X-barbar je X-cheap . | Kompas je levný.
X-barbar je dobrá restaurace a je vhodná pro děti | Kompas je dobrá restaurace a je vhodná pro děti.
X-barbar by se vám mohla líbit . | Kompas by se vám mohl líbit.
X-ananta byl včera otevřen . | Ananta byla včera otevřena.
X-dejvice leží blízko a je klidná . | Dejvice leží blízko a jsou klidné.
Zkuste X-barbar , která je levná . | Zkuste Kompas, který je levný.
X-ananta , ve kterém vaří , je levný . | Ananta, ve které vaří, je levná.
X-barbar je jediná , která vaří . | Kompas je jediný, který vaří.
Je tu hospoda poblíž X-karlin , která vaří . | Je tu hospoda poblíž Karlína, která vaří.
X-barbar je blízko a její adresa je X-ulice . | Kompas je blízko a jeho adresa je Dlouhá 12.
X-barbar má zahradu a její část je krytá . | Kompas má zahradu a její část je krytá.
X-barbar je blízko a děti jsou tu vítány . | Kompas je blízko a děti jsou tu vítány.
X-barbar se nachází tady a vaří tu dobře . | Kompas se nachází tady a vaří tu dobře.
X-ananta a X-barbar jsou levné . | Ananta a Kompas jsou levné.
X-ananta je blízko a je možné tam platit kartou | Ananta je blízko a je možné tam platit kartou.
X-ruze je tu , dobře se najíte a není drahá . | Tři růže jsou tu, dobře se najíte a nejsou drahé.
X-ruze je levná . Je blízko Anděla . | Tři růže jsou levné. Jsou blízko Anděla.
X-ruze je tu . Podává pivo . Jedná se o bar . | Tři růže jsou tu. Podávají pivo. Jedná se o bar.
Adresa X-barbar je X-ulice . Je vhodná pro děti . | Adresa Kompasu je Dlouhá 12. Je vhodný pro děti.
X-barbar má X-czech kuchyni . Je levná . | Kompas má českou kuchyni. Je levný.
X-barbar je blízko . Byla otevřena loni . | Kompas je blízko. Byl otevřen loni.
X-barbar má zahradu . Je krytá . | Kompas má zahradu. Je krytá.
X-barbar je tu . Cena je 9 Kč . Je konečná . | Kompas je tu. Cena je 9 Kč. Je konečná.
X-barbar má terasu a její telefon je 12 . | Kompas má terasu a jeho telefon je 12.
Restaurace X-ananta je tu a jeho číslo je 12 . | Restaurace Ananta je tu a její číslo je 12.
""")
REFLEXIVES = table("""
Můžete tu dobře X-lunch . | Můžete se tu dobře naobědvat.
Můžete se tu X-dinner . | Můžete tu povečeřet.
Můžete se tu X-brunch . | Můžete si tu dát brunch.
Dá se tu X-dinner . | Dá se tu povečeřet.
Dá se tu X-lunch . | Dá se tu naobědvat.
V restauraci X-ananta dobře X-lunch . | V restauraci Ananta se dobře naobědváte.
Je to podnik , kde dobře X-lunch . | Je to podnik, kde se dobře naobědváte.
Je to podnik , kde byste dobře X-lunch . | Je to podnik, kde byste se dobře naobědvali.
Je blízko a dobře se tam X-dinner . | Je blízko a dobře tam povečeříte.
Je to dům , ve kterém můžete X-stay . | Je to dům, ve kterém se můžete ubytovat.
Můžete tu X-dinner_lunch . | Můžete tu povečeřet nebo se naobědvat.
Přejete si X-stay ? | Přejete si ubytovat se?
""")
# One sentence for 1, for 3 and for 5; each is a template for every other number.
COUNTED = """
    Našla jsem 1 levnou restauraci, která je vhodná pro děti a podává obědy.
    Našla jsem 3 levné restaurace, které jsou vhodné pro děti a podávají obědy.
    Našla jsem 5 levných restaurací, které jsou vhodné pro děti a podávají obědy.

    Je tu 1 další hotel vhodný pro rodiny.
    Jsou tu 3 další hotely vhodné pro rodiny.
    Je tu 5 dalších hotelů vhodných pro rodiny.

    Je tu 1 restaurace se zahradou, která je levná a má terasu.
    Jsou tu 3 restaurace se zahradou, které jsou levné a mají terasu.
    Je tu 5 restaurací se zahradou, které jsou levné a mají terasu.

    Tady se nachází 1 restaurace, která má terasu.
    Tady se nachází 3 restaurace, které mají terasu.
    Tady se nachází 5 restaurací, které mají terasu.

    1 pokoj je volný a má balkon.
    3 pokoje jsou volné a mají balkon.
    5 pokojů je volných a má balkon.

    Byl nalezen 1 spoj.
    Byly nalezeny 3 spoje.
    Bylo nalezeno 5 spojů.

    Zítra jede 1 vlak.
    Zítra jedou 3 vlaky.
    Zítra jede 5 vlaků.

    Zbývá 1 volné místo.
    Zbývají 3 volná místa.
    Zbývá 5 volných míst.

    Hotel má 1 hvězdičku a je levný.
    Hotel má 3 hvězdičky a je levný.
    Hotel má 5 hvězdiček a je levný.

    Je to hotel s 1 hvězdičkou.
    Je to hotel se 3 hvězdičkami.
    Je to hotel s 5 hvězdičkami.

    Chcete pokoj na 1 noc?
    Chcete pokoj na 3 noci?
    Chcete pokoj na 5 nocí?

    Vlak odjíždí za 1 minutu.
    Vlak odjíždí za 3 minuty.
    Vlak odjíždí za 5 minut.

    Hotel je 1 minutu od nádraží.
    Hotel je 3 minuty od nádraží.
    Hotel je 5 minut od nádraží.

    Vím o 1 kavárně, ve které vaří a kterou znáte.
    Vím o 3 kavárnách, ve kterých vaří a které znáte.
    Vím o 5 kavárnách, ve kterých vaří a které znáte.

    Českou kuchyni podává 1 podnik.
    Českou kuchyni podávají 3 podniky.
    Českou kuchyni podává 5 podniků.

    Znám 1 podnik s výhledem nabízející kávu a jeho ceny jsou nízké.
    Znám 3 podniky s výhledem nabízející kávu a jejich ceny jsou nízké.
    Znám 5 podniků s výhledem nabízejících kávu a jejich ceny jsou nízké.

    Máme 1 tiskárnu.
    Máme 3 tiskárny.
    Máme 5 tiskáren.

    Máme 1 nový notebook.
    Máme 3 nové notebooky.
    Máme 5 nových notebooků.
"""
COUNTS = table("""
Mám X-21 restaurace . | Mám 21 restaurací.
Jsou tu X-22 restaurace . | Je tu 22 restaurací.
Jsou tu X-0 restaurace . | Je tu 0 restaurací.
Vím o X-101 restauraci . | Vím o 101 restauracích.
Mám X-1 X-cheap X-czech restaurace . | Mám 1 levnou českou restauraci.
Mám X-7 X-cheap restaurace . | Mám 7 levných restaurací.
Mám X-1 restaurace , které jsou X-cheap . | Mám 1 restauraci, která je levná.
X-5 restaurace jsou X-cheap . | 5 restaurací je levných.
Jsou tu X-5 X-cheap X-hotel . | Je tu 5 levných hotelů.
Jsou tu X-1 X-hotel , které jsou drahé . | Je tu 1 hotel, který je drahý.
Mám X-1 hotely . Jsou vhodné pro děti . | Mám 1 hotel. Je vhodný pro děti.
Jsou tu X-3 restaurace s terasou , která je krytá | Jsou tu 3 restaurace s terasou, která je krytá.
X-5 hotely leží blízko . Jsou levné . | 5 hotelů leží blízko. Jsou levné.
Mám X-1 hotely a všechny jsou levné . | Mám 1 hotel a je levný.
Vaše přání splňují X-1 hotely . | Vaše přání splňuje 1 hotel.
Stojí X-125 liber . | Stojí 125 liber.
Mám X-1 pokoje , kam mohou děti . | Mám 1 pokoj, kam mohou děti.
Je tu X-1 X-cheap restaurace , které mají bar . | Je tu 1 levná restaurace, která má bar.
Tady se nachází X-1 restaurace vhodné na oběd . | Tady se nachází 1 restaurace vhodná na oběd.
Mám X-4 restaurace , které vaří a není drahá . | Mám 4 restaurace, které vaří a nejsou drahé.
Mám X-5 restaurací , které je drahé . | Mám 5 restaurací, které jsou drahé.
Mám X-5 restaurací podávající pivo . | Mám 5 restaurací podávajících pivo.
Nejsou tu žádné restaurace , která je drahá . | Nejsou tu žádné restaurace, které jsou drahé.
Mám X-4 hotely s parkovištěm , které je kryté . | Mám 4 hotely s parkovištěm, které je kryté.
Máme hotely s parkovištěm , které je kryté . | Máme hotely s parkovištěm, které je kryté.
""")
# Slots that no lexicon describes: the values of X-a, the template and the text.
UNDESCRIBED = table("""
1 | Zbývá X-a volných míst . | Zbývá 1 volné místo.
3 | Vlak má zpoždění X-a minut . | Vlak má zpoždění 3 minuty.
5 | Čekají vás X-a přestupy . | Čeká vás 5 přestupů.
1 | Pokoj je pro X-a dospělých . | Pokoj je pro 1 dospělého.
2 | Jízdenka je pro X-a cestujících . | Jízdenka je pro 2 cestující.
5 | Na nástupišti X-a vlaky nezastavují . | Na nástupišti 5 vlaky nezastavují.
1998 | V roce X-a hotel vyhořel . | V roce 1998 hotel vyhořel.
Petr | Dobrý den , X-a . | Dobrý den, Petře.
Petr | Ahoj X-a , jak se máš ? | Ahoj Petře, jak se máš?
Lucie | Milý X-a , máte zprávu . | Milá Lucie, máte zprávu.
Anděl | Příští zastávka , X-a . | Příští zastávka, Anděl.
Petr | Napište uživateli X-a . | Napište uživateli Petrovi.
Horák | Objednám vás k lékaři X-a . | Objednám vás k lékaři Horákovi.
Eva | Objednávka X-a je hotová . | Objednávka Evy je hotová.
Eva, Petr | Pošlu to X-a . | Pošlu to Evě a Petrovi.
Eva, Petr | X-a přijde zítra . | Eva a Petr přijdou zítra.
Eva, Jana | X-a byl přihlášen . | Eva a Jana byly přihlášeny.
středa | Přijďte v X-a . | Přijďte ve středu.
leden | Otevíráme v X-a . | Otevíráme v lednu.
pračka | Váš X-a byl odeslán . | Vaše pračka byla odeslána.
zimní boty | X-a není skladem . | Zimní boty nejsou skladem.
pizza | Hotel je známý X-a:7 . | Hotel je známý pizzou.
Grand Hotel | Bydlíte v hotelu X-a . | Bydlíte v Grand Hotelu.
""")


@pytest.mark.parametrize(("template", "text"), CASES + PLACES + NAMES + REFLEXIVES + COUNTS)
def test_a_template_is_filled_from_grammar_alone(template: str, text: str) -> None:
    pieces = CZECH.agree(chosen(pieces_of(template)))
    assert finish(pieces, "cs") == text
    assert CZECH.agree(pieces) == pieces


@pytest.mark.parametrize(("values", "template", "text"), UNDESCRIBED)
def test_a_slot_needs_no_lexicon(values: str, template: str, text: str) -> None:
    items = ",".join(f'a="{each}"' for each in values.split(", "))
    assert cznlg.lexicalize(f"inform({items})", template, lang="cs") == text


def test_a_form_without_a_tag_only_stands_in_for_a_missing_one() -> None:
    forms = (Form("Kampa", "Kampa"), Form("Kampy", "Kampa", "NNFS2-----A----"))
    place = Piece("X-area", Filler("area", "Kampa", "place", forms))
    assert [form.text for form in CZECH.fitting([Piece("poblíž"), place], 1)] == ["Kampy"]
    assert [form.text for form in CZECH.fitting([Piece("pro"), place], 1)] == ["Kampa"]


@pytest.mark.parametrize("lines", COUNTED.split("\n\n"), ids=lambda lines: lines[:40])
def test_a_template_for_one_number_serves_every_other(lines: str) -> None:
    group = [row[0] for row in table(lines)]
    for written, old in zip(group, "135", strict=True):
        for text, new in zip(group, "135", strict=True):
            pieces = chosen(pieces_of(written.replace(old, f"X-{new}")))
            assert finish(CZECH.agree(pieces), "cs") == text, written


@pytest.mark.parametrize(
    ("template", "allowed"),
    table("""
    Je to X-mid restaurace . | cenově dostupná, středně drahá
    Je v X-mid cenové kategorii . | střední, středně drahé
    Pokoj je X-mid . | cenově dostupný, středně drahý
    Hodí se na X-lunch . | oběd, obědy, obědě, obědu, obědech
    Můžete tu X-lunch . | naobědvat
    Je v oblasti X-dejvice . | Dejvic, Dejvice
    Je blízko X-dejvice . | Dejvic
    """),
)
def test_a_language_model_is_offered_only_what_may_be_right(template: str, allowed: str) -> None:
    pieces = pieces_of(template)
    index = next(at for at, piece in enumerate(pieces) if piece.filler)
    assert {form.text for form in CZECH.fitting(pieces, index)} == set(allowed.split(", "))


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    table("""
    Jakou [cenovou kategorii] hledáte ? | cenová kategorie | druh jídla | Jaký druh jídla hledáte ?
    Jaká je vaše [kategorie] ? | kategorie | druh jídla | Jaký je váš druh jídla ?
    [Adresa] X-name je X-a | adresa | telefonní číslo | Telefonní číslo X-name je X-a
    Její [adresa] byla změněna | adresa | číslo | Její číslo bylo změněno
    Je tu nějaká [cena] , kterou chcete ? | cena | styl | Je tu nějaký styl , který chcete ?
    Nezáleží na této [ceně] | cena | druh jídla | Nezáleží na tomto druhu jídla
    Začneme s [cenou] | cena | styl | Začneme se stylem
    Jakou X-a [kuchyni] chcete ? | kuchyně | druh | Jaký X-a druh chcete ?
    Kterou [cenu] chcete ? | cena | styl | Který styl chcete ?
    Jakou si přejete [cenu] ? | cena | styl | Jaký si přejete styl ?
    Kterou z [cen] chcete ? | cena | styl | None
    Znáte [cenu] služby , kterou chci ? | cena | styl | None
    Je na [adrese] X-a | adresa | oblast | None
    Chcete [adresu] ? Znám ji . | adresa | telefon | None
    """),
)
def test_a_swapped_phrase_agrees_or_is_refused(before: str, old: str, new: str, after: str) -> None:
    left, phrase, right = (part.split() for part in before.replace("]", "[").split("["))
    swapped = CZECH.swap_phrase(
        left + phrase + right,
        len(left),
        len(left + phrase),
        MORPHOLOGY.forms(old, "word"),
        MORPHOLOGY.forms(new, "word"),
    )
    assert " ".join(swapped or ["None"]) == after


def test_a_count_of_one_is_generated_like_two_to_four() -> None:
    classes = [CZECH.value_class(value("count", n)) for n in ("0", "1", "4", "5", "22")]
    assert classes == ["many", "few", "few", "many", "many"]
    assert CZECH.value_class(VALUES["karlin"]) == ""


def test_other_languages_are_left_alone() -> None:
    english = get_syntax("en")
    pieces = [Piece("ve"), Piece("Karlín", VALUES["karlin"], VALUES["karlin"].forms[0])]
    assert english.agree(pieces) == pieces
    price, food = (Form("price", "price"),), (Form("kind of food", "kind of food"),)
    assert english.swap_phrase(["what", "price"], 1, 2, price, food) == tokenize(
        "what kind of food"
    )


def test_no_jumble_of_words_loses_a_value_or_fails() -> None:
    templates = [row[0] for row in CASES + PLACES + NAMES + REFLEXIVES + COUNTS]
    tokens = tokenize(" ".join(templates))
    chance = random.Random(0)
    for _ in range(3000):
        pieces = chosen(pieces_of(" ".join(chance.choices(tokens, k=chance.randint(0, 12)))))
        agreed = CZECH.agree(pieces)
        assert [p.filler for p in agreed if p.filler] == [p.filler for p in pieces if p.filler]
        assert all(p.form in p.filler.forms for p in agreed if p.filler)
        start = chance.randrange(len(pieces) + 1)
        words = [piece.text for piece in pieces]
        words.insert(start, "oběd")
        CZECH.swap_phrase(words, start, start + 1, VALUES["lunch"].forms, VALUES["dinner"].forms)


def test_a_long_list_is_inflected_and_an_endless_text_refused() -> None:
    pieces = chosen(pieces_of("Je poblíž X-zlin" + " , X-karlin" * 100))
    assert pieces[-1].text == "Karlína"
    with pytest.raises(InputError, match="limit is 1,000"):
        CZECH.agree(pieces * 5)
