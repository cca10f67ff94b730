"""Marks as an object's merit, plus a rater's leniency, plus noise.

The fit minimises the squared errors plus `penalty` times the squared leniencies, and chooses the
penalty by restricted maximum likelihood (REML). So a rater with few marks is corrected little, and
nobody is corrected where the marks show no leniency. It is the mixed model
`mark ~ object + (1 | rater)`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.arrays import Floats, Integers

_LOG_PENALTIES = np.linspace(-9.0, 12.0, 8)


@dataclass(frozen=True, eq=False)
class LeniencyFit:
    """`merits` by object and `leniencies` by rater. An infinite penalty leaves the plain means."""

    merits: Floats
    leniencies: Floats
    penalty: float
    noise_variance: float
    reviews: Any  # sparse, objects by raters: 1 where there is a mark

    @property
    def rater_variance(self) -> float:
        return self.noise_variance / self.penalty

    def covariance(self, corrected: bool = True) -> tuple[Floats, float]:
        """The covariance of the merits, or of the plain means; and its degrees of freedom."""
        from scipy import sparse

        reviews = self.reviews
        objects, raters = reviews.shape
        marks_of, marks_by = reviews.sum(axis=1), reviews.sum(axis=0)
        if np.isinf(self.penalty):
            return np.diag(self.noise_variance / marks_of), float(reviews.nnz - objects)
        shrunk = marks_by + self.penalty
        through_raters = reviews @ sparse.diags_array(1 / shrunk)
        inverse = np.linalg.inv(np.diag(marks_of) - (through_raters @ reviews.T).toarray())
        rater_trace = (1 / shrunk).sum() + (through_raters @ through_raters.T).multiply(
            inverse
        ).sum()
        freedom = float(reviews.nnz - (objects + raters - self.penalty * rater_trace))
        if corrected:
            return self.noise_variance * inverse, freedom
        shares = sparse.diags_array(1 / marks_of) @ reviews
        shared = self.rater_variance * (shares @ shares.T).toarray()
        return shared + np.diag(self.noise_variance / marks_of), freedom


def fit_leniency(objects: Integers, raters: Integers, marks: Floats) -> LeniencyFit:
    """Fit one criterion. Objects and raters are numbered from 0, and each number must occur."""
    from scipy import sparse
    from scipy.optimize import minimize_scalar
    from scipy.sparse.linalg import splu

    reviews = sparse.csr_array((np.ones(len(marks)), (objects, raters)))
    k, m = reviews.shape
    marks_of, marks_by = np.bincount(objects), np.bincount(raters)
    means = np.bincount(objects, marks) / marks_of
    deviations = marks - means[objects]
    plain_squares, freedom = float(deviations @ deviations), len(marks) - k
    if m < 2 or freedom < 2 or plain_squares <= 1e-24 * float(marks @ marks):
        noise = plain_squares / freedom if freedom else np.nan
        return LeniencyFit(means, np.zeros(m), np.inf, noise, reviews)

    links = sparse.block_array([[None, reviews], [reviews.T, None]])
    right_side = np.r_[np.zeros(k), np.bincount(raters, deviations)]

    def solved(log_penalty: float) -> tuple[float, Floats, float]:
        """REML's deviance, the solution, and its penalised sum of squares."""
        penalty = np.exp(log_penalty)
        normal = links + sparse.diags_array(np.r_[marks_of, marks_by + penalty])
        factors = splu(
            normal.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
        )
        solution = factors.solve(right_side)
        errors = deviations - solution[objects] - solution[k + raters]
        squares = float(errors @ errors + penalty * solution[k:] @ solution[k:])
        log_determinant = np.log(factors.U.diagonal()).sum() - np.log(marks_of).sum()
        return freedom * np.log(squares) + log_determinant - m * log_penalty, solution, squares

    # The deviance can have two dips, so a coarse search comes before the fine one.
    step = _LOG_PENALTIES[1] - _LOG_PENALTIES[0]
    near = min(_LOG_PENALTIES, key=lambda each: solved(each)[0])
    best = minimize_scalar(
        lambda each: solved(each)[0], bounds=(near - step, near + step), options={"xatol": 1e-6}
    ).x
    deviance, solution, squares = solved(best)
    if deviance >= freedom * np.log(plain_squares) - 1e-6:
        return LeniencyFit(means, np.zeros(m), np.inf, plain_squares / freedom, reviews)
    return LeniencyFit(
        means + solution[:k], solution[k:], float(np.exp(best)), squares / freedom, reviews
    )


def separate_panels(objects: Integers, raters: Integers) -> int:
    """Into how many sets the objects fall, such that no rater marks in two of them."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    objects, raters = (np.unique(each, return_inverse=True)[1] for each in (objects, raters))
    first_rater = objects.max() + 1
    size = first_rater + raters.max() + 1
    graph = sparse.coo_array((np.ones(len(objects)), (objects, first_rater + raters)), (size, size))
    return int(connected_components(graph, directed=False)[0])
