"""How far the noise of runs or raters can move the scores, when the criteria are fixed."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from workbench.analyses.significance.fixed_score import FixedScore
from workbench.arrays import Floats, Integers
from workbench.pipeline.shape.leniency import fit_leniency

Design = Literal["by criterion", "whole", "panel model"]


@dataclass(frozen=True, eq=False)
class Noise:
    """The scores, and the variance and degrees of freedom of each and of each difference."""

    design: Design
    scores: Floats
    variances: Floats
    freedom: Floats
    pair_variances: Floats
    pair_freedom: Floats


@dataclass(frozen=True, eq=False)
class _Stratum:
    """Repeats that are dropped one at a time.

    `effects` (sparse, objects by runs) is scaled so that a row's squares sum to its variance.
    """

    effects: Any
    counts: Integers


def jackknife(score: FixedScore, by_criterion: bool | None) -> Noise:
    """Drop each run in turn, from one criterion at a time or from all at once.

    With `by_criterion` None, from one at a time unless the data show that a good run on one
    criterion is a good run on the others too.
    """
    strata = [] if by_criterion is False else _strata_by_criterion(score)
    whole = by_criterion is False or (by_criterion is None and _move_together(strata))
    if whole:
        objects, runs, _ = score.reviews
        strata = [_stratum(objects, runs, score.of_reviews(means_of_the_rest(score)), score)]
    size = score.result.problem.n
    # Each variance comes with the sum of its parts' squares over their degrees of freedom.
    own, own_share = np.zeros((2, size))
    pairs, pair_share = np.zeros((2, size, size))
    for stratum in strata:
        products = (stratum.effects @ stratum.effects.T).toarray()
        variances = _variances_of_differences(products)
        freedom = np.maximum(stratum.counts - 1, 1)
        own, own_share = own + products.diagonal(), own_share + products.diagonal() ** 2 / freedom
        pairs += variances
        pair_share += variances**2 / _freedom_of_pairs(products.diagonal(), freedom)
    borrowed, freedom_lent = _variance_of_lone_runs(score, whole)
    borrowed_pairs = np.add.outer(borrowed, borrowed)
    own, own_share = own + borrowed, own_share + borrowed**2 / freedom_lent
    pair_variances = pairs + borrowed_pairs
    pair_shares = pair_share + borrowed_pairs**2 / freedom_lent
    with np.errstate(all="ignore"):  # Satterthwaite's degrees of freedom
        return Noise(
            "whole" if whole else "by criterion",
            score.of_means,
            own,
            own**2 / own_share,
            pair_variances,
            pair_variances**2 / pair_shares,
        )


def panel_model(score: FixedScore, corrected: bool) -> Noise:
    """Where each rater marks only some objects: the errors of merit plus leniency plus noise."""
    objects, raters, _ = score.reviews
    size = score.result.problem.n
    counts = np.bincount(objects, minlength=size)
    # The pseudo-value is the rater's own score, with due weight to a mark that few others gave.
    without = score.of_reviews(means_of_the_rest(score))
    own_scores = without + counts[objects] * (score.of_means[objects] - without)
    marked, objects = np.unique(objects, return_inverse=True)
    fit = fit_leniency(objects, np.unique(raters, return_inverse=True)[1], own_scores)
    covariance = np.zeros((size, size))
    covariance[np.ix_(marked, marked)], freedom = fit.covariance(corrected)
    covariance = np.nan_to_num(covariance)
    return Noise(
        "panel model",
        score.as_ranked if corrected else score.of_means,
        covariance.diagonal(),
        np.full(size, freedom),
        _variances_of_differences(covariance),
        np.broadcast_to(freedom, (size, size)),
    )


def means_of_the_rest(score: FixedScore) -> dict[str, Floats]:
    """For each mark, its cell's mean without it. A cell's only mark stays."""
    rest = {}
    for name, (objects, _, values) in score.marks.items():
        means, others = score.means[name][objects], score.counts[name][objects] - 1
        rest[name] = means + (means - values) / np.maximum(others, 1)
    return rest


def _strata_by_criterion(score: FixedScore) -> list[_Stratum]:
    strata = []
    for name, rest in means_of_the_rest(score).items():
        objects, runs, _ = score.marks[name]
        cells = {other: means[objects] for other, means in score.means.items()} | {name: rest}
        strata.append(_stratum(objects, runs, score.of(objects, cells), score))
    return strata


def _stratum(objects: Integers, runs: Integers, scores: Floats, score: FixedScore) -> _Stratum:
    """`scores` are those of `objects` without `runs`."""
    from scipy import sparse

    assert score.result.shaped.repeats is not None
    shape = score.result.problem.n, len(score.result.shaped.repeats.run_names)
    counts = np.bincount(objects, minlength=shape[0])
    own_count = counts[objects]
    deviations = scores - np.bincount(objects, scores)[objects] / own_count
    deviations[np.abs(deviations) <= 1e-13 * np.abs(score.of_means).max()] = 0.0
    effects = deviations * np.sqrt((own_count - 1) / own_count)
    return _Stratum(sparse.csr_array((effects, (objects, runs)), shape), counts)


def _variances_of_differences(covariance: Floats) -> Floats:
    both = np.add.outer(covariance.diagonal(), covariance.diagonal())
    variances = both - 2 * covariance
    variances[variances <= 1e-12 * both] = 0.0
    return variances


def _freedom_of_pairs(variances: Floats, freedom: Integers) -> Floats:
    """Welch's degrees of freedom, but no more than either object has: their runs may be paired."""
    shares = variances**2 / freedom
    with np.errstate(all="ignore"):
        welch = np.add.outer(variances, variances) ** 2 / np.add.outer(shares, shares)
    return np.asarray(np.fmin(welch, np.maximum.outer(freedom, freedom)))


