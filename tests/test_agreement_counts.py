"""Agreement with a count. The sentences are model-written."""

import pytest
from czech_templates import CZECH, VALUES, chosen, pieces_of, table, value

from cznlg.realization.finish import finish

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


@pytest.mark.parametrize(("template", "text"), COUNTS)
def test_the_words_around_a_count_agree_with_it(template: str, text: str) -> None:
    pieces = CZECH.agree(chosen(pieces_of(template)))
    assert finish(pieces, "cs") == text
    assert CZECH.agree(pieces) == pieces


@pytest.mark.parametrize("lines", COUNTED.split("\n\n"), ids=lambda lines: lines[:40])
def test_a_template_for_one_number_serves_every_other(lines: str) -> None:
    group = [row[0] for row in table(lines)]
    for written, old in zip(group, "135", strict=True):
        for text, new in zip(group, "135", strict=True):
            pieces = chosen(pieces_of(written.replace(old, f"X-{new}")))
            assert finish(CZECH.agree(pieces), "cs") == text, written


def test_a_count_of_one_is_generated_like_two_to_four() -> None:
    classes = [CZECH.value_class(value("count", n)) for n in ("0", "1", "4", "5", "22")]
    assert classes == ["many", "few", "few", "many", "many"]
    assert CZECH.value_class(VALUES["karlin"]) == ""
