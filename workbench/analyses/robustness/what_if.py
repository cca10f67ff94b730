"""A what-if is a changed study or table, sent down the same stages as `compare`.

Each kind of change enters at the first stage that it can reach:

    other weights                                  rank     (see `Ranker.under`)
    without a criterion; another rule for gaps     fit
    without an object; another value               fit, or select if a formula could notice
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from workbench.analyses.robustness.ranker import Ranker
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison
from workbench.core.prepared import Prepared
from workbench.core.ranking import CONSENSUS
from workbench.core.readings import Readings
from workbench.core.shaped import Shaped
from workbench.expressions import columns_in, depends_on_other_rows
from workbench.messages.errors import NothingToRank, PluginError, WorkbenchError
from workbench.pipeline.derived import with_derived
from workbench.pipeline.fit.fitting import fit
from workbench.pipeline.fit.reading import read
from workbench.pipeline.select import select
from workbench.pipeline.shape.stage import shape
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class WhatIf:
    """What the stages before the methods need of a result. It can be sent to a cluster.

    shaped       the table with one row an object, under the labels that the study uses
    labels       the result's labels of those rows, which under `period` are other ones
    readings     the cells that are fitted: under `period`, those of all periods
    period_rows  the table's rows of the period that is ranked, if there is one
    """

    source: Table
    shaped: Shaped
    labels: pd.Index
    study: Study
    readings: Readings
    period_rows: Integers | None
    # The rows that meet some requirements, for changes that reach only the others.
    _meeting: dict[tuple[str, ...], Integers] = field(default_factory=dict)

    @classmethod
    def of(cls, result: Comparison) -> Self:
        source, study, labels = result.source, result.settled, result.table.frame.index
        if result.pooled is None:
            return cls(source, result.shaped, labels, study, result.prepared.readings, None)
        return cls(source, shape(source, study), labels, study, result.pooled.readings, result.kept)

    @property
    def table(self) -> Table:
        return self.shaped.table

    @cached_property
    def read_elsewhere(self) -> frozenset[str]:
        """The columns whose values count in some other way than as their own criterion."""
        study = self.study
        formulas = [*study.input.derive.values(), study.objects.row_weights, *self._required]
        columns = [name for text in formulas if text for name in columns_in(text, self.table)]
        denominators = [each.denominator for each in study.criteria]
        roles = [*self._sorting_columns, study.objects.gap_group, *denominators]
        return frozenset(name for name in (*columns, *roles) if name)

    @cached_property
    def _filters(self) -> Objects:
        return self.shaped.unapplied(self.study.objects)

    @cached_property
    def _required(self) -> dict[str, set[str]]:
        """The columns that each requirement names."""
        return {text: set(columns_in(text, self.table)) for text in self._filters.where}

    @cached_property
    def _sorting_columns(self) -> list[str | None]:
        return [self._filters.by, self._filters.period, *self._filters.keep]

    def inputs_of(self, column: str) -> list[str]:
        """The columns that a derived one is worked out from, directly or not."""
        formula = self.study.input.derive.get(column)
        direct = columns_in(formula, self.table) if formula else []
        further = [name for each in direct for name in self.inputs_of(each)]
        return list(dict.fromkeys(direct + further))

    def with_study(self, study: Study) -> Prepared:
        """Under a study that has fewer criteria, or other settings for gaps, outliers or groups."""
        names = {each.name for each in study.criteria}
        columns = [j for j, each in enumerate(self.readings.criteria) if each.name in names]
        readings = self.readings
        if len(columns) < len(readings.criteria):
            readings = readings.of_criteria(columns)
        return self._fitted(replace(readings, weightless=len(columns) < len(names)), study)

    def without_object(self, row: int) -> Prepared:
        """With the object in that row of the table left out."""
        objects = self.study.objects
        counts_rows = any(depends_on_other_rows(text, self.table) for text in self._required)
        reshaped = self.study.shape.correct_leniency  # raters are measured on the objects that stay
        if objects.period or counts_rows or reshaped:
            study = self.study.changed(objects={"exclude": [*objects.exclude, self.labels[row]]})
            shaped = shape(self.source, study) if reshaped else self.shaped
            rows = select(shaped.table, shaped.unapplied(study.objects)).admitted
            return self._fitted(read(shaped.table, study, rows), study)
        staying = np.flatnonzero(self.readings.rows != row)
        return self._fitted(self.readings.of_objects(staying), self.study)

    def with_cell(self, row: int, column: str, value: float) -> Prepared:
        """With another value in one cell. Levels are numbered from 1 for the worst."""
        criteria = {each.name: (place, each) for place, each in enumerate(self.readings.criteria)}
        if column in criteria and column not in self.read_elsewhere:
            place, criterion = criteria[column]
            if criterion.denominator:
                value /= self.table.numbers(criterion.denominator, np.array([row]))[0] or np.nan
            raw = self.readings.raw.copy(order="F")
            raw[np.searchsorted(self.readings.rows, row), place] = value
            return self._fitted(replace(self.readings, raw=raw), self.study)
        if column in criteria and criteria[column][1].levels:
            cell = str(self.table.frame.index[row]), column, criteria[column][1].text(value)
            return self._reread(self.table.corrected([cell]), [column], self.study)
        return self.with_numbers(np.array([row]), {column: np.array([value])}, self.study)

    def with_numbers(self, rows: Integers, numbers: Mapping[str, Floats], study: Study) -> Prepared:
        """With other `numbers` in those rows of some columns, and under `study` as above."""
        frame = self.table.frame.copy(deep=False)
        for name, values in numbers.items():
            column = self._numbers(name)
            column[rows] = values
            frame[name] = column
        typed = {name: cells for name, cells in self.table.typed.items() if name not in numbers}
        return self._reread(replace(self.table, frame=frame, typed=typed), numbers, study)

    def _numbers(self, name: str) -> Floats:
        """A copy of a column. Text in the rows that take no part becomes a gap."""
        try:
            return self.table.numbers(name).copy()
        except WorkbenchError:
            column = np.full(len(self.table.frame), np.nan)
            column[self.readings.rows] = self.table.numbers(name, self.readings.rows)
            return column

    def _reread(self, table: Table, given: Collection[str], study: Study) -> Prepared:
        """Derive, select and read again, from a table in which the columns `given` have changed."""
        formulas = {name: text for name, text in study.input.derive.items() if name not in given}
        if formulas:
            table = replace(table, frame=table.frame.drop(columns=list(formulas)))
            table = with_derived(table, formulas, self._filters)
        changed = {*given, *formulas}
        reached = [text for text, columns in self._required.items() if columns & changed]
        rows = self.readings.rows
        if reached or changed.intersection(self._sorting_columns):
            unreached = tuple(text for text in self._required if text not in reached)
            if unreached not in self._meeting:
                self._meeting[unreached] = self._admitted(self.table, unreached)
            rows = np.intersect1d(self._admitted(table, reached), self._meeting[unreached])
        return self._fitted(read(table, study, rows), study)

    def _admitted(self, table: Table, requirements: Iterable[str]) -> Integers:
        filters = self._filters.model_copy(update={"where": tuple(requirements)})
        return select(table, filters).admitted

    def _fitted(self, readings: Readings, study: Study) -> Prepared:
        if len(readings.rows) < 2:
            raise NothingToRank("Ranking takes at least two objects, and fewer would be left.")
        prepared = fit(readings, study)
        if self.period_rows is None:
            return prepared
        if np.isin(self.period_rows, prepared.rows).sum() < 2:
            raise NothingToRank("Fewer than two objects would be left to rank in this period.")
        return prepared.part(self.period_rows, self.labels)


def study_without(study: Study, name: str, is_group: bool) -> Study:
    """The study that ignores one criterion, or all that are in one group."""
    parents = {group.name: group.parent for group in study.groups}

    def within(group: str | None) -> bool:
        return group is not None and (group == name or within(parents[group]))

    gone = [
        each.name
        for each in study.criteria
        if (within(each.group) if is_group else each.name == name)
    ]
    staying = tuple(each for each in study.criteria if each.name not in gone)
    if not staying:
        raise NothingToRank("It is the only criterion.")
    return study.model_copy(update={"criteria": staying, "ignore": (*study.ignore, *gone)})


def ranks_without(result: Comparison, names: Iterable[str], key: str = CONSENSUS) -> pd.DataFrame:
    """Objects by the `names` of criteria or groups: the ranks when that one is left out.

    They are NaN for an unranked object, and throughout where nothing could be ranked.
    """
    what_if, criteria = WhatIf.of(result), {each.name for each in result.settled.criteria}
    columns = {}
    for name in names:
        columns[name] = np.full(len(result.kept), np.nan)
        try:
            study = study_without(result.settled, name, name not in criteria)
            prepared = what_if.with_study(study)
            problem = prepared.problem
            ranked = Ranker.of(result, key, study).under(problem, problem.weights[None])
        except PluginError:
            raise
        except WorkbenchError:
            continue
        columns[name][np.searchsorted(result.kept, prepared.rows)] = ranked.ranks[0]
    return pd.DataFrame(columns, result.objects)
