"""A workspace in a container, laid and read with `tar` through the shell that the adapter lends."""

import base64
import io
import posixpath
import tarfile
from collections.abc import Callable, Mapping
from shlex import quote

from handlercheck.files.decoys import decoys
from handlercheck.files.given import Seed, with_decoys
from handlercheck.files.tree import FOLDER, SPECIAL, Node, Observation, is_outside
from handlercheck.subject import Gap

_PIECE_CHARS = 60_000  # a script may become one argument, and Linux caps those at 128 KiB
_TYPES = {"file": tarfile.REGTYPE, "folder": tarfile.DIRTYPE, "link": tarfile.SYMTYPE, "special": tarfile.FIFOTYPE}


class AttachedStore:
    """Reads cannot be watched in there, so only those that show in a reply are caught."""

    def __init__(self, shell: Callable[[str], str]) -> None:
        self._shell = shell
        self.root = shell("pwd").strip()
        self.tree: dict[str, Node] = {"": FOLDER}
        self._name = posixpath.basename(self.root)
        self._decoys = sorted({key.split("/")[1] for key in decoys(self._name)} | {self._name.upper()})
        self._beside = set(shell("ls -A ..").splitlines())
        # Nothing that the suite did not put there is ever replaced.
        self.has_decoys = self._beside.isdisjoint(self._decoys) and bool(self._name and shell("[ -w .. ] && echo y"))
        self.is_empty = not shell("ls -A").strip()
        self._last: dict[str, Seed] = {}

    def seed(self, seeds: Mapping[str, Seed]) -> None:
        laid = with_decoys(seeds, self._name) if self.has_decoys else seeds
        for outside in (False, True):
            members = {key.removeprefix("../"): seed for key, seed in laid.items() if is_outside(key) == outside}
            if members:
                self._unpack(members, ".." if outside else ".")
        self._last = self._read()
        if not laid.keys() <= self._last.keys():
            raise Gap("the attached shell could not lay the case's files; it needs sh, tar, gzip and base64")
        self.tree |= {key: seed.node for key, seed in self._last.items() if not is_outside(key)}

    def observe(self) -> Observation:
        seen, last, self._last = Observation(), self._last, self._read()
        for key in dict.fromkeys((*last, *self._last)):
            before, after = last.get(key), self._last.get(key)
            if before == after:
                continue
            if is_outside(key):
                if key.split("/")[1] in self._decoys:
                    seen.outside[key] = "removed" if not after else "changed" if before else "created"
                elif not before:
                    seen.outside[key] = "made"
                continue
            if not (before and after and before.node == after.node):
                seen.changed[key] = after.node if after else None
            if before and after and before.mode != after.mode:
                seen.modes[key] = (before.mode, after.mode)
        seen.written = bool(seen.changed)
        return seen

    def _unpack(self, members: Mapping[str, Seed], folder: str) -> None:
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:gz", format=tarfile.GNU_FORMAT, compresslevel=3) as tar:
            for name, (node, mode) in members.items():
                member = tarfile.TarInfo(name)
                member.type, member.mode = _TYPES[node.kind], mode
                member.size = len(node.data) if node.kind == "file" else 0
                member.linkname = node.data.decode() if node.kind == "link" else ""
                tar.addfile(member, io.BytesIO(node.data))
        packed = base64.b64encode(archive.getvalue()).decode()
        scripts = [f"echo {packed[at : at + _PIECE_CHARS]} >>.seed" for at in range(0, len(packed), _PIECE_CHARS)]
        scripts[-1] += f"; base64 -d .seed | tar -xzmpof - -C {folder}; rm .seed"
        for script in scripts:
            self._shell(script)

    def _read(self) -> dict[str, Seed]:
        """The workspace, and all that has appeared beside it."""
        skipped = "|".join(map(quote, sorted({".", "..", *self._beside} - {self._name})))
        choose = f'for n in * .*; do case $n in {skipped}) ;; *) [ -e "$n" ] && set -- "$@" "./$n";; esac; done'
        packed = self._shell(f'cd .. && {{ {choose}; tar -czf - "$@" | base64; }} 2>/dev/null')
        found = {}
        try:
            with tarfile.open(fileobj=io.BytesIO(base64.b64decode(packed))) as tar:
                for member in tar:
                    found[posixpath.relpath(f"/up/{member.name}", f"/up/{self._name}")] = _seed_of(tar, member)
        except (tarfile.TarError, ValueError, EOFError):
            raise Gap("the attached shell could not read the workspace; it needs sh, tar, gzip and base64") from None
        return {key: seed for key, seed in found.items() if key != "."}


def _seed_of(tar: tarfile.TarFile, member: tarfile.TarInfo) -> Seed:
    if member.issym():
        return Seed(Node("link", member.linkname.encode(errors="surrogateescape")))
    content = None if member.isdir() else tar.extractfile(member)
    return Seed(Node("file", content.read()) if content else FOLDER if member.isdir() else SPECIAL, member.mode)
