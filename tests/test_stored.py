"""Model folders that a released cznlg saved. They are never regenerated."""

from pathlib import Path

import cznlg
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
