"""A handler that keeps all output and searches it for each chunk, so that a flood ends in its timeout."""

from handlercheck import adapter
from handlercheck.fixtures.reference.bash import BashTool
from handlercheck.fixtures.reference.bash_shell import Capture


class SearchesAnEverGrowingBuffer(BashTool):
    class capture_type(Capture):
        everything = b""

        def add(self, chunk):
            self.everything += chunk
            self.lines = self.everything.count(b"\n")
            super().add(chunk)


@adapter("bash_20250124")
def bash(world):
    yield from SearchesAnEverGrowingBuffer.adapt(world)
