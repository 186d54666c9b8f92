"""Where a CI job can get the handlercheck that is installed here."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from handlercheck import __version__


def origin() -> str | Path | None:
    """A requirement for pip, a wheel on this machine, or None for a checkout that only this machine has."""
    try:
        recorded = metadata.distribution("handlercheck").read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        return None
    if recorded is None:
        return f"handlercheck=={__version__}"
    record = json.loads(recorded)
    url = urlsplit(record["url"])
    if url.scheme == "file":
        wheel = Path(url2pathname(url.path))
        return wheel if wheel.suffix == ".whl" and wheel.is_file() else None
    # The address goes into a file that is committed, so it must not carry a token.
    host = url.netloc if url.scheme == "ssh" and not url.password else url.netloc.rpartition("@")[2]
    address = url._replace(netloc=host, query="").geturl()
    vcs = record.get("vcs_info")
    return f"{vcs['vcs']}+{address}@{vcs['commit_id']}" if vcs else address
