"""Work on other processes and hosts, named as pytest-xdist names them and reached through its execnet."""

import importlib
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click

from handlercheck import __version__
from handlercheck.errors import Unusable

MAX_WORKERS = 256

_FAREWELL_SECONDS = 5.0
_SERVE = """
try:
    from handlercheck.cli.workers import serve
except ImportError as error:
    channel.send({"unusable": f"{error}. Install handlercheck there, or name its interpreter with //python=PATH"})
else:
    channel.send(serve(**channel.receive()))
"""

lanes_option = click.option("-n", "lanes", type=click.IntRange(1, 64), metavar="N", help="Run N cases at a time.")
workers_option = click.option(
    "--tx",
    multiple=True,
    metavar="SPEC",
    help="Share the work with a pytest-xdist worker: 2*popen, ssh=HOST//chdir=DIR or socket=HOST:PORT. Repeatable.",
)


def parse_workers(written: Sequence[str]) -> list[str]:
    """One spec for each worker."""
    specs: list[str] = []
    for each in written:
        parts = re.fullmatch(r"(?:([1-9]\d{0,8})\*)?((?:popen|ssh=.+?|socket=.+?:\d+)(?://.+)?)", each)
        if not parts:
            raise Unusable(
                f"--tx {each}: write [COUNT*]popen, ssh=HOST or socket=HOST:PORT, then //chdir=DIR if need be"
            )
        if len(specs) + (count := int(parts[1] or 1)) > MAX_WORKERS:
            raise Unusable(f"--tx names more than the limit of {MAX_WORKERS} workers")
        specs += [parts[2]] * count
    return specs


def on_workers(specs: Sequence[str], function: Callable[..., Any], arguments: Sequence[Mapping[str, Any]]) -> list[Any]:
    """Call a module-level function on every worker at once. Arguments and results are plain JSON values."""
    import execnet

    group = execnet.Group(execmodel="main_thread_only")
    call = {"version": __version__, "module": function.__module__, "name": function.__name__}
    channels, results = [], []
    spec = ""
    try:
        for spec, named in zip(specs, arguments, strict=True):
            channels.append((spec, group.makegateway(spec).remote_exec(_SERVE)))
            channels[-1][1].send(call | {"arguments": dict(named)})
        for spec, channel in channels:  # noqa: B007
            if "unusable" in (answer := channel.receive()):
                raise Unusable(answer["unusable"])
            results.append(answer["value"])
    except (Unusable, OSError, EOFError, ValueError, execnet.RemoteError, execnet.HostNotFound) as error:
        raise Unusable(f"worker {spec}: {str(error) or 'the connection was lost'}") from None
    finally:
        group.terminate(_FAREWELL_SECONDS)
    return results


def serve(version: str, module: str, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The worker's side of `on_workers`."""
    if version != __version__:
        return {"unusable": f"it has handlercheck {__version__}, and this side has {version}; install the same"}
    try:
        return {"value": getattr(importlib.import_module(module), name)(**arguments)}
    except Unusable as problem:
        return {"unusable": str(problem)}
