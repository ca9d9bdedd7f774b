"""Model folders that a released cznlg saved. They are never regenerated."""

from pathlib import Path

import cznlg
from cznlg.captioning.scenes import Object, Scene, packed
from cznlg.training.folder import save_model

STORED = Path(__file__).parent / "stored"


def test_a_format_1_model_writes_what_it_did_and_again_once_saved_anew(tmp_path):
    save_model(cznlg.load(STORED / "format-1"), tmp_path)
    for folder in (STORED / "format-1", tmp_path):
        outputs = cznlg.load(folder).alternatives("inform(name=Orion,area=Karlovy Vary)", 2)
        texts = ["Orion v Karlových Varech.", "Orion je hotel v Karlových Varech."]
        assert [each.text for each in outputs] == texts


def test_a_format_2_t5_writes_what_it_did_and_again_once_saved_anew(tmp_path):
    save_model(cznlg.load(STORED / "format-2"), tmp_path)
    for folder in (STORED / "format-2", tmp_path):
        outputs = cznlg.load(folder, precision="fp32").generate_all(["dog#run", "cat#wash"])
        assert [each.text for (each,) in outputs] == ["The dog is running.", "The cat is washing."]


def test_a_format_3_captioner_writes_what_it_did_and_again_once_saved_anew(tmp_path):
    save_model(cznlg.load(STORED / "format-3"), tmp_path)
    bed, small = Object("bed", (0, 0, 0.9, 0.9)), (0.4, 0.4, 0.6, 0.6)
    seen = {"dog": packed([1, 0]), "cat": packed([0, 1])}
    scenes = [Scene("", (bed, Object(label, small, vectors=(v,)))) for label, v in seen.items()]
    for folder in (STORED / "format-3", tmp_path):
        captions = cznlg.caption(folder, scenes, precision="fp32")
        assert [each.text for each in captions] == ["A dog is running.", "A cat is washing."]
        assert [each.required for each in captions] == [("dog",), ("cat",)]
