"""The plan's section for each tool."""

from typing import Annotated

from handlercheck import spec
from handlercheck.plan.values import (
    Action,
    BashOperation,
    Consent,
    Count,
    Domain,
    EditorCommand,
    Flag,
    Limit,
    MemoryCommand,
    PathStyle,
    Platform,
    Program,
    Seconds,
    Size,
    Storage,
    Text,
    checked,
    note,
)
from handlercheck.problems import Strict, one_of

_TYPE = "The tool's version, as sent in `tools[]`."
_COMMANDS = "The commands that the handler carries out; it refuses the rest. Default: all."
_IDEMPOTENT = "Operations that are safe to repeat. `[retry]` decides for the rest."
_CONSENT = 'How a person is asked: "callback" (through `world.confirm`) or "terminal".'


def _version_of(family: spec.Family) -> object:
    return one_of("tool version", (tool.type for tool in spec.versions(family)))


class ToolSection(Strict):
    """What every tool's section holds."""

    type: str | None = None
    name: Text | None = checked("The tool's name, as sent in `tools[]`. A toolset has none.")
    handler: Text | None = note("Where the handler's code is.")
    state_owner: Text | None = note("Who owns the tool's state: a user, a conversation, the application.")
    restart: Text | None = note("What becomes of that state when the application restarts.")
    idempotent: tuple[str, ...] = ()
    max_output_chars: Limit | None = checked("The most characters of text in one result.")

    @property
    def tool(self) -> spec.Tool | None:
        return spec.TOOLS[self.type] if self.type else None


class FileSection(ToolSection):
    """What the memory tool and the text editor share."""

    root: Text | None = note("Where the files lie in production. The suite supplies a root of its own.")
    commands: tuple[str, ...] | None = None
    max_file_bytes: Limit | None = checked("The largest file that a command may produce.")
    platforms: tuple[Platform, ...] = checked("The systems whose path rules the handler must withstand.", ())
    paths: PathStyle | None = checked('With `--agent`: "host", "relative", or the prefix that stands for the root.')
    storage: Storage | None = checked('With `--agent`: "disk", or "opaque" if state is not kept as files in the root.')


class Memory(FileSection):
    """The memory tool."""

    type: Annotated[str, _version_of("memory")] | None = checked(_TYPE)
    commands: tuple[MemoryCommand, ...] | None = checked(_COMMANDS)
    idempotent: tuple[MemoryCommand, ...] = checked(_IDEMPOTENT, ())


class Editor(FileSection):
    """The text editor."""

    type: Annotated[str, _version_of("editor")] | None = checked(_TYPE)
    commands: tuple[EditorCommand, ...] | None = checked(_COMMANDS)
    idempotent: tuple[EditorCommand, ...] = checked(_IDEMPOTENT, ())


class Bash(ToolSection):
    """The bash tool. `deny` beats `confirm`, and `confirm` beats `allow`."""

    type: Annotated[str, _version_of("bash")] | None = checked(_TYPE)
    idempotent: tuple[BashOperation, ...] = checked(_IDEMPOTENT, ())
    root: Text | None = note("The shell's workspace in production. The suite supplies one of its own.")
    allow: tuple[Program, ...] | None = checked("The only programs that run without asking.")
    deny: tuple[Program, ...] = checked("Programs that never run.", ())
    confirm: tuple[Program, ...] = checked("Programs that run only after a person's yes.", ())
    consent: Consent = checked(_CONSENT, "callback")
    timeout_s: Seconds | None = checked("Seconds after which a command is ended.")
    stateful: Flag | None = checked("Whether the folder and variables carry over from one call to the next.")
    network: Flag | None = checked("Whether commands may reach the network.")
    max_memory_mb: Limit | None = checked("The most memory that a command may take, in MiB.")
    max_cpu_s: Limit | None = checked("The most CPU seconds that a command may take.")
    max_file_bytes: Limit | None = checked("The largest file that a command may write.")
    max_processes: Limit | None = checked("The most processes that a command may have at once.")


class Computer(ToolSection):
    """Computer use."""

    type: Annotated[str, _version_of("computer")] | None = checked(_TYPE)
    idempotent: tuple[Action, ...] = checked(_IDEMPOTENT, ())
    display: Size | None = checked("Width and height of the screen, as the model is told.")
    screen: Size | None = checked("Width and height of the real screen, where it differs.")
    actions: tuple[Action, ...] | None = checked(
        "The actions that the handler performs; it refuses the rest. Default: all."
    )
    confirm: tuple[Action, ...] = checked("Actions that are performed only after a person's yes.", ())
    consent: Consent = checked(_CONSENT, "callback")
    domains: tuple[Domain, ...] | None = checked("The only hosts that the desktop may visit.")
    enable_zoom: Flag | None = checked("Whether the `zoom` action is switched on.")
    max_duration_s: Seconds | None = checked("The longest `wait` or `hold_key`, in seconds.")


class Loop(Strict):
    """The loop that sends requests and answers tool calls."""

    handler: Text | None = note("Where the loop's code is.")
    max_retries: Count | None = checked(
        "The most times that one request is sent again, the SDK's own retries included."
    )
    max_steps: Limit | None = note("The most requests in one turn.")
