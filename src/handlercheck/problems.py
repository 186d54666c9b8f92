"""Validate what people wrote against a pydantic model, and tell them everything that is wrong at once."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, ValidationError
from pydantic_core import ErrorDetails, core_schema

from handlercheck.errors import Unusable, unknown

MAX_SHOWN = 100

Model = TypeVar("Model", bound=BaseModel)
Location = tuple[str | int, ...]

_TABLE = "should be a table of keys"
_MESSAGES = {
    "model_type": _TABLE,
    "dict_type": _TABLE,
    "tuple_type": "should be a list",
    "list_type": "should be a list",
    "bool_type": "should be true or false",
}
_BRIEF = reprlib.Repr()
_BRIEF.maxstring, _BRIEF.maxlevel = 60, 2


class Strict(BaseModel):
    """A frozen table that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


@dataclass(frozen=True)
class Problem:
    """What is wrong at one key, and how to put it right."""

    location: Location
    message: str

    @property
    def key(self) -> str:
        return "".join(map(_spelled, self.location)).removeprefix(".") or "(top level)"

    def __str__(self) -> str:
        return f"{self.key}: {self.message}"


def one_of(kind: str, names: Iterable[str]) -> GetPydanticSchema:
    """Use as `Annotated[str, one_of(...)]`: refuses other names, offers the nearest, lists them in a schema."""
    valid = tuple(dict.fromkeys(names))

    def known(name: str) -> str:
        if name not in valid:
            raise ValueError(unknown(kind, name[:80], valid))
        return name

    return GetPydanticSchema(
        lambda source, build: core_schema.no_info_after_validator_function(known, build(source)),
        lambda schema, build: {**build(schema), "enum": list(valid)},
    )


def validate(model: type[Model], data: Any, source: str) -> Model:
    """`data` as a `model`, or Unusable with every problem in it. `source` names the file."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise refusal(source, problems(model, error)) from None


def problems(model: type[BaseModel], error: ValidationError) -> list[Problem]:
    """The first problems in `error`. Looking for near names takes time, so their number is bounded."""
    return [_problem(model, each) for each in error.errors(include_url=False)[:MAX_SHOWN]]


def refusal(source: str, found: Sequence[Problem]) -> Unusable:
    return Unusable("\n  ".join([f"{source} cannot be used:", *map(str, found)]))


def _problem(model: type[BaseModel], error: ErrorDetails) -> Problem:
    location = tuple(part for part in error["loc"] if part != "[key]")
    if error["type"] == "extra_forbidden":
        valid = _keys_at(model, location[:-1])
        return Problem(location, unknown("key", str(location[-1])[:80], valid) if valid else "unknown key")
    if error["type"] == "missing":
        return Problem(location, "missing; add it")
    if error["type"] == "value_error":
        return Problem(location, str(error["ctx"]["error"]))
    message = _MESSAGES.get(error["type"]) or error["msg"].removeprefix("Input ")
    return Problem(location, f"{message}, not {_BRIEF.repr(error['input'])}")


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    """The keys of the table at `location`. Indexes, free-form keys and union tags lead to no other model."""
    models = [model]
    for part in location:
        fields = [field for each in models for key, field in _fields(each).items() if key == part]
        if fields:
            models = [found for field in fields for found in _models_in(field.annotation)]
    return [key for each in models for key in _fields(each)]


def _fields(model: type[BaseModel]) -> Mapping[str, Any]:
    return {field.alias or name: field for name, field in model.model_fields.items()}


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if arguments := get_args(annotation):
        return [model for argument in arguments for model in _models_in(argument)]
    return [annotation] if isinstance(annotation, type) and issubclass(annotation, BaseModel) else []


def _spelled(part: str | int) -> str:
    if isinstance(part, int):
        return f"[{part}]"
    return f".{part}" if re.fullmatch(r"[\w-]{1,80}", part) else f".{_BRIEF.repr(part)}"