def _move_together(strata: list[_Stratum]) -> bool:
    """Whether whole runs vary more than their parts can explain, at the 1% level."""
    from scipy.special import chdtrc

    def between_objects(effects: Any) -> float:
        return float(effects.power(2).sum() - (effects.sum(axis=0) ** 2).sum() / effects.shape[0])

    parts = sum(between_objects(each.effects) for each in strata)
    together = between_objects(sum(each.effects for each in strata))
    counts = np.max([each.counts for each in strata], axis=0)
    freedom = np.maximum(counts - 1, 0).sum() - (counts.max() - 1)
    if len(strata) < 2 or parts <= 0 or freedom < 1:
        return False
    return bool(chdtrc(freedom, freedom * together / parts) < 0.01)


def _variance_of_lone_runs(score: FixedScore, whole: bool) -> tuple[Floats, float]:
    """A cell with one run shows no noise, so it is given that of the other cells in its column."""
    shifts, freedom = [np.zeros(score.result.problem.n)], np.inf
    for name, (objects, _, values) in score.marks.items():
        lone = np.flatnonzero(score.counts[name] == 1)
        spare = len(values) - np.count_nonzero(score.counts[name])
        if not len(lone) or not spare:
            continue
        spread = np.sqrt(((values - score.means[name][objects]) ** 2).sum() / spare)
        # A small step towards the middle stays inside the marks, and clear of a logarithm's zero.
        cells = {other: means[lone] for other, means in score.means.items()}
        step = 0.01 * np.where(cells[name] > values.mean(), -spread, spread)
        moved = score.of(lone, cells | {name: cells[name] + step})
        shifts.append(np.zeros(len(shifts[0])))
        shifts[-1][lone] = np.abs(moved - score.of_means[lone]) / 0.01
        freedom = min(freedom, float(spare))
    # One run's errors on several criteria may all point the same way.
    variances = np.sum(shifts, axis=0) ** 2 if whole else np.square(shifts).sum(axis=0)
    return variances, freedom
