"""The smallest change in one value that lifts an object above another."""

from collections.abc import Generator
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.robustness.cells import Cells
from workbench.analyses.robustness.effort import announce, ranking_seconds, rebuilding_seconds
from workbench.analyses.robustness.reranking import Ranker, robustness_settings
from workbench.analyses.robustness.searching import search_together
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.messages.errors import NotApplicable, NothingToRank, StudyError
from workbench.pipeline.fit.treatments import cell_text

LABEL = "Finding the smallest changes"
SCANS = 16  # values tried, from the present one outwards, before halving
ROUNDS = SCANS + 14


def smallest_changes(
    result: Comparison, lift: object, above: object, ranking: str | None = None
) -> pd.DataFrame:
    """For each criterion alone, the least improvement of the object `lift` that ranks it ahead of
    `above`.

    The columns are its `present` value, the value `needed`, the `change` (in the criterion's units,
    or in levels), that change as a share `of_range`, and whether the value is `beyond_best` in the
    table. All but the first are missing where even one whole range beyond the best is not enough.
    """
    key = robustness_settings(result.study, ranking=ranking).ranking
    ranker, lifted, passed = Ranker.of(result, key), result.position(lift), result.position(above)
    ranks, problem = result.ranking(key).ranks, result.problem
    if lifted == passed:
        raise StudyError(f"'{lift}' is named twice. Name two different objects.")
    if ranks[lifted] < ranks[passed]:
        raise StudyError(
            f"'{lift}' already ranks above '{above}' ({key}). Name them the other way round."
        )
    announce(result, LABEL, expected_seconds(result, key))
    searches = [_first_that_lifts(j, _better_values(problem, j, lifted)) for j in range(problem.p)]
    needed = search_together(
        _lifts, (Cells.of(result), ranker, lifted, passed), searches, LABEL, ROUNDS
    )
    rows = [_described(problem, j, lifted, value) for j, value in enumerate(needed)]
    columns = ["present", "needed", "change", "of_range", "beyond_best"]
    frame = pd.DataFrame(rows, pd.Index(problem.criteria, name="criterion"), columns, dtype=object)
    return frame.astype({"change": float, "of_range": float, "beyond_best": "boolean"})


def ahead_and_behind(result: Comparison, a: object, b: object, key: str) -> tuple[object, object]:
    ranks = result.ranking(key).ranks
    return (b, a) if ranks[result.position(b)] < ranks[result.position(a)] else (a, b)


def expected_seconds(result: Comparison, key: str) -> float:
    members = Ranker.of(result, key).members(result.problem.has_equal_weights)
    each = rebuilding_seconds(result) + ranking_seconds(result, members, False)
    return result.problem.p * ROUNDS * each


def _better_values(problem: Problem, j: int, place: int) -> Floats:
    """Ever better values: the levels, or round numbers at most a ten-thousandth of the range
    apart.
    """
    criterion, column = problem.settings[j], problem.raw[:, j]
    present, way = column[place], -1 if criterion.direction == "min" else 1
    if criterion.is_ordinal:
        levels = (
            np.arange(1.0, len(criterion.levels) + 1) if criterion.levels else np.unique(column)
        )
        return np.asarray(levels[(levels - present) * way > 0][::way])
    span = float(np.ptp(column) or np.ptp(criterion.goalposts or (0, 1)))
    end = column.max() + span if way > 0 else column.min() - span
    if criterion.target is not None:
        end, way = criterion.target, 1 if criterion.target > present else -1
    digits = int(4 - np.floor(np.log10(max(span, abs(end - present) / 2))))
    values = np.round(
        present + way * np.arange(abs(end - present) * 10.0**digits + 2) / 10.0**digits, digits
    )
    possible = (
        (values > 0) | (column.min() < 0) | ((values == 0) & (column.min() == 0))
    )  # no negative prices
    return np.asarray(
        values[((values - present) * way > 0) & ((end - values) * way >= 0) & possible]
    )


def _first_that_lifts(j: int, values: Floats) -> Generator[tuple[int, float], bool, float | None]:
    """A value that lifts while the one before it does not, in the first stretch whose end lifts."""
    failing = -1
    for lifting in (
        np.linspace(0, len(values) - 1, min(SCANS, len(values))).round().astype(int).tolist()
    ):
        if (yield j, float(values[lifting])):
            while lifting - failing > 1:
                middle = (failing + lifting) // 2
                lifts = yield j, float(values[middle])
                failing, lifting = (failing, middle) if lifts else (middle, lifting)
            return float(values[lifting])
        failing = lifting
    return None


def _lifts(work: tuple[Cells, Ranker, int, int], change: tuple[int, float]) -> bool:
    cells, ranker, lifted, passed = work
    raw = cells.raw.copy()
    raw[lifted, change[0]] = change[1]
    try:
        problem = cells.problem_of(cells.filled(raw))
        ranks = ranker.under(problem, problem.weights[None])[0][0]
    except (NotApplicable, NothingToRank):
        return False
    return bool(ranks[lifted] < ranks[passed])


def _described(problem: Problem, j: int, place: int, needed: float | None) -> dict[str, Any]:
    criterion, column = problem.settings[j], problem.raw[:, j]

    def shown(value: float) -> float | str:
        return cell_text(value, criterion) if criterion.levels else float(value)

    if needed is None:
        return {"present": shown(column[place])}
    return {
        "present": shown(column[place]),
        "needed": shown(needed),
        "change": float(f"{needed - column[place]:.10g}"),
        "of_range": abs(needed - column[place]) / (np.ptp(column) or np.nan),
        "beyond_best": criterion.target is None and not column.min() <= needed <= column.max(),
    }
