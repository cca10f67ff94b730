"""The criteria's cells as numbers, before anything is learnt from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.study.criteria import Criterion
from workbench.tables.quantities import Kind, written


class Timeline(NamedTuple):
    """For each row, a number for its object and the time of its period."""

    objects: Integers
    times: Floats


def equal_row_weights(rows: Integers) -> Floats:
    return np.ones(len(rows))


@dataclass(frozen=True, eq=False)
class Readings:
    """All that the fitting stage needs of a table.

    raw          objects by criteria, column-major, divided by their denominators, NaN for gaps
    criteria     those that carry weight, turned round where their group's direction says so
    rows         each object's position in the table
    row_weights  gives weights of mean 1 for those of `rows` that come to be ranked
    gap_groups   each object's place in `gap_group_names`, or -1
    weightless   whether the study has other criteria, of weight 0
    kinds        by name, the criteria whose cells are dates, durations or truth values
    """

    raw: Floats
    criteria: tuple[Criterion, ...]
    objects: pd.Index
    rows: Integers
    row_weights: Callable[[Integers], Floats] = equal_row_weights
    gap_groups: Integers | None = None
    gap_group_names: tuple[str, ...] = ()
    timeline: Timeline | None = None
    weightless: bool = False
    kinds: Mapping[str, Kind] = field(default_factory=dict)

    def text(self, criterion: Criterion, value: float) -> str:
        """A raw value as the user would write it."""
        kind = self.kinds.get(criterion.name)
        return written(value, kind) if kind else criterion.text(value)

    def of_criteria(self, columns: Sequence[int]) -> Self:
        criteria = tuple(self.criteria[j] for j in columns)
        return replace(self, raw=self.raw.T[list(columns)].T, criteria=criteria)

    def of_objects(self, positions: Integers) -> Self:
        timeline = self.timeline and Timeline(
            self.timeline.objects[positions], self.timeline.times[positions]
        )
        return replace(
            self,
            raw=some_rows(self.raw, positions),
            objects=self.objects[positions],
            rows=self.rows[positions],
            gap_groups=None if self.gap_groups is None else self.gap_groups[positions],
            timeline=timeline,
        )

    @property
    def gap_group_of_each(self) -> np.ndarray | None:
        """The name of each object's gap group, or None for one that is in none."""
        if self.gap_groups is None:
            return None
        return np.array([*self.gap_group_names, None], dtype=object)[self.gap_groups]


def some_rows(table: np.ndarray, positions: Integers) -> np.ndarray:
    """`table[positions]`, column-major as the kernels like it."""
    return np.take(table.T, positions, axis=1).T
