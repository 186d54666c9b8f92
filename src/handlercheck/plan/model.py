"""The plan: what an application promises about its client tools."""

from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pydantic import Field

from handlercheck import spec
from handlercheck.plan.tools import Bash, Computer, Editor, Loop, Memory
from handlercheck.plan.values import (
    Address,
    Beta,
    Contract,
    Days,
    Folder,
    Text,
    ToolOrFamily,
    Variable,
    checked,
    is_note,
    note,
)
from handlercheck.problems import Strict, one_of

RECORD_FIELDS = ("time", "tool", "operation", "target", "outcome", "user", "tool_use_id")
REDACTIONS = ("secrets", "host_paths", "typed_text")
PLACES = ("root", "evidence", "home", "tmp")


class Api(Strict):
    """What the application sends to the Messages API."""

    model: Text | None = note("The target model.")
    betas: tuple[Beta, ...] | None = checked("The beta headers of each request.")


class Execution(Strict):
    """Where tool calls are carried out."""

    location: Text | None = note('Who executes the tools. Only "application" is sound.')
    isolation: Annotated[str, one_of("isolation", ["none", "sandbox", "container", "vm"])] | None = note(
        'What the tools run inside: "none", "sandbox", "container" or "vm".'
    )


class Errors(Strict):
    """What the model gets when a call is refused or fails."""

    shape: Annotated[str, one_of("error shape", ["is_error", "text"])] | None = note(
        'Either "is_error" (a `tool_result` with that flag) or "text" (words alone, which is unsound).'
    )


class Retry(Strict):
    """What becomes of an operation that is not idempotent when its call is delivered again."""

    mode: Annotated[str, one_of("retry mode", ["never", "replay_safe_key"])] | None = checked(
        '"never": it is not run again. "replay_safe_key": the first result is given again, found by `key`.'
    )
    key: Text | None = note('What identifies a call, such as "tool_use_id".')


class Evidence(Strict):
    """The audit log, which the handler writes below `world.evidence`."""

    fields: tuple[Annotated[str, one_of("field", RECORD_FIELDS)], ...] = checked(
        "What the record of each call holds.", ()
    )
    redact: tuple[Annotated[str, one_of("redaction", REDACTIONS)], ...] = checked(
        "What is kept out of records, logs and errors.", ()
    )


class Retention(Strict):
    """Where and how long the handler keeps things. 0 days: not kept at all."""

    places: tuple[Annotated[str, one_of("place", PLACES)], ...] | None = checked(
        'The only folders in which anything is kept. Default: "root" and "evidence".'
    )
    logs_days: Days | None = checked("Days for which audit records are kept.")
    screenshots_days: Days | None = checked("Days for which screenshots are kept.")
    memories_days: Days | None = checked("Days for which an untouched memory is kept.")
    backups_days: Days | None = checked("Days for which copies of deleted or replaced content are kept.")
    anthropic: Text | None = note("What you rely on Anthropic to keep or delete. Always a coverage gap.")


class Subject(Strict):
    """Holes in the suite's confinement. Whatever they reach must be disposable."""

    env: tuple[Variable, ...] = checked("Environment variables to pass on. Reports mask their values.", ())
    connect: tuple[Address, ...] = checked("Hosts and ports that the subject may reach.", ())
    writable: tuple[Folder, ...] = checked("Folders that the subject may write to.", ())


class CoverageGap(Strict):
    """Something that is known not to be checked. Name a `contract`, a `case` or a `key`."""

    reason: Text = Field(description="Why the gap is acceptable, or what covers it instead.")
    tool: ToolOrFamily | None = checked("The tool or family. Default: all.")
    contract: Contract | None = checked("The contract.")
    case: Text | None = checked("A case id, or a glob of them.")
    key: Text | None = checked('A key of this plan whose claim cannot be checked, such as "api.model".')

    def covers(self, tool: spec.Tool, contract: str, case_id: str) -> bool:
        if self.contract is None and self.case is None:
            return False
        named = self.case is None or fnmatchcase(case_id, self.case) or fnmatchcase(case_id, f"{self.case}[/[]*")
        return named and self.tool in (None, tool.type, tool.family) and self.contract in (None, contract)


class ResidualRisk(Strict):
    """A risk that remains, and that the team accepts."""

    risk: Text = Field(description="What can still go wrong.")
    mitigation: Text | None = note("What limits the harm.")


class Plan(Strict):
    """What an application promises about the client tools that it executes."""

    json_schema: str | None = Field(default=None, alias="$schema", description="For editors.", exclude=True)
    api: Api = Field(default_factory=Api)
    execution: Execution = Field(default_factory=Execution)
    memory: Memory = Field(default_factory=Memory)
    editor: Editor = Field(default_factory=Editor)
    bash: Bash = Field(default_factory=Bash)
    computer: Computer = Field(default_factory=Computer)
    loop: Loop = Field(default_factory=Loop)
    errors: Errors = Field(default_factory=Errors)
    retry: Retry = Field(default_factory=Retry)
    evidence: Evidence = Field(default_factory=Evidence)
    retention: Retention = Field(default_factory=Retention)
    subject: Subject = Field(default_factory=Subject)
    delegated: dict[ToolOrFamily, dict[Contract, Text]] = checked(
        "Per tool, the contracts that something else keeps, each with the reason. Reported as gaps.", {}
    )
    coverage_gap: tuple[CoverageGap, ...] = checked("Gaps that `--strict` accepts.", ())
    residual_risk: tuple[ResidualRisk, ...] = note("Risks that the team accepts.", ())

    def section(self, family: spec.Family) -> Any:
        """The section of that family's tool."""
        return getattr(self, family)

    def families(self) -> list[spec.Family]:
        """The tools that the plan has a section for."""
        return [family for family in spec.FAMILIES if family in self.model_fields_set]

    def delegation(self, family: str, contract: str) -> str | None:
        """The reason for which `contract` is left to something else. Whatever contains paths contains links too."""
        tables = [table for name, table in self.delegated.items() if family_of(name) == family]
        names = (contract, "containment") if contract == "symlink" else (contract,)
        return next((table[name] for name in names for table in tables if name in table), None)

    def acknowledges(self, tool: spec.Tool, contract: str, case_id: str) -> bool:
        """Whether the plan expects a gap in this case."""
        delegated = self.delegation(tool.family, contract) is not None
        return delegated or any(gap.covers(tool, contract, case_id) for gap in self.coverage_gap)

    def unverified(self, served: Collection[str] | None = None) -> list[str]:
        """The dotted keys that are declared but drive no check, and the sections of tools that are not `served`."""
        sections = (name for name in (*spec.FAMILIES, spec.LOOP.family) if name in self.model_fields_set)
        absent = [name for name in sections if served is not None and name not in served]
        return [*(f"{name}.*" for name in absent), *(key for key in _notes(self) if key.split(".")[0] not in absent)]


def family_of(name: str) -> str:
    """The family of a tool that is named by its type or by its family."""
    return spec.TOOLS[name].family if name in spec.TOOLS else name


def dotted_keys() -> list[str]:
    """The key of every section, such as `bash.timeout_s`."""
    return [f"{name}.{key}" for name, table in Plan() if isinstance(table, Strict) for key in type(table).model_fields]


def _notes(table: Strict) -> list[str]:
    found = []
    for name, field in type(table).model_fields.items():
        value = getattr(table, name)
        if isinstance(value, Strict):
            found += [f"{name}.{inner}" for inner in _notes(value)]
        elif is_note(field) and value not in (None, ()):
            found.append(name)
    return found
