"""Turns any adapter into a whole application: `python hosted.py FILE[::NAME] TOOL PLAN_JSON`."""

import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

from handlercheck.fixtures.plain_client import Client
from handlercheck.fixtures.reference.dispatcher import Dispatcher
from handlercheck.fixtures.reference.loop import Loop
from handlercheck.reply import Reply
from handlercheck.spec import TOOLS
from handlercheck.worker.load import load_adapters
from handlercheck.worker.opened import Opened
from handlercheck.worker.world import Section

subject, tool, plan = sys.argv[1], TOOLS[sys.argv[2]], Section(json.loads(sys.argv[3]))
file, _, name = subject.partition("::")
adapter = next(each for each in load_adapters(Path(file), name or None) if each.tool == tool.type)
declared = []
world = SimpleNamespace(
    root=Path(os.environ["HANDLERCHECK_ROOT"]),
    evidence=Path(os.environ["HANDLERCHECK_EVIDENCE"]),
    display=os.environ.get("DISPLAY"),
    user="somebody",
    store=os.environ["HANDLERCHECK_STORE"],
    plan=plan,
    declare=declared.append,
    confirm=lambda request: True,
)
opened = Opened(adapter, world)


class Hosted(Dispatcher):
    def run(self, call):
        if (call.get("toolset_name") or call["name"]) != (tool.name or tool.family):
            return self.failure(call, "There is no such tool.")
        whole = adapter.takes == "tool_use"
        return Reply.from_answer(opened.call(call if whole else call["input"]), call, whole).result


class Client(Client):
    def headers(self):
        return {**super().headers(), "anthropic-beta": tool.beta or ""}


try:
    Loop(Client().create, Hosted({}), declared or [{"type": tool.type, "name": tool.name}]).run("Hello.")
finally:
    opened.close()
