"""How far the rankings of a comparison agree."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from workbench.analysis.groups import for_each_group
from workbench.core.comparison import Comparison, Ranking, whole_numbers
from workbench.core.errors import StudyError, unknown
from workbench.core.problem import Floats
from workbench.kernels.ranks import kendall_tau, rank_scores, weighted_midranks


def spearman(first: Floats, second: Floats, weights: Floats) -> float:
    x, y = (weighted_midranks(ranks, weights) for ranks in (first, second))
    x, y = x - np.average(x, weights=weights), y - np.average(y, weights=weights)
    return float(np.clip(weights @ (x * y) / np.sqrt((weights @ x**2) * (weights @ y**2)), -1, 1))


# Each takes the whole-number ranks that two rankings give their common objects, and those objects' row weights.
MEASURES: dict[str, Callable[[Floats, Floats, Floats], float]] = {
    "spearman": spearman,
    "kendall": kendall_tau,
}


def common_ranks(first: Ranking, second: Ranking) -> tuple[Floats, Floats, np.ndarray]:
    """Both rankings' ranks among the objects that both cover, and the mask of those objects."""
    common = ~np.isnan(first.ranks + second.ranks)
    if common.all():
        return first.ranks, second.ranks, common
    return rank_scores(-first.ranks[common])[0], rank_scores(-second.ranks[common])[0], common


def _agreement(first: Ranking, second: Ranking, weights: Floats, measure: str) -> float:
    x, y, common = common_ranks(first, second)
    counted = weights[common] > 0
    if not counted.any() or not np.ptp(x[counted]) or not np.ptp(y[counted]):
        return np.nan
    return 1.0 if first is second else MEASURES[measure](x, y, weights[common])


@for_each_group
def correlation(result: Comparison, measure: str = "spearman", *, consensus: bool = False) -> pd.DataFrame:
    """Rankings x rankings, by `spearman` or `kendall` (tau-b). NaN where a ranking ties every object."""
    if measure not in MEASURES:
        raise StudyError(unknown("measure of agreement", measure, MEASURES))
    rankings = result.rankings_and_consensus if consensus else result.rankings
    matrix = np.empty((len(rankings), len(rankings)))
    for (i, first), (j, second) in combinations_with_replacement(enumerate(rankings.values()), 2):
        matrix[i, j] = matrix[j, i] = _agreement(first, second, result.problem.row_weights, measure)
    return pd.DataFrame(matrix, index=list(rankings), columns=list(rankings))


def kendall_w(result: Comparison) -> float:
    """Kendall's W of the methods, corrected for ties: 1 is full agreement, 0 none. NaN if undefined."""
    ranks = np.array([each.midranks for each in result.rankings.values() if each.kind == "method"])
    spread = len(ranks) * ranks.var(axis=1).sum()
    return float(ranks.sum(axis=0).var() / spread) if len(ranks) > 1 and spread else np.nan


def disputes(result: Comparison, first: str, second: str) -> pd.DataFrame:
    """The objects that two rankings both cover, with their ranks, those furthest apart first."""
    x, y, common = common_ranks(result.ranking(first), result.ranking(second))
    gap = np.abs(rank_scores(-x)[1] - rank_scores(-y)[1])
    table = {"first": whole_numbers(x), "second": whole_numbers(y), "gap": gap}
    frame = pd.DataFrame(table, index=result.problem.objects[common])
    return frame.sort_values("gap", ascending=False, kind="stable")
