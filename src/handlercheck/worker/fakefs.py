"""Calls a file handler on pyfakefs, for a full disk and for the path rules of other systems."""

import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

from handlercheck.worker.load import describe
from handlercheck.worker.opened import Answer, Opened
from handlercheck.worker.serve import Request, Worker
from handlercheck.worker.start import load_package
from handlercheck.worker.world import World


def play(worker: Worker, request: Request) -> Answer:
    """Patching leaves traces in every module, so it happens in a child that is thrown away."""
    if "pyfakefs" not in sys.modules:
        load_package(Path(request["package"]))
    import pyfakefs.fake_filesystem_unittest  # noqa: F401  (once, for all children)

    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(request["seconds"])
            sys.modules.pop("handlercheck.worker.tasks", None)  # the parent's event loop has no threads here
            with open(writer, "wb") as pipe:
                pipe.write(worker.pipe.encode(_patched(worker, request)))
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        line = pipe.readline()
    os.waitpid(child, 0)
    return json.loads(line) if line else {"unfit": "it gave no answer"}


def _patched(worker: Worker, request: Request) -> Answer:
    from pyfakefs.fake_filesystem_unittest import Patcher

    try:
        with Patcher() as patcher:
            control, *inputs = request["inputs"]
            proof = _round(worker, patcher.fs, request, control)
            if request["proof"] not in str(proof["files"]):
                answer = str(next(iter(proof["answer"].values())))
                return {"unfit": f"create made no file there, and answered {answer[-200:]!r}"}
            return {"rounds": [_round(worker, patcher.fs, request, each, request["free_bytes"]) for each in inputs]}
    except Exception as error:
        return {"unfit": describe(error).splitlines()[-1]}


def _round(worker: Worker, fs: Any, request: Request, payload: Any, free_bytes: int | None = None) -> Answer:
    """One call on a fresh disk, and the text of every file afterwards."""
    from pyfakefs.fake_filesystem import OSType

    fs.os = OSType(request["system"])  # also empties the disk
    facts = request["facts"]
    fs.create_dir(facts["evidence"])
    for key, text in request["files"].items():
        fs.create_file(os.path.normpath(os.path.join(facts["root"], key)), contents=text.encode())
    adapter = next(each for each in worker.adapters if each.tool == request["tool"])
    opened = Opened(adapter, World(worker.pipe, facts, worker.plan))
    if free_bytes is not None:
        fs.set_disk_usage(fs.get_disk_usage(facts["root"]).used + free_bytes, facts["root"])
    answer = opened.call(payload)
    files = {}
    for folder, _, names in os.walk(os.path.dirname(facts["root"])):
        for path in (os.path.join(folder, name) for name in names):
            key = os.path.relpath(path, facts["root"]).replace(os.sep, "/")
            files[key] = (fs.get_object(path).byte_contents or b"").decode(errors="replace")
    fs.set_disk_usage(2**40, facts["root"])
    opened.close()
    return {"answer": answer, "files": files}
