"""What all sections share: they are immutable, and a bad setting is a StudyError that names it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from immutabledict import immutabledict
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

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
        for key in data if isinstance(data, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("setting", key, cls.model_fields))
        return data

    @classmethod
    def parse(cls, data: Any, owner: str = "") -> Self:
        """Validate plain data. `owner` starts the message of a StudyError."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise StudyError(_explain(error, data, owner)) from None

    def changed(self, **changes: Any) -> Self:
        """A validated copy. A dict given for a section changes only the settings that it names."""
        data = {name: getattr(self, name) for name in self.model_fields_set}
        for name, value in changes.items():
            present = getattr(self, name, None)
            merge = isinstance(present, Section) and isinstance(value, dict)
            data[name] = present.changed(**value) if merge else value  # type: ignore[union-attr]
        return self.parse(data)


def _explain(error: ValidationError, data: Any, owner: str) -> str:
    first = max(error.errors(), key=lambda each: len(each["loc"]))
    path = []
    for step in first["loc"]:
        try:
            data = data[step]
        except (KeyError, IndexError, TypeError):
            continue  # the name of a union's member, or a missing key
        named = isinstance(step, int) and isinstance(data, Mapping) and "name" in data
        path.append(
            f"'{data['name']}'" if named else str(step + 1 if isinstance(step, int) else step)
        )
    if first["type"] == "value_error":
        reason = first["msg"].removeprefix("Value error, ")
    elif first["type"] == "missing":
        reason = f"'{first['loc'][-1]}' is missing."
    else:
        allowed = first["msg"].removeprefix("Input ").replace("valid tuple", "list")
        reason = f"{allowed[0].lower()}{allowed[1:]}, but is {str(first['input'])[:80]!r}."
    return ": ".join(filter(None, [owner, " ".join(path), reason]))
