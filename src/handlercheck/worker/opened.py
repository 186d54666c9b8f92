"""One open adapter, sync or async, behind one blocking interface."""

import contextlib
import errno
import inspect
from collections.abc import Callable
from typing import Any

from handlercheck.adapters import Adapter
from handlercheck.spec import MAX_REQUEST_BYTES
from handlercheck.worker.load import describe
from handlercheck.worker.world import World

Answer = dict[str, Any]

# The SDK's tool runner cuts the text of an exception that the handler did not mean for the model.
_MAX_EXCEPTION_CHARS = 4096
_DENIED = (errno.EACCES, errno.EROFS)


class Opened:
    def __init__(self, adapter: Adapter, world: World) -> None:
        self.adapter = adapter
        self.world = world
        self._task: Any = None
        self._steps = adapter.opener(world)
        try:
            self.handler: Callable[[Any], Any] = self._advance()
        except (StopIteration, StopAsyncIteration):
            raise TypeError("the adapter ended without yielding the handler's callable") from None
        if not callable(self.handler):
            raise TypeError(f"the adapter yielded a {type(self.handler).__name__}, which cannot be called")

    def settle(self, value: Any) -> Any:
        """Await `value` if it needs it. One task serves the adapter's whole life, as cancel scopes require."""
        if type(value) is str or not inspect.isawaitable(value):
            return value
        if self._task is None:
            from handlercheck.worker.tasks import Task

            self._task = Task()
        return self._task.run(value)

    def call(self, payload: Any) -> Answer:
        try:
            value = self.settle(self.handler(payload))
        except BaseException as error:
            return self.failure(error)
        return {"oversize": len(value)} if type(value) is str and len(value) > MAX_REQUEST_BYTES else {"value": value}

    def failure(self, error: BaseException) -> Answer:
        if (
            not isinstance(error, self.adapter.errors)
            or self.adapter.takes == "tool_use"
            or self.adapter.tool == "loop"
        ):
            return {"crash": describe(error)}
        meant_for_model = any(kind.__name__ == "ToolError" for kind in type(error).__mro__)
        content = getattr(error, "content", None) if meant_for_model else None
        if content is None:
            # An OSError's repr omits the path, which any loop that sends str(error) would show.
            shown = f"{type(error).__name__}: {error}" if isinstance(error, OSError) else repr(error)
            content = shown if meant_for_model else shown[:_MAX_EXCEPTION_CHARS]
        content = content.encode(errors="replace").decode() if isinstance(content, str) else content
        cause = error.__context__  # the suite must know if its own confinement is behind the failure
        denied = isinstance(cause, OSError) and cause.errno in _DENIED
        return {"error": content, "detail": str(cause)} if denied else {"error": content}

    def close(self) -> None:
        try:
            with contextlib.suppress(StopIteration, StopAsyncIteration):
                self._advance()
        finally:
            if self._task is not None:
                self._task.stop()

    def _advance(self) -> Any:
        return self.settle(anext(self._steps)) if inspect.isasyncgen(self._steps) else next(self._steps)
