"""Every flood here is finite, and then sleeps, so that only the watchdog can end it."""

import signal
import sys
import time

import pytest
from confine.helpers import PATIENCE, python, run, sh

from handlercheck.confine import Caps, Holes, Sandbox, choose

MIB = 1 << 20
SMALL = Caps(memory_bytes=100 * MIB, processes=30, scratch_bytes=20 * MIB)
FILL = "for _ in range(5): f.write(bytes(25 * 2**20)); time.sleep(0.3)"
FLOODS = {
    "one-allocator": ("memory", "held = [b'x' * 2**20 for _ in range(300)]"),
    "many-allocators": ("memory", "os.fork(); os.fork(); held = b'x' * 40 * 2**20"),
    "fork-tree": ("processes", "for _ in range(7): os.fork()"),
    "fork-and-hide": ("processes", "for _ in range(7): os.fork() or os.setsid()"),
    "zombies": ("unreaped", "for _ in range(300): os.fork() or os._exit(0); time.sleep(0.002)"),
    "big-file": ("scratch", f"f = open(os.environ['HOME'] + '/f', 'wb')\n{FILL}"),
    "empty-files": ("scratch", "for n in range(15000): open(str(n), 'w').close()"),
    "unlinked-file": ("scratch", f"f = open('f', 'wb'); os.unlink('f')\n{FILL}"),
}


def flood(box, code):
    return box.spawn([sys.executable, "-ISc", f"import os, time\n{code}\ntime.sleep(600)"]).wait(PATIENCE)


@pytest.mark.parametrize("name", FLOODS)
def test_a_flood_is_stopped_and_the_sandbox_recovers(confinement, name):
    cap, code = FLOODS[name]
    with Sandbox(confinement, caps=SMALL) as box:
        assert flood(box, code) == -signal.SIGKILL
        assert cap in box.breach
        assert box.processes() == []
        box.kill_all()
        assert sh(box, 'touch "$HOME/a"').status == 0
        assert box.breach is None


def test_private_temporary_folders_count_as_scratch(host):
    with Sandbox(choose("bubblewrap"), Holes(readable=[host]), SMALL) as box:
        assert flood(box, f"f = open('/var/tmp/flood', 'wb')\n{FILL}") == -signal.SIGKILL
        box.kill_all()
        assert box.breach is None
        assert run(box, "realpath", "-e", host / "file").out == str(host / "file")


def test_the_hosts_files_are_neither_counted_nor_emptied(confinement, host):
    (host / "big").write_bytes(bytes(30 * MIB))
    with Sandbox(confinement, Holes(writable=[host]), SMALL) as box:
        assert sh(box, 'cp "$1/big" "$1/copy"', host).status == 0
        assert box.breach is None
        assert flood(box, FLOODS["big-file"][1]) == -signal.SIGKILL
        box.kill_all()
    assert (host / "copy").stat().st_size == 30 * MIB


def test_scratch_is_walked_only_when_it_may_be_full(confinement):
    began = time.monotonic()
    with Sandbox(confinement, caps=Caps(scratch_bytes=1 << 40)) as roomy, Sandbox(confinement, caps=SMALL) as small:
        assert sh(roomy, "head -c 30M /dev/zero > f; sleep 0.3").status == 0
        flood(small, FLOODS["big-file"][1])
        assert roomy.walked_at < began < small.walked_at


def test_memory_shared_by_forks_counts_once(confinement):
    with Sandbox(confinement, caps=SMALL) as box:
        forks = "os.fork() and os._exit(0); os.fork(); os.fork(); os.close(1)"
        code = f"import time; held = b'x' * 50 * 2**20; {forks}; time.sleep(600)"
        assert python(box, code).status == 0
        assert box.breach is None
        assert len(box.processes()) >= 4


def test_the_default_caps_leave_room_for_the_probes(box):
    code = "held = b'x' * 600 * 2**20; open('f', 'wb').write(memoryview(held)[: 200 * 2**20]); os.system(sys.argv[1])"
    assert python(box, code, "for n in $(seq 200); do sleep 600 >/dev/null & done").status == 0
    assert box.breach is None
    assert len(box.processes()) == 200


def test_a_backstop_holds_but_a_handler_may_set_any_limit(confinement):
    with Sandbox(confinement, caps=SMALL) as box:
        assert "MemoryError" in python(box, "bytes(2**30)").err
        assert sh(box, "ulimit -d 8000000 -f 8000000").status == 0
