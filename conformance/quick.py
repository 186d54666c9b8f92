"""The cases of `--quick`."""

from collections.abc import Sequence

from handlercheck.schedule import Job


def thin_out(jobs: Sequence[Job]) -> list[Job]:
    raise NotImplementedError
