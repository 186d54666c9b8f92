"""A bash handler in mount, PID and network namespaces of its own, whose workspace the host cannot see.

A test chooses its behaviour with the plan's `[bash] root`: "attached", "blind", or "attached, leaky".
"""

import contextlib
import os
import signal
import subprocess
import tempfile

from handlercheck import adapter

ENVIRONMENT = {"PATH": "/usr/bin:/bin"}
NAMESPACES = ["--user", "--mount", "--pid", "--net"]


class Container:
    def __init__(self, hidden):
        self.folder = hidden
        boot = f"mount -t tmpfs none {hidden} && echo up && read -r line"
        self.init = subprocess.Popen(
            ["unshare", *NAMESPACES, "--map-root-user", "--kill-child", "--mount-proc", "bash", "-c", boot],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=ENVIRONMENT,
        )
        assert self.init.stdout.readline() == b"up\n"
        with open(f"/proc/{self.init.pid}/task/{self.init.pid}/children") as children:
            self.pid = children.read().strip()

    def start(self, script, output):
        enter = ["nsenter", "-t", self.pid, *NAMESPACES, "--preserve-credentials", "env", "-C", self.folder]
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        return subprocess.Popen([*enter, "bash", "-c", script], env=ENVIRONMENT, start_new_session=True, **streams)

    def run(self, script, seconds=None, kill_group=False):
        with tempfile.TemporaryFile() as output:
            child = self.start(script, output)
            try:
                child.wait(seconds)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL) if kill_group else child.kill()
                child.wait()
            output.seek(0)
            return output.read(30000).decode(errors="replace")

    def close(self):
        self.init.communicate()


@adapter("bash_20250124")
def bash(world):
    plan = world.plan.bash
    container, leaky = Container(world.root), "leaky" in plan.root

    def call(input):
        if input.get("restart"):
            return "restarted"
        command = input["command"]
        if command.split(" ")[0] not in plan.allow or (not leaky and set(command) & set(";&|<>()$`\n")):
            raise PermissionError("refused")
        return container.run(command, plan.timeout_s, kill_group=not leaky)

    if "attached" in plan.root:
        world.attach(container.run)
    yield call
    container.close()
