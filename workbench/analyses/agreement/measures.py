"""How far the rankings of a comparison agree."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from workbench.analyses.agreement.shuffles import chance_as_close
from workbench.analyses.groups import for_each_group
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS, Ranking
from workbench.kernels.ranks import kendall_tau, rank_scores, weighted_midranks
from workbench.messages.errors import StudyError, unknown
from workbench.views.origins import keeps_origin

ALIKE = 0.99  # from this Spearman correlation on, two rankings are near-identical


def spearman(first: Floats, second: Floats, weights: Floats) -> float:
    x, y = (weighted_midranks(ranks, weights) for ranks in (first, second))
    x, y = x - np.average(x, weights=weights), y - np.average(y, weights=weights)
    return float(
        np.clip(_dot(weights, x, y) / np.sqrt(_dot(weights, x, x) * _dot(weights, y, y)), -1, 1)
    )


def weighted_spearman(first: Floats, second: Floats) -> float:
    """Pinto da Costa and Soares's r_w: a difference counts more the nearer it is to the top."""
    n, x, y = len(first), _midranks(first), _midranks(second)
    return float(1 - 6 * _dot(x - y, x - y, 2 * n + 2 - x - y) / (n**4 + n**3 - n**2 - n))


def ws_coefficient(reference: Floats, other: Floats) -> float:
    """Sałabun and Urbaniak's WS: the reference's place k counts 2^-k, and ties share theirs."""
    top = reference <= 60  # further down, 2^-k is lost in rounding
    n, tied = len(reference), _tied(reference)[top]
    x, y = _midranks(reference)[top], _midranks(other)[top]
    counts = 0.5 ** (reference[top] - 1) * (1 - 0.5**tied) / tied
    return float(1 - _dot(counts, np.abs(x - y), 1 / np.maximum(x - 1, n - x)))


def top_overlap(first: Floats, second: Floats, top: int) -> float:
    """The share of the first `top` places that both fill alike.

    A tie across the cut is inside in part.
    """
    top = min(top, len(first))
    x, y = (np.clip((top + 1 - ranks) / _tied(ranks), 0, 1) for ranks in (first, second))
    return float(np.minimum(x, y).sum() / top)


