"""Released packages, each set in a virtual environment of its own that is kept between runs."""

import fcntl
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin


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
        venv = field_cache / re.sub(r"[^\w.]+", "-", " ".join(requirements))
        python, finished = venv / "bin" / "python", venv / "finished"
        with open(f"{venv}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # parallel test workers may want the same one
            if not (finished.exists() and python.exists()):
                uv = [find_uv_bin(), "--quiet", "--system-certs"]
                subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, venv], check=True)
                # A confined subject cannot write bytecode, and would compile the SDK at every start.
                subprocess.run([*uv, "pip", "install", "--compile-bytecode", "-p", python, *requirements], check=True)
                finished.touch()
        return python

    return install
