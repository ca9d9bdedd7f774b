"""Templates filled from grammar alone. The sentences are model-written."""

import random

import pytest
from czech_templates import CZECH, MORPHOLOGY, VALUES, chosen, pieces_of, table
from test_agreement_counts import COUNTS

import cznlg
from cznlg.errors import InputError
from cznlg.morphology import Form
from cznlg.realization.finish import finish
from cznlg.realization.languages import get_syntax
from cznlg.realization.syntax import Filler, Piece
from cznlg.text import tokenize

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


@pytest.mark.parametrize(("template", "text"), CASES + PLACES + NAMES + REFLEXIVES)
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
