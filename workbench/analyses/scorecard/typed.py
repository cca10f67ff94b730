"""Scorecards whose points are given: typed as a table, or saved earlier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.outcomes.outcome import OneSidedOutcome, refuse_outcome
from workbench.analyses.outcomes.separation import somers_d
from workbench.analyses.scorecard.card import BASE, HEADINGS, OTHER, ScorecardModel, card_on
from workbench.analyses.scorecard.cases import gather_cases
from workbench.analyses.scorecard.classing import MISSING
from workbench.arrays import Integers
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import listing
from workbench.pipeline.derived import with_derived
from workbench.study.scorecard import Line, Scorecard
from workbench.study.study import Study
from workbench.tables.cells import folded
from workbench.tables.frames import from_frame
from workbench.tables.read import read, read_cells
from workbench.tables.table import Table
from workbench.views.blocks import View
from workbench.views.result import Result

# The settings that a card brings to a study, as they are in a study without one.
NO_POINTS: dict[str, Any] = {
    "base": 0,
    "points": (),
    "derive": {},
    "percent_forms": {},
    "percent_cells": None,
}


@dataclass(frozen=True, eq=False, repr=False)
class TypedScorecard(Result):
    """A study's typed points, on the `admitted` rows of its table."""

    model: ScorecardModel
    table: Table
    study: Study
    admitted: Integers
    notes: Sequence[str]

    @cached_property
    def judged(self) -> tuple[float, int] | None:
        """Its Gini, and on how many objects; None without goods and bads that it can score."""
        if not (self.study.outcome and self.study.outcome.good):
            return None
        try:
            cases = gather_cases(self.table, self.study, self.admitted)
        except OneSidedOutcome:
            return None
        scores = self.model.score(self.table, cases.rows).scores
        scored = ~np.isnan(scores)
        if len(np.unique(cases.good[scored])) < 2:
            return None
        standing = -rank_scores(scores[scored])[1]
        return somers_d(standing, cases.good[scored], cases.weights[scored]).value, len(standing)

    def finished_model(self) -> ScorecardModel:
        return self.model

    def views(self) -> list[View]:
        from workbench.analyses.scorecard.view import scorecard_view

        return [scorecard_view(self)]


def typed_scorecard(table: Table, study: Study, admitted: Integers) -> TypedScorecard:
    settings = study.scorecard or Scorecard()
    percent_cells = settings.percent_cells or study.input.percent_cells
    given = settings.model_dump(include=set(NO_POINTS)) | {"percent_cells": percent_cells}
    saved = ScorecardModel.parse(given)
    table = _with_columns_of(saved, table, study)
    # To find out what the points rest on, take the card's derived columns as the study's own.
    deriving = study.changed(input={"derive": {**study.input.derive, **saved.derive}})
    model = card_on(table, deriving, saved.base, saved.points, "A typed table of points.")
    forms = {**model.percent_forms, **saved.percent_forms}
    model = model.changed(percent_forms=forms, percent_cells=percent_cells)
    if study.outcome:
        refuse_outcome(model.columns, study.outcome.column, deriving, table, "earn points")
    return TypedScorecard(model, table, study, admitted, model.score(table, admitted).notes)


def _with_columns_of(saved: ScorecardModel, table: Table, study: Study) -> Table:
    """The table with the card's derived columns. One that the file holds is kept.

    One that the study derives is derived again, as the card may read percentages in another way.
    """
    twice = [name for name in saved.derive if name in study.input.derive]
    for name in twice:
        if folded(study.input.derive[name]) != folded(saved.derive[name]):
            raise StudyError(
                f"The scorecard's points are for '{name}' = {saved.derive[name]}, but the study"
                f" derives it as {study.input.derive[name]}. Remove or rename the study's column.",
                settings=["input.derive"],
            )
    bare = replace(table, frame=table.frame.drop(columns=twice))
    lacking = {name: formula for name, formula in saved.derive.items() if name not in bare.frame}
    derived = with_derived(saved.as_fitted(bare), lacking, study.objects).frame
    return replace(table, frame=bare.frame.assign(**{name: derived[name] for name in lacking}))


