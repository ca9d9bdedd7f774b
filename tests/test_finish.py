import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cznlg.morphology import Form
from cznlg.realization.finish import finish
from cznlg.realization.syntax import Filler, Piece
from cznlg.text import tokenize


def finished(template: str, *values: str, lang: str = "cs") -> str:
    rest = iter(values)
    pieces = []
    for token in tokenize(template):
        if token.startswith("X-"):
            value = next(rest)
            form = Form(value, value)
            pieces.append(Piece(token, Filler(token[2:], value, "", (form,)), form))
        else:
            pieces.append(Piece(token))
    return finish(pieces, lang)


@pytest.mark.parametrize(
    ("lang", "template", "text"),
    [
        ("cs", "ano , je ( prý ) blízko . chcete ji ?", "Ano, je (prý) blízko. Chcete ji?"),
        ("cs", "řekl : „ dobrý den . “ pak odešel", "Řekl: „dobrý den.“ Pak odešel."),
        ("cs", 'je to " hit " sezony', 'Je to "hit" sezony.'),
        ("cs", "chcete - li , jede 80 km / h", "Chcete-li, jede 80 km/h."),
        ("cs", "je tu např . bazén", "Je tu např. bazén."),
        ("cs", "je ve 3 . patře", "Je ve 3. patře."),
        ("cs", "sleva 10 % – jen dnes !", "Sleva 10 % – jen dnes!"),
        ("cs", "moment . . . hotovo", "Moment... Hotovo."),
        ("cs", "firma s . r . o . sídlí tu", "Firma s.r.o. sídlí tu."),
        ("cs", "dobrý den ,", "Dobrý den."),
        ("cs", "", ""),
        ("en", "it's “ fine ” , under £ 20 , 5 % off", "It's “fine”, under £20, 5% off."),
        ("en", "the kids ' menu is rated 5 . try it", "The kids' menu is rated 5. Try it."),
    ],
)
def test_text_is_spaced_and_capitalized(lang: str, template: str, text: str) -> None:
    assert finished(template, lang=lang) == text


@pytest.mark.parametrize(
    ("template", "value", "text"),
    [
        ("X-a kuchyni máme", "italskou", "Italskou kuchyni máme."),
        ("X-a je skladem", "iPhone 15", "iPhone 15 je skladem."),
        ("X-a je náš e-mail", "info@hotel.cz", "info@hotel.cz je náš e-mail."),
        ("X-a je náš web", "www.hotel.cz", "www.hotel.cz je náš web."),
        ("je to X-a . chcete ji ?", "Alfa s.r.o.", "Je to Alfa s.r.o. Chcete ji?"),
        ("X-a sídlí tu", "Alfa a.s.", "Alfa a.s. sídlí tu."),
        ("je to X-a .", "Mamma Mia!", "Je to Mamma Mia!"),
        ("je to X-a", "a , b . c", "Je to a , b . c."),
        ("jede X-a . května", "5", "Jede 5. května."),
        ("je jich X-a . chcete je ?", "5", "Je jich 5. Chcete je?"),
        ("X-a's menu", "The Mill", "The Mill's menu."),
    ],
)
def test_values_go_in_as_they_are(template: str, value: str, text: str) -> None:
    assert finished(template, value) == text


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(min_size=1, max_size=12))
def test_any_value_inside_a_sentence_is_kept_whole(value: str) -> None:
    assert finished("je to X-a , ano", value) == f"Je to {value}, ano."


def test_a_doubled_full_stop_is_one_and_an_ellipsis_stays() -> None:
    assert finish([Piece(token) for token in ("ano", ".", ".")], "cs") == "Ano."
    assert finish([Piece(token) for token in ("ano", ".", ".", ".")], "cs") == "Ano..."
