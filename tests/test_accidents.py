"""Kills, full disks and hostile model folders."""

import hashlib
import json
import pickle
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from test_download import DATA, TERMS, ZIP, cache, server, sha256  # noqa: F401

import cznlg
from cznlg.corpora.download import fetch, fetch_zip

resource = pytest.importorskip("resource")
TINY = {
    "width": 8,
    "decoder_layers": 1,
    "epochs": 2,
    "members": 1,
    "batch": 2,
    "lexicalizer": "frequent",
}
# Each child is killed just before its n-th rename, which is the only way a file appears.
KILLER = """
import itertools, os, shutil, signal, sys
from pathlib import Path
import cznlg, cznlg.training.run, torch._dynamo

data, old, settings = Path(sys.argv[1]), Path(sys.argv[2]), {settings}
for n in itertools.count(1):
    out = shutil.copytree(old, data.parent / "killed" / str(n))
    if not (child := os.fork()):
        calls, replace = itertools.count(1), Path.replace
        def dying(*paths):
            return os.kill(os.getpid(), signal.SIGKILL) if next(calls) == n else replace(*paths)
        Path.replace = dying
        cznlg.train(data, out, overwrite=True, **settings)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status != -signal.SIGKILL:
        sys.exit(status)
"""


def train(data, out, **settings):
    return cznlg.train(data, out, lang="cs", progress=False, overwrite=True, **TINY | settings)


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    data = tmp_path_factory.mktemp("old") / "data.csv"
    data.write_text("kam;text\nBrno;Jede do Brna.\nPraha;Míří do Prahy.\n", "utf-8")
    train(data, data.parent / "model", seed=2)
    return data, data.parent / "model"


@contextmanager
def full_disk(room):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_kill_at_each_write_spares_the_old_model_and_resumes_to_the_same_new_one(old):
    data, model = old
    script = KILLER.format(settings=TINY | {"lang": "cs", "progress": False})
    subprocess.run([sys.executable, "-c", script, data, model], check=True)
    *killed, whole = sorted((data.parent / "killed").glob("?"))
    assert len(killed) >= 5  # two checkpoints, the lexicon, the weights and the manifest
    for out in killed:
        assert files(model).items() <= files(out).items()
        train(data, out)
        assert files(out) == files(whole)
    assert not list(data.parent.glob("killed/*partial"))


@pytest.mark.parametrize("when", ["fit", "save"])
def test_a_full_disk_spares_the_old_model_and_the_run_resumes(old, tmp_path, monkeypatch, when):
    from cznlg.training import run

    data, model = old
    out = shutil.copytree(model, tmp_path / "model")
    name = "save_model" if when == "save" else "train_generator"
    with monkeypatch.context() as patch, pytest.raises(cznlg.InputError, match="too large"):
        patch.setattr(run, name, full_disk(2000)(getattr(run, name)))
        train(data, out)
    assert files(out) == files(model)
    train(data, out)
    assert cznlg.load(out).settings.seed == 1


def test_a_full_disk_or_a_broken_download_spares_what_the_cache_holds(server, cache):  # noqa: F811
    kept = fetch(f"{server.url}/file", sha256(DATA), "file", **TERMS)
    with pytest.raises(cznlg.InputError, match="broke off"):
        fetch(f"{server.url}/cut.zip", sha256(ZIP), "file", **TERMS)
    for download, name in ((fetch, "file"), (fetch_zip, "model")):
        with pytest.raises(cznlg.InputError, match="cannot write"), full_disk(len(ZIP) - 1):
            download(f"{server.url}/a.zip", sha256(ZIP), name, **TERMS)
    assert list(cache.iterdir()) == [kept] and kept.read_bytes() == DATA


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("trick", ["detector", "pickle"])
def test_loading_runs_no_code_from_a_model_folder(old, tmp_path, monkeypatch, trick):
    folder, ran = shutil.copytree(old[1], tmp_path / "model"), tmp_path / "ran"
    manifest = json.loads((folder / "model.json").read_bytes())
    if trick == "detector":
        (folder / "plugin.py").write_text(f"open({str(ran)!r}, 'w'); find = list")
        (info := folder / "plugin-1.dist-info").mkdir()
        (info / "entry_points.txt").write_text("[cznlg.detectors]\nplugin = plugin:find\n")
        manifest["lexicon"]["slots"]["kam"]["detectors"] = ["plugin", "plugin:find"]
    else:
        content = pickle.dumps(Touch(ran))
        manifest["weights_sha256"] = checksum = hashlib.sha256(content).hexdigest()
        (folder / f"weights-{checksum[:12]}.safetensors").write_bytes(content)
    (folder / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(cznlg.InputError):
        cznlg.load(folder)
    assert not ran.exists()
