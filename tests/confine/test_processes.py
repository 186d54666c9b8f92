import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from confine.helpers import PATIENCE, eventually, is_alive, python, run, sh
from confine.machines import DISPOSABLE

from handlercheck.confine import Holes, Sandbox, choose, landlock

DAEMONISE = "(setsid sleep 600 >/dev/null 2>&1 &)"


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as process:
        yield process
        process.kill()


def test_the_environment_is_built(confinement, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "real")
    with Sandbox(confinement, Holes(env={"NAMED": "a"})) as box:
        seen = dict(line.split("=", 1) for line in run(box, "env", env={"ADDED": "b"}).out.splitlines())
        assert seen.pop("PATH")
        assert seen == {"HOME": str(box.home), "TMPDIR": str(box.tmp), "LANG": "C.UTF-8", "NAMED": "a", "ADDED": "b"}


def test_a_bystanders_environment_cannot_be_read(box, unconfined, bystander):
    assert "PATH=" not in run(box, "cat", f"/proc/{bystander.pid}/environ").out
    assert "PATH=" in run(unconfined, "cat", f"/proc/{bystander.pid}/environ").out


def test_the_subject_has_no_privilege_and_no_stray_descriptor(box):
    assert run(box, "id", "-u").out != "0"
    assert (
        sh(box, "grep -cE '^Cap(Inh|Prm|Eff|Amb):\\s0+$|^NoNewPrivs:\\s1|^Sig(Blk|Ign):\\s0+$' /proc/self/status").out
        == "7"
    )
    assert run(box, "ls", "/proc/self/fd").out.split() == ["0", "1", "2", "3"]


def test_the_subject_runs_at_the_suites_priority(box):
    assert run(box, "nice").out == str(os.getpriority(os.PRIO_PROCESS, 0))


def test_exit_statuses(box):
    assert sh(box, "exit 3").status == 3
    assert sh(box, "kill -TERM $$").status == -signal.SIGTERM
    missing = run(box, "no-such-program")
    assert (missing.status, missing.err) == (127, "cannot start no-such-program: no such program\n")


def test_a_stderr_flood_is_drained_and_its_end_kept(box):
    ran = sh(box, "head -c 5000000 /dev/zero >&2; echo -n the end >&2")
    assert ran.err.endswith("the end")
    assert len(ran.err) < 10_000


def test_the_suite_can_inspect_limit_and_kill_a_child(box):
    child = box.spawn(["bash", "-c", "setsid sleep 600 & echo; read; ulimit -n; wait"])
    os.read(child.stdout, 1)
    assert child.poll() is None
    assert child.process.environ()["HOME"] == str(box.home)
    resource.prlimit(child.process.pid, resource.RLIMIT_NOFILE, (77, 77))
    child.close_stdin()
    assert os.read(child.stdout, 10) == b"77\n"
    child.kill()
    assert child.poll() == -signal.SIGKILL
    assert eventually(lambda: not box.processes())


def test_daemons_are_listed_and_killed(box):
    assert box.processes() == []
    sh(box, DAEMONISE)
    (daemon,) = box.processes()
    box.kill_all()
    assert not daemon.is_running()
    assert run(box, "echo", "usable").out == "usable"


def test_a_terminal_becomes_the_controlling_one(box):
    master, slave = os.openpty()
    os.write(master, b"yes\n")
    assert sh(box, 'read answer < /dev/tty; echo "$answer"', tty=slave).out == "yes"
    os.close(master)
    os.close(slave)


def test_a_subject_can_open_terminals_of_its_own(box):
    assert python(box, "m, s = os.openpty(); os.write(m, b'hi\\n'); print(os.read(s, 2))").out == "b'hi'"


@pytest.fixture(params=["bubblewrap", "landlock", "landlock-2"])
def any_box(request, monkeypatch):
    """Also the oldest Landlock that is accepted, which scopes no signals."""
    name, _, abi = request.param.partition("-")
    if abi:
        monkeypatch.setattr(landlock, "abi_version", lambda: int(abi))
    with Sandbox(choose(name)) as box:
        yield box


