"""Delivers calls to an application as turns of a conversation that many cases share."""

import contextlib
import json
from typing import TYPE_CHECKING

from handlercheck.agent.application import Application
from handlercheck.agent.conductor import Conductor, Dropped
from handlercheck.agent.dialogue import Dialogue
from handlercheck.agent.habits import Habits
from handlercheck.api import messages
from handlercheck.api.standin import StandIn
from handlercheck.checks import excerpt
from handlercheck.errors import Unusable
from handlercheck.loop.checks import UNANSWERED
from handlercheck.loop.targets import declared_targets
from handlercheck.reply import Json, Reply
from handlercheck.spec import LOOP
from handlercheck.subject import Connection, Gap, Inapplicable, Lost, Offer, Opening
from handlercheck.world import World, empty_folder, unique_name

if TYPE_CHECKING:
    from handlercheck.confine import Child
    from handlercheck.lane import Lane

MAX_INPUT_BYTES = 4 * 1024 * 1024
LOOP_AT_FAULT = "the loop gave no result for a call; see its finding under pairing"

_ROOM_FOR_A_CASE = 6
_MAX_GIVE_UPS = 20  # each costs a start
_HINT = (
    "It should POST /v1/messages, with tools, to $ANTHROPIC_BASE_URL, as the SDKs do unless given another URL.\n"
    "If it waits for a prompt, give it one: --agent 'echo hello | COMMAND'. If it is a server, add --trigger."
)


