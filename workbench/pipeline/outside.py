"""Rankings from outside the registry. They are compared with the methods but never vote."""

import numpy as np

from workbench.arrays import Integers
from workbench.core.comparison import Ranking
from workbench.core.problem import Problem
from workbench.study.base import Direction
from workbench.study.study import Study
from workbench.tables.table import Table


def outside_rankings(
    table: Table, rows: Integers, problem: Problem, study: Study
) -> tuple[list[Ranking], list[str]]:
    found = [
        _reference(table, rows, column, direction) for column, direction in study.references.items()
    ]
    if study.experts:
        from workbench.analyses.experts.ranking import expert_ranking

        found.append(expert_ranking(table, rows, problem, study))
    if study.scorecard:
        from workbench.analyses.scorecard.ranking import scorecard_ranking

        found.append(scorecard_ranking(table, rows, problem, study))
    return [ranking for ranking, _ in found], [note for _, notes in found for note in notes]


def _reference(
    table: Table, rows: Integers, column: str, direction: Direction
) -> tuple[Ranking, list[str]]:
    scores = table.numbers(column, rows) * (1 if direction == "max" else -1)
    covered = int(np.isfinite(scores).sum())
    note = (
        f"The reference '{column}' covers {covered:,} of the {len(rows):,} ranked objects, and is"
        " compared on those."
    )
    return Ranking.of(f"ref:{column}", "reference", column, scores), (
        [note] if covered < len(rows) else []
    )
