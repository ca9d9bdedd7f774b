import os
from pathlib import Path

import pytest

SHARED = os.environ.get("CZNLG_DATA")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and models; tests that need it are skipped without it."""
    if not SHARED:
        pytest.skip("CZNLG_DATA is not set")
    return Path(SHARED).resolve()


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test sees the user's settings or cache unless it asks for them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("CZNLG_DATA", raising=False)
        patch.setenv("CZNLG_MORPHODITA", "none")
        patch.setenv("CZNLG_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory, isolated):
    """A model of the hotel sample, small but good enough to read."""
    import cznlg

    folder = tmp_path_factory.mktemp("trained") / "model"
    cznlg.train("sample", folder, preset="fast", width=64, epochs=20, progress=False)
    return folder


@pytest.fixture(scope="session")
def generator(model_folder):
    import cznlg

    return cznlg.load(model_folder)


@pytest.fixture(scope="session")
def stanza_folder(tmp_path_factory):
    from stanza_model import train_stanza_model

    return train_stanza_model(tmp_path_factory.mktemp("stanza"))


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the cznlg command in this process; gives its exit status, output and error output."""
    from cznlg.cli.main import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["cznlg", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def hub(shared):
    """For tests that download a pretrained model, which run only beside the public corpora."""
