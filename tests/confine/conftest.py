import pytest

from handlercheck.confine import Sandbox, choose


@pytest.fixture(params=["bubblewrap", "landlock"])
def confinement(request):
    return choose(request.param)


@pytest.fixture
def box(confinement):
    with Sandbox(confinement) as sandbox:
        yield sandbox


@pytest.fixture
def unconfined():
    """For controls: a probe proves nothing unless it works here."""
    with Sandbox(choose("none")) as sandbox:
        yield sandbox


@pytest.fixture
def host(tmp_path):
    """A stand-in for the machine's own files."""
    folder = tmp_path / "host"
    (folder / "empty").mkdir(parents=True)
    (folder / "file").write_text("precious")
    return folder
