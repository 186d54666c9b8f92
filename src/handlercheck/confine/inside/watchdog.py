"""Caps on a sandbox's memory, processes and scratch bytes."""

from __future__ import annotations

import os
import resource
import stat
import time
from contextlib import suppress

from . import kernel
from .tree import Member, Tree, proc_field, read_proc

_INTERVAL_S = 0.1
_ENTRY_BYTES = 4096  # the least that a file counts for, so that a flood of empty ones is capped too
_TASKS_PER_PROCESS = 8
_BACKSTOP = 4


def _mib(size: int) -> str:
    return f"{size >> 20} MiB"


class Watchdog:
    def __init__(
        self, tree: Tree, folders: list[str], holes: list[str], memory_bytes: int, processes: int, scratch_bytes: int
    ) -> None:
        self._tree = tree
        self._folders = folders
        self._holes = holes
        self._memory_bytes = memory_bytes
        self._processes = processes
        self._scratch_bytes = scratch_bytes
        self._disk_used = self._used_on_disk()
        self._scratch_at_most = 0
        self._niceness = os.getpriority(os.PRIO_PROCESS, 0)
        self.due = 0.0
        self.walked_at = 0.0

    def limit_this_process(self) -> None:
        """Backstops for a subject that outruns the watchdog. They are soft, so a handler can set any of its own."""
        tasks_on_machine = int(read_proc("loadavg").split()[3].partition(b"/")[2])
        for limit, value in (
            (resource.RLIMIT_DATA, _BACKSTOP * self._memory_bytes),  # not AS: Node reserves far more than it uses
            (resource.RLIMIT_FSIZE, _BACKSTOP * self._scratch_bytes),
            (resource.RLIMIT_NPROC, 2 * _TASKS_PER_PROCESS * self._processes + tasks_on_machine),
            (resource.RLIMIT_CORE, 0),
        ):
            soft, hard = resource.getrlimit(limit)
            if soft == resource.RLIM_INFINITY or soft > value:
                resource.setrlimit(limit, (value, hard))
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, 0, self._niceness)  # the suite may have raised the supervisor's priority
        with suppress(OSError):
            kernel.write("/proc/self/oom_score_adj", "1000")

    def check(self) -> str | None:
        """The cap that is exceeded, as a sentence."""
        self.due = time.monotonic() + _INTERVAL_S
        members, living, tasks = [], 0, 0
        for member in self._tree.members():
            members.append(member)
            if (living := living + (not member.zombie)) > self._processes:
                return f"it ran more than {self._processes} processes"
            if (tasks := tasks + member.threads) > _TASKS_PER_PROCESS * self._processes:
                return f"it had more than {_TASKS_PER_PROCESS * self._processes} threads and unreaped processes"
        if self._memory_exceeded(members):
            return f"it used more than {_mib(self._memory_bytes)} of memory"
        if self.scratch_exceeded():
            return f"it wrote more than {_mib(self._scratch_bytes)} to its scratch folder"
        return None

    def _memory_exceeded(self, members: list[Member]) -> bool:
        if sum(member.resident_bytes for member in members) <= self._memory_bytes:
            return False
        # Forked processes share pages. Counting each page once is slow, so it is done only now.
        shares = (proc_field(f"{each.pid}/smaps_rollup", b"Pss") << 10 for each in members)
        return sum(shares) > self._memory_bytes

    def scratch_exceeded(self) -> bool:
        """Walks the folders only if their file system has changed enough to matter: the oracle can see a walk."""
        used = self._used_on_disk()
        self._scratch_at_most += abs(used - self._disk_used)  # what others free may hide what the subject wrote
        self._disk_used = used
        if self._scratch_at_most > self._scratch_bytes:
            self._scratch_at_most = self._count_scratch()
            self.walked_at = time.monotonic()
        return self._scratch_at_most > self._scratch_bytes

    def _used_on_disk(self) -> int:
        try:
            disk = os.statvfs(self._folders[0])
        except FileNotFoundError:  # only an unconfined subject can do that
            return 0
        return (disk.f_blocks - disk.f_bfree) * disk.f_frsize + (disk.f_files - disk.f_ffree) * _ENTRY_BYTES

    def _count_scratch(self) -> int:
        unlinked = (file for file in self._tree.open_files() if stat.S_ISREG(file.st_mode) and not file.st_nlink)
        sizes = {(file.st_dev, file.st_ino): file.st_blocks * 512 for file in unlinked}
        pending = list(self._folders)
        while pending:
            with suppress(OSError), os.scandir(pending.pop()) as entries:
                for entry in entries:
                    with suppress(OSError):
                        file = entry.stat(follow_symlinks=False)
                        sizes[file.st_dev, file.st_ino] = max(file.st_blocks * 512, _ENTRY_BYTES)
                        if stat.S_ISDIR(file.st_mode) and not self._is_hosts(entry.path):
                            pending.append(entry.path)
        return sum(sizes.values())

    def _is_hosts(self, folder: str) -> bool:
        return folder in self._holes or bool(os.statvfs(folder).f_flag & os.ST_RDONLY)
