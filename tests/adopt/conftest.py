import pytest
from adopt.helpers import NAIVE, REFERENCE
from adopt.newcomer import Machine


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, with an adapter for a faulty handler and one for a sound handler."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "naive.py").write_text(NAIVE)
    (tmp_path / "sound.py").write_text(REFERENCE)
    return tmp_path


@pytest.fixture(scope="session")
def machine(tmp_path_factory, worker_id):
    base = tmp_path_factory.getbasetemp()
    return Machine.install((base if worker_id == "master" else base.parent) / "newcomer")
