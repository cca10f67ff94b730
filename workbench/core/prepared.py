"""What the fitting stage leaves on the result. Its frames are made only when they are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Self

import numpy as np
import pandas as pd

from workbench.arrays import Booleans, Floats, Integers
from workbench.core.fitted import ByRow, FittedCriterion
from workbench.core.problem import Problem, with_stand_ins
from workbench.core.readings import Readings, some_rows
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.study.gaps import GapSettings

FILLED_COLUMNS = ("object", "criterion", "value")
CLIPPED_COLUMNS = ("object", "criterion", "value", "bound")


@dataclass(frozen=True, eq=False)
class Completed:
    """Readings after the rule for gaps.

    complete  `readings.raw` with the gaps that the rule fills
    ranked    whether each object has enough data to be ranked
    """

    readings: Readings
    settings: GapSettings
    complete: Floats
    ranked: Booleans

    @cached_property
    def rows(self) -> Integers:
        """The ranked objects' positions in the table."""
        return self.readings.rows if self.ranked.all() else self.readings.rows[self.ranked]

    @cached_property
    def coverage(self) -> Floats:
        """The share of the criteria on which each object has data, before filling."""
        return coverage_of(self.readings.raw)

    @cached_property
    def unranked(self) -> pd.Series:
        """Why each of the other objects is not ranked, by its position in the table."""
        out = np.flatnonzero(~self.ranked)
        if not len(out):
            return _no_reasons().copy()
        names = [each.called for each in self.readings.criteria]
        reasons = _gap_reasons(np.isnan(self.complete[out]), names)
        least = self.settings.least_coverage
        for at in np.flatnonzero(is_below(self.coverage[out], least)):
            held = round(self.coverage[out[at]] * len(names))
            reasons[at] = f"data on only {held} of {len(names)} criteria, less than {least:.0%}"
        return pd.Series(reasons, index=self.readings.rows[out], dtype="str")

    @cached_property
    def fills(self) -> Booleans:
        """Which cells of `readings.raw` were filled, for a ranked object."""
        gaps = np.isnan(self.readings.raw)
        return np.asarray(gaps & ~np.isnan(self.complete) & self.ranked[:, None])

    @cached_property
    def filled(self) -> pd.DataFrame:
        """The filled cells: object, criterion, value."""
        if self.complete is self.readings.raw:
            return _no_cells(FILLED_COLUMNS).copy()
        cells: list[tuple[object, ...]] = []
        for j, each in enumerate(self.readings.criteria):
            rows = np.flatnonzero(self.fills[:, j])
            found = zip(self.readings.objects[rows], self.complete[rows, j].tolist(), strict=True)
            cells += [(label, each.name, self.readings.text(each, value)) for label, value in found]
        return _cells(cells, FILLED_COLUMNS)


