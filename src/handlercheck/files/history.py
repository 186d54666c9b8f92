"""What `undo_edit` would bring back."""

from collections.abc import Iterable

from handlercheck.files.tree import Effect, Tree


class History:
    """The docs promise only that the last edit is undone. Handlers differ on going further, and on undoing a create."""

    def __init__(self) -> None:
        self.before_last_edit: dict[str, bytes] = {}
        self.touched: set[str] = set()  # where any answer to an undo may be right, but for the above

    def note(self, command: str, changes: Effect, before: Tree) -> None:
        self.doubt(changes)
        if command in ("str_replace", "insert"):
            self.before_last_edit |= {key: before[key].data for key in changes if key in before}

    def doubt(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.touched.add(key)
            self.before_last_edit.pop(key, None)
