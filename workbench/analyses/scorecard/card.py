"""A scorecard as a fixed model: a base score and a table of points, which scores any row alone."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from workbench.analyses.model.saved import ModelScores, SavedModel
from workbench.analyses.outcomes.outcome import sources_of
from workbench.analyses.scorecard.classing import MISSING
from workbench.arrays import Floats, Integers
from workbench.expressions import depends_on_other_rows
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.study.scorecard import Line, Lines, by_column
from workbench.study.study import Study
from workbench.tables.cells import folded, shown
from workbench.tables.percentages import percent_forms
from workbench.tables.table import Table

HEADINGS = ("Column", "At least", "Below", "Category", "Points")
BASE = "(base)"
OTHER = "(other)"


class ScorecardModel(SavedModel):
    """The score is `base` plus the points of one line for each column. Higher is better.

    >>> lines = [
    ...     {"column": "age", "below": 30, "points": -10},
    ...     {"column": "age", "at_least": 30, "points": 0},
    ... ]
    >>> card = ScorecardModel.parse({"base": 50, "points": lines})
    >>> card.score(pd.DataFrame({"age": [25, 40]})).scores.tolist()
    [40.0, 50.0]
    """

    format: Literal[1] = 1
    kind: Literal["scorecard"] = "scorecard"
    description: str = ""
    base: float = 0
    points: Lines

    @property
    def columns(self) -> list[str]:
        return list(by_column(self.points))

    def score_rows(self, table: Table, rows: Integers) -> ModelScores:
        """A row with a cell that no line fits has no score."""
        scores = np.full(len(rows), float(self.base))
        reasons = np.full(len(rows), "", object)
        notes: list[str] = []
        for column, lines in by_column(self.points).items():
            points, cells = _points_of(table, column, lines, rows)
            scores += points
            if (lacking := np.isnan(points)).any():
                why, note = _unfitted(column, cells[lacking])
                reasons[lacking] = np.where(reasons[lacking] == "", why, reasons[lacking])
                notes.append(note)
        unscored = np.isnan(scores)
        labels = table.frame.index[rows[unscored]]
        return ModelScores(scores, pd.Series(reasons[unscored], labels, dtype="str"), notes)

    def points_table(self) -> pd.DataFrame:
        """One row for the base score, and one for each range or category.

        `read_points` reads it back.
        """
        rows: list[tuple[object, ...]] = [(BASE, None, None, None, self.base)]
        for line in self.points:
            for name in _category_cells(line):
                rows.append((line.column, line.at_least, line.below, name, line.points))
        kinds = dict(zip(HEADINGS, ("str", float, float, "str", float), strict=True))
        return pd.DataFrame(rows, columns=HEADINGS).astype(kinds)


def card_on(
    table: Table, study: Study, base: float, lines: Sequence[Line], description: str
) -> ScorecardModel:
    """A card with what it needs of the study and the table to score later rows alike.

    A column that depends on other rows is not stored, because a row must score alone.
    """
    derived = study.input.derive
    needed = sources_of({line.column for line in lines}, study, table)
    derive = {
        name: formula
        for name, formula in derived.items()
        if name in needed and not depends_on_other_rows(formula, table)
    }
    forms = percent_forms(table, sorted(needed - derived.keys()))
    settings = {"description": description, "base": base, "points": list(lines), "derive": derive}
    percentages = {"percent_forms": forms, "percent_cells": study.input.percent_cells}
    return ScorecardModel.parse(settings | percentages)


def _category_cells(line: Line) -> Sequence[str | None]:
    if line.missing:
        return [MISSING]
    if line.is_other:
        return [OTHER]
    return line.categories or [None]


def _unfitted(column: str, cells: pd.Series) -> tuple[pd.Series, Note]:
    """For cells that no line fits: the reason for each, and a note on all."""
    texts = cells.map(shown, na_action="ignore").astype("str")
    reasons = f"its '{column}' is '" + texts + "', which has no points"
    values = [f"'{text}'" for text in texts.dropna().unique()]
    if texts.hasnans:
        values.append("a gap")
    text = (
        f"The scorecard has no points for {listing(values, quote=False)} in '{column}', which"
        f" leaves {count(len(cells), 'object')} without a score."
    )
    return reasons.fillna(f"it has no value for '{column}'"), Note(text, "scorecard", "warning")


def _points_of(
    table: Table, column: str, lines: Sequence[Line], rows: Integers
) -> tuple[Floats, pd.Series]:
    """Each row's points for one column, and its cell."""
    look_up = _by_ranges if any(line.is_range for line in lines) else _by_categories
    points, cells = look_up(table, column, lines, rows)
    gaps = cells.isna().to_numpy()
    for line in lines:
        if line.missing:
            points[np.isnan(points) & gaps] = line.points
        elif line.is_other:
            points[np.isnan(points) & ~gaps] = line.points
    return points, cells


def _by_ranges(
    table: Table, column: str, lines: Sequence[Line], rows: Integers
) -> tuple[Floats, pd.Series]:
    values = table.numbers(column, rows)
    points = np.full(len(rows), np.nan)
    for line in lines:
        if line.is_range:
            low, high = line.ends
            points[(low <= values) & (values < high)] = line.points
    for line in lines:  # a special code overrules the range that it lies in
        for code in line.categories:
            points[values == float(code)] = line.points
    return points, pd.Series(values)


def _by_categories(
    table: Table, column: str, lines: Sequence[Line], rows: Integers
) -> tuple[Floats, pd.Series]:
    cells = pd.Series(table.categories(column)[rows])
    by_name = {folded(name): line.points for line in lines for name in line.categories}
    known = [by_name.get(folded(name), np.nan) for name in cells.cat.categories]
    points = np.array([*known, np.nan])[cells.cat.codes]
    # A table with few rows may have read '007' as a number, or 'none' as a gap.
    for line in lines:
        if line.categories and np.isnan(points).any():
            matching = table.matches(column, line.categories)[rows]
            points[np.isnan(points) & matching] = line.points
    return points, cells
