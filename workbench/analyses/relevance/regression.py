"""Which criteria drive each ranking: ridge retro-regression of its scores on the criteria."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.relevance.fitting import RESAMPLES, fit, resampled_coefficients
from workbench.arrays import Booleans, Floats
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.views.blocks import View
from workbench.views.origins import keeps_origin
from workbench.views.result import Result

STRONG_CORRELATION = 0.8
SURE = 0.8  # the share of the resamples in which a criterion must keep its place to be named alone
MOST_RESAMPLED_CRITERIA = 150
GAPS = Note("In the regression alone, a gap counts as the criterion's median.", "gaps")


@dataclass(frozen=True, eq=False, repr=False)
class RetroRegression(Result):
    """Tables are criteria x responses. A response that ties every object has NaN throughout.

    coefficients  standardised; positive where being better raises the score
    low, high     their 5% and 95% points over resamples of the objects
    shares        Johnson's relative weights: each criterion's part of the least-squares R²
    correlations  each criterion's plain correlation with the response
    correlated    pairs of criteria that share their credit: first, second, correlation
    """

    coefficients: pd.DataFrame
    shares: pd.DataFrame
    correlations: pd.DataFrame
    r_squared: pd.Series
    correlated: pd.DataFrame
    comparison: Comparison
    responses: pd.DataFrame
    within: str | None
    ridge: float
    notes: Sequence[str] = ()

    @cached_property
    def adjusted_r_squared(self) -> pd.Series:
        """NaN where there are no more objects than criteria + 1, so that any fit is perfect."""
        counted = self.responses[self.comparison.problem.row_weights > 0].count()
        spare = counted - len(self.coefficients) - 1
        adjusted = 1 - (1 - self.r_squared) * (counted - 1) / spare.where(spare > 0)
        return adjusted.rename("Adjusted R²")

    @cached_property
    def low(self) -> pd.DataFrame:
        return self._point(0.05)

    @cached_property
    def high(self) -> pd.DataFrame:
        return self._point(0.95)

    def drivers(self, response: Hashable, most: bool = True) -> list[str]:
        """The criterion that drives a response most, or least; or those that cannot be told apart.

        One stands alone only if coefficient, share and four in five resamples agree on it. Size
        counts, not sign: an outside ranking may run against a criterion.
        """
        sign = 1 if most else -1
        coefficients = sign * self.coefficients[response].abs().to_numpy()
        named = _at_top(coefficients) | _at_top(sign * self.shares[response].to_numpy())
        draws = sign * np.abs(self._resamples[:, :, self.coefficients.columns.get_loc(response)])
        draws = draws[~np.isnan(draws).any(axis=1)]
        wins = np.bincount(draws.argmax(axis=1), minlength=len(named))
        for criterion in np.argsort(-wins, kind="stable"):
            if len(draws) and wins[named].sum() >= SURE * len(draws):
                break
            named[criterion] = True
        order = np.argsort(-coefficients, kind="stable")
        return list(self.coefficients.index[order[named[order]]])

    def views(self) -> list[View]:
        from workbench.analyses.relevance.view import regression_views

        return regression_views(self)

    @cached_property
    def _resamples(self) -> Floats:
        problem = self.comparison.problem
        if problem.p > MOST_RESAMPLED_CRITERIA:
            return np.full((1, *self.coefficients.shape), np.nan)
        found = np.full((RESAMPLES, *self.coefficients.shape), np.nan)
        for columns, *data in _by_coverage(problem, self.responses):
            found[:, :, columns] = resampled_coefficients(data[0], data[1], data[2], self.ridge)
        return found

    def _point(self, share: float) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all undefined
            points = np.nanquantile(self._resamples, share, axis=0)
        return pd.DataFrame(points, self.coefficients.index, self.coefficients.columns)


@keeps_origin
@for_each_group
def relevance(
    result: Comparison, *, within: str | None = None, ridge: float | None = None
) -> pd.DataFrame:
    """The coefficients of `retro_regression`: criteria x (rankings and "consensus").

    >>> import workbench as wb
    >>> relevance(wb.compare("states"))["consensus"].idxmax()
    'hs_grad'
    """
    return retro_regression(result, within=within, ridge=ridge).coefficients


@for_each_group
def retro_regression(
    result: Comparison, *, within: str | None = None, ridge: float | None = None
) -> RetroRegression:
    """Regress each ranking's scores y on the scaled criteria F: b = (F'F + k I)^-1 F'y, centred.

    Args:
        result: A comparison.
        within: A method whose variants, such as DRAPE's PWR at each threshold, are the responses
            in place of the rankings.
        ridge: The term k; by default the study's.

    Returns:
        The coefficients b sd(f) / sd(y) with their intervals, the shares, and R².

    >>> import workbench as wb
    >>> round(float(retro_regression(wb.compare("states")).shares.loc["murder", "consensus"]), 3)
    0.148
    """
    problem, settings = result.problem, result.settled.relevance
    if ridge is not None:
        settings = settings.changed(ridge=ridge)
    responses = _responses(result, within)
    criteria = pd.Index(problem.criteria, name="criterion")
    tables = np.full((3, problem.p, responses.shape[1]), np.nan)
    r_squared = np.full(responses.shape[1], np.nan)
    between = None
    for columns, design, targets, weights in _by_coverage(problem, responses):
        found = fit(design, targets, weights, settings.ridge)
        tables[:, :, columns] = found.coefficients, found.shares, found.correlations
        r_squared[columns] = found.r_squared
        between = found.between if between is None else between
    assert between is not None
    coefficients, shares, correlations = (
        pd.DataFrame(table, criteria, responses.columns) for table in tables
    )
    return RetroRegression(
        coefficients=coefficients,
        shares=shares,
        correlations=correlations,
        r_squared=pd.Series(r_squared, index=responses.columns, name="R²"),
        correlated=strong_pairs(between, criteria, STRONG_CORRELATION),
        comparison=result,
        responses=responses,
        within=within,
        ridge=settings.ridge,
        notes=[] if problem.gaps is None else [GAPS],
    )


def variants_of(result: Comparison, key: str) -> pd.DataFrame | None:
    details = result.ranking(key).details or ()
    return next((each.value for each in details if each.shape == "variants"), None)


def _responses(result: Comparison, within: str | None) -> pd.DataFrame:
    if within is None:
        rankings = result.rankings_and_consensus
        return pd.DataFrame({key: each.scores for key, each in rankings.items()})
    variants = variants_of(result, within)
    if variants is None:
        raise StudyError(f"'{within}' has no variants, such as thresholds, to regress on.")
    return variants


def _by_coverage(
    problem: Problem, responses: pd.DataFrame
) -> Iterator[tuple[np.ndarray, Floats, Floats, Floats]]:
    """The responses that cover every object together, then each other on those that it covers."""
    design, targets = predictors(problem), responses.to_numpy(float)
    complete = ~np.isnan(targets).any(axis=0)
    yield np.flatnonzero(complete), design, targets[:, complete], problem.row_weights
    for column in np.flatnonzero(~complete):
        covered = ~np.isnan(targets[:, column])
        weights = problem.row_weights[covered]
        if weights.any():
            columns = np.array([column])
            yield columns, design[covered], targets[covered][:, columns], weights / weights.mean()


def _at_top(values: Floats) -> Booleans:
    return np.asarray(values >= values.max() - 1e-9)


def by_group(table: pd.DataFrame, problem: Problem) -> pd.DataFrame:
    """Sum a table of criteria up the tree: a row for each group, over all criteria below it."""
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
    """The scaled values, with an ordinal criterion's scaled mid-ranks in place of its levels."""
    if not problem.ordinal.any():
        return problem.scaled
    design, ranks = problem.scaled.copy(order="F"), problem.ranks[:, problem.ordinal]
    design[:, problem.ordinal] = (ranks - ranks.min(axis=0)) / np.maximum(np.ptp(ranks, axis=0), 1)
    return design


def strong_pairs(correlations: Floats, names: pd.Index, threshold: float) -> pd.DataFrame:
    first, second = np.nonzero(np.triu(np.abs(correlations) >= threshold, 1))
    pairs = pd.DataFrame(
        {"first": names[first], "second": names[second], "correlation": correlations[first, second]}
    )
    return pairs.sort_values("correlation", key=abs, ascending=False, ignore_index=True)
