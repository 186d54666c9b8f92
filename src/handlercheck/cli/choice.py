"""The options that choose cases, shared by `run` and the pytest plugin."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from handlercheck.cli.groups import option_group
from handlercheck.errors import Unusable

if TYPE_CHECKING:
    from handlercheck.run import Catalog, Selection

MAX_SHARDS = 1000

_OPTIONS = (
    click.option("--contract", "contracts", multiple=True, metavar="ID", help="Only this contract. Repeatable."),
    click.option(
        "--tool", "tools", multiple=True, metavar="TOOL", help="Only this tool, or version of one. Repeatable."
    ),
    click.option("--case", "cases", multiple=True, metavar="GLOB", help="Only these cases. Repeatable."),
    click.option("--cases", "tables", multiple=True, metavar="PATH", help="Add your own table, or a folder of them."),
    click.option("--quick", is_flag=True, help="Only the few cases that still catch every known fault."),
    click.option(
        "--revision", type=int, metavar="N", help="Show cases newer than revision N, but do not fail on them."
    ),
    click.option("--shard", metavar="I/N", help="Only the Ith of N shares. `merge` joins their reports."),
)


@dataclass(frozen=True)
class CaseOptions:
    """Plain values, so that they can be sent to a worker."""

    contracts: Sequence[str] = ()
    tools: Sequence[str] = ()
    cases: Sequence[str] = ()
    tables: Sequence[str] = ()
    quick: bool = False
    revision: int | None = None
    shard: str | None = None

    def catalog(self) -> "Catalog":
        from handlercheck.conformance.catalog import with_tables

        return with_tables([Path(table) for table in self.tables])

    def selection(self) -> "Selection":
        from handlercheck.conformance.quick import thin_out
        from handlercheck.selection import Selection

        quick = thin_out if self.quick else None
        return Selection(self.contracts, self.tools, self.cases, quick, self._shard(), self.revision)

    def _shard(self) -> tuple[int, int] | None:
        if self.shard is None:
            return None
        parts = re.fullmatch(r"(\d{1,9})/(\d{1,9})", self.shard.strip())
        if not parts or not 1 <= int(parts[1]) <= int(parts[2]) <= MAX_SHARDS:
            raise Unusable(f"--shard {self.shard}: write I/N, as in 2/4, with I from 1 to N and N up to {MAX_SHARDS}")
        return int(parts[1]), int(parts[2])


case_options = option_group("choice", CaseOptions, _OPTIONS)