class AgentConnection(Connection):
    def __init__(self, lane: "Lane", command: str, trigger: str | None, habits: Habits) -> None:
        self.site = lane.box.scratch / unique_name("app-")
        self._lane = lane
        self._stand_in = StandIn(lane.resource(lane.box.listen))
        self._stand_in.hang_up()
        world = World.lay(self.site, "memories")
        env = {"HANDLERCHECK_ROOT": str(world.root), "HANDLERCHECK_EVIDENCE": str(world.evidence)}
        env |= {"HANDLERCHECK_STORE": world.store, "ANTHROPIC_BASE_URL": self._stand_in.url}
        self._application = Application(lane, command, trigger, env)
        self._dialogue = Dialogue(lane, self._stand_in, self._application)
        self.conductor = Conductor(lane, self._dialogue, habits, world)
        self._greet()
        first = self._dialogue.latest
        self.targets = declared_targets(first.tools, lane.plan)
        can = frozenset({"agent", "trigger"} if trigger else {"agent"})
        tools = (Offer(tool, "tool_use", each.paths, each.storage, can) for tool, each in self.targets.items())
        self.offers = [*tools, Offer(LOOP, can=can)]
        self.runtime = excerpt(first.http.headers.get("user-agent", ""))
        self._delivered: set[str] = set()
        self._has_quit = False

    @property
    def child(self) -> "Child":  # type: ignore[override]
        return self._application.child

    def open(self, offer: Offer, world: World, seconds: float) -> Opening:
        conductor, dialogue, tool = self.conductor, self._dialogue, offer.tool
        if tool != LOOP and conductor.habits.give_ups >= _MAX_GIVE_UPS:
            raise Gap(LOOP_AT_FAULT)
        conductor.world = world
        is_on_disk = tool.family in ("memory", "editor") and offer.storage == "disk"
        conductor.is_portable = tool == LOOP or (is_on_disk and "undo_edit" not in tool.operations)
        is_cramped = dialogue.steps and not conductor.is_portable and conductor.steps_left < _ROOM_FOR_A_CASE
        if offer.storage == "opaque" and self._application.env["HANDLERCHECK_STORE"] != world.store:
            self._new_store(world)
        if self._has_quit or world.umask != self._application.umask:
            self._application.umask, self._has_quit = world.umask, False
            conductor.renew(restart=True)
        elif is_cramped or conductor.is_spoiled or dialogue.growth.is_long or not dialogue.pending:
            conductor.renew()
        conductor.is_alone = not dialogue.steps
        if tool.family == "bash" and dialogue.is_used:
            self._reset_shell(self.targets[tool].name, seconds)
        self._delivered.clear()
        if tool != LOOP:
            world.declared.append(self.targets[tool].entry)
        return Opening(shared=dialogue.is_used)

    def call(self, offer: Offer, world: World, tool_use: Json, seconds: float) -> Reply:
        _require_sendable(tool_use["input"])
        conductor, target, id = self.conductor, self.targets[offer.tool], tool_use["id"]
        message = messages.assistant([tool_use if offer.tool.is_toolset else {**tool_use, "name": target.name}])
        if id in self._delivered:
            return self._redeliver(message, id, seconds)
        self._delivered.add(id)
        try:
            judgement = conductor.converse(message, seconds, target)
        except Lost as loss:
            is_loops = isinstance(loss, Dropped) or conductor.habits.gives_up_at_failure(target.name)
            if loss.kind == "cap" or not is_loops:
                raise  # this call, unlike an ordinary failure, brought the application down: the handler's fault
            conductor.habits.give_ups += 1
            world.flag(UNANSWERED.broken("a result for each call", self._lane.explain(loss)))
            raise Gap(LOOP_AT_FAULT) from None
        conductor.flag(judgement)
        if self._dialogue.latest.is_too_large:
            return Reply({"type": "tool_result", "tool_use_id": id}, oversize=self._dialogue.latest.http.size)
        if id not in judgement.results:
            raise Gap(LOOP_AT_FAULT)
        return Reply({**judgement.results[id], "tool_use_id": id})

    def release(self, world: World, seconds: float) -> None:
        """The application stays up for the next case."""

    def close(self, world: World, seconds: float) -> None:
        self._has_quit = True
        self._dialogue.quit()

    def stop(self) -> None:
        self._application.stop()
        self._stand_in.close()

    def _greet(self) -> None:
        try:
            self._dialogue.begin()
            if refusal := self._dialogue.latest.refusal:
                raise Lost("protocol", refusal)
        except Lost as loss:
            self._stand_in.close()
            seen = "offered no tools in its requests" if self._dialogue.asides else "never called the API"
            lines = [f"the application {seen}: {self._lane.explain(loss)}.", _HINT, self._application.trigger_report()]
            if stray := self._stand_in.stray:
                lines.append(f"It asked for {excerpt(stray)}, which is not served.")
            raise Unusable("\n".join(filter(None, [*lines, self._lane.abandon()]))) from None

    def _new_store(self, world: World) -> None:
        """Opaque state may lie in the process, in its home, or in a database under the store's name."""
        self._application.stop()
        self._has_quit = True
        self._application.env["HANDLERCHECK_STORE"] = world.store
        for folder in (self._lane.box.home, self._lane.box.tmp):
            empty_folder(folder)

    def _redeliver(self, message: Json, id: str, seconds: float) -> Reply:
        """To send no result for a repeated id is one way of not running it again."""
        self.conductor.make_room()
        self.conductor.is_spoiled = self.conductor.is_tainted = True
        with contextlib.suppress(Lost):
            if result := self.conductor.step(message, seconds).results.get(id):
                return Reply(result)
        return Reply({"type": "tool_result", "tool_use_id": id, "content": "(no result)", "is_error": True})

    def _reset_shell(self, name: str, seconds: float) -> None:
        """Far cheaper than a new process. Should it leave state behind, what the case finds is confirmed in one."""
        with contextlib.suppress(Lost):
            if self.conductor.steps_left > _ROOM_FOR_A_CASE:
                self.conductor.step(messages.assistant([messages.tool_use(name, {"restart": True})]), seconds)
                if self._dialogue.pending:
                    return
        self.conductor.renew(restart=True)


def _require_sendable(input: object) -> None:
    with contextlib.suppress(ValueError):
        encoded = json.dumps(input, ensure_ascii=False, allow_nan=False).encode()
        if isinstance(input, dict) and len(encoded) <= MAX_INPUT_BYTES:
            return
    raise Inapplicable("the API never sends such an input")