def ranking_difference(first: Floats, second: Floats) -> float:
    """Héberger's sum of ranking differences, as a share of the largest possible."""
    return float(np.abs(_midranks(first) - _midranks(second)).sum() / (len(first) ** 2 // 2))


def _dot(x: Floats, y: Floats, z: Floats) -> float:
    """In one pass, without waking the matrix library's threads: slow on a busy computer."""
    return float(np.einsum("i,i,i", x, y, z))


def _tied(ranks: Floats) -> Floats:
    places = ranks.astype(np.intp)
    return np.bincount(places)[places].astype(float)


def _midranks(ranks: Floats) -> Floats:
    return ranks + (_tied(ranks) - 1) / 2


# Each takes the whole-number ranks that two rankings give their common objects, those objects' row
# weights, and the number of top places.
MEASURES: dict[str, Callable[[Floats, Floats, Floats, int], float]] = {
    "spearman": lambda x, y, weights, top: spearman(x, y, weights),
    "kendall": lambda x, y, weights, top: kendall_tau(x, y, weights),
    "weighted-spearman": lambda x, y, weights, top: weighted_spearman(x, y),
    "ws": lambda x, y, weights, top: ws_coefficient(x, y),
    "overlap": lambda x, y, weights, top: top_overlap(x, y, top),
    "srd": lambda x, y, weights, top: ranking_difference(x, y),
}
WITH_ROW_WEIGHTS = ("spearman", "kendall")


def default_top(objects: int) -> int:
    return min(10, objects // 2)


def common_ranks(first: Ranking, second: Ranking) -> tuple[Floats, Floats, np.ndarray]:
    """Both rankings' ranks among the objects that both cover, and the mask of those objects."""
    common = ~np.isnan(first.ranks + second.ranks)
    if common.all():
        return first.ranks, second.ranks, common
    return rank_scores(-first.ranks[common])[0], rank_scores(-second.ranks[common])[0], common


def _agreement(
    first: Ranking, second: Ranking, weights: Floats, measure: str, top: int | None
) -> float:
    x, y, common = common_ranks(first, second)
    counted = (weights[common] > 0) | (measure not in WITH_ROW_WEIGHTS)
    if not counted.any() or not np.ptp(x[counted]) or not np.ptp(y[counted]):
        return np.nan
    if first is second:
        return float(measure != "srd")
    return MEASURES[measure](x, y, weights[common], top or default_top(len(x)))


@keeps_origin
@for_each_group
def correlation(
    result: Comparison,
    measure: str = "spearman",
    *,
    consensus: bool = False,
    top: int | None = None,
) -> pd.DataFrame:
    """How far each two rankings agree.

    Args:
        result: A comparison.
        measure: spearman, kendall (tau-b), weighted-spearman, ws (with the row as the reference),
            overlap, or srd (0 is the same order).
        consensus: Whether the consensus is one of the rankings.
        top: For overlap, how many places count: 10, or half of the objects if that is fewer.

    Returns:
        Rankings x rankings, NaN where one ties every object.

    >>> import workbench as wb
    >>> correlation(wb.compare("cars"), "kendall").shape
    (6, 6)
    """
    if measure not in MEASURES:
        raise StudyError(unknown("measure of agreement", measure, MEASURES))
    if top is not None and measure != "overlap":
        raise StudyError(f"A number of top places is for the measure 'overlap', not '{measure}'.")
    if top is not None and top < 1:
        raise StudyError(f"The overlap needs 1 or more top places, not {top}.")
    rankings = result.rankings_and_consensus if consensus else result.rankings
    matrix, weights = np.empty((len(rankings), len(rankings))), result.problem.row_weights
    for (i, first), (j, second) in combinations_with_replacement(enumerate(rankings.values()), 2):
        matrix[i, j] = _agreement(first, second, weights, measure, top)
        matrix[j, i] = (
            _agreement(second, first, weights, measure, top) if measure == "ws" else matrix[i, j]
        )
    return pd.DataFrame(matrix, index=list(rankings), columns=list(rankings))


@keeps_origin
@for_each_group
def ranking_differences(result: Comparison, reference: str = CONSENSUS) -> pd.DataFrame:
    """How far each ranking lies from one of them, by the sum of ranking differences.

    Args:
        result: A comparison.
        reference: The key of the ranking to measure from.

    Returns:
        By ranking, its `srd`, and the `p_value` that a shuffled ranking comes as close.

    >>> import workbench as wb
    >>> list(ranking_differences(wb.compare("cars"), "uti"))
    ['srd', 'p_value']
    """
    target, rows = result.ranking(reference), {}
    for key, each in result.rankings_and_consensus.items():
        if key != reference:
            srd = _agreement(each, target, result.problem.row_weights, "srd", None)
            x, y, _ = common_ranks(each, target)
            rows[key] = (
                srd,
                (np.nan if np.isnan(srd) else chance_as_close(_midranks(x), _midranks(y))),
            )
    return pd.DataFrame.from_dict(rows, orient="index", columns=["srd", "p_value"])


def family_tree(correlations: pd.DataFrame) -> tuple[list[str], Floats]:
    """Average linkage on 1 - correlation: the rankings that it can place, and SciPy's matrix."""
    from scipy.cluster.hierarchy import linkage

    while (gaps := correlations.isna().sum()).any():
        correlations = correlations.drop(index=gaps.idxmax(), columns=gaps.idxmax())
    distances = 1 - correlations.to_numpy()[np.triu_indices(len(correlations), 1)]
    joins = linkage(distances, "average") if len(distances) else np.empty((0, 4))
    return list(correlations.index), joins


@for_each_group
def kendall_w(result: Comparison) -> float:
    """How far the methods agree as a whole: Kendall's W, corrected for ties.

    Args:
        result: A comparison.

    Returns:
        1 for full agreement, 0 for none, and NaN where it is undefined.

    >>> import workbench as wb
    >>> round(kendall_w(wb.compare("cars", methods=["uti", "sar"])), 2)
    0.98
    """
    ranks = np.array([each.midranks for each in result.rankings.values() if each.kind == "method"])
    spread = len(ranks) * ranks.var(axis=1).sum()
    return float(ranks.sum(axis=0).var() / spread) if len(ranks) > 1 and spread else np.nan


def disputes(result: Comparison, first: str, second: str) -> pd.DataFrame:
    """The objects that two rankings both cover, those furthest apart first.

    Each has a run of places under each, from `first` to `first_last` and from `second` to
    `second_last`, and the `gap` between the two.
    """
    x, y, common = common_ranks(result.ranking(first), result.ranking(second))
    x_last, y_last = x + _tied(x) - 1, y + _tied(y) - 1
    gap = np.maximum(np.maximum(x - y_last, y - x_last), 0)
    columns = {"first": x, "first_last": x_last, "second": y, "second_last": y_last, "gap": gap}
    frame = pd.DataFrame(columns, index=result.problem.objects[common]).astype(int)
    return frame.sort_values("gap", ascending=False, kind="stable")


def least_alike(correlations: pd.DataFrame, keys: list[str]) -> tuple[str, str] | None:
    above_diagonal = np.triu(np.ones((len(keys), len(keys)), dtype=bool), 1)
    pairs = correlations.loc[keys, keys].where(above_diagonal).stack().dropna()
    return pairs.idxmin() if len(pairs) else None


def alike_groups(correlations: pd.DataFrame) -> list[list[str]]:
    """Groups of two or more rankings in which every pair is near-identical."""
    from scipy.cluster.hierarchy import fcluster, linkage

    keys = correlations.index
    if len(keys) < 2:
        return []
    distances = 1 - correlations.fillna(-1).to_numpy()[np.triu_indices(len(keys), 1)]
    clusters = fcluster(linkage(distances, "complete"), 1 - ALIKE + 1e-12, "distance")
    groups = [list(keys[clusters == number]) for number in pd.unique(clusters)]
    return [group for group in groups if len(group) > 1]
