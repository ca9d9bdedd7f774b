import json
import subprocess
import sys

import pytest

import cznlg
from cznlg.corpora import read_rows
from cznlg.mentions import Domain, load_lexicon
from cznlg.realization.realizer import Realizer
from cznlg.realization.vocabulary import Word
from cznlg.text import tokenize


@pytest.mark.parametrize(
    ("mr", "template", "text"),
    [
        ("inform(name=Ananta,area=Karlín)", "X-name je v X-area .", "Ananta je v Karlíně."),
        ("inform(area=Letná)", "je v X-area", "Je na Letné."),
        (
            "inform(to=Brno)",
            "Do X-to (10–12) za 90,- Kč: www.a.cz!",
            "Do Brna (10–12) za 90,- Kč: www.a.cz!",
        ),
        ("inform(user=Luděk)", "Ahoj, X-user:vocative!", "Ahoj, Luďku!"),
        ("inform(food=Italian)", "Nabízí X-food kuchyni.", "Nabízí italskou kuchyni."),
        ("inform(count=1)", "Mám X-count pokojů.", "Mám 1 pokoj."),
        ("?select(area=Karlín,area=Smíchov)", "V X-area?", "V Karlíně, nebo na Smíchově?"),
        ("inform(area=Brno,area=Zlín)", "V X-area i v X-area.", "V Brně i ve Zlíně."),
        ("inform(name='X-area & syn')", "To je X-name.", "To je X-area & syn."),
    ],
)
def test_a_bare_mr_is_lexicalized_from_grammar_alone(run, mr, template, text):
    assert run("lexicalize", "--lang", "cs", "--mr", mr, template)[:2] == (0, text + "\n")


def test_a_placeholder_without_a_value_is_an_error(run):
    status, out, err = run("lexicalize", "--mr", "inform(name=Ananta)", "X-name je v X-area .")
    assert (status, out) == (2, "") and "X-area" in err


def test_a_value_without_a_placeholder_is_reported():
    with pytest.warns(UserWarning, match="X-area"):
        assert cznlg.lexicalize("inform(name=Ananta,area=Brno)", "X-name.") == "Ananta."


@pytest.mark.parametrize("lexicalizer", ["random", "frequent", "rnnlm"])
def test_grammar_holds_whichever_lexicalizer_picks(generator, lexicalizer):
    model = generator.configured(lexicalizer=lexicalizer)
    assert model.lexicalize("inform(area=Vsetín)", "Hotel je v X-area .") == "Hotel je ve Vsetíně."


def test_the_language_model_inflects_an_unseen_name_without_grammar(generator):
    model, mr = generator.configured(grammar=False), "inform(area=Ostrava,near='Stará radnice')"
    text = model.lexicalize(mr, "hotel je v X-area poblíž X-near .")
    assert text == "Hotel je v Ostravě poblíž Staré radnice."


def test_a_lexicon_line_overrides_a_form_everywhere(run, tmp_path):
    lexicon = tmp_path / "lexicon.toml"
    lexicon.write_text('[forms]\n"Zlín" = { genitive = "Zlínu", where = "na Zlínu" }', "utf-8")
    form = json.loads(run("inflect", "--case", "2", "Zlín", "--lexicon", lexicon, "--json")[1])
    assert (form["text"], form["source"]) == ("Zlínu", "lexicon")
    assert cznlg.inflect("Zlín", "where", lexicon=lexicon) == "na Zlínu"
    text = cznlg.lexicalize("inform(area=Zlín)", "V X-area, u X-area.", lexicon=lexicon)
    assert text == "Na Zlínu, u Zlínu."
    assert (
        cznlg.lexicalize("inform(food=Czech)", "S X-food kuchyní.", lexicon=lexicon)
        == "S českou kuchyní."
    )


def test_inflect_keeps_lines_in_order(run, tmp_path):
    (tmp_path / "in.txt").write_text("Zlín\n\nLetná\n", "utf-8")
    assert run("inflect", "--where", "--input", tmp_path / "in.txt")[1] == "ve Zlíně\n\nna Letné\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ("Brno",),
        ("--case", "9", "Brno"),
        ("--where",),
        ("--where", "--lang", "de", "Bonn"),
        ("--where", "--kind", "x", "Brno"),
    ],
)
def test_bad_usage_of_inflect_is_an_error(run, arguments):
    assert run("inflect", *arguments)[:2] == (2, "")


def test_the_corpus_templates_lexicalize_one_line_each(run, shared):
    file = shared / "cs-restaurant" / "devel.csv"
    status, out, _ = run("lexicalize", "--input", file)
    assert (status, len(out.splitlines())) == (0, len(read_rows(file))) and "X-" not in out


def test_help_and_light_commands_load_no_heavy_library():
    script = (
        "import sys, cznlg.cli.main, cznlg; cznlg.lexicalize('inform(area=Brno)', 'v X-area');"
        "cznlg.check_slots; print({'torch', 'pandas', 'stanza', 'transformers'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    "text",
    [
        "Je to hotel, který má bazén, a ceny jsou nízké.",
        "Je to restaurace, která podává večeře a je levná, a telefonní číslo je 1.",
        "Je to hotel, který má bazén a saunu a vítá psy.",
        "Je to hotel, kde mají bazén a ceny jsou nízké.",
    ],
)
def test_a_generated_relative_clause_is_closed_before_a_new_subject(text):
    realizer = Realizer(Domain(load_lexicon("cs")))
    words = [Word(token) for token in tokenize(text.replace(", a ", " a "))]
    assert realizer.realize(cznlg.parse_mr("inform()"), words).text == text
