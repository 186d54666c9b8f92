"""The cases of `--quick`: few, yet among them one that catches each faulty handler."""

from collections.abc import Sequence
from pathlib import Path

from handlercheck.schedule import Job

from .catalog import cases_for

TABLE = Path(__file__).with_name("quick.txt")


def witnesses() -> dict[str, list[str]]:
    """Each chosen case, and the faulty handlers that it was seen to catch."""
    lines = (line.split() for line in TABLE.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    return {case: faults for case, *faults in lines}


def thin_out(jobs: Sequence[Job]) -> list[Job]:
    """A team's own cases all stay, and so does one case of a contract that would otherwise have none."""
    chosen = witnesses()
    ours = {case.row for tool in {family.tool for family, _ in jobs} for case in cases_for(tool)}
    wanted = [case.id in chosen or case.row not in ours for _, case in jobs]
    covered = {(family, case.contract) for (family, case), keep in zip(jobs, wanted, strict=True) if keep}
    kept = []
    for (family, case), keep in zip(jobs, wanted, strict=True):
        if keep or (family, case.contract) not in covered:
            covered.add((family, case.contract))
            kept.append((family, case))
    return kept
