"""Criterion weights from experts' scores or order.

`scaled` holds the judged objects' scaled values.
"""

from typing import Any

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.executor import run_pieces
from workbench.messages.errors import StudyError

MARGIN = 1e-9  # a smaller lead of one object over the next is a tie


def implied_weights(scaled: Floats, scores: Floats, evidence: Floats) -> Floats | None:
    """Non-negative least squares with a free intercept, summing to 1. None if every weight is 0.

    Where several weightings fit equally well, it is the most even one.
    """
    if not np.ptp(scores):
        return None
    design, target = _centred(scaled, evidence), _centred(_unit_range(scores), evidence)
    pull = 0 if is_determined(scaled) else 1e-6 * np.linalg.norm(design)
    return _pulled_fit(design, target, pull, np.zeros(scaled.shape[1]))


def is_determined(scaled: Floats) -> bool:
    """Whether scores of these objects can tell every criterion's weight from the others'."""
    return bool(np.linalg.matrix_rank(scaled - scaled.mean(axis=0), tol=1e-9) == scaled.shape[1])


def ridge_weights(
    scaled: Floats, scores: Floats, evidence: Floats, stated: Floats, gamma: float
) -> Floats | None:
    """Minimise |c + F w - q|^2 + gamma^2 |w - stated|^2 over w >= 0, with q on the range of F
    `stated`.
    """
    target = _unit_range(scores) * np.ptp(scaled @ stated)
    return _pulled_fit(
        _centred(scaled, evidence), _centred(target, evidence), max(gamma, 1e-7), stated
    )


def explained_share(index: Floats, scores: Floats, evidence: Floats) -> float:
    """R^2 of the scores on an index."""
    x, y = _centred(index, evidence), _centred(_unit_range(scores), evidence)
    return float((x @ y) ** 2 / (x @ x) / (y @ y))


def order_weights(scaled: Floats, evidence: Floats) -> Floats | None:
    """For objects listed best first: the weights with the widest smallest margin between neighbours
    or, if the order cannot be met, the least summed violation. None if the objects are all alike.
    """
    leads, costs = _leads(scaled, evidence)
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


def weight_ranges(scaled: Floats, evidence: Floats) -> Floats:
    """p x 2: the least and the most that each weight can be without violating the order any
    further.
    """
    from scipy import sparse

    leads, costs = _leads(scaled, evidence)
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
    """By complementary slackness every optimum ties the pairs whose price lies strictly between 0
    and their cost, and gives 0 to the criteria that have a price. Do those equations leave any
    freedom?
    """
    p, prices, clear = leads.shape[1], -best.ineqlin.marginals, 1e-5
    tied = leads[(prices > clear) & (prices < costs - clear)]
    equations = np.vstack([tied, np.eye(p)[best.lower.marginals[:p] > clear], np.ones(p)])
    return bool(np.linalg.matrix_rank(equations, tol=clear) == p)


def _leads(scaled: Floats, evidence: Floats) -> tuple[Floats, Floats]:
    """Each object's lead over the next, and the pair's weight.

    No weights can part two identical objects.
    """
    leads, costs = scaled[:-1] - scaled[1:], evidence[:-1] * evidence[1:]
    differ = np.abs(leads).max(axis=1) > MARGIN
    return leads[differ], costs[differ] / costs.max()


def _bounds(leads: Floats) -> list[Any]:
    """A criterion on which the objects are alike gets no weight: it would tie them all, violating
    nothing.
    """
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
    """Minimise costs @ x with rows @ x <= limits, where the first p of x are weights that sum to
    1.
    """
    from scipy.optimize import linprog

    total = (np.arange(len(costs)) < p)[None].astype(float)
    found = linprog(costs, rows, np.zeros(rows.shape[0]) + limits, total, [1], bounds)
    if not found.success:
        raise StudyError(f"No weights could be fitted to the experts' order: {found.message}")
    return found


def _unit_range(scores: Floats) -> Floats:
    halves = scores / 2  # their range cannot overflow
    return np.asarray((halves - halves.min()) / (np.ptp(halves) or 1))


def _centred(values: Floats, evidence: Floats) -> Floats:
    deviations = values - np.average(values, axis=0, weights=evidence)
    return np.asarray((deviations.T * np.sqrt(evidence)).T)


def _pulled_fit(design: Floats, target: Floats, pull: float, towards: Floats) -> Floats | None:
    from scipy.optimize import nnls

    p = len(towards)
    weights = nnls(
        np.vstack([design, pull * np.eye(p)]), np.r_[target, pull * towards], maxiter=100 * p
    )[0]
    return (
        weights / weights.sum()
        if np.ptp(design @ weights) > 1e-9 or weights @ towards > 1e-9
        else None
    )
