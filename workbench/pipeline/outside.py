"""Rankings from outside the registry. They are compared with the methods but never vote."""

import numpy as np

from workbench.core.comparison import Ranking
from workbench.core.problem import Integers, Problem
from workbench.core.sections.base import Direction
from workbench.core.study import Study
from workbench.tables.table import Table


def outside_rankings(table: Table, rows: Integers, problem: Problem, study: Study) -> tuple[list[Ranking], list[str]]:
    found = [_reference(table, rows, column, direction) for column, direction in study.references.items()]
    if study.experts:
        from workbench.pipeline.experts import expert_ranking

        found.append(expert_ranking(table, rows, problem, study))
    if study.scorecard:
        from workbench.pipeline.scorecard import scorecard_ranking

        found.append(scorecard_ranking(table, rows, problem, study))
    return [ranking for ranking, _ in found], [note for _, notes in found for note in notes]


def _reference(table: Table, rows: Integers, column: str, direction: Direction) -> tuple[Ranking, list[str]]:
    scores = table.numbers(column, rows) * (1 if direction == "max" else -1)
    covered = int(np.isfinite(scores).sum())
    note = f"The reference '{column}' covers {covered:,} of the {len(rows):,} ranked objects, and is compared on those."
    return Ranking.of(f"ref:{column}", "reference", column, scores), [note] if covered < len(rows) else []
