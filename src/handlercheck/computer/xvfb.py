"""A private X server that cannot outlive the suite."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from handlercheck.errors import Unusable

NUMBERS = range(1000, 50_000)  # far above those of desktops, VNC servers and SSH forwarding
ATTEMPTS = 3

# The shell stops the server when its own input ends, which the kernel sees to however the suite dies.
# Stopped by SIGTERM, the server removes its socket. Only the server keeps the pipe that announces it.
KEEPER = 'exec 3>&1 >/dev/null; "$@" -displayfd 3 & exec 3>&-; read -r _; kill $!; wait $!'

OPTIONS = (
    *("-nolisten", "tcp", "-noreset", "-nocursor", "-s", "0"),
    *("-extension", "GLX"),  # most of the start-up time
    *("-extension", "MIT-SHM"),  # a confined client has no shared memory in common with the server
)


@dataclass(frozen=True)
class Server:
    number: int

    @property
    def name(self) -> str:
        return f":{self.number}"

    @property
    def socket(self) -> Path:
        return Path(f"/tmp/.X11-unix/X{self.number}")

    @property
    def taken(self) -> bool:
        return os.path.lexists(self.socket) or os.path.lexists(f"/tmp/.X{self.number}-lock")


@contextmanager
def xvfb(size: tuple[int, int]) -> Iterator[Server]:
    """Run Xvfb on a display number that nothing else has. With `-displayfd` it writes no lock file."""
    program = shutil.which("Xvfb")
    if program is None:
        raise Unusable("computer use is tested on Xvfb, which is not installed; on Debian or Ubuntu: apt install xvfb")
    with tempfile.TemporaryFile() as log:
        for _ in range(ATTEMPTS):
            server = _free()
            command = ["/bin/sh", "-c", KEEPER, "sh", program, server.name, "-screen", "0", "{}x{}x24".format(*size)]
            with subprocess.Popen(
                [*command, *OPTIONS], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, start_new_session=True
            ) as keeper:
                assert keeper.stdout
                if keeper.stdout.readline():
                    yield server
                    return
        log.seek(0)
        raise Unusable(f"Xvfb would not start:\n{log.read().decode(errors='replace')[-600:].strip()}")


def _free() -> Server:
    while (server := Server(secrets.choice(NUMBERS))).taken:
        pass
    return server
