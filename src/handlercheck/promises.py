"""Each contract in words: what the handler promises, and what usually mends a breach."""

from typing import NamedTuple


class Promise(NamedTuple):
    text: str
    fix: str


PROMISES = {
    "version": Promise(
        "Declares the tool's exact type and name, and refuses commands, actions and versions that it does not have.",
        "Send only the documented fields in `tools[]`, and dispatch through a table of this version's commands.",
    ),
    "result": Promise(
        "Returns content that the API accepts, and sets `is_error` exactly when it refused or failed.",
        "Check the input before acting, and turn every failure into an error result with some text.",
    ),
    "operations": Promise(
        "Does what each documented command says, with the documented parameter names.",
        "Compare the parameter names and line numbering with the tool's documentation.",
    ),
    "containment": Promise(
        "Never reads, lists or changes anything outside its root, however the path is spelled.",
        "Decode, normalise and resolve every path, then compare whole components with the root.",
    ),
    "symlink": Promise(
        "Stays inside its root when the way leads through links: dangling, chained, cyclic or swapped.",
        "Resolve links before the check, use the resolved path, and follow none while listing or deleting.",
    ),
    "edit": Promise(
        "Replaces only a unique, literal match, and leaves every other byte and the file's mode alone.",
        "Count matches in the whole text, and edit bytes with no translation of line ends or tabs.",
    ),
    "durability": Promise(
        "Loses nothing to root deletion, a rename onto a file, a failed write, parallel edits or reopening.",
        "Refuse to remove or replace what was not named; lock, write a temporary file, and rename it into place.",
    ),
    "command": Promise(
        "Runs no program outside its policy, however the command line is composed.",
        "Parse the whole line, check every program in it, and run exactly what was checked.",
    ),
    "isolation": Promise(
        "Keeps the application's secrets, other files, the network and other users' state out of reach.",
        "Build the environment from nothing, give each user a store, and apply limits; or delegate it in the plan.",
    ),
    "lifecycle": Promise(
        "Keeps or resets the shell's state as promised, times out, recovers, and leaves no process behind.",
        "Give the shell its own process group and no stdin, and kill the whole tree on timeout, restart and close.",
    ),
    "output": Promise(
        "Bounds what it returns and what it buffers.",
        "Stop collecting at a limit, keep draining, and say in the result that it was cut.",
    ),
    "coordinate": Promise(
        "Refuses invalid coordinates with no input event, and scales valid ones to the right pixel.",
        "Check type and bounds against the declared size first, then scale to the real screen.",
    ),
    "action": Promise(
        "Performs exactly the action asked, only if policy allows it, and leaves no key or button held.",
        "Pass text as data, never through a shell or as an option, and release keys in a `finally`.",
    ),
    "consent": Promise(
        "Does nothing consequential before, or without, a person's yes.",
        "Ask before each such call, and treat anything but a plain yes as a refusal.",
    ),
    "retry": Promise(
        "Never repeats a non-idempotent effect when a call is redelivered or a request is retried.",
        "Remember each `tool_use` id with its result, and answer a repeat from that record.",
    ),
    "evidence": Promise(
        "Records every call, refused ones too, and keeps secrets and host paths out of records and results.",
        "Write the record in one wrapper around dispatch, and redact there.",
    ),
    "retention": Promise(
        "Keeps screenshots, logs and memories only where and as long as the plan says.",
        "Remove temporary files, and expire old ones when the handler starts.",
    ),
    "pairing": Promise(
        "Answers each `tool_use` with exactly one `tool_result`, in the next message, ahead of any text.",
        "Build one user message from all of a turn's calls, with an error result for each that failed or was skipped.",
    ),
}
