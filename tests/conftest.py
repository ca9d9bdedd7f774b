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
