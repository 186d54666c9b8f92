"""Command prefixes that stand in for other machines and users."""

import os
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
# The kernel refuses a new user namespace, as a hardened host or a container does.
NO_USER_NAMESPACES = ["bwrap", "--unshare-user", "--disable-userns", "--dev-bind", "/", "/", "--"]
# A machine that a test may wreck: nothing of the real one can be written to or signalled.
DISPOSABLE = [
    *("bwrap", "--unshare-all", "--unshare-user", "--uid", "65534", "--ro-bind", "/", "/", "--dev", "/dev"),
    *("--tmpfs", "/run", "--bind", "/proc", "/run/proc", "--tmpfs", "/run"),  # lets bubblewrap nest under root
    *("--proc", "/proc", "--tmpfs", "/var/tmp", "--setenv", "TMPDIR", "/var/tmp", "--die-with-parent", "--"),
]


def as_ordinary_user():
    """For root. Folders that are closed to others, such as /root, are opened in a private mount namespace."""
    needed = [path.resolve() for path in (REPOSITORY, Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable))]
    argv = ["bwrap", "--dev-bind", "/", "/"]
    for folder in sorted({parent for path in needed for parent in (path, *path.parents) if parent.is_dir()}):
        if not folder.stat().st_mode & os.X_OK:
            argv += ["--tmpfs", folder]
            for entry in folder.iterdir():
                argv += ["--ro-bind-try", entry, entry]
    drop = ["setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups", "--inh-caps=-all"]
    return [*argv, "--", *drop, "env", "-u", "TMPDIR", "HOME=/nonexistent", "USER=nobody", "LOGNAME=nobody"]
