"""The worker's one event loop. Imported only once an adapter or a handler turns out to be async."""

import asyncio
from collections.abc import Awaitable
from typing import Any

loop = asyncio.new_event_loop()


class Task:
    """A long-lived task that awaits one thing after another."""

    def __init__(self) -> None:
        self._jobs: asyncio.Queue[tuple[Awaitable[Any], asyncio.Future[Any]] | None] = asyncio.Queue()
        self._task = loop.create_task(self._work())

    def run(self, job: Awaitable[Any]) -> Any:
        done = loop.create_future()
        self._jobs.put_nowait((job, done))
        asyncio.set_event_loop(loop)
        value, error = loop.run_until_complete(done)
        if error is not None:
            raise error
        return value

    def stop(self) -> None:
        self._jobs.put_nowait(None)
        loop.run_until_complete(self._task)

    async def _work(self) -> None:
        while queued := await self._jobs.get():
            job, done = queued
            try:
                done.set_result((await job, None))
            except BaseException as error:
                done.set_result((None, error))


def idle_until_readable(descriptor: int) -> None:
    """Keep the handler's background tasks running between calls."""
    readable = asyncio.Event()
    loop.add_reader(descriptor, readable.set)
    try:
        loop.run_until_complete(readable.wait())
    finally:
        loop.remove_reader(descriptor)
