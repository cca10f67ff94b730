"""A method's keyword-only parameters, declared once and read by validation and by every front."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar, get_type_hints

from pydantic import Field, create_model

from workbench.study.base import Section

T = TypeVar("T")
# One value for all criteria, or values by name: see Problem.per_criterion.
PerCriterion: TypeAlias = T | dict[str, T]

Kind = Literal["number", "integer", "boolean", "choice", "array", "string"]


def Param(
    description: str,
    *,
    ge: float | None = None,
    gt: float | None = None,
    le: float | None = None,
    lt: float | None = None,
) -> Any:
    """Describe a method's parameter, and the range that `ge`, `gt`, `le` and `lt` allow.

    For example, `alpha: Annotated[float, wb.Param("Damping", ge=0)] = 0.1`.

    For a per-criterion or list parameter, put the range on the inner type:
    `Annotated[wb.PerCriterion[Annotated[float, wb.Param("", ge=0)]], wb.Param("Threshold")]`.
    """
    return Field(description=description, ge=ge, gt=gt, le=le, lt=lt)


@dataclass(frozen=True)
class Parameter:
    name: str
    description: str
    default: Any
    kind: Kind
    choices: tuple[Any, ...]
    limits: str
    per_criterion: bool

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        kinds = {
            "integer": "whole number",
            "boolean": "true or false",
            "array": "list",
            "string": "text",
        }
        values = (
            ", ".join(map(str, self.choices))
            or f"{kinds.get(self.kind, self.kind)} {self.limits}".strip()
        )
        return values + ("; for all criteria or for each" if self.per_criterion else "")


def parameter_model(function: Callable[..., Any]) -> type[Section]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (
            hints.get(name, type(each.default)),
            ... if each.default is each.empty else each.default,
        )
        for name, each in inspect.signature(function).parameters.items()
        if each.kind is each.KEYWORD_ONLY
    }
    return create_model("Parameters", __base__=Section, **fields)


def describe(model: type[Section]) -> tuple[Parameter, ...]:
    return tuple(
        _parameter(name, schema)
        for name, schema in model.model_json_schema().get("properties", {}).items()
    )


def _parameter(name: str, schema: Mapping[str, Any]) -> Parameter:
    options = schema.get("anyOf", [schema])
    main = {**schema, **next(option for option in options if option.get("type") != "null")}
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
    return Parameter(
        name=name,
        description=schema.get("description", ""),
        default=schema.get("default"),
        kind="choice" if "enum" in main else main.get("type", "string"),
        choices=tuple(main.get("enum", ())),
        limits=" and ".join(f"{sign} {main[key]:g}" for key, sign in signs.items() if key in main),
        per_criterion=any(option.get("type") == "object" for option in options),
    )