@dataclass(frozen=True, eq=False)
class Prepared(Completed):
    """`learnt` holds, by name, those criteria that have a fill or a treatment."""

    problem: Problem
    learnt: Mapping[str, FittedCriterion]
    notes: list[Note]

    @cached_property
    def fitted(self) -> tuple[FittedCriterion, ...]:
        """Each of the problem's criteria, with all that was learnt about it."""
        problem = self.problem
        ends = zip(problem.settings, problem.worst.tolist(), problem.best.tolist(), strict=True)
        return tuple(
            replace(self.learnt.get(each.name) or FittedCriterion(each), worst=worst, best=best)
            for each, worst, best in ends
        )

    @cached_property
    def clipped(self) -> pd.DataFrame:
        """The cells that lie beyond their goalposts: object, criterion, value, bound."""
        cells: list[tuple[object, ...]] = []
        for j, each in enumerate(self.problem.settings):
            if not each.goalposts:
                continue
            raw = self.problem.raw[:, j]
            values = self.learnt[each.name].winsorised(raw)
            bounded = np.clip(values, *each.goalposts)
            rows = np.flatnonzero(np.abs(values - bounded) > 1e-12 * np.abs(values))
            found = zip(self.problem.objects[rows], raw[rows], bounded[rows], strict=True)
            text = partial(self.readings.text, each)
            cells += [(label, each.name, text(x), text(end)) for label, x, end in found]
        return _cells(cells, CLIPPED_COLUMNS)

    def part(self, rows: Integers, labels: pd.Index | None = None) -> Self:
        """The share of these table rows, on the scale of all. `labels` rename the table's rows."""
        among = np.flatnonzero(np.isin(self.readings.rows, rows))
        readings = self.readings.of_objects(among)
        if labels is not None:
            readings = replace(readings, objects=labels[readings.rows])
        ranked = self.ranked[among]
        places = np.flatnonzero(np.isin(self.rows, rows))
        nothing_filled = self.complete is self.readings.raw
        return replace(
            self,
            readings=readings,
            complete=readings.raw if nothing_filled else some_rows(self.complete, among),
            ranked=ranked,
            problem=self.problem.take(places, readings.objects[ranked]),
            notes=[],
        )

    def problem_for(
        self, raw: Floats, objects: pd.Index | None = None, gap_groups: ByRow | None = None
    ) -> Problem:
        """Other values of the problem's criteria, under all that was fitted to these.

        Without `objects`, they are values of the same objects.
        """
        if objects is None:
            objects, named = self.problem.objects, self.readings.gap_group_of_each
            gap_groups = None if named is None else named[self.ranked]
        raw = np.array(raw, dtype=float, order="F")
        values = raw.copy(order="F")
        for j, name in enumerate(self.problem.criteria):
            if fitted := self.learnt.get(name):
                raw[:, j] = fitted.filled(raw[:, j], gap_groups)
                values[:, j] = fitted.treat(raw[:, j], objects)
        gaps = np.isnan(values)
        if gaps.any() and self.settings.gaps != "own-average":
            row, j = np.argwhere(gaps)[0]
            raise StudyError(
                f"'{self.problem.criteria[j]}' has no value for '{objects[row]}'.",
                settings=["objects.gaps"],
            )
        basis = self.problem.whole or self.problem
        same_objects = objects is self.problem.objects
        return replace(
            self.problem,
            objects=objects,
            raw=raw,
            values=with_stand_ins(values, gaps, basis.values) if gaps.any() else values,
            gaps=gaps if gaps.any() else None,
            row_weights=self.problem.row_weights if same_objects else np.ones(len(raw)),
            whole=None,
            places=None,
            fitted_on=basis,
        )


def coverage_of(raw: Floats) -> Floats:
    return np.asarray(1 - np.isnan(raw).mean(axis=1))


def is_below(coverage: Floats, least: float) -> Booleans:
    return coverage < least - 1e-9


def _gap_reasons(gaps: Booleans, names: Sequence[str]) -> np.ndarray:
    """For each row of `gaps`, a phrase that names the criteria that it lacks."""
    patterns, which = np.unique(np.packbits(gaps, axis=1), axis=0, return_inverse=True)
    lacking = np.unpackbits(patterns, axis=1, count=len(names)).astype(bool)
    criteria = np.array(names, dtype=object)
    phrases = [f"no value for {listing(criteria[pattern])}" for pattern in lacking]
    return np.array(phrases, dtype=object)[which]


def _cells(cells: list[tuple[object, ...]], columns: tuple[str, ...]) -> pd.DataFrame:
    return (
        pd.DataFrame(cells, columns=columns, dtype=object) if cells else _no_cells(columns).copy()
    )


# Empty frames are slow to make for each of a thousand groups, and quick to copy.
@cache
def _no_cells(columns: tuple[str, ...]) -> pd.DataFrame:
    return pd.DataFrame({name: [] for name in columns}, dtype=object)


@cache
def _no_reasons() -> pd.Series:
    return pd.Series(index=pd.Index([], dtype=int), dtype="str")
