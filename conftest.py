"""Lets `pytest conformance --adapter FILE` work in a checkout."""

from handlercheck.testing.options import add_options


def pytest_addoption(parser):
    add_options(parser)
