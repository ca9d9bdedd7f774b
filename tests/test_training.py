import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch

import cznlg
from cznlg import InputError
from cznlg.corpora import load_corpus
from cznlg.mentions import Domain, load_lexicon
from cznlg.mentions.lexicon_files import packaged_lexicon
from cznlg.realization.delexicalize import delexicalize_mr
from cznlg.training.examples import make_examples
from cznlg.training.patterns import pattern_rows
from cznlg.training.recombine import Recombiner

TINY = {"width": 16, "decoder_layers": 1, "epochs": 1, "members": 1, "recombined": 0, "beam": 4}


def train(out, data="sample", **settings):
    return cznlg.train(data, out, progress=False, **TINY | settings)


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_training_repeats_from_its_seed(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train(tmp_path / name, seed=seed, members=2)
    assert files(tmp_path / "a") == files(tmp_path / "b")
    assert files(tmp_path / "a").keys() != files(tmp_path / "c").keys()


def test_a_killed_run_resumes_to_the_same_model_and_spares_the_old_one(tmp_path, model_folder):
    import shutil

    out = shutil.copytree(model_folder, tmp_path / "model")
    (out / "notes.txt").write_text("mine")
    before, settings = files(out), TINY | {"epochs": 12}
    script = f"import cznlg; cznlg.train('sample', {str(out)!r}, overwrite=True, **{settings})"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(tmp_path.glob("*/*/generator-1.pt")):
            time.sleep(0.02)
        process.kill()
    assert files(out) == before
    resumed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "Resuming" in resumed.stderr
    train(tmp_path / "whole", **settings)
    assert files(out) == files(tmp_path / "whole") | {"notes.txt": b"mine"}
    assert sorted(each.name for each in tmp_path.iterdir()) == ["model", "whole"]


def test_an_existing_model_is_not_replaced_by_accident(run, model_folder):
    before = files(model_folder)
    status, _, err = run("train", "--data", "sample", "--out", model_folder)
    assert (status, files(model_folder)) == (2, before) and "--overwrite" in err


def test_the_epoch_with_the_lowest_dev_cost_is_kept(tmp_path):
    from cznlg.training.loop import Run, Schedule, fit

    model, seen, costs = torch.nn.Linear(1, 1), [], iter([3.0, 1.0, 2.0])

    def validate(model):
        seen.append(model.bias.item())
        return next(costs)

    fit(
        model,
        lambda m, *_: m.bias.sum(),
        validate,
        Schedule(3, 2, 0.1, 0),
        Run(tmp_path, False),
        "x",
    )
    assert model.bias.item() == seen[1] != seen[2]


@pytest.mark.parametrize(
    "settings",
    [
        {"mode": "lemma-tag"},
        {"input": "lexicalized", "lexicalizer": "frequent"},
        {"delexicalize": False, "mode": "lemma-tag"},
        {"flags": False, "lexicalizer": "random"},
    ],
)
def test_each_mode_trains_loads_and_meets_its_constraints(tmp_path, settings):
    name = next(
        i.value for r in load_corpus("sample").train for i in r.mr.items if i.slot == "name"
    )
    mr = f'inform(name="{name}",price="905 Kč")'
    trained = train(tmp_path / "model", **settings, epochs=3).generate(mr)
    assert trained.ok and "905 Kč" in trained.text
    assert cznlg.load(tmp_path / "model").generate(mr) == trained


def test_tgen_learns_and_its_reranker_survives_saving(tmp_path):
    mrs = [row.mr for row in load_corpus("sample").train[::6]]
    trained = train(tmp_path / "model", model="tgen", width=64, epochs=15, dropout=0.1, beam=20)
    outputs = [each[0] for each in trained.generate_all(mrs)]
    assert [each[0] for each in cznlg.load(tmp_path / "model").generate_all(mrs)] == outputs
    unranked = replace(trained, reranker=None, _decoded={}).generate_all(mrs)
    assert sum(each.ok for each in outputs) > sum(each[0].ok for each in unranked)


@pytest.mark.parametrize("tagger", ["czech-pdt-small.tagger", "czech-pdtc-small.tagger"])
def test_untagged_text_is_tagged_and_the_model_then_needs_no_tagger(
    shared, tmp_path, monkeypatch, tagger
):
    data = tmp_path / "data.csv"
    data.write_text(
        "mr,text\n" + "inform(area=Brno),Hotel je v Brně.\nbye(),Na shledanou v hotelu.\n" * 30,
        encoding="utf-8",
    )
    with pytest.raises(InputError, match="CZNLG_MORPHODITA"):
        train(tmp_path / "model", data, lang="cs", mode="lemma-tag")
    assert list(tmp_path.iterdir()) == [data]
    with monkeypatch.context() as patch:
        patch.setenv("CZNLG_MORPHODITA", str(shared / "morphodita" / tagger))
        train(tmp_path / "model", data, lang="cs", epochs=15, learning_rate=0.01)
    assert cznlg.load(tmp_path / "model").generate("inform(area=Zlín)").text == "Hotel je ve Zlíně."
    assert cznlg.load(tmp_path / "model").settings.mode == "lemma-tag"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
@pytest.mark.parametrize("model", ["mf", "tgen"])
def test_training_uses_the_gpu(tmp_path, model):
    trained = train(tmp_path / "model", model=model)
    assert trained.network.device.type == "cuda"
    assert cznlg.load(tmp_path / "model").generate("goodbye()") == trained.generate("goodbye()")


@pytest.mark.parametrize(
    "option", [("--mode", "x"), ("--set", "width=0"), ("--set", "size=1"), ("--seed", "-1")]
)
def test_a_bad_setting_is_an_error(run, tmp_path, option):
    assert run("train", "--data", "sample", "--out", tmp_path / "m", *option)[0] == 2
    assert not any(tmp_path.iterdir())


@pytest.fixture(scope="module")
def restaurants():
    return Domain(load_lexicon("cs", [packaged_lexicon("cs-restaurant")]))


def rows(*pairs):
    return [cznlg.corpora.Row(cznlg.parse_mr(mr), text) for mr, text in pairs]


def test_recombined_texts_get_the_mr_of_what_they_say(restaurants):
    real = rows(
        ("inform(name=Ananta,area=Brno,kids_allowed=no)", "Ananta je v Brně a není pro děti."),
        ("inform(name=Lokál,food=Thai,phone=1)", "Lokál vaří thajská jídla a telefon je 1."),
        ("?request(price_range)", "Jakou cenovou kategorii hledáte?"),
    )
    examples = make_examples(restaurants, real, tagged=False, clean=True)[0]
    made = {" ".join(e.tokens): e.mr for e in Recombiner(restaurants, examples, 1).recombined(9)}

    def items(text):
        return {(item.slot, item.value) for item in made[text].items}

    assert items("X-name je v X-area .") == {("name", "Ananta"), ("area", "Brno")}
    assert items("X-name vaří X-food jídla a není pro děti .") == {
        ("name", "Lokál"),
        ("food", "Thai"),
        ("kids_allowed", "no"),
    }
    assert {"area", "food", "phone"} <= {mr.items[0].slot for mr in made.values()}


def test_patterns_cover_what_the_corpus_lacks_and_leave_what_it_has(restaurants):
    common = ("?confirm(food=Thai)", "Chcete thajská jídla?")
    real = rows(*[common] * 500, ("inform(area=Brno)", "Je v Brně."))
    made = pattern_rows(restaurants, real, 600, seed=1)
    shapes = [str(delexicalize_mr(restaurants, row.mr)).replace('"', "") for row in made]
    assert "confirm(area=X-area)" in shapes and "confirm(food=X-food)" not in shapes
    assert not any("X-" in row.text or "{" in row.text for row in made)


def test_a_users_own_file_trains_with_no_lexicon_and_refuses_values_it_cannot_say(tmp_path, capsys):
    lines = [
        f'"inform(name={name},food=klobása,wifi={wifi})",{name} prodává klobásy a {verb} wifi.\n'
        for name in ("Luna", "Sova", "Kos")
        for wifi, verb in (("yes", "má"), ("no", "nemá"))
    ]
    (tmp_path / "stalls.csv").write_text("mr,text\n" + "".join(lines), "utf-8")
    model = cznlg.train(
        tmp_path / "stalls.csv", tmp_path / "m", lang="cs", **TINY | {"epochs": 10, "width": 32}
    )
    assert "'wifi'" in capsys.readouterr().err
    assert model.generate("inform(name=Vlk,food=párek,wifi=no)").text.endswith("a nemá wifi.")
    assert "restaurace" not in model.vocabulary.tokens
    with pytest.raises(InputError, match=r"'wifi' takes yes, no.*'banana'"):
        model.generate("inform(name=Vlk,food=párek,wifi=banana)")
    with pytest.raises(InputError, match="nope"):
        train(tmp_path / "n", tmp_path / "stalls.csv", lang="cs", detectors=["nope"])


def test_an_impossible_path_is_an_error(run, tmp_path):
    assert run("train", "--data", "sample", "--out", tmp_path / ("x" * 300))[0] == 2
