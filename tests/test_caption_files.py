import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cznlg import InputError
from cznlg.captioning.corpus import has_images, read_images, split_images
from cznlg.captioning.files import read_scenes
from cznlg.captioning.labels import Labels, caption_lexicon
from cznlg.captioning.measures import largest_boxes, named_share, selection_f1
from cznlg.captioning.results import image_id
from cznlg.captioning.scenes import Object, Scene
from cznlg.corpora import download
from cznlg.mentions import Domain

IMAGES = [{"id": 7, "file_name": "a.jpg", "width": 200, "height": 100}]
CAPTIONS = {"images": IMAGES, "annotations": [{"image_id": 7, "caption": "A  dog.\n"}]}
BOX = {"image_id": 7, "category_id": 18, "bbox": [20, 10, 80, 40]}
CATEGORIES = [{"id": 18, "name": "dog"}]
INSTANCES = {"images": IMAGES, "categories": CATEGORIES, "annotations": [BOX]}
DOG = Object("dog", (0.1, 0.1, 0.5, 0.5))
OWN = {"image": "a.jpg", "width": 200, "height": 100}
OWN["objects"] = [{"label": "dog", "box": [20, 10, 100, 50]}]


@pytest.fixture(scope="module")
def labels():
    return Labels(Domain(caption_lexicon()))


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="file.json"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / name

    return saved


def test_cocos_caption_and_instance_files_are_joined_in_either_order(saved):
    files = saved(CAPTIONS, "captions.json"), saved(INSTANCES, "instances.json")
    expected = [Scene("a.jpg", (DOG,), ("A dog.",), id=7)]
    assert read_scenes(*files) == read_scenes(*files[::-1]) == expected


def test_a_results_file_takes_its_images_and_labels_from_a_coco_file_but_no_boxes(saved):
    results = saved([BOX | {"score": 0.25}], "results.json")
    assert read_scenes(results, saved(INSTANCES))[0].objects == (replace(DOG, score=0.25),)
    with pytest.raises(InputError, match="result 1: no image has the id 7"):
        read_scenes(results)


def test_nocaps_layout_gives_ids_names_and_captions(saved):
    image = {"id": 0, "open_images_id": "0013ea", "file_name": "0013ea.jpg", "domain": "out-domain"}
    notes = [{"image_id": 0, "id": 0, "caption": "A harp."}]
    file = saved({"licenses": [], "images": [image], "annotations": notes})
    assert read_scenes(file) == [Scene("0013ea.jpg", captions=("A harp.",), id=0)]


