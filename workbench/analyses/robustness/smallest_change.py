"""The smallest change in one value that lifts an object above another."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.explain.explanation import group_of
from workbench.analyses.robustness.ranker import (
    OrderMemory,
    Ranker,
    deciding_methods,
    outside_reason,
)
from workbench.analyses.robustness.run_time import (
    announce,
    refitting_seconds,
    rereading_seconds,
    run_each,
)
from workbench.analyses.robustness.settings import robustness_settings
from workbench.analyses.robustness.what_if import WhatIf
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison
from workbench.messages.errors import PluginError, StudyError, WorkbenchError
from workbench.study.criteria import Criterion
from workbench.tables.table import Table

LABEL = "Finding the smallest changes"
SCANS = 6  # values tried, from the present one outwards, before halving
SCANS_THROUGH_FORMULAS = 24  # where a better value may also do harm
TYPICAL_TRIALS = 5  # in time, as half of them leave the order as it was


def smallest_changes(
    result: Comparison, lift: object, above: object, ranking: str | None = None
) -> pd.DataFrame:
    """For each criterion alone, the least improvement of one object that ranks it above another.

    Each value is tried as if it were typed into the table, so derived columns, requirements and
    weights follow it. A derived criterion is changed through the columns of its formula, which get
    rows of their own.

    result       a comparison. Under `by`, both objects must be in one group
    lift, above  the object to lift, and the one that it should pass
    ranking      a method's key; by default the consensus

    Returns a frame by criterion: the `present` value, the value `needed`, the `change` (in the
    column's units, or in levels), that change as a share `of_range`, and whether the value is
    `beyond_best` in the table. All but the first are missing where even one whole range beyond the
    best is not enough.

    >>> import workbench as wb
    >>> changes = wb.smallest_changes(wb.compare("cars"), "Merc 230", "Valiant", "uti")
    >>> list(changes.index)
    ['mpg', 'hp', 'wt', 'qsec']
    """
    result = group_of(result, lift, above)
    key = robustness_settings(result.settled, ranking=ranking).ranking
    ranker, lifted, passed = Ranker.of(result, key), result.position(lift), result.position(above)
    ranks = result.ranking(key).ranks
    if lifted == passed:
        raise StudyError(f"'{lift}' is named twice. Name two different objects.")
    if ranks[lifted] < ranks[passed]:
        raise StudyError(
            f"'{lift}' already ranks above '{above}' ({result.name_of(key)}). Name them the other"
            " way round."
        )
    announce(result, LABEL, partial(smallest_change_seconds, key=key))
    what_if = WhatIf.of(result)
    levers = _levers(result, what_if, lifted)
    work = _Work(what_if, OrderMemory(ranker), int(result.rows[lifted]), int(result.rows[passed]))
    each = smallest_change_seconds(result, key) / len(levers)
    needed = run_each(_least_that_lifts, work, levers, each, LABEL)
    rows = [
        lever.described(value, result.table) for lever, value in zip(levers, needed, strict=True)
    ]
    names = pd.Index([lever.column for lever in levers], name="criterion")
    columns = ["present", "needed", "change", "of_range", "beyond_best"]
    frame = pd.DataFrame(rows, names, columns, dtype=object)
    return frame.astype({"change": float, "of_range": float, "beyond_best": "boolean"})


def ahead_and_behind(result: Comparison, a: object, b: object, key: str) -> tuple[object, object]:
    ranks = result.ranking(key).ranks
    return (b, a) if ranks[result.position(b)] < ranks[result.position(a)] else (a, b)


def smallest_change_seconds(result: Comparison, key: str) -> float:
    if outside_reason(result, key):  # it is refused when it starts
        return 0.0
    each = refitting_seconds(result, deciding_methods(result, key))
    what_if, criteria = WhatIf.of(result), result.problem.criteria
    columns = {*criteria, *(name for each in criteria for name in what_if.inputs_of(each))}
    reread = len(columns & what_if.read_elsewhere) * SCANS_THROUGH_FORMULAS
    return len(criteria) * TYPICAL_TRIALS * each + reread * (each + rereading_seconds(result))


@dataclass(frozen=True, eq=False)
class _Steps:
    """`count` values to try, ever further from the present one: `value(0)` is the nearest.

    `crossings` are the steps about the other objects' values, where ranks tend to jump.
    """

    count: int
    value: Callable[[int], float]
    crossings: Integers


@dataclass(frozen=True, eq=False)
class _Lever:
    """A column in which the object's value can be changed, and the `values` of all objects."""

    column: str
    criterion: Criterion | None
    present: float
    values: Floats
    ways: list[_Steps]

    def described(self, needed: float | None, table: Table) -> dict[str, Any]:
        if needed is None:
            return {"present": self._shown(self.present, table)}
        low, high = np.nanmin(self.values), np.nanmax(self.values)
        has_target = self.criterion is not None and self.criterion.target is not None
        return {
            "present": self._shown(self.present, table),
            "needed": self._shown(needed, table),
            "change": float(f"{needed - self.present:.10g}"),
            "of_range": abs(needed - self.present) / (high - low or np.nan),
            "beyond_best": not has_target and not low <= needed <= high,
        }

    def _shown(self, value: float, table: Table) -> float | str:
        if math.isnan(value):
            return value
        if self.criterion and self.criterion.levels:
            return self.criterion.text(value)
        if table.kind_of(self.column) in ("date", "duration", "truth"):
            return table.shown(self.column, value)
        return float(value)


def _levers(result: Comparison, what_if: WhatIf, place: int) -> list[_Lever]:
    """One for each criterion, and for each further column of numbers that one is derived from."""
    problem, table, derived = result.problem, result.table, result.settled.input.derive
    levers = []
    for j, criterion in enumerate(problem.settings):
        values = problem.raw[:, j]
        if criterion.denominator:  # the cell holds the amount before it is divided
            values = values * table.numbers(criterion.denominator, result.rows[[place]])[0]
        present = float(f"{values[place]:.14g}") if criterion.denominator else float(values[place])
        can_change = criterion.name not in derived and not math.isnan(present)
        ways = (
            [_improvements(criterion, present, values, problem.raw[place, j])] if can_change else []
        )
        levers.append(_Lever(criterion.name, criterion, present, values, ways))

    inputs = dict.fromkeys(name for each in problem.criteria for name in what_if.inputs_of(each))
    for name in inputs:
        if name in derived or name in problem.criteria or name not in table.numeric_columns:
            continue
        values = table.numbers(name, result.rows)
        if not math.isnan(present := float(values[place])):
            span = float(np.nanmax(values) - np.nanmin(values)) or abs(present) or 1.0
            ends = np.nanmin(values) - span, np.nanmax(values) + span
            ways = [_round_steps(present, float(end), span, values) for end in ends]
            levers.append(_Lever(name, None, present, values, ways))
    return levers


def _improvements(criterion: Criterion, present: float, values: Floats, divided: float) -> _Steps:
    """Ever better values: the levels, or numbers up to the target or a range beyond the best."""
    way = -1 if criterion.direction == "min" else 1
    if criterion.is_ordinal:
        levels = (
            np.arange(1.0, len(criterion.levels) + 1) if criterion.levels else np.unique(values)
        )
        better = levels[(levels - present) * way > 0][::way].tolist()
        return _Steps(len(better), better.__getitem__, np.arange(0))
    per_unit = present / divided if criterion.denominator and divided else 1.0
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    span = high - low or float(np.ptp(criterion.bounds or (0, 1))) * abs(per_unit)
    end = high + span if way * per_unit > 0 else low - span
    if criterion.target is not None:
        end = criterion.target * per_unit
    elif criterion.marks:
        end = float(np.clip(end / per_unit, *criterion.marks)) * per_unit
    return _round_steps(present, end, span, values)


def _round_steps(present: float, end: float, span: float, values: Floats) -> _Steps:
    """Round numbers from `present` to `end`, at most a ten-thousandth of the range apart."""
    digits = int(4 - math.floor(math.log10(max(span, abs(end - present) / 2))))
    way, per_unit = (1 if end > present else -1), 10.0**digits
    # Counted in steps from zero, in the direction of travel.
    first = math.floor(way * present * per_unit + 1e-6) + 1
    last = math.floor(way * end * per_unit + 1e-6)
    if way < 0 and np.nanmin(values) >= 0:  # no negative prices, and none of 0 unless there is one
        last = min(last, 0 if np.nanmin(values) == 0 else -1)
    others = np.floor(way * values[~np.isnan(values)] * per_unit + 1e-6).astype(np.int64) - first
    crossings = np.unique(others[:, None] + np.arange(-1, 2)).astype(np.int64)
    return _Steps(max(0, last - first + 1), partial(_round_number, first, way, digits), crossings)


def _round_number(first: int, way: int, digits: int, step: int) -> float:
    return float(f"{way * (first + step)}e{-digits}")


@dataclass(frozen=True, eq=False)
class _Work:
    what_if: WhatIf
    ranker: OrderMemory
    lifted: int  # rows of the table
    passed: int

    def lifts(self, column: str, value: float) -> bool:
        try:
            prepared = self.what_if.with_cell(self.lifted, column, value)
            ranks = self.ranker.ranks(prepared.problem)
        except PluginError:
            raise
        except WorkbenchError:  # such a value would be refused
            return False
        lifted, passed = ranks[prepared.rows == self.lifted], ranks[prepared.rows == self.passed]
        return bool(len(lifted) and len(passed) and lifted[0] < passed[0])


def _least_that_lifts(work: _Work, lever: _Lever) -> float | None:
    scans = SCANS_THROUGH_FORMULAS if lever.column in work.what_if.read_elsewhere else SCANS
    lifts = partial(work.lifts, lever.column)
    found = [_first_that_lifts(steps, lifts, scans) for steps in lever.ways]
    lifting = [value for value in found if value is not None]
    return min(lifting, key=lambda value: abs(value - lever.present), default=None)


def _first_that_lifts(steps: _Steps, lifts: Callable[[float], bool], scans: int) -> float | None:
    """A value that lifts while the one before it does not, in the first stretch whose end lifts."""
    failing = -1
    stretches = min(scans, steps.count)
    for stretch in range(1, stretches + 1):
        lifting = steps.count * stretch // stretches - 1
        if lifts(steps.value(lifting)):
            break
        failing = lifting
    else:
        return None
    while lifting - failing > 1:
        between = steps.crossings[(steps.crossings > failing) & (steps.crossings < lifting)]
        middle = int(between[len(between) // 2]) if len(between) else (failing + lifting) // 2
        if lifts(steps.value(middle)):
            lifting = middle
        else:
            failing = middle
    return steps.value(lifting)
