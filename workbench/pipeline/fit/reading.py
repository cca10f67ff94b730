"""From a table's cells to the criteria's numbers."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.core.readings import Readings, Timeline, equal_row_weights
from workbench.kernels.sameness import TOLERANCE
from workbench.kernels.tree import tree_of
from workbench.messages.errors import StudyError, TableError
from workbench.pipeline.fit.row_weights import row_weights_of
from workbench.pipeline.period_order import periods_of
from workbench.pipeline.shape.source import plain_names
from workbench.study.criteria import Criterion, Group
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.quantities import Kind
from workbench.tables.table import Table


def read(table: Table, study: Study, rows: Integers) -> Readings:
    """The readings of `rows`, under a study whose criteria are settled."""
    criteria = weighted_criteria(study)
    return read_with(table, criteria, rows, study.objects, len(criteria) < len(study.criteria))


def read_with(
    table: Table,
    criteria: Sequence[Criterion],
    rows: Integers,
    settings: Objects,
    weightless: bool = False,
) -> Readings:
    groups = table.categories(settings.gap_group) if settings.gap_group else None
    formula = settings.row_weights
    return Readings(
        raw=read_criteria(table, criteria, rows),
        criteria=tuple(criteria),
        objects=table.frame.index if len(rows) == len(table.frame) else table.frame.index[rows],
        rows=rows,
        row_weights=partial(row_weights_of, formula, table) if formula else equal_row_weights,
        gap_groups=None if groups is None else groups.codes[rows].astype(np.int64),
        gap_group_names=() if groups is None else tuple(groups.categories),
        timeline=_timeline(table, settings.period, rows) if settings.period else None,
        weightless=weightless,
        kinds=_kinds(table, criteria),
    )


def _kinds(table: Table, criteria: Sequence[Criterion]) -> dict[str, Kind]:
    numeric = set(table.numeric_columns)
    others = [each.name for each in criteria if each.name not in numeric and not each.levels]
    kinds = {name: table.kind_of(name) for name in others}
    return {name: kind for name, kind in kinds.items() if kind not in ("number", "text")}


def weighted_criteria(study: Study) -> list[Criterion]:
    """The criteria that carry weight, as they count. A gap in another leaves no object unranked."""
    weights = np.array([each.weight for each in study.criteria])
    if study.groups:
        weights = tree_of(study.criteria, study.groups).weights(weights)
    if not weights.any():
        raise StudyError(
            "Every criterion has weight 0. Give at least one a positive weight.",
            settings=["criteria.weight"],
        )
    turned = _turned_groups(study.groups)
    return [
        _turned_round(each) if each.group in turned else each
        for each, weight in zip(study.criteria, weights, strict=True)
        if weight
    ]


def _turned_groups(groups: Sequence[Group]) -> set[str]:
    """The groups that are bad, or lie in a bad one. Bad within bad is good."""
    turned: set[str] = set()
    for bad in (group.name for group in groups if group.direction == "min"):
        level = {bad}
        while level:
            turned ^= level
            level = {group.name for group in groups if group.parent in level}
    return turned


def _turned_round(criterion: Criterion) -> Criterion:
    if criterion.target is not None:
        raise StudyError(
            f"'{criterion.name}' is best at its target, so it cannot be in a group where less is"
            " better. Move it out of that group.",
            settings=["criteria.group"],
        )
    if criterion.levels:
        return criterion.model_copy(update={"levels": criterion.levels[::-1]})
    direction = "max" if criterion.direction == "min" else "min"
    return criterion.model_copy(update={"direction": direction})


def read_criteria(table: Table, criteria: Sequence[Criterion], rows: Integers) -> Floats:
    """The cells of `rows` as numbers, column-major, with NaN for gaps."""
    raw = np.empty((len(rows), len(criteria)), order="F")
    some = None if len(rows) == len(table.frame) else rows
    for column, each in zip(raw.T, criteria, strict=True):
        if each.levels:
            column[:] = table.levels(each.name, each.levels, some)
            continue
        column[:] = table.numbers(each.name, some)
        if each.denominator:
            denominators = table.numbers(each.denominator, some)
            with np.errstate(over="ignore"):
                column /= np.where(denominators == 0, np.nan, denominators)
        if each.marks:
            refuse_outside_marks(column, each, lambda at: table.frame.index[rows[at]])
    return raw


def refuse_outside_marks(
    values: Floats, criterion: Criterion, name_of_row: Callable[[int], object]
) -> None:
    if not criterion.marks:
        return
    low, high = criterion.marks
    slack = TOLERANCE * max(abs(low), abs(high))
    outside = np.flatnonzero((values < low - slack) | (values > high + slack))
    if len(outside):
        at = int(outside[0])
        others = f" ({len(outside):,} marks are outside it)" if len(outside) > 1 else ""
        raise TableError(
            f"The mark {values[at]:.10g} in column '{criterion.name}' of '{name_of_row(at)}' is"
            f" outside its scale, {low:g} to {high:g}{others}."
            " Correct the cell, or the scale.",
            settings=["input.corrections", "criteria.marks"],
        )


def _timeline(table: Table, period: str, rows: Integers) -> Timeline:
    """Periods that are numbers, such as years, are that far apart. Others are a step each."""
    periods = periods_of(table, period)
    times = pd.to_numeric(periods.categories, errors="coerce").to_numpy(float)
    if not (np.diff(times) > 0).all() or np.isnan(times).any():
        times = np.arange(len(times), dtype=float)
    objects = pd.factorize(plain_names(table, without=[period]))[0]
    return Timeline(objects[rows], np.r_[times, np.nan][periods.codes[rows]])
