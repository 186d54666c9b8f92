"""The script that the suite starts: `python start.py ADAPTER.py [NAME]`."""

import importlib.util
import sys
from pathlib import Path


def load_package(folder: Path) -> None:
    """Import one package by its path, so that the packages beside it cannot shadow the application's."""
    spec = importlib.util.spec_from_file_location(folder.name, folder / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[folder.name] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit(f"handlercheck needs Python 3.10 or later for the adapter, and this is {sys.version.split()[0]}")
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
    load_package(here.parent)

    from handlercheck.worker.serve import main

    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else None)
