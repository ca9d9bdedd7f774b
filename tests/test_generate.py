import json
import shutil

import pytest

import cznlg
from cznlg import InputError
from cznlg.corpora import load_corpus

MR = "inform(name='Zlatá kotva',area=Kroměříž,pets_allowed=no)"


def test_every_unseen_sample_mr_gets_a_text_that_passes_its_check(generator):
    outputs = [each[0] for each in generator.generate_all(r.mr for r in load_corpus("sample").test)]
    assert [each for each in outputs if not each.ok or "X-" in each.text] == []


def test_an_unseen_value_is_inflected_and_its_mention_is_located(generator):
    output = generator.generate("inform_no_match(area=Kroměříž)")
    (area,) = [each for each in output.mentions if each.slot == "area"]
    assert "v kroměříži" in output.text.lower()
    assert (output.text[area.start : area.end], area.source) == ("Kroměříži", "rules")


def test_the_five_best_are_distinct_and_all_good(generator):
    outputs = generator.alternatives(MR, 5)
    assert len({each.text for each in outputs}) == 5
    assert all(each.ok for each in outputs)


def test_sampling_varies_and_repeats_from_its_seed(generator):
    def texts(seed):
        return [each[0].text for each in generator.generate_all([MR] * 8, seed=seed)]

    assert texts(1) == texts(1) != texts(2)
    assert len(set(texts(1))) > 1


def test_a_text_depends_neither_on_its_batch_nor_on_the_order_of_slots(model_folder):
    mrs = [row.mr for row in load_corpus("sample").dev[:6]]
    together = [each[0].text for each in cznlg.load(model_folder).generate_all(mrs)]
    alone = cznlg.load(model_folder)
    assert together == [alone.generate(type(mr)(mr.items[::-1])).text for mr in mrs]


def test_acts_that_training_never_joined_each_get_a_sentence(generator):
    output = generator.generate("inform_no_match(area=Brno)&request(price_range)")
    assert output.ok and output.text.endswith("?") and "Brně" in output.text
    assert all(output.text[each.start : each.end] == each.text for each in output.mentions)


def test_generate_prints_one_line_for_each_row_and_nothing_else(run, model_folder, tmp_path):
    (tmp_path / "mrs.txt").write_text(f"{MR}\ngoodbye()\n{MR}\n", encoding="utf-8")
    status, out, _ = run("generate", model_folder, "--input", tmp_path / "mrs.txt")
    first, _, third = out.splitlines()
    assert (status, first) == (0, third) and "Kroměříž" in first


def test_generate_json_has_text_ok_and_mentions(run, model_folder):
    record = json.loads(run("generate", model_folder, MR, "--json")[1])
    assert record["ok"] and "Zlat" in record["text"]
    assert {each["slot"] for each in record["mentions"]} == {"name", "area", "pets_allowed"}


def test_a_text_that_fails_its_check_is_never_printed_as_good(run, model_folder, tmp_path):
    # With this correction the only form of the value says another one as well.
    (tmp_path / "bad.toml").write_text(
        '[slots.phone]\nvalues = { "1" = "1 zdarma 2" }\ndetectors = ["exact"]'
    )
    status, out, err = run(
        "generate", model_folder, "inform(name=Aurora,phone=1)", "--lexicon", tmp_path / "bad.toml"
    )
    assert (status, out) == (1, "\n") and "Failed" in err


@pytest.mark.parametrize(
    ("mr", "cause"),
    [
        ("inform(name=A", "inform(name=A"),
        ("shout(name=A)", "Unknown act 'shout'"),
        ("inform(colour=red)", "Unknown slot 'colour'"),
        ("inform(name=A,type=castle)", "cannot say type=castle"),
        ("inform(name=A,parking=maybe)", "'maybe'"),
    ],
)
def test_a_bad_mr_is_an_error_before_anything_is_printed(run, model_folder, mr, cause):
    status, out, err = run("generate", model_folder, "goodbye()", mr)
    assert (status, out) == (2, "") and cause in err


def test_a_bad_row_is_named(run, model_folder, tmp_path):
    (tmp_path / "mrs.txt").write_text("goodbye()\ninform(colour=red)\n")
    status, _, err = run("generate", model_folder, "--input", tmp_path / "mrs.txt")
    assert status == 2 and "mrs.txt, row 2" in err


def test_an_empty_file_is_an_error(run, model_folder, tmp_path):
    (tmp_path / "empty.txt").touch()
    status, _, err = run("generate", model_folder, "--input", tmp_path / "empty.txt")
    assert status == 2 and "empty.txt" in err


def edit(**changes):
    def apply(folder):
        manifest = json.loads((folder / "model.json").read_bytes())
        (folder / "model.json").write_text(json.dumps(manifest | changes))

    return apply


def weights(folder):
    return next(folder.glob("*.safetensors"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "model.json").unlink(), "not a model folder"),
        (lambda folder: (folder / "model.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "model.json").write_text("[]"), "damaged"),
        (lambda folder: weights(folder).unlink(), "damaged"),
        (
            lambda folder: weights(folder).write_bytes(weights(folder).read_bytes()[:-1] + b"!"),
            "checksum",
        ),
        (edit(tokens=["<pad>"]), "damaged"),
        (edit(features=["x"]), "damaged"),
        (edit(format=99), "newer"),
    ],
)
def test_a_damaged_or_newer_model_is_an_error(run, model_folder, tmp_path, damage, cause):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    damage(folder)
    status, _, err = run("generate", folder, "goodbye()")
    assert status == 2 and cause in err and str(folder) in err


def test_only_decoding_settings_can_change_after_training(generator):
    with pytest.raises(InputError, match="'mode'"):
        generator.configured(mode="lemma-tag")


def test_two_names_keep_their_own_facts(generator):
    output = generator.generate("inform(name=Aurora,area=Brno)&inform(name=Luna,area=Zlín)")
    assert output.ok
    assert {each.value for each in output.mentions[:2]} == {"Aurora", "Brno"}


@pytest.mark.parametrize(
    ("mr", "cause"),
    [
        ("inform(name=A,parking=yes,parking=no)", "both yes and no"),
        ("inform(area=Brno,name=A,area=Zlín,name=B)", "several names"),
    ],
)
def test_an_mr_with_no_single_meaning_is_refused(generator, mr, cause):
    with pytest.raises(InputError, match=cause):
        generator.generate(mr)


@pytest.mark.parametrize("name", ["X-Town", "X-name", "Cena", "Hotel 2 & syn, a.s.", "Ne"])
def test_an_odd_name_is_said(generator, name):
    output = generator.generate(f'inform(name="{name}",price_range=cheap,parking=yes)')
    assert output.ok and name[:-1] in output.text


def test_an_act_that_is_said_apart_gets_a_sentence_for_each_slot(model_folder, tmp_path):
    (tmp_path / "apart.toml").write_text("[acts.request]\napart = true")
    model = cznlg.load(model_folder, tmp_path / "apart.toml")
    each = [model.generate(f"?request({slot})").text for slot in ("area", "price_range")]
    assert model.generate("?request(area,price_range)").text == " ".join(each)
