"""The ranked objects' cells, from which a Problem can be built again with some of them changed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.pipeline.fit.gaps import fill_gaps
from workbench.pipeline.fit.prepare import build_problem, read_criteria
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class Cells:
    table: Table
    study: Study
    rows: Integers
    problem: Problem
    raw: Floats  # with its gaps

    @classmethod
    def of(cls, result: Comparison) -> Self:
        raw = read_criteria(result.table, result.problem.settings, result.rows)
        return cls(result.table, result.study, result.rows, result.problem, raw)

    def filled(self, raw: Floats, rule: Objects | None = None) -> Floats:
        """A copy with the gaps filled, by the study's rule unless another is given."""
        raw = raw.copy(order="F")
        if np.isnan(raw).any():
            fill_gaps(raw, self.problem.settings, self.table, self.rows, rule or self.study.objects)
        return raw

    def problem_of(self, gapless: Floats) -> Problem:
        present = self.problem
        return build_problem(
            gapless, present.objects, present.settings, self.study, present.row_weights
        )[0]
