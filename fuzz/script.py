"""What the fuzzer generates: a table row, with a note on each step of what it is after."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from handlercheck.case import Case
from handlercheck.spec import Tool


class Step(NamedTuple):
    """`tags` are the operation, its target, and whatever else is unusual about the step."""

    row: Mapping[str, Any]  # as in a table: the tool's `input`, and the family's other keys
    aim: str  # the contract that the step puts to the test
    tags: tuple[str, ...]

    @property
    def kind(self) -> tuple[str, ...]:
        """Few enough to be counted. Later tags are the grammar's own notes."""
        return self.tags[:3]

    def with_fields(self, **fields: Any) -> "Step":
        return self._replace(row={**self.row, "input": {**self.row["input"], **fields}})


@dataclass(frozen=True)
class Script:
    given: Mapping[str, Any]
    steps: Sequence[Step]

    def up_to(self, count: int) -> "Script":
        return Script(self.given, self.steps[:count])

    def case(self, tool: Tool, contract: str = "") -> Case:
        contract = contract or self.steps[-1].aim
        name, rows = f"{contract}/fuzz", [step.row for step in self.steps]
        return Case(name, name, "Generated calls.", contract, [tool.type], given=self.given, steps=rows)

    def as_data(self) -> dict[str, Any]:
        return {"given": self.given, "steps": [list(step) for step in self.steps]}

    @classmethod
    def from_data(cls, data: Any) -> "Script":
        steps = [Step(dict(row), str(aim), tuple(map(str, tags))) for row, aim, tags in data["steps"]]
        return cls(dict(data["given"]), steps)
