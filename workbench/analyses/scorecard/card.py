"""A scorecard as a fixed model: a base score and a table of points, which scores any row alone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.files import write_settings
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import count, listing
from workbench.study.base import EMPTY, Section
from workbench.study.names import ByPlain
from workbench.study.outcome import Line, Lines, by_column
from workbench.tables.cells import folded, shown
from workbench.tables.frames import from_frame
from workbench.tables.percentages import PercentForm, check_percent_forms
from workbench.tables.table import Table

HEADINGS = ("Column", "At least", "Below", "Category", "Points")
BASE, MISSING, OTHER = "(base)", "(missing)", "(other)"


class ScorecardModel(Section):
    """The score is `base` plus the points of one line for each column. Higher is better.

    `derive` has the expressions of the columns that are computed from others.
    """

    format: Literal[1] = 1
    kind: Literal["scorecard"] = "scorecard"
    description: str = ""
    base: float = 0
    points: Lines
    derive: ByPlain[str] = EMPTY
    percent_forms: ByPlain[PercentForm] = EMPTY

    @property
    def columns(self) -> list[str]:
        return list(by_column(self.points))

    def score(
        self, table: Table | pd.DataFrame, rows: Integers | None = None
    ) -> tuple[Floats, pd.Series, list[str]]:
        """Scores, with NaN where no line fits a cell; the reason for each of those, by label; and
        notes.
        """
        table = self._with_derived(table if isinstance(table, Table) else from_frame(table))
        check_percent_forms(table, self.percent_forms)
        rows = np.arange(len(table.frame)) if rows is None else rows
        scores, reasons, notes = (
            np.full(len(rows), float(self.base)),
            np.full(len(rows), "", object),
            [],
        )
        for column, lines in by_column(self.points).items():
            points, cells = _points_of(table, column, lines, rows)
            scores += points
            if (lacking := np.isnan(points)).any():
                found = cells[lacking].map(shown, na_action="ignore").astype("str")
                why = (f"its '{column}' is '" + found + "', which has no points").fillna(
                    f"it has no value for '{column}'"
                )
                reasons[lacking] = np.where(reasons[lacking] == "", why, reasons[lacking])
                what = [f"'{each}'" for each in found.dropna().unique()] + ["a gap"] * found.hasnans
                notes.append(
                    f"The scorecard has no points for {listing(what, quote=False)} in '{column}', "
                    f"which leaves {count(int(lacking.sum()), 'object')} without a score."
                )
        unscored = np.isnan(scores)
        return (
            scores,
            pd.Series(reasons[unscored], table.frame.index[rows[unscored]], dtype="str"),
            notes,
        )

    def points_table(self) -> pd.DataFrame:
        """One row for the base score, and one for each range or category.

        `typed_scorecard` reads it back.
        """
        rows: list[tuple[object, ...]] = [(BASE, None, None, None, self.base)]
        for line in self.points:
            names = line.categories or [
                MISSING if line.missing else OTHER if line.is_other else None
            ]
            rows += [(line.column, line.at_least, line.below, name, line.points) for name in names]
        kinds = dict(zip(HEADINGS, ("str", float, float, "str", float), strict=True))
        return pd.DataFrame(rows, columns=HEADINGS).astype(kinds)

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=2, exclude_none=True).encode() + b"\n"

    def save(self, path: str | Path) -> None:
        write_settings(path, self.to_bytes(), ".json")

    def _with_derived(self, table: Table) -> Table:
        for name, expression in self.derive.items():
            if name not in table.frame:
                from workbench.expressions import evaluate

                frame = table.frame.copy(deep=False)
                frame[name] = evaluate(expression, table)
                table = replace(table, frame=frame)
        return table


def _points_of(
    table: Table, column: str, lines: Sequence[Line], rows: Integers
) -> tuple[Floats, pd.Series]:
    """Each row's points for one column, and its cell."""
    points = np.full(len(rows), np.nan)
    if any(line.is_range for line in lines):
        values = table.numbers(column, rows)
        cells = pd.Series(values)
        for line in lines:
            if line.is_range:
                points[(line.ends[0] <= values) & (values < line.ends[1])] = line.points
    else:
        cells = pd.Series(table.categories(column)[rows])
        by_name = {folded(name): line.points for line in lines for name in line.categories}
        known = [by_name.get(folded(name), np.nan) for name in cells.cat.categories]
        points = np.array([*known, np.nan])[cells.cat.codes]
        for (
            line
        ) in lines:  # a table with few rows may have read '007' as a number, or 'none' as a gap
            if line.categories and np.isnan(points).any():
                points[np.isnan(points) & table.matches(column, line.categories)[rows]] = (
                    line.points
                )
    gaps = cells.isna().to_numpy()
    for line in lines:
        if line.missing or line.is_other:
            points[np.isnan(points) & (gaps == line.missing)] = line.points
    return points, cells


def typed_scorecard(points: Table | pd.DataFrame) -> ScorecardModel:
    """A scorecard from a table in the form of `points_table`. Unused headings can be left out."""
    table = points if isinstance(points, Table) else from_frame(points.reset_index(drop=True))
    headings = {folded(name): name for name in (*table.names, *table.frame)}
    if strange := [name for key, name in headings.items() if key not in map(folded, HEADINGS)]:
        raise StudyError("The table of points: " + unknown("heading", strange[0], HEADINGS))
    if lacking := [name for name in ("Column", "Points") if folded(name) not in headings]:
        raise StudyError(
            f"The table of points needs the heading '{lacking[0]}'. It takes {listing(HEADINGS)}."
        )

    def cells(heading: str) -> list[object]:
        if (name := headings.get(folded(heading))) is None:
            return [None] * len(table.frame)
        read = table.categories if heading in ("Column", "Category") else table.numbers
        return [None if pd.isna(cell) else cell for cell in read(name)]

    bases, lines = [], []
    for number, row in enumerate(zip(*map(cells, HEADINGS), strict=True), start=1):
        column, at_least, below, category, value = row
        owner = f"Row {number} of the table of points"
        if all(cell is None for cell in row):
            continue
        if column is None or value is None:
            raise StudyError(
                f"{owner} has no {'column' if column is None else 'points'}. Fill that cell in."
            )
        if folded(str(column)) == BASE:
            bases.append(value)
            continue
        if (at_least is None and below is None) == (category is None):
            raise StudyError(
                f"{owner} needs either a range or a category, such as {MISSING} or {OTHER}."
            )
        mark = folded(str(category))
        line = {"column": column, "at_least": at_least, "below": below, "missing": mark == MISSING}
        categories = () if category is None or mark in (MISSING, OTHER) else category
        lines.append(Line.parse(line | {"categories": categories, "points": value}, owner))
    if len(bases) > 1 or not lines:
        raise StudyError(
            f"The table of points needs at most one {BASE} row, and at least one other."
        )
    return ScorecardModel.parse(
        {"base": bases[0] if bases else 0, "points": lines}, "The table of points"
    )
