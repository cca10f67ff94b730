"""The rows that classes and scorecards learn from."""

from dataclasses import dataclass

import numpy as np

from workbench.analyses.outcomes.outcome import known_outcomes, outcome_of
from workbench.arrays import Floats, Integers
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.fit.row_weights import row_weights_of
from workbench.study.outcome import Outcome
from workbench.study.study import Study
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class Cases:
    """The admitted rows that have a good or bad outcome. Criteria play no part in them.

    `good` is 1 or 0 for each of `rows`, and `weights` have mean 1.
    """

    table: Table
    study: Study
    outcome: Outcome
    rows: Integers
    good: Floats
    weights: Floats
    notes: list[Note]


def gather_cases(table: Table, study: Study, admitted: Integers) -> Cases:
    outcome = outcome_of(study)
    if not outcome.good:
        values = listing(table.categories(outcome.column).categories, 12) or "nothing"
        raise StudyError(
            "Classes and scorecards need a good or bad outcome. Say which values of"
            f" '{outcome.column}' count as good: it holds {values}.",
            settings=["outcome.good"],
        )
    for name in (*outcome.cuts, *outcome.special, *outcome.ignore):
        table.column(name)  # raises, with the nearest name
    weights = np.ones(0)
    if len(admitted):
        weights = row_weights_of(study.objects.row_weights, table, admitted)
    known = known_outcomes(table, outcome, admitted, weights)
    rows = admitted[known.counted]
    return Cases(table, study, outcome, rows, known.values, known.weights, known.notes)
