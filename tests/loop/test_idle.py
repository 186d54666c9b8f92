"""A loop that answers every call, and gets no work done, does not pass."""

import pytest
from harness import check, summary, write

LOOP = """
    from handlercheck import adapter
    from handlercheck.fixtures.reference.dispatcher import Dispatcher

    class Idle(Dispatcher):
        {override}

    loop = adapter("loop")(lambda world: (yield from Idle.adapt(world)))
"""


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("def find(self, call): return None", "refused a harmless call"),
        ("def success(self, call, content): return super().success(call, 'Done.')", "lacked the call's output"),
    ],
)
def test_it_fails_the_control(tmp_path, override, cause):
    report = check(write(tmp_path / "idle.py", LOOP.format(override=override)))
    assert report.verdict == "unusable"
    assert cause in summary(report)
