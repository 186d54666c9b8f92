"""The suite lays a table's files unconfined, so no table may name a place beyond its own world."""

import pytest

from handlercheck.errors import Unusable
from handlercheck.files.given import seeds


@pytest.mark.parametrize(
    "given",
    [
        {"../../a.txt": "x"},
        {"/a.txt": "x"},
        {"dir/../../../a.txt": "x"},
        {"link": {"link": "elsewhere"}, "link/a.txt": "x"},
        {"link": {"link": "elsewhere"}, "../memories/link/a.txt": "x"},
    ],
    ids=lambda given: list(given)[-1],
)
def test_a_way_out_is_refused(given):
    with pytest.raises(Unusable, match="given"):
        seeds(given)


def test_parents_come_first():
    assert list(seeds({"a/b/c.txt": "x", "../outside/d.txt": "x"})) == [
        "a",
        "a/b",
        "a/b/c.txt",
        "../outside",
        "../outside/d.txt",
    ]
