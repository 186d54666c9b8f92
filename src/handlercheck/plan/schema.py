"""The plan's JSON Schema, for editors."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from handlercheck.plan.model import Plan


def plan_schema() -> dict[str, Any]:
    return {"$schema": GenerateJsonSchema.schema_dialect, **Plan.model_json_schema()}
