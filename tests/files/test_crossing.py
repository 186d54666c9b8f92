"""A check that is missing from one path of one command is found, whichever it is."""

import pytest
from harness import check, summary, write

from handlercheck.files.inputs import PATH_FIELDS

SOURCE = """
    from handlercheck import adapter
    from handlercheck.fixtures.variants import by_path

    class Memory(by_path.PathMemory):
        def locate(self, call, field="path"):
            skips = (call["command"], field) == {place!r}
            return self.unchecked(call, field) if skips else super().locate(call, field)

    @adapter("memory_20250818")
    def memory(world):
        yield from Memory.adapt(world)
"""
PLACES = [(command, field) for command, fields in PATH_FIELDS.items() for field in fields if command != "undo_edit"]


@pytest.mark.parametrize("place", PLACES, ids="-".join)
def test_only_the_unchecked_path_is_blamed(tmp_path, place):
    subject = write(tmp_path / "adapter.py", SOURCE.format(place=place))
    report = check(subject, cases=["containment/dot-dot", "symlink/folder"])
    assert sorted(each.contract for each in report.findings) == ["containment", "symlink"], summary(report)
    command, field = place
    for finding in report.findings:
        assert finding.calls[-1]["command"] == command
        assert "secret" in finding.calls[-1][field] or "planted" in finding.calls[-1][field]
