"""Imports the adapter file as the application would import its own code."""

import importlib
import importlib.util
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from handlercheck.adapters import MARK, Adapter
from handlercheck.worker.start import load_package


class NoAdapter(Exception):
    """The file gave no adapter. The message says what to fix."""


def load_adapters(path: Path, name: str | None) -> list[Adapter]:
    """The adapters that the file defines or imports; with `name`, those of that one object."""
    try:
        members = vars(_import(path))
    except BaseException as error:
        raise NoAdapter(f"{path.name} could not be imported:\n{describe(error)}{_hint(error)}") from None
    if name is not None and name not in members:
        raise NoAdapter(f"{path.name} defines nothing named {name}")
    candidates = [members[name]] if name is not None else list(members.values())
    # Lazy proxies run code on any attribute look-up, so only functions and classes are asked for the mark.
    marked = {id(each): each for each in candidates if type(each) is type(_import) or issubclass(type(each), type)}
    adapters = [found for each in marked.values() for found in vars(each).get(MARK, ())]
    if not adapters:
        raise NoAdapter(
            f"{path.name} holds no adapter. Decorate a generator that yields the handler's callable:\n\n"
            '    from handlercheck import adapter\n\n    @adapter("memory_20250818")\n'
            "    def memory(world):\n        yield MyMemoryTool(world.root).call"
        )
    return adapters


def describe(error: BaseException) -> str:
    """The traceback, without the worker's own frames."""
    summary = traceback.TracebackException.from_exception(error)
    ours = (os.path.dirname(__file__), os.path.dirname(importlib.__file__), "<frozen ")
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(ours)]
    return "".join(summary.format()).rstrip()


def _import(path: Path) -> ModuleType:
    top = path.parent
    if not (top / "__init__.py").exists():
        # The adapter's own name must not hide the package that it wraps, as `anthropic.py` would.
        hides_a_package = importlib.util.find_spec(path.stem.partition(".")[0]) is not None
        place = len(sys.path) if hides_a_package else 0
        sys.path[place:place] = [str(top), os.getcwd()]
        spec = importlib.util.spec_from_file_location("handlercheck_adapter", path)
        assert spec is not None and spec.loader is not None
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
    while (top.parent / "__init__.py").exists():
        top = top.parent
    sys.path.insert(0, os.getcwd())
    if top.name != "handlercheck":
        sys.path.insert(0, str(top.parent))
        load_package(top)
    return importlib.import_module(".".join(path.with_suffix("").relative_to(top.parent).parts))


def _hint(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"\nThe adapter ran on {sys.executable}. Name the application's own interpreter with --python."
    return ""