def test_a_list_of_boxes_takes_its_labels_from_the_names_beside_it(saved):
    saved("cat\r\ndog\r\n", "own.names")
    boxes = saved("a.jpg 20,10,100,50,1\r\n\r\n", "boxes.txt")
    assert read_scenes(boxes, saved(CAPTIONS))[0].objects == (DOG,)
    with pytest.raises(InputError, match=r"line 1: own\.names has no class 2"):
        read_scenes(saved("a.jpg 20,10,100,50,2", "boxes.txt"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", ["list", "lines", "pipeline"])
def test_detections_are_read_as_a_list_or_lines_in_any_unicode(tmp_path, layout, encoding):
    sides = {"xmin": 20, "ymin": 10, "xmax": 100, "ymax": 50}
    first = OWN | {"objects": [{"label": "dog", "box": sides}]} if layout == "pipeline" else OWN
    records = [first, {"image": "ž.jpg", "objects": []}]
    text = "\n\n".join(map(json.dumps, records)) if layout == "lines" else json.dumps(records)
    (tmp_path / "in.json").write_text(text, encoding)
    assert read_scenes(tmp_path / "in.json") == [Scene("a.jpg", (DOG,)), Scene("ž.jpg")]


def test_a_windows_code_page_is_read_and_a_file_cut_inside_a_letter_is_refused(tmp_path):
    path, text = tmp_path / "in.json", '{"image": "a.jpg", "captions": ["A café by the façade."]}'
    path.write_text(text, "cp1252")
    assert read_scenes(path)[0].captions == ("A café by the façade.",)
    path.write_bytes(text.encode()[:51])
    with pytest.raises(InputError, match=r"in\.json is cut short .* at byte 51"):
        read_scenes(path)


def test_a_file_name_keeps_its_decomposed_accents(tmp_path):
    name = "S\u030ca\u0301rka.jpg"
    (tmp_path / "in.json").write_text(f'{{"image": "{name}"}}', "utf-8")
    assert read_scenes(tmp_path / "in.json") == [Scene(name)]


def with_object(**changes):
    return OWN | {"objects": [OWN["objects"][0] | changes]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_object(box=[100, 10, 20, 50]), "image 1: the box .* is not left, top"),
        (with_object(box=[300, 10, 400, 50]), "outside the image of 200 by 100"),
        (with_object(box=[0.1, 0.1, 0.5, 0.5]), "not in pixels"),
        (with_object(box=[1, 2, 3]), "objects.0.box"),
        (with_object(score=87), "objects.0.score"),
        (with_object(label="17"), "'17' is not a word"),
        (with_object(label="dog\0"), "is not a word"),
        (with_object(vectors=[[1e99]]), "finite numbers"),
        (with_object(lable="dog"), "lable: no such key"),
        (OWN | {"width": None}, "no file gives the width and height of a.jpg"),
        ([OWN, OWN], "image 2: a.jpg is there twice"),
        (INSTANCES | {"categories": []}, "annotation 1: no category has the id 18"),
        ('{"image": ', "not valid JSON"),
        ("", "has no images"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(saved, content, message):
    with pytest.raises(InputError, match=rf"file\.json.*{message}"):
        read_scenes(saved(content))


KEYS = st.sampled_from([*OWN, *BOX, *INSTANCES, *IMAGES[0], "label", "box", "caption", "require"])
LEAVES = st.none() | st.integers(-1, 20) | st.floats() | st.sampled_from(["", "dog"])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.recursive(LEAVES, lambda x: st.lists(x, max_size=4) | st.dictionaries(KEYS, x)))
def test_any_json_is_read_or_refused_with_a_message(tmp_path_factory, value):
    file = tmp_path_factory.getbasetemp() / "any.json"
    file.write_text(json.dumps(value))
    try:
        read_scenes(file)
    except InputError as error:
        assert "any.json" in str(error)


@pytest.mark.parametrize(
    ("label", "text", "named"),
    [
        ("person", "Two women walk.", True),
        ("person", "A baby elephant.", False),
        ("dog", "A hot dog.", False),
        ("dog", "A puppy eats a hot dog.", True),
        ("bear", "Teddy bears.", False),
        ("train", "A man is training.", False),
        ("bus", "A bus stop.", False),
        ("tennis racket", "Her racquet.", True),
        ("knife", "Knives.", True),
        ("harp", "Two harps.", True),
        ("man", "A woman.", False),
        ("man", "Two men.", True),
        ("salt and pepper", "Salt.", False),
    ],
)
def test_plurals_synonyms_and_kinds_name_an_object_and_lookalikes_do_not(
    labels, label, text, named
):
    assert labels.mentioned([label], text) == ({label} if named else set())


def test_other_label_sets_are_put_into_words(labels):
    given = ["Traffic_light", "pottedplant", "Bat (Animal)", "tabby, tabby cat", "tvmonitor"]
    expected = ["traffic light", "potted plant", "bat", "tabby", "tv monitor"]
    assert [*map(labels.name, given)] == expected


def test_a_prompt_has_each_label_once_by_size_and_does_not_tell_what_is_required(labels):
    big, tiny = (0, 0, 0.9, 0.9), (0, 0, 0.1, 0.1)
    objects = [Object("bird", tiny), DOG, DOG, Object("dog", tiny), Object("bus", big)]
    kinds = labels.kinds(Scene("", tuple(objects)))
    for required, owners in (([], [0] * 7), (["dog"], [0, 0, 0, 2, 0, 0, 0])):
        prompt = labels.prompt(kinds, required, False)
        assert " ".join(prompt.phrases) == "a bus two dog near a bird"
        assert list(prompt.owners) == owners


def test_picks_are_scored_against_each_reference(labels):
    objects = (DOG, DOG, Object("cat", (0, 0, 0.1, 0.1)))
    scene = Scene("", objects, ("A dog and a cat.", "A kitten on a bed."))
    assert largest_boxes(labels, scene) == {"dog"}
    assert selection_f1(labels, [scene], [{"dog"}]) == pytest.approx(40)
    assert selection_f1(labels, [scene], [{"cat"}]) == pytest.approx(80)
    assert named_share(labels, [["dog", "cat"], []], ["A puppy.", ""]) == 50


def test_results_take_the_id_from_the_file_or_from_a_name_like_cocos():
    names = ["x/000000000790.jpg", "COCO_val2014_000000000042.jpg", "IMG_0001.jpg"]
    assert [image_id(Scene(name)) for name in names] == [790, 42, "IMG_0001.jpg"]
    assert image_id(Scene(names[0], id=0)) == 0


def test_a_folder_of_cocos_annotations_keeps_its_splits_and_skips_other_tasks(saved, tmp_path):
    for split in ("train", "val"):
        saved(CAPTIONS, f"captions_{split}2017.json")
        saved(INSTANCES, f"instances_{split}2017.json")
        saved(INSTANCES, f"person_keypoints_{split}2017.json")
    images = read_images(tmp_path)
    assert has_images(tmp_path)
    assert images.train == images.dev == (Scene("a.jpg", (DOG,), ("A dog.",), id=7),)


def test_a_test_file_is_not_trained_on_for_want_of_a_training_file(saved, tmp_path):
    saved(CAPTIONS, "captions.json")
    saved(CAPTIONS, "captions_test.json")
    with pytest.raises(InputError, match=r"captions_test\.json is for another split"):
        read_images(tmp_path)


def test_a_corpus_of_mrs_is_not_taken_for_images(saved):
    assert not has_images(saved([{"mr": "inform(a=b)", "text": "B.", "image": "", "images": []}]))
    assert not has_images("sample")


def test_coco_comes_from_the_official_archive_where_it_is_not_at_hand(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "coco.zip", "w") as archive:
        archive.writestr("annotations/captions_val2017.json", json.dumps(CAPTIONS))
        archive.writestr("annotations/instances_val2017.json", json.dumps(INSTANCES))
    monkeypatch.setenv("CZNLG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(download, "_download", lambda *_: tmp_path / "coco.zip")
    assert read_images("coco").train == (Scene("a.jpg", (DOG,), ("A dog.",), id=7),)


def test_no_novel_object_and_no_sample_photograph_is_trained_on(shared, labels, monkeypatch):
    monkeypatch.setenv("CZNLG_DATA", str(shared))
    images = split_images(read_images("coco"), labels)
    sample = read_scenes(shared / "coco/sample/annotations.json")
    names = [scene.name for scene in (*images.train, *images.dev, *images.test, *sample)]
    assert len(names) == len(set(names)) and len(images.novel) == 8 and len(images.train) > 3000
    assert not {each.label for scene in images.train for each in scene.objects} & {*images.novel}
    assert not any("pizza" in text.lower() for scene in images.train for text in scene.captions)
