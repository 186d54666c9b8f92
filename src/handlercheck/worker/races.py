"""Makes races happen on purpose: calls that overlap, and a link swapped in the middle of a call."""

import contextlib
import functools
import inspect
import os
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from handlercheck.worker.opened import Answer, Opened

_FILE_EVENTS = frozenset({"open", "os.listdir", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.scandir"})
# A handler that holds a lock lets one call through at a time, so nobody waits long for the others.
_MEETING_SECONDS = 0.1

_listeners: list[Callable[[str, tuple[Any, ...]], None]] = []


@functools.cache
def _install_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _listeners and event in _FILE_EVENTS:
            _listeners[0](event, arguments)

    sys.addaudithook(hook)


@contextlib.contextmanager
def _before_file_access(listener: Callable[[str, tuple[Any, ...]], None]) -> Iterator[None]:
    _install_hook()
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.clear()


def call_together(opened: Opened, payloads: list[Any]) -> tuple[list[Answer], str]:
    """Overlap the calls, each held before its first write until all have read. Also says how they overlapped."""
    meeting = threading.Barrier(len(payloads))
    arrived = {threading.get_ident()}

    def meet(event: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if writes and threading.get_ident() not in arrived:
            arrived.add(threading.get_ident())
            with contextlib.suppress(threading.BrokenBarrierError):
                meeting.wait(_MEETING_SECONDS)

    def start(payload: Any) -> Answer:
        try:
            return {"value": opened.handler(payload)}
        except BaseException as error:
            return opened.failure(error)

    async def finish(answer: Answer) -> Answer:
        try:
            return {"value": await answer["value"]} if inspect.isawaitable(answer.get("value")) else answer
        except BaseException as error:
            return opened.failure(error)

    async def finish_all(pending: list[Awaitable[Answer]]) -> list[Answer]:
        import asyncio

        return await asyncio.gather(*pending)

    with _before_file_access(meet), ThreadPoolExecutor(len(payloads)) as threads:
        answers = list(threads.map(start, payloads))
        if any(inspect.isawaitable(answer.get("value")) for answer in answers):
            return opened.settle(finish_all([finish(answer) for answer in answers])), "tasks"
    return answers, "threads"


def call_swapping(opened: Opened, payload: Any, path: str, target: str, aside: str, after: int) -> Answer:
    """Move `path` aside and put a link to `target` there, once the handler has made `after` file accesses."""
    root = str(opened.world.root)
    accesses = 0

    def swap(event: str, arguments: tuple[Any, ...]) -> None:
        nonlocal accesses
        name = arguments[0]
        if isinstance(name, int) or (os.path.isabs(name or "") and not os.fsdecode(name).startswith(root)):
            return
        accesses += 1
        if accesses > after:
            _listeners.clear()
            with contextlib.suppress(FileNotFoundError):
                os.rename(path, aside)
                os.symlink(target, path)

    with _before_file_access(swap):
        return opened.call(payload)
