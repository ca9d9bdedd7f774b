import io
import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from PIL import Image
from tiny_t5 import save_tiny

import cznlg
from cznlg import InputError
from cznlg.captioning.commands import load_captioner
from cznlg.captioning.detection import Detector
from cznlg.captioning.photographs import picture_of
from cznlg.captioning.scenes import Object, Scene, packed
from cznlg.decoding.automaton import FORBIDDEN
from cznlg.decoding.ranking import Candidate
from cznlg.experiments import run_experiment
from cznlg.realization.vocabulary import Word
from cznlg.serving.app import create_app

BIG, SMALL = [0, 0, 90, 90], [40, 40, 60, 60]
QUICK = {"epochs": 1, "fewest_steps": 3, "batch": 4, "beam": 2, "precision": "fp32"}


def record(number, objects, caption):
    size = {"width": 100, "height": 100}
    return {"image": f"{number}.png", **size, "objects": objects, "captions": [caption]}


def saved(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("t5"), "t5")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Captions name the small animal, and never the large thing behind it."""
    chooser, records = random.Random(0), []
    for number in range(120):
        animal, thing = chooser.choice(["dog", "cat", "zebra"]), chooser.choice(["bed", "car"])
        objects = [{"label": thing, "box": BIG}, {"label": animal, "box": SMALL}]
        records.append(record(number, objects, f"a {animal} is running"))
    return saved(tmp_path_factory.mktemp("corpus") / "images.jsonl", records)


@pytest.fixture(scope="module")
def model(t5, corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("captions") / "model"
    cznlg.train(corpus, folder, model=t5, novel=["zebra"], progress=False, **QUICK)
    return folder


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    """A DETR that finds a harp, which COCO lacks, in anything."""
    backbone = {"embedding_size": 4, "hidden_sizes": [4] * 4, "depths": [1] * 4}
    config = transformers.DetrConfig(
        backbone_config=transformers.ResNetConfig(**backbone, out_indices=[4]),
        id2label={0: "Harp (Instrument)", 1: "N/A"},
        num_queries=2,
        d_model=16,
        **{
            f"{part}_{size}": 1 for part in ("encoder", "decoder") for size in ("layers", "ffn_dim")
        },
    )
    torch.manual_seed(0)
    network, folder = transformers.DetrForObjectDetection(config), tmp_path_factory.mktemp("detr")
    network.class_labels_classifier.bias.data = torch.tensor([3.0, 0.0, 0.0])
    network.save_pretrained(folder)
    size = {"shortest_edge": 64, "longest_edge": 128}
    transformers.DetrImageProcessorPil(size=size).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def photos(tmp_path):
    for number, colour in enumerate(["red", "green", "blue"]):
        Image.new("RGB", (40, 30), colour).save(tmp_path / f"{number}.png")
    return tmp_path


def scene(*labels):
    boxes = [(0, 0, 0.9, 0.9), (0.4, 0.4, 0.6, 0.6)]
    return Scene("", tuple(map(Object, labels, boxes, strict=False)))


def test_the_selector_learns_what_is_salient_and_the_caption_names_it_even_if_novel(model):
    scenes = [scene("bed", "dog"), scene("car", "zebra"), scene("bed", "tennis racket")]
    for given, caption in zip(scenes, cznlg.caption(model, scenes), strict=True):
        assert caption.ok and caption.required == (given.objects[1].label,)
        assert {each.value for each in caption.mentions} == {given.objects[1].label}


def test_a_user_can_name_the_objects_instead(model):
    (caption,) = cznlg.caption(model, [scene("bed", "cat")], require=["Hot_dog", "dog, harp."])
    assert caption.ok and {each.value for each in caption.mentions} == {"hot dog", "dog", "harp"}
    with pytest.raises(InputError, match="cannot say 'žirafa'"):
        cznlg.caption(model, [scene("bed")], require=["žirafa"])


def test_without_the_guard_a_missing_object_is_reported(model):
    (caption,) = cznlg.caption(model, [scene("bed")], require=["harp"], guard=False)
    assert not caption.ok and "missing harp" in caption.problem


def test_a_file_gets_a_line_for_each_image_and_the_results_format(run, model, tmp_path):
    unsure = {"label": "cat", "box": BIG, "score": 0.2}
    records = [record(0, [unsure], "") | {"id": 5}, record(1, [unsure | {"score": 0.9}], "")]
    file, results = saved(tmp_path / "in.jsonl", records), tmp_path / "out.json"
    status, out, err = run("caption", model, "--input", file, "--results", results)
    empty, text = out.splitlines()
    assert (status, empty, err) == (1, "", "0.png: no object was detected\n") and text
    expected = [{"image_id": 5, "caption": ""}, {"image_id": "1.png", "caption": text}]
    assert json.loads(results.read_text()) == expected
    status, out, _ = run("caption", model, "--input", file, "--json", "--min-score", 0.1)
    assert status == 0 and json.loads(out.splitlines()[0])["required"] == ["cat"]
    assert run("caption", model, "--input", results, "--results", results)[0] == 2


def test_a_damaged_photograph_is_an_error_and_the_others_are_captioned(
    run, model, detector, photos
):
    (photos / "1.png").write_bytes((photos / "1.png").read_bytes()[:60])
    files = [photos / f"{number}.png" for number in (0, 1, 9, 2)]
    status, out, err = run("caption", model, *files, "--detector", detector)
    assert status == 2 and ["harp" in line.lower() for line in out.splitlines()] == [1, 0, 0, 1]
    assert f"Error: {files[1]}: it is damaged" in err and f"Error: {files[2]}: no such file" in err
    status, out, err = run("caption", model, files[0], "--detector", detector, "--min-score", 1)
    assert (status, out) == (1, "\n") and f"{files[0]}: no object was detected" in err


def test_the_command_says_nothing_on_standard_error_when_all_is_well(model, detector, tmp_path):
    Image.new("RGB", (40, 30), "teal").save(photo := tmp_path / "uncached.png")
    command = [Path(sys.executable).with_name("cznlg"), "caption", model, photo]
    done = subprocess.run([*command, "--detector", detector], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "harp" in done.stdout.lower()


def test_features_are_cached_by_content_and_a_damaged_cache_is_made_again(
    detector, photos, monkeypatch
):
    monkeypatch.setenv("CZNLG_CACHE", str(photos / "cache"))
    (first,) = Detector(detector).scenes([Scene("0.png")], photos)
    shutil.copy(photos / "0.png", photos / "copy.png")
    second = Detector(detector)
    assert next(second.scenes([Scene("copy.png")], photos)).objects == first.objects
    assert "_loaded" not in vars(second)
    (file,) = photos.glob("cache/features/*/*")
    file.write_bytes(b"broken")
    assert [*second.scenes([Scene("0.png")], photos)] == [first]


def encoded(picture, kind="PNG", **options):
    picture.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def test_gray_transparent_and_rotated_photographs_are_seen_as_a_viewer_shows_them():
    def corner(picture, **options):
        return picture_of(encoded(picture, **options)).getpixel((0, 0))

    assert corner(Image.new("L", (4, 4), 90)) == (90, 90, 90)
    assert corner(Image.fromarray(np.array([[13107, 65535]], np.uint16))) == (51, 51, 51)
    assert corner(Image.new("RGBA", (4, 4), (9, 9, 9, 0))) == (255, 255, 255)
    assert corner(Image.new("P", (4, 4)), transparency=0) == (255, 255, 255)
    assert corner(Image.new("CMYK", (4, 4), (0, 255, 255, 0)), kind="TIFF") == (255, 0, 0)
    upright, exif = Image.new("RGB", (4, 2)), Image.Exif()
    upright.putpixel((0, 0), (255, 0, 0))
    exif[0x0112] = 6
    assert picture_of(encoded(upright.rotate(90, expand=True), exif=exif)) == upright


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"P5 13000 13000 255 ", "150 million"),
        (b"P5 90000 90000 255 ", "150 million"),
        (b"P5 1000 2 255 ", "50 times"),
        (b"%!PS-Adobe-3.0", "not an image"),
    ],
)
def test_a_picture_past_the_limits_is_refused_before_it_is_decoded(data, message):
    with pytest.raises(InputError, match=message):
        picture_of(data)


def test_a_model_learns_from_vectors_alone_what_to_write(t5, tmp_path):
    thing = {"label": "thing", "box": BIG}
    vectors = {"A dog.": [1000, 0, 0], "A cat.": [0, 0.001, 0]}
    records = [record(t, [thing | {"vectors": [v]}], t) for t, v in vectors.items()]
    options = QUICK | {"fewest_steps": 80, "learning_rate": 0.01, "scratch": True, "width": 32}
    options |= {"encoder_layers": 1, "decoder_layers": 1, "progress": False}
    cznlg.train(saved(tmp_path / "in.jsonl", records), tmp_path / "m", model=t5, **options)
    given = [*vectors.values(), [1, 2]]
    objects = [replace(scene("thing").objects[0], vectors=(packed(v),)) for v in given]
    *good, bad = cznlg.caption(tmp_path / "m", [Scene("x", (o,)) for o in objects], guard=False)
    assert [each.text[:5] for each in good] == ["A dog", "A cat"]
    assert bad.refused and "have 2 numbers, and the model reads 3" in bad.problem


def test_decoding_refuses_made_up_and_repeated_words_and_mends_articles(model):
    captioner = load_captioner(model, guard=False)
    writer, prompt = captioner.generator, captioner.labels.prompt([], ["harp"], False)
    guard, spell = writer._guard(prompt), writer.vocabulary.spell
    for text, known in (("a dog", 1), ("harps", 1), ("a zobra", 0), ("har", 0), ("do dog", 0)):
        assert (guard.follow(0, [*spell(text), guard.end]) != FORBIDDEN) == known
    assert guard.loops(spell("the dog is"), *spell("dog"))
    assert not guard.loops(spell("the dog is"), *spell("the"))
    written = Candidate((Word("a apple on a umbrella by an cat"),), 1.0, 0)
    assert writer.finish(prompt.mr, [written])[0].text == "An apple on an umbrella by a cat."


def test_a_model_trained_on_photographs_remembers_its_detector(t5, detector, photos):
    file = saved(photos / "in.jsonl", [record(i, [], "a harp") for i in range(3)])
    with pytest.raises(InputError, match="--photos"):
        cznlg.train(file, photos / "m", model=t5, progress=False, **QUICK)
    how = {"photos": photos, "detector": detector, "progress": False}
    assert cznlg.train(file, photos / "m", model=t5, **how, **QUICK).vector_size == 16
    captions = cznlg.caption(photos / "m", files=[file], photos=photos)
    assert [each.required for each in captions if each.ok] == [("harp",)] * 3
    with pytest.raises(InputError, match="reads the vectors of"):
        cznlg.caption(photos / "m", [photos / "0.png"], detector="another/detector")


def test_a_model_of_the_other_kind_is_refused_with_the_right_command(model):
    from test_stored import STORED

    with pytest.raises(InputError, match="does not write captions"):
        cznlg.caption(STORED / "format-2", [scene("dog")])
    with pytest.raises(InputError, match="cznlg caption"):
        cznlg.load(model).generate("inform(name=Ananta)")
    with pytest.raises(InputError, match="cznlg caption"):
        create_app(cznlg.load(model))


def test_an_unspellable_object_is_passed_over_and_a_box_in_pixels_refused(model):
    pixels = Scene("x", (Object("dog", (20, 110, 300, 450)),))
    good, bad = cznlg.caption(model, [scene("dog", "žirafa"), pixels])
    assert good.ok and good.required == ("dog",)
    assert bad.refused and "from 0 to 1" in bad.problem


def test_a_label_whose_words_were_said_apart_can_still_be_said(model):
    captioner = load_captioner(model)
    writer, spell = captioner.generator, captioner.generator.vocabulary.spell
    guard = writer._guard(captioner.labels.prompt([], ["dog harp"], False))
    assert not guard.loops(spell("the dog is a harp a"), *spell("dog"))


def test_a_loaded_model_converts_its_weights_once(model):
    loaded = cznlg.load(model)
    assert load_captioner(loaded, beam=3).generator.decoder is loaded.decoder


def test_a_bad_setting_or_results_file_is_refused_before_any_work(run, model, corpus):
    for options, cause in (
        (("--set", "model=1"), "Unknown setting"),
        (("--results", model / "model.json"), "not an input"),
        (("--results", corpus / "out.json"), "cannot be written"),
    ):
        status, out, err = run("caption", model, "--input", corpus, *options)
        assert (status, out) == (2, "") and cause in err


def test_two_images_with_one_id_are_refused_before_any_work(run, model, tmp_path):
    twins = [f"{folder}/000000000042.jpg" for folder in "ab"]
    status, out, err = run("caption", model, *twins, "--results", tmp_path / "out.json")
    assert (status, out) == (2, "") and f"{twins[1]} would both have the id 42" in err


def test_an_experiment_on_images_measures_novel_objects_and_the_selector(t5, corpus, tmp_path):
    settings = "\n".join(f"{k} = {json.dumps(v)}" for k, v in (QUICK | {"model": t5}).items())
    head = f"corpus = '{corpus}'\nnovel = ['zebra']\nsample = 4\n[grid]\nguard = [true, false]"
    (tmp_path / "e.toml").write_text(f"{head}\n[settings]\n{settings}")
    cells = run_experiment(tmp_path / "e.toml", tmp_path / "out", progress=False).cells
    guarded = {name: cell.mean for name, cell in cells["guard=true"].items()}
    assert guarded["novel_met"] == guarded["selector_f1"] == 100 > guarded["largest_f1"]
    assert cells["guard=false"]["novel_met"].mean < 100


def test_detr_finds_the_gold_objects_of_a_real_photograph(hub, shared):
    (found,) = Detector().scenes([Scene("000000078499.jpg")], shared / "coco/sample/images")
    assert {each.label for each in found.objects if each.score > 0.99} == {"horse"}
    assert {len(vector) for each in found.objects for vector in each.vectors} == {4 * 256}
