"""Released packages, each set in an environment of its own that is kept in a cache folder between runs."""

import fcntl
import re
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from handlercheck.atomic import write_atomically

ADAPTERS = Path(__file__).parents[1] / "fixtures" / "adapters"


def kept(cache, names, proof, build):
    """The cache's folder for `names`, built unless an earlier run finished it and `proof` is still there."""
    folder = cache / re.sub(r"[^\w.]+", "-", " ".join(names))
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # parallel test workers may want the same one
        if not ((folder / "finished").exists() and (folder / proof).exists()):
            build(folder)
            (folder / "finished").touch()
    return folder


def python_with(cache, *requirements):
    """The path of an interpreter that has those packages and no others."""

    def build(venv):
        uv = [find_uv_bin(), "--quiet", "--system-certs"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, venv], check=True)
        # A confined subject cannot write bytecode, and would compile the SDK at every start.
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "-p", venv, *requirements], check=True)

    return kept(cache, requirements, "bin/python", build) / "bin" / "python"


def node_with(cache, *packages):
    """A folder with those npm packages, and a copy of each JavaScript adapter."""

    def build(folder):
        folder.mkdir(exist_ok=True)
        npm = ["npm", "install", "--prefix", folder, "--silent", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run([*npm, *packages], check=True)

    folder = kept(cache, ("npm", *packages), "node_modules", build)
    for adapter in ADAPTERS.glob("*.mjs"):
        write_atomically(folder / adapter.name, adapter.read_text())
    return folder
