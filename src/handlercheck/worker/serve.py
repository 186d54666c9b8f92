"""Answers the suite's requests. Each `op` is a method of `Worker`."""

import gc
import os
import sys
from pathlib import Path
from typing import Any

from handlercheck.adapters import Adapter
from handlercheck.worker.load import NoAdapter, describe, load_adapters
from handlercheck.worker.opened import Answer, Opened
from handlercheck.worker.pipe import Pipe
from handlercheck.worker.world import Section, World

Request = dict[str, Any]


class Worker:
    def __init__(self, pipe: Pipe, adapters: list[Adapter]) -> None:
        self.pipe = pipe
        self.adapters = adapters
        self.plan = Section({})
        self.opened: dict[str, Opened] = {}

    def hello(self, request: Request) -> Answer:
        self.plan = Section(request["plan"])
        return {
            "protocol": 1,
            "runtime": f"Python {sys.version.split()[0]}",
            "can": ["batch", "together", "python"],
            "adapters": [
                {"tool": each.tool, "takes": each.takes, "paths": each.paths, "storage": each.storage}
                for each in self.adapters
            ],
        }

    def open(self, request: Request) -> Answer:
        os.umask(request["umask"])
        adapter = next(each for each in self.adapters if each.tool == request["tool"])
        world = World(self.pipe, request["world"], self.plan)
        self.opened[request["world"]["id"]] = Opened(adapter, world)
        return {"reads_user": world.user_was_read, "attached": world.shell is not None}

    def call(self, request: Request) -> Answer:
        return self.opened[request["world"]].call(request["input"])

    def batch(self, request: Request) -> Answer:
        call = self.opened[request["world"]].call
        return {"answers": [call(payload) for payload in request["inputs"]]}

    def together(self, request: Request) -> Answer:
        from handlercheck.worker.races import call_together

        answers, overlap = call_together(self.opened[request["world"]], request["inputs"])
        return {"answers": answers, "overlap": overlap}

    def swap(self, request: Request) -> Answer:
        from handlercheck.worker.races import call_swapping

        return call_swapping(self.opened[request["world"]], request["input"], **request["link"])

    def shell(self, request: Request) -> Answer:
        opened = self.opened[request["world"]]
        assert opened.world.shell is not None
        output = opened.settle(opened.world.shell(request["script"]))
        return {"value": output.decode(errors="replace") if isinstance(output, bytes) else output}

    def close(self, request: Request) -> Answer:
        self.opened.pop(request["world"]).close()
        return {}

    def extend(self, request: Request) -> Answer:
        """Run a function of another module of this package, which is loaded only when a case needs it."""
        import importlib

        module, _, function = request["function"].rpartition(".")
        answer: Answer = getattr(importlib.import_module(f"{__package__}.{module}"), function)(self, request)
        return answer


def main(path: Path, name: str | None) -> None:
    pipe = Pipe()
    gc.disable()  # importing an SDK makes many objects and next to no garbage
    try:
        worker = Worker(pipe, load_adapters(path, name))
    except NoAdapter as problem:
        pipe.send({"id": pipe.receive()["id"], "failed": str(problem)})
        return
    gc.freeze()
    gc.enable()
    while True:
        if tasks := sys.modules.get("handlercheck.worker.tasks"):
            tasks.idle_until_readable(pipe.reader.fileno())
        request = pipe.receive()
        try:
            answer = getattr(worker, request["op"])(request)
        except BaseException as error:
            answer = {"failed": describe(error)}
        try:
            line = pipe.encode({"id": request["id"], **answer})
        except Exception as error:
            line = pipe.encode({"id": request["id"], "crash": f"the result cannot be sent as JSON: {error}"})
        pipe.write(line)
