"""Which criteria drive each ranking: ridge retro-regression of its scores on the scaled
criteria.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.kernels.ranks import TIE_TOLERANCE
from workbench.messages.errors import StudyError

STRONG_CORRELATION = 0.8


@dataclass(frozen=True, eq=False)
class RetroRegression:
    """Tables are criteria x responses. A response that ties every object has NaN throughout."""

    coefficients: pd.DataFrame  # standardised; positive where being better raises the score
    correlations: pd.DataFrame  # each criterion's plain correlation with the response
    r_squared: pd.Series
    correlated: (
        pd.DataFrame
    )  # pairs of criteria that share their credit: first, second, correlation


@for_each_group
def relevance(
    result: Comparison, *, within: str | None = None, ridge: float | None = None
) -> pd.DataFrame:
    """Standardised ridge coefficients, criteria x (rankings and "consensus").

    See `retro_regression`.
    """
    return retro_regression(result, within=within, ridge=ridge).coefficients


def retro_regression(
    result: Comparison, *, within: str | None = None, ridge: float | None = None
) -> RetroRegression:
    """Fit b = (F'F + k I)^-1 F'y on centred data, and report b sd(f) / sd(y) and R^2.

    The responses y are every ranking's scores or, `within` one method, its variants, such as
    DRAPE's PWR at each threshold. `ridge` is k, by default the study's.
    """
    problem = result.problem
    penalty = (
        result.study.relevance if ridge is None else result.study.relevance.changed(ridge=ridge)
    ).ridge
    if within is None:
        responses = pd.DataFrame(
            {key: each.scores for key, each in result.rankings_and_consensus.items()}
        )
    elif (responses := variants_of(result, within)) is None:
        raise StudyError(f"'{within}' has no variants, such as thresholds, to regress on.")
    design, targets = predictors(problem), responses.to_numpy(float)
    complete = ~np.isnan(targets).any(axis=0)
    fits = np.full((2 * problem.p + 1, targets.shape[1]), np.nan)
    fits[:, complete], between = _fit(design, targets[:, complete], problem.row_weights, penalty)
    for k in np.flatnonzero(~complete):
        covered = ~np.isnan(targets[:, k])
        if problem.row_weights[covered].any():
            weights = problem.row_weights[covered] / problem.row_weights[covered].mean()
            fits[:, [k]] = _fit(design[covered], targets[covered, k, None], weights, penalty)[0]
    criteria = pd.Index(problem.criteria, name="criterion")
    return RetroRegression(
        coefficients=pd.DataFrame(fits[: problem.p], index=criteria, columns=responses.columns),
        correlations=pd.DataFrame(fits[problem.p : -1], index=criteria, columns=responses.columns),
        r_squared=pd.Series(fits[-1], index=responses.columns, name="R²"),
        correlated=strong_pairs(between, criteria, STRONG_CORRELATION),
    )


def variants_of(result: Comparison, key: str) -> pd.DataFrame | None:
    return next(
        (each.value for each in result.ranking(key).details or () if each.shape == "variants"), None
    )


def by_group(table: pd.DataFrame, problem: Problem) -> pd.DataFrame:
    """Sum a table of criteria up the tree: one row for each group, over all the criteria below
    it.
    """
    parents = {group.name: group.parent for group in problem.groups}
    members: dict[str, list[str]] = {name: [] for name in parents}
    for criterion in problem.settings:
        group = criterion.group
        while group is not None:
            members[group].append(criterion.name)
            group = parents[group]
    sums = {group: table.loc[names].sum(min_count=1) for group, names in members.items() if names}
    return pd.DataFrame(sums, index=table.columns).T.rename_axis("group")


def predictors(problem: Problem) -> Floats:
    """The scaled values, with an ordinal criterion's mid-ranks, scaled to [0, 1], in place of its
    levels.
    """
    if not problem.ordinal.any():
        return problem.scaled
    design, ranks = problem.scaled.copy(order="F"), problem.ranks[:, problem.ordinal]
    design[:, problem.ordinal] = (ranks - ranks.min(axis=0)) / np.ptp(ranks, axis=0)
    return design


def strong_pairs(correlations: Floats, names: pd.Index, threshold: float) -> pd.DataFrame:
    first, second = np.nonzero(np.triu(np.abs(correlations) >= threshold, 1))
    pairs = pd.DataFrame(
        {"first": names[first], "second": names[second], "correlation": correlations[first, second]}
    )
    return pairs.sort_values("correlation", key=abs, ascending=False, ignore_index=True)


def _fit(design: Floats, targets: Floats, weights: Floats, penalty: float) -> tuple[Floats, Floats]:
    """Coefficients, correlations and R^2 stacked in one table; and the correlations between the
    predictors.
    """
    x, y = _centred(design, weights), _centred(targets, weights)
    xx, xy, yy = x.T @ x, x.T @ y, np.einsum("ij,ij->j", y, y)
    slopes = np.linalg.pinv(xx + penalty * np.eye(len(xx)), hermitian=True) @ xy
    size_x, size_y = np.sqrt(np.diag(xx)), np.sqrt(np.where(yy > 0, yy, np.nan))
    divisor_x = np.where(size_x > 0, size_x, np.nan)
    explained = (slopes * (2 * xy - xx @ slopes)).sum(axis=0) / size_y**2
    stacked = np.vstack(
        [slopes * size_x[:, None] / size_y, xy / np.outer(divisor_x, size_y), explained]
    )
    return stacked, xx / np.outer(divisor_x, divisor_x)


def _centred(columns: Floats, weights: Floats) -> Floats:
    """Deviations from the weighted mean, times the root of the weight; exactly 0 for a constant
    column.
    """
    counted = columns if weights.all() else columns[weights > 0]
    low, high = counted.min(axis=0), counted.max(axis=0)
    deviations = columns - weights @ columns / weights.sum()
    deviations *= np.sqrt(weights)[:, None]
    deviations[:, high - low <= TIE_TOLERANCE * np.maximum(1, np.maximum(-low, high))] = 0
    return np.asarray(deviations)
