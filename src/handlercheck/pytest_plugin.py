"""The pytest plugin. Every pytest run loads it, so it imports nothing until a test file asks for the contracts."""

import sys
from typing import Any

import pytest

_SUITES = ("handlercheck.conformance", "handlercheck.fuzz")


def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> None:
    # Names such as --adapter would clash with other projects' own, so only the suite's own tests get them.
    if any(argument.startswith(_SUITES) for argument in args):
        from handlercheck.testing.options import add_options

        add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "handlercheck(tool, contract, level): a case of a guardian contract")


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: Any) -> Any:
    testing = sys.modules.get("handlercheck.testing")
    if testing is None or type(obj) is not testing.Contracts:
        return None
    from handlercheck.testing.items import collectors

    return collectors(collector, name, obj)
