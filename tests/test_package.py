import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_built_wheel_is_whole_and_trains_and_generates_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    homes = {
        "cznlg": "cznlg",
        "cli": "cznlg/cli",
        "data": "cznlg/data",
        "lexicons": "cznlg/lexicons",
    }
    for folder in homes:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    files = [
        Path(home, file.relative_to(source / folder))
        for folder, home in homes.items()
        for file in (source / folder).rglob("*.*")
    ]
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source]
    subprocess.run(install, check=True)
    assert [file for file in files if not (site / file).is_file()] == []

    def cznlg(*arguments):
        command = [sys.executable, "-m", "cznlg", *arguments]
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    cznlg("train", "--data", "sample", "--preset", "fast", "--set", "epochs=2", "--set", "width=32")
    assert "Zlín" in cznlg("generate", "model", "inform(name=Aurora,area=Zlín)")
