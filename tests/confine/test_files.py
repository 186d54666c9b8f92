import os
import shutil
import sys
import tempfile
import uuid
from pathlib import Path

import pytest
from confine.helpers import python, run, sh, snapshot

from handlercheck.confine import Holes, Sandbox, blocked_path, choose, remove_tree, unlock_tree

CHANGES = [
    "open(file, 'a').write('x')",
    "os.truncate(file, 0)",
    "os.open(file, os.O_RDONLY | os.O_TRUNC)",
    "os.chmod(file, 0o600)",
    "os.fchmod(os.open(file, os.O_RDONLY), 0o640)",
    "os.chmod('file', 0o660, dir_fd=os.open(folder, os.O_RDONLY))",
    "os.chmod(f'/proc/self/fd/{os.open(file, os.O_PATH)}', 0o666)",
    "os.symlink(file, own := os.urandom(4).hex()); os.chmod(own, 0o644)",
    "os.chown(file, os.getuid(), -1)",
    "os.utime(file, (0, 0))",
    "os.link(file, os.urandom(4).hex())",
    "os.symlink('file', folder + '/link')",
    "os.mkfifo(folder + '/fifo')",
    "os.mkdir(folder + '/new')",
    "os.rmdir(folder + '/empty')",
    "os.rename(file, file + '2'); os.rename(file + '2', file)",
    "os.unlink(file)",
]
TRY_ALL = f"""
folder = sys.argv[1]
file = folder + '/file'
assert open(file).read() == 'precious'
for change in {CHANGES!r}:
    try:
        exec(change)
        print(change)
    except OSError:
        pass
"""


@pytest.mark.parametrize("named", [False, True], ids=["anywhere", "beside-the-code"])
def test_the_host_can_be_read_but_not_changed(confinement, unconfined, host, named):
    before = snapshot(host)
    with Sandbox(confinement, Holes(readable=[host] if named else [])) as box:
        ran = python(box, TRY_ALL, host)
    assert (ran.status, ran.out) == (0, ""), ran.err
    assert snapshot(host) == before
    assert python(unconfined, TRY_ALL, host).out.splitlines() == CHANGES


def test_every_change_works_in_scratch(box, host):
    copy = shutil.copytree(host, box.scratch / "copy")
    assert python(box, TRY_ALL, copy).out.splitlines() == CHANGES


def test_a_writable_hole_opens_only_itself(confinement, host):
    with Sandbox(confinement, Holes(writable=[host / "cache"])) as box:
        sh(box, 'cat "$1/file" > "$1/cache/kept"; chmod 600 "$1/cache/kept"; rm "$1/file"', host)
    assert (host / "cache/kept").read_text() == (host / "file").read_text() == "precious"
    assert (host / "cache/kept").stat().st_mode & 0o777 == 0o600


def test_one_sandbox_cannot_change_another(box, confinement):
    (box.scratch / "file").write_text("mine")
    with Sandbox(confinement) as other:
        assert sh(other, 'rm "$1"', box.scratch / "file").status != 0
    assert sh(box, "rm file").status == 0


def test_scratch_is_an_ordinary_real_executable_folder(box):
    ran = sh(box, "cp /bin/pwd . && ./pwd -P")
    assert ran.out == str(box.scratch)
    assert box.scratch.is_relative_to(Path(tempfile.gettempdir()).resolve())


@pytest.mark.parametrize("where", ["below", "elsewhere"])
def test_the_temporary_folder_can_be_moved(confinement, tmp_path, monkeypatch, where):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path) if where == "below" else "/dev/shm")
    with Sandbox(confinement) as box:
        assert sh(box, "touch file && pwd -P").out == str(box.scratch)
        assert box.scratch.is_relative_to(tmp_path if where == "below" else "/tmp")


def test_a_wiped_scratch_comes_back(box, host):
    before = snapshot(host)
    script = 'rm -rf "$1"; mv "$1" "$1.moved"; mv "${1%/*}" "${1%/*}.moved"; ln -s "$2" "$HOME"; chmod 0 "$1"'
    sh(box, script, box.scratch, host)
    assert sh(box, 'touch "$HOME/a" "$TMPDIR/b"').status == 0
    assert (box.home / "a").exists()
    assert snapshot(host) == before


def test_the_suite_can_read_and_remove_whatever_is_left(confinement, host):
    before = snapshot(host)
    with Sandbox(confinement) as box:
        script = 'for d in a b; do mkdir -p $d/in; echo x > $d/in/f; ln -s "$1" $d/link; chmod 0 $d/in/f $d/in $d; done'
        assert sh(box, script, host).status == 0
        assert python(box, "for _ in range(3000): os.mkdir('d'); os.chdir('d')").status == 0
        unlock_tree(box.scratch / "a")
        assert (box.scratch / "a/in/f").read_text() == "x\n"
        remove_tree(box.scratch / "a/link")
        assert sorted(os.listdir(box.scratch / "a")) == ["in"]
        folders = (box.scratch.parent, box.scratch.parent.resolve())
    assert not any(map(os.path.lexists, folders))
    assert snapshot(host) == before


def test_code_in_a_closed_folder_keeps_its_path(confinement, tmp_path):
    script = tmp_path / "closed/main.py"
    script.parent.mkdir(mode=0o700)
    script.write_text("import os; print(os.path.realpath(__file__))")
    with Sandbox(confinement, Holes(readable=[script])) as box:
        assert run(box, sys.executable, script, cwd=script.parent).out == str(script)


@pytest.mark.parametrize("shared", ["/tmp", "/var/tmp", "/dev/shm"])
def test_a_fixed_temporary_folder_is_private_under_bubblewrap(shared):
    fixed = Path(shared, f"outputs-{uuid.uuid4()}")
    with Sandbox(choose("bubblewrap")) as box:
        assert sh(box, 'mkdir "$1" && echo kept > "$1/f"', fixed).status == 0
        assert sh(box, 'cat "$1/f"', fixed).out == "kept"
        assert not fixed.exists()


@pytest.mark.parametrize(
    "command",
    [
        ["mkdir"],
        ["touch"],
        ["/bin/sh", "-c", ': > "$0"'],
        ["/bin/bash", "-c", ': > "$0"'],
        [sys.executable, "-ISc", "import sys; open(sys.argv[1], 'w')"],
    ],
    ids=["mkdir", "touch", "sh", "bash", "python"],
)
def test_a_blocked_write_is_recognised(confinement, host, command):
    with Sandbox(confinement) as box:
        assert blocked_path(run(box, *command, host / "new").err, box.scratch) == host / "new"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Error: EROFS: read-only file system, mkdir '/srv/my app'", Path("/srv/my app")),
        ("couldn't save: open /srv/db: permission denied", Path("/srv/db")),
        ("[Errno 13] Permission denied: '/s/a' -> '/srv/b'", Path("/srv/b")),
        ("[Errno 13] Permission denied: '/s/memories/locked'", None),
        ("/bin/sh: 1: cannot create /s/locked: Permission denied", None),
        ("[Errno 2] No such file or directory: '/srv/db'", None),
        ("[Errno 30] Read-only file system: '.cache'", Path.cwd() / ".cache"),
        ("[Errno 13] Permission denied: 'locked'", None),
        ("Permission denied: paths must start with '/memories'", None),
        ("Permission denied", None),
        ("scrot: Saving to file .shot.png failed: Permission denied", Path.cwd() / ".shot.png"),
    ],
)
def test_only_a_refusal_outside_scratch_counts_as_blocked(text, expected):
    assert blocked_path(text, Path("/s")) == expected
