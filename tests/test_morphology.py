"""Tags, cases, and finding and using MorphoDiTa."""

import functools
import hashlib
import http.server
import subprocess
import sys
import threading
import zipfile

import pytest

from cznlg.errors import InputError
from cznlg.morphology import Form, download_morphodita, get_morphology, morphodita, parse_case, tags


def test_a_language_without_rules_leaves_everything_unchanged():
    welsh = get_morphology("cy")
    assert welsh.forms("Y Felin") == (Form("Y Felin", "Y Felin"),)
    assert welsh.where("Bangor").text == "Bangor"
    assert not welsh.has_dictionary and not welsh.has_cases


@pytest.mark.parametrize("text", ["6", "6.", "6. pád", "locative", "Local", "lokál", "loc"])
def test_a_case_is_known_by_number_and_by_name(text):
    assert parse_case(text) == 6


@pytest.mark.parametrize("text", ["0", "8", "", "ablative"])
def test_an_unknown_case_lists_the_choices(text):
    with pytest.raises(InputError, match="2 or genitive"):
        parse_case(text)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("VpQW---XR-AA---", "VpFS----R-AAI--", True),
        ("VpQW---XR-AA---", "VpNP----R-AAI--", True),
        ("VpQW---XR-AA---", "VpNS----R-AAI--", False),
        ("VpQW---XR-AA---", "VpTP---XR-AA---", False),
        ("PDZS2----------", "NNIS2-----A----", True),
        ("PDZS2----------", "NNFS2-----A----", False),
        ("NNNXX-----A----", "AANP6----1A----", True),
        ("NNFS4-----A----", "NNFS6-----A----", False),
    ],
)
def test_tags_are_compared_by_what_their_letters_mean(a, b, expected):
    assert tags.compatible(a, b) == tags.compatible(b, a) == expected


def test_back_off_keeps_case_and_number_longest():
    czech = get_morphology("cs")

    def fitting(tag, phrase):
        return {form.text for form in tags.back_off(tag, czech.forms(phrase))}

    assert fitting("AAFS4----1A----", "levný") == {"levnou"}
    assert fitting("NNIP7-----A----", "cena") == {"cenami"}
    assert fitting("AAFS7----1A----", "cena") == {"cenou"}
    assert fitting("NNIS6-----A----", "Dejvice") == {"Dejvicích"}
    assert fitting("VpQW----R-AAP--", "najít") == {"našla"}
    assert fitting("VB-P---2P-AAP--", "najít") == {"najdete"}
    assert fitting("Db-------------", "Praha") == {form.text for form in czech.forms("Praha")}
    assert fitting("NNFS2-----A----", "levně") == {"levně"}


def test_rules_work_without_importing_any_heavy_library():
    script = (
        "import sys; from cznlg.morphology import get_morphology;"
        "get_morphology('cs', dictionary=False).forms('Karlovy Vary');"
        "assert not {'ufal', 'torch', 'stanza', 'pooch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_tagging_with_morphodita_off_names_the_ways_out():
    czech = get_morphology("cs")
    assert czech.lemmas("ženu") == frozenset()
    with pytest.raises(InputError, match=r"CZNLG_MORPHODITA.*word-forms"):
        czech.tag(["Ahoj"])


def test_a_missing_model_is_an_error_unless_only_rules_are_wanted(monkeypatch, tmp_path):
    monkeypatch.setenv("CZNLG_MORPHODITA", str(tmp_path / "absent.tagger"))
    with pytest.raises(InputError, match=r"absent\.tagger"):
        get_morphology("cs")
    assert get_morphology("cs", dictionary=False).inflect("Brno", 2).text == "Brna"


@pytest.mark.parametrize("name", ["broken.tagger", "broken.dict"])
def test_a_damaged_model_is_an_error_on_first_use(monkeypatch, tmp_path, name):
    (tmp_path / name).write_text("not a model")
    monkeypatch.setenv("CZNLG_MORPHODITA", str(tmp_path / name))
    czech = get_morphology("cs")
    assert czech.has_dictionary
    with pytest.raises(InputError, match="damaged"):
        czech.inflect("Brno", 2)


@pytest.mark.parametrize("name", ["czech-pdt-small.tagger", "czech-pdtc-small.tagger"])
def test_both_tagsets_tag_with_plain_lemmas(monkeypatch, shared, name):
    monkeypatch.setenv("CZNLG_MORPHODITA", str(shared / "morphodita" / name))
    czech = get_morphology("cs")
    tagged = czech.tag(["Našla", "jsem", "hotel", "v", "Praze", "-", "_", "."])
    assert " ".join(lemma for lemma, _ in tagged) == "najít být hotel v Praha - _ ."
    assert tags.compatible(tagged[0][1], "VpFS")
    assert tagged[4][1] == "NNFS6-----A----"
    assert czech.tag([]) == []
    assert ("našla", tagged[0][1]) in {(f.text, f.tag) for f in czech.paradigm("najít", "najdu")}
    assert czech.lemmas("ženu") == {"žena", "hnát"}
    assert czech.where("Olomouc") == Form("v Olomouci", "Olomouc", tagged[4][1], "dictionary")


def test_a_dictionary_inflects_but_cannot_tag(monkeypatch, shared):
    monkeypatch.setenv("CZNLG_MORPHODITA", str(shared / "morphodita/czech-morfflex-161115.dict"))
    assert get_morphology("cs").lemmas("Brnem") == {"Brno"}
    with pytest.raises(InputError, match="only a dictionary"):
        get_morphology("cs").tag(["Ahoj"])


def test_the_data_folder_supplies_a_tagger_of_the_current_tagset(monkeypatch, shared):
    monkeypatch.delenv("CZNLG_MORPHODITA")
    monkeypatch.setenv("CZNLG_DATA", str(shared))
    assert get_morphology("cs").tag(["Je", "tu"])[0] == ("být", "VB-S---3P-AAI--")


@pytest.fixture
def publisher(monkeypatch, tmp_path):
    """The folder that a loopback server offers in place of the official address."""
    folder = tmp_path / "site"
    folder.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(morphodita, "URL", f"http://127.0.0.1:{server.server_port}/model.zip")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("CZNLG_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("CZNLG_MORPHODITA")
        yield folder
        server.shutdown()


def test_only_tagging_needs_the_download_and_its_failure_names_the_ways_out(publisher):
    czech = get_morphology("cs")
    assert not czech.has_dictionary
    assert czech.inflect("Brno", 2) == Form("Brna", "Brno", "NNNS2-----A----", "rules")
    with pytest.raises(InputError, match=r"404.*CZNLG_MORPHODITA"):
        czech.tag(["Ahoj"])


def test_tagging_downloads_the_official_model_once(publisher, monkeypatch, shared, capsys):
    release, models = morphodita.RELEASE, shared / "morphodita"
    with zipfile.ZipFile(publisher / "model.zip", "w") as archive:
        archive.write(models / "czech-pdtc-small.tagger", f"{release}/{release}.tagger")
        archive.write(
            models / "czech-morfflex2.0-220710.dict", f"{release}/czech-morfflex2.1-250909.dict"
        )
    digest = hashlib.sha256((publisher / "model.zip").read_bytes()).hexdigest()
    monkeypatch.setattr(morphodita, "SHA256", digest)
    assert get_morphology("cs").tag(["Brnem"])[0][0] == "Brno"
    assert "non-commercial" in capsys.readouterr().err
    (publisher / "model.zip").unlink()
    later = morphodita.Morphodita.from_environment()
    assert later.path == download_morphodita()
    assert later.analyze("Praze")
