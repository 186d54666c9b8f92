"""Rules on the system calls that neither a read-only mount nor Landlock stops.

A call is judged on its arguments and then resumed, so this holds against mistakes, not against a subject that rewrites
the arguments from another thread.
"""

from __future__ import annotations

import errno

from .files import CHANGES, Files
from .network import SENDS, Network
from .seccomp import Call
from .syscalls import number
from .tree import Tree, proc_field

_GROUPS = {
    "network": SENDS,
    "metadata": tuple(CHANGES),
    "limits": ("prlimit64",),
    "signals": ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal"),
}


class Gate:
    def __init__(self, groups: list[str], files: Files, network: Network, tree: Tree) -> None:
        self.calls = {number(name): name for group in groups for name in _GROUPS[group] if number(name) >= 0}
        self._files = files
        self._network = network
        self._tree = tree

    def rule(self, call: Call) -> int | None:
        name = self.calls[call.number]
        if name in SENDS:
            return self._network.send(name, call)
        if name in CHANGES:
            return self._files.change(name, call)
        return self._touch_process(name, call)

    def _touch_process(self, name: str, call: Call) -> int | None:
        target = call.integer(0)
        if name == "pidfd_send_signal":
            target = max(proc_field(f"{call.thread}/fdinfo/{target}", b"Pid"), 0)
        elif target == 0:  # the caller's own group
            return None
        elif target == -1:
            return errno.EPERM
        members = self._tree.members()
        if target < 0:
            return None if any(member.group == -target for member in members) else errno.ESRCH
        if not (process := proc_field(f"{target}/status", b"Tgid")):
            return errno.ESRCH
        return None if any(member.pid == process for member in members) else errno.EPERM
