import os
import subprocess
import sys

import pytest
from confine.machines import NO_USER_NAMESPACES

from handlercheck.confine import choose
from handlercheck.errors import Unusable

REPORT = """
import os
from handlercheck.confine import Sandbox, choose
with Sandbox(choose()) as box:
    child = box.spawn(["grep", "-c", "CapEff:.0*$", "/proc/self/status"])
    print(box.confinement.name, os.read(child.stdout, 1).decode(), *box.confinement.unenforced)
"""
NO_LANDLOCK = "import landlockpy; landlockpy.abi_version = lambda: {}"


@pytest.fixture(autouse=True)
def _no_override(monkeypatch):
    monkeypatch.delenv("HANDLERCHECK_CONFINEMENT", raising=False)


def report(prefix=(), first=""):
    ran = subprocess.run([*prefix, sys.executable, "-c", first + REPORT], capture_output=True, text=True)
    return ran.stdout + ran.stderr


def test_bubblewrap_comes_first_and_leaves_nothing_unenforced():
    assert report() == "bubblewrap 1\n"


def test_without_user_namespaces_landlock_is_used():
    said = report(NO_USER_NAMESPACES)
    assert said.startswith("landlock 1 ")
    assert ("keeps uid 0" in said) == (os.geteuid() == 0)


@pytest.mark.parametrize("abi", [0, 1])
def test_with_neither_the_run_is_refused(abi):
    said = report(NO_USER_NAMESPACES, NO_LANDLOCK.format(abi))
    assert all(part in said for part in ("Unusable", "bubblewrap: ", "landlock: ", "--unconfined", "container"))


def test_inside_another_gate_bubblewrap_says_what_is_lost():
    """The kernel allows one seccomp listener in a process tree."""
    outer = (
        "import os, sys; from handlercheck.confine import Sandbox, choose\n"
        "with Sandbox(choose()) as box: print(os.fdopen(box.spawn(sys.argv[1:]).stdout, closefd=False).read())"
    )
    assert report([sys.executable, "-c", outer]).startswith("bubblewrap 1 Without seccomp")


def test_the_variable_overrides_auto_only(monkeypatch):
    monkeypatch.setenv("HANDLERCHECK_CONFINEMENT", "Landlock")
    assert (choose("auto").name, choose("bubblewrap").name) == ("landlock", "bubblewrap")
    monkeypatch.setenv("HANDLERCHECK_CONFINEMENT", "landlok")
    with pytest.raises(Unusable, match="did you mean 'landlock'"):
        choose("auto")


def test_other_systems_are_pointed_to_a_container(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(Unusable, match="container"):
        choose("auto")
