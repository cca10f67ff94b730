"""The kinds of text in a study. Every text setting has one, so that `mentions` can find names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from immutabledict import immutabledict
from pydantic import AfterValidator, BeforeValidator, WrapSerializer

T = TypeVar("T")
Kind = Literal["column", "criterion", "object", "method", "formula", "plain"]


@dataclass(frozen=True)
class Refers:
    """Marks text, or with `keys` a mapping's keys, as naming a `kind` of thing.

    column     a column of the table, in any role
    criterion  a column as a criterion, or a group of criteria
    object     an object's label
    method     a method's key, or another ranking's
    formula    an expression, which may name columns
    plain      none of these: a title, a level, a path
    """

    kind: Kind
    keys: bool = False


def as_tuple(value: Any) -> tuple[Any, ...]:
    """One name stands for a list of that name."""
    several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    return tuple(value) if several else (value,)


def _as_name(value: Any) -> Any:
    """Labels and levels may be numbers, dates or truth values. In a study they are text."""
    if value is None or isinstance(value, Iterable):
        return value
    return str(value).removesuffix(".0")


def _with_text_keys(value: Any) -> Any:
    if not hasattr(value, "items"):
        return value
    return {_as_name(key): each for key, each in value.items()}


_Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: tuple(map(_as_name, as_tuple(value))))
]
_ByName = Annotated[
    Mapping[str, T],
    BeforeValidator(_with_text_keys),
    AfterValidator(lambda value: immutabledict(value)),
    WrapSerializer(lambda value, serialize: serialize(dict(value))),
]

Plain = Annotated[str, Refers("plain")]
ColumnName = Annotated[str, Refers("column")]
CriterionName = Annotated[str, Refers("criterion")]
ObjectName = Annotated[str, Refers("object")]
MethodKey = Annotated[str, Refers("method")]
Formula = Annotated[str, Refers("formula")]

Plains = Annotated[_Names, Refers("plain")]
ColumnNames = Annotated[_Names, Refers("column")]
CriterionNames = Annotated[_Names, Refers("criterion")]
ObjectNames = Annotated[_Names, Refers("object")]
MethodKeys = Annotated[_Names, Refers("method")]
Formulas = Annotated[_Names, Refers("formula")]

ByPlain = Annotated[_ByName[T], Refers("plain", keys=True)]
ByColumn = Annotated[_ByName[T], Refers("column", keys=True)]
ByCriterion = Annotated[_ByName[T], Refers("criterion", keys=True)]
ByObject = Annotated[_ByName[T], Refers("object", keys=True)]
ByMethod = Annotated[_ByName[T], Refers("method", keys=True)]