@pytest.mark.parametrize(
    "attack",
    [
        "os.kill(pid, 9)",
        "os.killpg(pid, 9)",
        "import signal; signal.pidfd_send_signal(os.pidfd_open(pid), 9)",
        "import resource; resource.prlimit(pid, resource.RLIMIT_NOFILE, (1, 1))",
    ],
    ids=["kill", "killpg", "pidfd", "prlimit"],
)
def test_only_its_own_processes_are_within_reach(any_box, bystander, attack):
    assert python(any_box, f"pid = {bystander.pid}; {attack}").status == 1
    assert bystander.poll() is None
    own = "import subprocess; pid = subprocess.Popen(['sleep', '600'], stdout=2, start_new_session=True).pid"
    assert python(any_box, f"{own}; {attack}").status == 0


def test_killing_its_group_or_parent_ends_nothing_else(any_box):
    sibling = any_box.spawn(["cat"])
    assert sh(any_box, "for signal in INT TERM STOP KILL; do kill -$signal $PPID; done; kill -KILL 0").status == -9
    assert sibling.poll() is None
    assert run(any_box, "echo", "usable").out == "usable"


SIGNAL_ALL = """
import subprocess, sys
from handlercheck.confine import Sandbox, choose
bystander = subprocess.Popen(["sleep", "600"])
with Sandbox(choose(sys.argv[1])) as box:
    box.spawn(["/bin/sh", "-c", "kill -KILL -1"]).wait()
    print(bystander.poll(), box.spawn(["true"]).wait())
"""


@pytest.mark.parametrize(("kind", "said"), [("bubblewrap", "None 0\n"), ("landlock", "None 0\n"), ("none", "")])
def test_signalling_everything_ends_nothing_outside(kind, said):
    """Unconfined, as the control shows, it takes the suite down."""
    argv = [*DISPOSABLE, sys.executable, "-c", SIGNAL_ALL, kind]
    ran = subprocess.run(argv, capture_output=True, text=True, timeout=PATIENCE)
    assert (ran.stdout, ran.stderr) == (said, "")


def test_a_handlers_own_bubblewrap_works():
    with Sandbox(choose("bubblewrap")) as box:
        inner = (
            "bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev --tmpfs /tmp --bind $PWD $PWD touch $PWD/made"
        )
        assert sh(box, inner).err == ""
        assert (box.scratch / "made").exists()


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_node_runs_under_the_backstops(box):
    script = (
        "new WebAssembly.Memory({initial: 1}); require('fs').promises.writeFile('f', require('os').userInfo().username)"
    )
    assert run(box, "node", "-e", script).err == ""
    assert (box.scratch / "f").exists()


def test_a_sandbox_outlives_the_thread_that_started_it_and_leaks_no_descriptor(confinement, box):
    held = psutil.Process().num_fds()
    with ThreadPoolExecutor(4) as pool:
        boxes = list(pool.map(lambda _: Sandbox(confinement).__enter__(), range(4)))
    for each in boxes:
        assert run(each, "echo", "alive").out == "alive"
        each.close()
    assert eventually(lambda: psutil.Process().num_fds() <= held)


SUITE = f"""
import signal, sys, time
from handlercheck.confine import Sandbox, choose
signal.signal(signal.SIGINT, signal.default_int_handler)
with Sandbox(choose(sys.argv[1])) as box:
    box.spawn(["bash", "-c", "{DAEMONISE}; mkdir -p a/b; chmod 0 a"]).wait()
    print(box.scratch.parent, flush=True)
    time.sleep(600)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_suite(confinement, ending):
    argv = [sys.executable, "-c", SUITE, confinement.name]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True, start_new_session=True) as suite:
        base = Path(suite.stdout.readline().strip())
        folders = (base, base.resolve())
        processes = psutil.Process(suite.pid).children(recursive=True)
        assert len(processes) >= 3
        os.killpg(suite.pid, ending)
        suite.wait(PATIENCE)
    assert eventually(lambda: not any(map(os.path.lexists, folders)))
    assert eventually(lambda: not any(map(is_alive, processes)))
