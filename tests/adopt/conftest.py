import pytest
from adopt.helpers import NAIVE, REFERENCE


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, with an adapter for a faulty handler and one for a sound handler."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "naive.py").write_text(NAIVE)
    (tmp_path / "sound.py").write_text(REFERENCE)
    return tmp_path
