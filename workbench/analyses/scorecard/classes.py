"""Every column's coarse classes against the outcome, and the columns by information value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from workbench.analyses.scorecard.cases import Cases
from workbench.analyses.scorecard.classing import Classing, ColumnValues, find_classes
from workbench.analyses.scorecard.predictors import predictors
from workbench.kernels.executor import run_pieces
from workbench.views.blocks import View
from workbench.views.result import Result

# The credit analysts' rule of thumb: the information value that each word holds below.
STRENGTHS = {"negligible": 0.02, "weak": 0.1, "medium": 0.3, "strong": float("inf")}


@dataclass(frozen=True, eq=False, repr=False)
class Classes(Result):
    """The classes of several columns.

    chosen  by column, strongest first, with the study's cuts where it gives any
    best    by column, with the best cuts
    doubts  by column, the values that seem to be special codes
    """

    cases: Cases
    chosen: dict[str, Classing]
    best: dict[str, Classing]
    doubts: dict[str, tuple[float, ...]]
    notes: Sequence[str]

    @property
    def summary(self) -> pd.DataFrame:
        rows = [
            (each.iv, strength(each.iv), len(each.table), each.chi_square)
            for each in self.chosen.values()
        ]
        index = pd.Index(list(self.chosen), name="column")
        return pd.DataFrame(rows, index, ["iv", "strength", "classes", "chi_square"])

    @property
    def telling(self) -> list[str]:
        """The columns that are at least of medium strength."""
        return [name for name, each in self.chosen.items() if each.iv >= STRENGTHS["weak"]]

    def views(self) -> list[View]:
        from workbench.analyses.scorecard.classes_view import class_view, information_view

        return [information_view(self), class_view(self, next(iter(self.chosen)))]


def strength(iv: float) -> str:
    return next(word for word, limit in STRENGTHS.items() if iv < limit)


def classes_of(cases: Cases, columns: Sequence[str] = ()) -> Classes:
    """The classes of `columns`, or of every column that has no other role."""
    used = predictors(cases, columns)
    without_cuts = replace(cases, outcome=cases.outcome.changed(cuts={}))
    found = run_pieces(_classify, without_cuts, list(used.values.items()), "Classing columns")
    best = {each.name: each for each in found}
    moved = {
        name: _classify(cases, (name, used.values[name]))
        for name in cases.outcome.cuts
        if name in used.values
    }
    strongest_first = sorted((best | moved).values(), key=lambda each: -round(each.iv, 12))
    chosen = {each.name: each for each in strongest_first}
    own_notes = [note for each in strongest_first for note in each.notes]
    return Classes(cases, chosen, best, used.doubts, [*cases.notes, *used.notes, *own_notes])


def _classify(cases: Cases, column: tuple[str, ColumnValues]) -> Classing:
    return find_classes(*column, cases.good, cases.weights, cases.outcome)
