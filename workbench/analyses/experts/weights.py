"""Criterion weights from experts' scores or order.

`scaled` holds the judged objects' scaled values.
"""

from typing import Any

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.executor import run_pieces
from workbench.messages.errors import StudyError

MARGIN = 1e-9  # a smaller lead of one object over the next is a tie


def implied_weights(scaled: Floats, scores: Floats, row_weights: Floats) -> Floats | None:
    """Non-negative least squares with a free intercept, summing to 1. None if every weight is 0.

    Where several weightings fit equally well, it is the most even one.
    """
    if not np.ptp(scores):
        return None
    design, target = _centred(scaled, row_weights), _centred(_unit_range(scores), row_weights)
    pull = 0 if is_determined(scaled) else 1e-6 * np.linalg.norm(design)
    return _pulled_fit(design, target, pull, np.zeros(scaled.shape[1]))


def is_determined(scaled: Floats) -> bool:
    """Whether scores of these objects can tell every criterion's weight from the others'."""
    return bool(np.linalg.matrix_rank(scaled - scaled.mean(axis=0), tol=1e-9) == scaled.shape[1])


def ridge_weights(
    scaled: Floats, scores: Floats, row_weights: Floats, stated: Floats, gamma: float
) -> Floats | None:
    """Minimise |c + F w - q|^2 + gamma^2 |w - stated|^2 over w >= 0.

    q is the scores, put on the range of the index under the stated weights.
    """
    target = _unit_range(scores) * np.ptp(scaled @ stated)
    return _pulled_fit(
        _centred(scaled, row_weights), _centred(target, row_weights), max(gamma, 1e-7), stated
    )


def explained_share(index: Floats, scores: Floats, row_weights: Floats) -> float:
    """R^2 of the scores on an index."""
    x, y = _centred(index, row_weights), _centred(_unit_range(scores), row_weights)
    return float((x @ y) ** 2 / (x @ x) / (y @ y))


def order_weights(scaled: Floats, row_weights: Floats) -> Floats | None:
    """The weights that best keep the order of objects listed best first; None if all are alike.

    They have the widest smallest margin between neighbours or, if the order cannot be met, the
    least summed violation.
    """
    leads, costs = _leads(scaled, row_weights)
    if not len(leads):
        return None
    p = leads.shape[1]
    widest = _solve(
        np.r_[np.zeros(p), -1],
        np.c_[-leads, np.ones(len(leads))],
        0,
        [*_bounds(leads), (None, None)],
        p,
    )
    best = widest if -widest.fun > MARGIN else _least_violation(leads, costs)
    weights = np.maximum(best.x[:p], 0)
    return np.asarray(weights / weights.sum())


def weight_ranges(scaled: Floats, row_weights: Floats) -> Floats:
    """p x 2: the least and the most that each weight can be, violating the order no further."""
    from scipy import sparse

    leads, costs = _leads(scaled, row_weights)
    m, p = leads.shape
    best = _least_violation(leads, costs)
    if (least := best.fun) > MARGIN and _is_only_optimum(best, leads, costs):
        return np.asarray(np.clip(best.x[:p, None], 0, 1).repeat(2, axis=1))
    rows = sparse.vstack([_violations(leads), np.r_[np.zeros(p), costs][None]])
    limits = np.r_[np.zeros(m), least + MARGIN]
    bounds = (_bounds(leads) if least > MARGIN else [(0, 1)] * p) + [(0, None)] * m
    ends = run_pieces(
        _range_of, (rows, limits, bounds, p), range(p), "Ranges of the experts' weights"
    )
    return np.asarray(np.clip(list(ends), 0, 1))


def _range_of(programme: tuple[Any, Floats, list[Any], int], j: int) -> list[float]:
    unit = np.arange(len(programme[2])) == j
    return [_solve(sign * unit, *programme).x[j] for sign in (1.0, -1.0)]


def _is_only_optimum(best: Any, leads: Floats, costs: Floats) -> bool:
    """Whether no other weights violate the order as little.

    By complementary slackness every optimum ties the pairs whose price lies strictly between 0 and
    their cost, and gives 0 to the criteria that have a price. Those equations may leave no freedom.
    """
    p, prices, clear = leads.shape[1], -best.ineqlin.marginals, 1e-5
    tied = leads[(prices > clear) & (prices < costs - clear)]
    equations = np.vstack([tied, np.eye(p)[best.lower.marginals[:p] > clear], np.ones(p)])
    return bool(np.linalg.matrix_rank(equations, tol=clear) == p)


def _leads(scaled: Floats, row_weights: Floats) -> tuple[Floats, Floats]:
    """Each object's lead over the next, and the pair's weight.

    No weights can part two identical objects.
    """
    leads, costs = scaled[:-1] - scaled[1:], row_weights[:-1] * row_weights[1:]
    differ = np.abs(leads).max(axis=1) > MARGIN
    return leads[differ], costs[differ] / costs.max()


def _bounds(leads: Floats) -> list[Any]:
    """A criterion on which the objects are alike gets 0: it would tie them, violating nothing."""
    return [(0, int(telling)) for telling in np.abs(leads).max(axis=0) > MARGIN]


def _violations(leads: Floats) -> Any:
    from scipy import sparse

    return sparse.hstack([sparse.csr_array(-leads), -sparse.eye_array(len(leads))])


def _least_violation(leads: Floats, costs: Floats) -> Any:
    m, p = leads.shape
    return _solve(
        np.r_[np.zeros(p), costs], _violations(leads), 0, _bounds(leads) + [(0, None)] * m, p
    )


def _solve(costs: Floats, rows: Any, limits: Floats | float, bounds: list[Any], p: int) -> Any:
    """Minimise costs @ x with rows @ x <= limits. The first p of x are weights that sum to 1."""
    from scipy.optimize import linprog

    total = (np.arange(len(costs)) < p)[None].astype(float)
    found = linprog(costs, rows, np.zeros(rows.shape[0]) + limits, total, [1], bounds)
    if not found.success:
        raise StudyError(f"No weights could be fitted to the experts' order: {found.message}")
    return found


def _unit_range(scores: Floats) -> Floats:
    halves = scores / 2  # their range cannot overflow
    return np.asarray((halves - halves.min()) / (np.ptp(halves) or 1))


def _centred(values: Floats, row_weights: Floats) -> Floats:
    deviations = values - np.average(values, axis=0, weights=row_weights)
    return np.asarray((deviations.T * np.sqrt(row_weights)).T)


def _pulled_fit(design: Floats, target: Floats, pull: float, towards: Floats) -> Floats | None:
    from scipy.optimize import nnls

    p = len(towards)
    pulled = np.vstack([design, pull * np.eye(p)])
    weights = nnls(pulled, np.r_[target, pull * towards], maxiter=100 * p)[0]
    if np.ptp(design @ weights) <= 1e-9 and weights @ towards <= 1e-9:
        return None
    return np.asarray(weights / weights.sum())
