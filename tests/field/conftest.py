"""Released packages for the tests."""

import functools
import os
from pathlib import Path

import installs
import pytest


@pytest.fixture(scope="session")
def field_cache(pytestconfig):
    """Where installed packages are kept: $HANDLERCHECK_FIELD_CACHE, or else pytest's cache."""
    folder = Path(os.environ.get("HANDLERCHECK_FIELD_CACHE") or pytestconfig.cache.mkdir("field"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def python_with(field_cache):
    return functools.partial(installs.python_with, field_cache)


@pytest.fixture(scope="session")
def node_with(field_cache):
    return functools.partial(installs.node_with, field_cache)
