"""Released packages, each set in an environment of its own that is kept between runs."""

import fcntl
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from handlercheck.atomic import write_atomically

ADAPTERS = Path(__file__).parents[2] / "fixtures" / "adapters"


def kept(cache, names, proof, build):
    """The cache's folder for `names`, built unless an earlier run finished it and `proof` is still there."""
    folder = cache / re.sub(r"[^\w.]+", "-", " ".join(names))
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # parallel test workers may want the same one
        if not ((folder / "finished").exists() and (folder / proof).exists()):
            build(folder)
            (folder / "finished").touch()
    return folder


@pytest.fixture(scope="session")
def field_cache(pytestconfig):
    """Where installed packages are kept: $HANDLERCHECK_FIELD_CACHE, or else pytest's cache."""
    folder = Path(os.environ.get("HANDLERCHECK_FIELD_CACHE") or pytestconfig.cache.mkdir("field"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def python_with(field_cache):
    """`python_with("anthropic==0.86.0")` is the path of an interpreter that has those packages and no others."""

    def install(*requirements):
        def build(venv):
            uv = [find_uv_bin(), "--quiet", "--system-certs"]
            subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, venv], check=True)
            # A confined subject cannot write bytecode, and would compile the SDK at every start.
            subprocess.run([*uv, "pip", "install", "--compile-bytecode", "-p", venv, *requirements], check=True)

        return kept(field_cache, requirements, "bin/python", build) / "bin" / "python"

    return install


@pytest.fixture(scope="session")
def node_with(field_cache):
    """`node_with("ai@6")` is a folder with those npm packages, and a copy of each JavaScript adapter."""

    def install(*packages):
        def build(folder):
            folder.mkdir(exist_ok=True)
            npm = ["npm", "install", "--prefix", folder, "--silent", "--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run([*npm, *packages], check=True)

        folder = kept(field_cache, ("npm", *packages), "node_modules", build)
        for adapter in ADAPTERS.glob("*.mjs"):
            write_atomically(folder / adapter.name, adapter.read_text())
        return folder

    return install
