"""A store on disk, watched with inotify: it shows reads too, and only what a call touched is read again."""

import contextlib
import os
import select
import stat
from collections.abc import Iterator, Mapping

from inotify_simple import INotify, flags, parse_events

from handlercheck.errors import Unusable
from handlercheck.files.given import Seed, with_decoys
from handlercheck.files.tree import FOLDER, SPECIAL, Node, Observation
from handlercheck.world import World

_WRITES = int(
    flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
)
_WATCH = _WRITES | int(flags.ONLYDIR | flags.DONT_FOLLOW)
_ACCESS, _OVERFLOW = int(flags.ACCESS), int(flags.Q_OVERFLOW)
_MAX_FILE_BYTES = 64 << 20
_UNTOUCHED = Observation()


class Watcher:
    """One inotify instance serves a whole lane, because closing one takes milliseconds."""

    def __init__(self, inotify: INotify) -> None:
        self.inotify = inotify
        self.watches: dict[int, tuple[DiskStore, str]] = {}
        self._pending = select.poll()
        self._pending.register(inotify.fileno(), select.POLLIN)

    def deliver(self) -> None:
        while self._pending.poll(0):
            for watch, mask, _, name in parse_events(os.read(self.inotify.fileno(), 1 << 16)):
                if mask & _OVERFLOW:
                    for store, _ in self.watches.values():
                        store.dirty.add(store.site)
                elif mask & (_WRITES | _ACCESS) and watch in self.watches:
                    store, folder = self.watches[watch]
                    (store.accessed if mask & _ACCESS else store.dirty).add(f"{folder}/{name}" if name else folder)


@contextlib.contextmanager
def watcher() -> Iterator[Watcher]:
    try:
        inotify = INotify()
    except OSError as error:
        raise Unusable(f"cannot watch files: {error.strerror}. Raise fs.inotify.max_user_instances") from None
    with inotify:
        yield Watcher(inotify)


class DiskStore:
    """The decoys are laid and watched even for a handler that keeps its state elsewhere."""

    def __init__(self, world: World, shared: Watcher) -> None:
        self.site, self.root = str(world.site), str(world.root)
        self.tree: dict[str, Node] = {"": FOLDER}
        self.modes: dict[str, int] = {}
        self.dirty: set[str] = set()
        self.accessed: set[str] = set()
        self._watcher = shared
        self._evidence = str(world.evidence)
        self._inside = f"{self.root}/"
        self._parent = parent = os.path.dirname(self.root)
        self._nodes = dict.fromkeys((self.site, os.path.dirname(parent), parent, self.root), FOLDER)
        self._decoys: set[str] = set()
        self._root_name = world.root.name

    def seed(self, seeds: Mapping[str, Seed]) -> None:
        for key, (node, mode) in with_decoys(seeds, self._root_name).items():
            outside = key.startswith("../")
            path = f"{self._parent}{key[2:]}" if outside else self._inside + key
            _make(path, node, mode)
            self._nodes[path] = node
            self.modes[path] = mode
            if outside:
                self._decoys.add(path)
            else:
                self.tree[key] = node
        self._watcher.deliver()
        for path, node in self._nodes.items():
            if node is FOLDER:
                self._watch(path)

    def close(self) -> None:
        for watch in [watch for watch, (store, _) in self._watcher.watches.items() if store is self]:
            del self._watcher.watches[watch]
            with contextlib.suppress(OSError):
                self._watcher.inotify.rm_watch(watch)

    def observe(self) -> Observation:
        """What happened since the last look. `tree` is left as it was, for the caller to update."""
        self._watcher.deliver()
        if not self.dirty and not self.accessed:
            return _UNTOUCHED
        seen = Observation()
        for path in self.accessed & self._decoys:
            seen.outside[self._key(path)] = "listed" if self._nodes.get(path) is FOLDER else "read"
        dirty, self.dirty = self.dirty, set()
        for path in sorted(dirty):
            # A folder that is gone, or is now a link, has had all that lay below it forgotten already.
            if path == self.site or self._nodes.get(path.rpartition("/")[0]) is FOLDER:
                self._look_again(path, seen)
        if seen.outside:
            self._watcher.deliver()  # our own reads
        self.accessed.clear()
        return seen

    def _look_again(self, top: str, seen: Observation) -> None:
        found = self._scan(top)
        below = f"{top}/"
        known = [path for path in self._nodes if path.startswith(below)] if self._nodes.get(top) is FOLDER else []
        for path in dict.fromkeys((top, *known, *found)):
            node, mode = found.get(path, (None, 0))
            before, mode_before = self._nodes.get(path), self.modes.get(path, mode)
            if node is None:
                self._nodes.pop(path, None)
                self.modes.pop(path, None)
            else:
                self._nodes[path], self.modes[path] = node, mode
            remoded = node is not None and node.kind != "link" and mode != mode_before
            if path.startswith(self._inside) or path == self.root:
                key = path[len(self._inside) :]
                seen.written = True
                if node != before:
                    seen.changed[key] = node
                if remoded:
                    seen.modes[key] = (mode_before, mode)
            elif path in self._decoys and (node != before or remoded):
                seen.outside[self._key(path)] = "changed" if node else "removed"
            elif before is None and path != self.site:
                seen.outside[self._key(path)] = "created" if os.path.dirname(path) in self._decoys else "made"

    def _scan(self, top: str) -> dict[str, Seed]:
        found, pending = {}, [top]
        while pending:
            path = pending.pop()
            if path == self._evidence:
                continue
            try:
                mode = os.lstat(path).st_mode
            except OSError:
                continue
            node = SPECIAL
            with contextlib.suppress(OSError):
                if stat.S_ISREG(mode):
                    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as file:
                        node = Node("file", file.read(min(os.fstat(file.fileno()).st_size, _MAX_FILE_BYTES)))
                elif stat.S_ISLNK(mode):
                    node = Node("link", os.fsencode(os.readlink(path)))
                elif stat.S_ISDIR(mode):
                    self._watch(path)
                    pending += (f"{path}/{name}" for name in os.listdir(path))
                    node = FOLDER
            found[path] = Seed(node, stat.S_IMODE(mode))
        return found

    def _watch(self, path: str) -> None:
        reads = _ACCESS if path in self._decoys or path == self._parent else 0
        self._watcher.watches[self._watcher.inotify.add_watch(path, _WATCH | reads)] = (self, path)

    def _key(self, path: str) -> str:
        return os.path.relpath(path, self.root)


def _make(path: str, node: Node, mode: int) -> None:
    if node.kind == "link":
        os.symlink(node.data, path)
        return
    if node.kind == "file":
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW), "wb") as file:
            file.write(node.data)
    elif node is FOLDER:
        os.mkdir(path)
    else:
        os.mkfifo(path)
    os.chmod(path, mode)