def points_in_file(source: Path | bytes, name: str) -> dict[str, Any]:
    """The study's `scorecard` settings for a table of points, or for a saved scorecard (.json)."""
    from workbench.analyses.model.load import load_model

    if not name.lower().endswith(".json"):
        return NO_POINTS | read_points(source).model_dump(include={"base", "points"})
    model = load_model(source)
    if not isinstance(model, ScorecardModel) or not model.points:
        raise StudyError(
            f"{name} holds no scorecard's points. Choose a table of points or a saved scorecard."
        )
    return {setting: getattr(model, setting) for setting in NO_POINTS}


def read_points(source: str | Path | bytes | pd.DataFrame) -> ScorecardModel:
    """A scorecard from a typed table of points.

    Args:
        source: A spreadsheet, a text file or a DataFrame with the headings Column, At least, Below,
            Category and Points. Unused headings can be left out.

    Returns:
        The fixed card.

    >>> read_points(b"Column,At least,Points\\nage,30,5").columns
    ['age']
    """
    if isinstance(source, pd.DataFrame):
        table = from_frame(source.reset_index(drop=True))
    else:
        table = _points_sheet(source)
    bases, lines = [], []
    for number, row in enumerate(_rows(table), start=1):
        if all(cell is None for cell in row.values()):
            continue
        owner = f"Row {number} of the table of points"
        for heading in ("Column", "Points"):
            if row[heading] is None:
                raise StudyError(f"{owner} has no {heading.lower()}. Fill that cell in.")
        if folded(row["Column"]) == BASE:
            bases.append(row["Points"])
        else:
            lines.append(_line(row, owner))
    if len(bases) > 1 or not lines:
        raise StudyError(
            f"The table of points needs at most one {BASE} row, and at least one other."
        )
    card = {"base": sum(bases), "points": lines, "percent_cells": "shown"}
    return ScorecardModel.parse(card, "The table of points")


def _points_sheet(source: str | Path | bytes) -> Table:
    """The table from its headings on. A workbook that we wrote has a finding above them."""
    rows = [set(map(folded, row)) for row in read_cells(source)[0]]
    top = next((at for at, row in enumerate(rows) if {"column", "points"} <= row), 0)
    return read(source, header_row=top + 1, name=[], plain=True)


def _rows(table: Table) -> list[dict[str, Any]]:
    """Each row's cells by heading, with None for an empty one."""
    found = {folded(name): name for name in (*table.names, *table.frame)}
    if strange := [name for key, name in found.items() if key not in map(folded, HEADINGS)]:
        raise StudyError("The table of points: " + unknown("heading", strange[0], HEADINGS))
    if lacking := [name for name in ("Column", "Points") if folded(name) not in found]:
        raise StudyError(
            f"The table of points needs the heading '{lacking[0]}'. It takes {listing(HEADINGS)}."
        )
    rows: list[dict[str, Any]] = [dict.fromkeys(HEADINGS) for _ in range(len(table.frame))]
    for heading in HEADINGS:
        if name := found.get(folded(heading)):
            is_text = heading in ("Column", "Category")
            cells = table.categories(name) if is_text else table.numbers(name)
            for row, cell in zip(rows, cells, strict=True):
                row[heading] = None if pd.isna(cell) else cell
    return rows


def _line(row: dict[str, Any], owner: str) -> Line:
    category = row["Category"]
    has_range = row["At least"] is not None or row["Below"] is not None
    if has_range == (category is not None):
        raise StudyError(
            f"{owner} needs either a range or a category, such as {MISSING} or {OTHER}."
        )
    line = {"column": row["Column"], "points": row["Points"]}
    if has_range:
        line |= {"at_least": row["At least"], "below": row["Below"]}
    elif folded(category) == MISSING:
        line["missing"] = True
    elif folded(category) != OTHER:
        line["categories"] = category
    return Line.parse(line, owner)
