"""The real outcome that rankings are checked against, its coarse classes, and the scorecard."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from math import inf
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from workbench.study.base import EMPTY, Direction, Section
from workbench.study.names import (
    ByColumn,
    ColumnName,
    ColumnNames,
    Refers,
)
from workbench.tables.cells import folded, shown

MAX_CLASSES, MIN_SHARE = 8, 0.05


def _as_texts(values: Any) -> tuple[str, ...]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return tuple(map(shown, values if several else [values]))


Values = Annotated[tuple[str, ...], BeforeValidator(_as_texts), Refers("plain")]
Cuts = Annotated[
    tuple[float, ...], Field(max_length=100), AfterValidator(lambda cuts: tuple(sorted({*cuts})))
]
Fit = Literal["least-squares", "logistic"]


class Outcome(Section):
    """`good` makes the column good or bad.

    Without it, it is ordered: by its `levels`, or as numbers.

    The other settings govern the coarse classes; `cuts` replaces the best cuts of the columns that
    it names.
    """

    column: ColumnName
    good: Values = ()
    levels: Values = ()
    direction: Direction = "max"
    max_classes: Annotated[int, Field(ge=2, le=30)] = MAX_CLASSES
    min_share: Annotated[float, Field(ge=0, le=0.5)] = MIN_SHARE
    cuts: ByColumn[Cuts] = EMPTY

    @model_validator(mode="after")
    def _has_one_meaning(self) -> Self:
        if bool(self.good) + bool(self.levels) + (self.direction == "min") > 1:
            raise ValueError(
                "Give only one of the good values, the order of the levels, and a direction."
            )
        return self

    def changed(self, **changes: Any) -> Self:
        """What is good in one column says nothing of another, and a new meaning replaces the
        old.
        """
        meaning = {"good": (), "levels": (), "direction": "max"}
        anew = changes.get("column", self.column) != self.column or meaning.keys() & changes.keys()
        return super().changed(**(meaning if anew else {}) | changes)


class Line(Section):
    """The points for a range, some categories or a gap; with none of these, for any other value."""

    column: ColumnName
    at_least: float | None = None
    below: float | None = None
    categories: Values = ()
    missing: bool = False
    points: Annotated[float, Field(ge=-1e12, le=1e12)]

    @property
    def ends(self) -> tuple[float, float]:
        return -inf if self.at_least is None else self.at_least, (
            inf if self.below is None else self.below
        )

    @property
    def is_range(self) -> bool:
        return self.ends != (-inf, inf)

    @property
    def is_other(self) -> bool:
        return not (self.is_range or self.categories or self.missing)

    @model_validator(mode="after")
    def _has_one_condition(self) -> Self:
        if self.is_range + bool(self.categories) + self.missing > 1:
            raise ValueError(
                f"A line of '{self.column}' must give a range or a category, not both."
            )
        if self.ends[0] >= self.ends[1]:
            raise ValueError(
                f"No '{self.column}' is at least {self.at_least:g} and below {self.below:g}."
            )
        return self


def by_column(lines: Iterable[Line]) -> dict[str, list[Line]]:
    columns: dict[str, list[Line]] = {}
    for line in lines:
        columns.setdefault(line.column, []).append(line)
    return columns


def _unambiguous(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    for column, own in by_column(lines).items():
        ranges = sorted(line.ends for line in own if line.is_range)
        for (_, end), (start, further) in pairwise(ranges):
            if start < end:
                overlap = f"from {start:g} to {min(end, further):g}"
                raise ValueError(
                    f"Two ranges of '{column}' overlap {overlap}. Give each value one line."
                )
        names = {folded(name): f"'{name}'" for line in own for name in line.categories}
        if ranges and names:
            raise ValueError(f"'{column}' has both ranges and categories. Use one or the other.")
        covered = [names[folded(name)] for line in own for name in line.categories]
        covered += ["a gap" for line in own if line.missing] + [
            "other values" for line in own if line.is_other
        ]
        if twice := [what for what, times in Counter(covered).items() if times > 1]:
            raise ValueError(f"'{column}' has two lines for {twice[0]}. Remove one.")
    return lines


Lines = Annotated[tuple[Line, ...], Field(max_length=5000), AfterValidator(_unambiguous)]


class Scorecard(Section):
    """A typed table of `points` on top of `base`; without one, a card fitted to the outcome on
    `columns`.
    """

    columns: ColumnNames = ()
    fit: Fit = "least-squares"
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    base: Annotated[float, Field(ge=-1e12, le=1e12)] = 0
    points: Lines = ()
