"""The study's scorecard: how to fit one, or a typed table of points."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from math import inf, isfinite
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from workbench.messages.errors import StudyError
from workbench.study.base import EMPTY, Section
from workbench.study.names import ByColumn, ColumnName, ColumnNames, Formula, Plains
from workbench.tables.cells import folded
from workbench.tables.percentages import PercentForm

Fit = Literal["least-squares", "logistic"]
Score = Annotated[float, Field(ge=-1e12, le=1e12)]


class Line(Section):
    """The points for a range, some categories or a gap; with none of these, for any other value.

    In a column that has ranges, the categories are special codes, which come before the ranges.
    """

    column: ColumnName
    at_least: float | None = None
    below: float | None = None
    categories: Plains = ()
    missing: bool = False
    points: Score

    @property
    def ends(self) -> tuple[float, float]:
        low = -inf if self.at_least is None else self.at_least
        high = inf if self.below is None else self.below
        return low, high

    @property
    def is_range(self) -> bool:
        return self.ends != (-inf, inf)

    @property
    def is_other(self) -> bool:
        return not (self.is_range or self.categories or self.missing)

    @model_validator(mode="after")
    def _has_one_condition(self) -> Self:
        if sum([self.is_range, bool(self.categories), self.missing]) > 1:
            raise ValueError(
                f"A line of '{self.column}' must give a range or a category, not both."
            )
        low, high = self.ends
        if low >= high:
            raise ValueError(f"No '{self.column}' is at least {low:g} and below {high:g}.")
        return self


def by_column(lines: Iterable[Line]) -> dict[str, list[Line]]:
    columns: dict[str, list[Line]] = {}
    for line in lines:
        columns.setdefault(line.column, []).append(line)
    return columns


def _unambiguous(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    for column, own in by_column(lines).items():
        _refuse_overlaps(column, own)
        _refuse_repeats(column, own)
    return lines


def _refuse_overlaps(column: str, lines: Sequence[Line]) -> None:
    ranges = sorted(line.ends for line in lines if line.is_range)
    for (_, end), (start, next_end) in pairwise(ranges):
        if start < end:
            raise ValueError(
                f"Two ranges of '{column}' overlap from {start:g} to {min(end, next_end):g}."
                " Give each value one line."
            )


def _refuse_repeats(column: str, lines: Sequence[Line]) -> None:
    names = [name for line in lines for name in line.categories]
    if any(line.is_range for line in lines):
        names = [f"{_code(column, name):.15g}" for name in names]
    spellings = {folded(name): f"'{name}'" for name in reversed(names)}
    covered = [spellings[folded(name)] for name in names]
    covered += ["a gap" for line in lines if line.missing]
    covered += ["other values" for line in lines if line.is_other]
    if twice := [what for what, times in Counter(covered).items() if times > 1]:
        raise ValueError(f"'{column}' has two lines for {twice[0]}. Remove one.")


def _code(column: str, name: str) -> float:
    try:
        code = float(name)
    except ValueError:
        code = inf
    if not isfinite(code):
        raise ValueError(
            f"'{column}' has both ranges and categories. Beside ranges, a category can only be a"
            f" special code such as -9999, not '{name}'."
        )
    return code


Lines = Annotated[tuple[Line, ...], Field(max_length=5000), AfterValidator(_unambiguous)]


class Scorecard(Section):
    """A typed table of `points` on top of `base`; without one, a card fitted to the outcome.

    `columns`, `fit` and `folds` say how to fit. The last three settings come with the points of a
    saved card: the columns that it computes, and how its table wrote and read percentages.
    """

    columns: ColumnNames = ()
    fit: Fit = "least-squares"
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    base: Score = 0
    points: Lines = ()
    derive: ByColumn[Formula] = EMPTY
    percent_forms: ByColumn[PercentForm] = EMPTY
    percent_cells: Literal["shown", "stored"] | None = None

    def refuse_idle(self, given: Collection[str]) -> None:
        """Refuse those of the `given` settings that can have no effect on this kind of card."""
        if self.points:
            names = [name for name in ("columns", "fit", "folds") if name in given]
            reason = "The typed points are the whole scorecard, so '{}' does not apply."
        else:
            typed = ("base", "derive", "percent_forms", "percent_cells")
            names = [name for name in typed if name in given and getattr(self, name)]
            reason = "'{}' goes with typed points. A fitted scorecard finds its own."
        if names:
            raise StudyError(reason.format(names[0]), settings=[f"scorecard.{names[0]}"])
