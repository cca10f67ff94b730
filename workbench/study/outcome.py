"""The real outcome that rankings are checked against, and how columns are classed against it."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from workbench.study.base import EMPTY, Direction, Section
from workbench.study.names import ByColumn, ColumnName, ColumnNames, Plains, as_tuple

MAX_CLASSES = 8
MIN_SHARE = 0.05

SortedNumbers = Annotated[
    tuple[float, ...],
    Field(max_length=100),
    BeforeValidator(as_tuple),
    AfterValidator(lambda numbers: tuple(sorted(set(numbers)))),
]


class Outcome(Section):
    """The column that says what really happened.

    `good` makes it good or bad. Without that it is ordered: by its `levels`, or as numbers.
    The other settings govern the coarse classes, and so a fitted scorecard:

    cuts          by column, the cuts to use in place of the best ones
    special       by column, the numbers that are codes and not amounts; an empty list says "none"
    ignore        columns to leave out, such as those known only after the outcome
    pure_classes  whether a class may hold only goods or only bads
    with_dates    whether dates, months and running numbers are used without being named
    """

    column: ColumnName
    good: Plains = ()
    levels: Plains = ()
    direction: Direction = "max"
    max_classes: Annotated[int, Field(ge=2, le=30)] = MAX_CLASSES
    min_share: Annotated[float, Field(ge=0, le=0.5)] = MIN_SHARE
    cuts: ByColumn[SortedNumbers] = EMPTY
    special: ByColumn[SortedNumbers] = EMPTY
    ignore: ColumnNames = ()
    pure_classes: bool = True
    with_dates: bool = False

    @model_validator(mode="after")
    def _has_one_meaning(self) -> Self:
        meanings = [bool(self.good), bool(self.levels), self.direction == "min"]
        if sum(meanings) > 1:
            raise ValueError(
                "Give only one of the good values, the order of the levels, and a direction."
            )
        return self

    def changed(self, **changes: Any) -> Self:
        """A validated copy. A new column or a new meaning replaces the old meaning."""
        no_meaning = {"good": (), "levels": (), "direction": "max"}
        other_column = changes.get("column", self.column) != self.column
        if other_column or no_meaning.keys() & changes.keys():
            changes = no_meaning | changes
        return super().changed(**changes)
