"""What all sections share: they are immutable, and a bad setting is a StudyError that names it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from immutabledict import immutabledict
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from workbench.messages.errors import StudyError, unknown

Direction = Literal["max", "min"]
Weight = Annotated[float, Field(ge=0)]
EMPTY: Any = immutabledict()


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        for key in data:
            if key not in cls.model_fields:
                raise ValueError(unknown("setting", key, cls.model_fields))
        return data

    @classmethod
    def parse(cls, data: Any, owner: str = "") -> Self:
        """Validate plain data. `owner` starts the message of a StudyError."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _refusal(error, data, owner) from None

    def changed(self, **changes: Any) -> Self:
        """A validated copy. A dict given for a section changes only the settings that it names."""
        data = {name: getattr(self, name) for name in self.model_fields_set}
        for name, value in changes.items():
            present = getattr(self, name, None)
            if isinstance(present, Section) and isinstance(value, dict):
                value = present.changed(**value) if value else present
            data[name] = value
        return self.parse(data)


# What a value should have been, by the kind of pydantic's complaint.
_EXPECTED = {
    "float_parsing": "a number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "int_from_float": "a whole number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "string_type": "text",
    "tuple_type": "a list",
    "list_type": "a list",
    "dict_type": "a table of names and values",
    "mapping_type": "a table of names and values",
    "model_type": "a table of settings",
    "greater_than": "greater than {gt}",
    "greater_than_equal": "greater than or equal to {ge}",
    "less_than": "less than {lt}",
    "less_than_equal": "less than or equal to {le}",
    "literal_error": "{expected}",
    "too_long": "a list of at most {max_length}",
    "too_short": "a list of at least {min_length}",
}


def _refusal(error: ValidationError, data: Any, owner: str) -> StudyError:
    """The deepest of pydantic's complaints, in English, with the way to it."""
    first = max(error.errors(), key=lambda each: len(each["loc"]))
    if first["type"] == "value_error":
        reason = str(first["ctx"]["error"])
    elif first["type"] == "missing":
        reason = f"'{first['loc'][-1]}' is missing."
    else:
        limits = {
            name: f"{limit:g}" if isinstance(limit, float) else limit
            for name, limit in first.get("ctx", {}).items()
        }
        expected = _EXPECTED.get(first["type"], "something else").format(**limits)
        reason = f"should be {expected}, but is {str(first['input'])[:80]!r}."
    way = _way_to(first["loc"], data)
    return StudyError(": ".join(filter(None, [owner, " ".join(way), reason])))


def _way_to(steps: tuple[int | str, ...], data: Any) -> list[str]:
    way = []
    for step in steps:
        try:
            data = data[step]
        except (KeyError, IndexError, TypeError):
            continue  # the name of a union's member, or a missing key
        if isinstance(step, str):
            way.append(step)
        elif isinstance(data, Mapping) and "name" in data:
            way.append(f"'{data['name']}'")
        else:
            way.append(str(step + 1))
    return way
