"""The arithmetic of relevance: ridge coefficients, relative weights, and resampling.

`design` is objects x criteria, `targets` objects x responses, and `weights` are row weights with
mean 1. Each answer is criteria x responses, and NaN for a response that ties every object.
"""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.ranks import TIE_TOLERANCE

RESAMPLES = 1_000
MOST_UNITS = 1_000  # more objects are resampled in this many random bundles, to the same effect
_AT_ONCE = 100  # resamples, to bound the memory


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: Floats
    correlations: Floats
    shares: Floats
    r_squared: Floats
    between: Floats  # the criteria's correlations with each other


def fit(design: Floats, targets: Floats, weights: Floats, ridge: float) -> Fit:
    x, y = _centred(design, weights), _centred(targets, weights)
    xx, xy, yy = x.T @ x, x.T @ y, np.einsum("ij,ij->j", y, y)
    slopes = _slopes(xx, xy, ridge)
    size_x, size_y = np.sqrt(np.diag(xx)), _size(yy)
    divisor_x = _size(np.diag(xx))
    correlations = xy / np.outer(divisor_x, size_y)
    between = xx / np.outer(divisor_x, divisor_x)
    shares = relative_weights(np.nan_to_num(between), np.nan_to_num(correlations))
    return Fit(
        coefficients=slopes * size_x[:, None] / size_y,
        correlations=correlations,
        shares=np.where(np.isnan(size_y), np.nan, shares),
        r_squared=(slopes * (2 * xy - xx @ slopes)).sum(axis=0) / size_y**2,
        between=between,
    )


def relative_weights(between: Floats, correlations: Floats) -> Floats:
    """Johnson's (2000) shares of the least-squares R², which are never negative."""
    variances, axes = np.linalg.eigh(between)
    real = variances > 1e-10 * max(variances.max(), 1)
    roots, axes = np.sqrt(variances[real]), axes[:, real]
    root = (axes * roots) @ axes.T
    orthogonal = (axes / roots) @ axes.T @ correlations
    return np.asarray(root**2 @ orthogonal**2)


def resampled_coefficients(
    design: Floats, targets: Floats, weights: Floats, ridge: float
) -> Floats:
    """Resamples x criteria x responses. The objects are drawn again, and keep their scores."""
    p = design.shape[1]
    random = np.random.default_rng(0)
    moments = _moments_by_unit(design, targets, weights, random)
    units = len(moments)
    found = []
    for _ in range(RESAMPLES // _AT_ONCE):
        times_drawn = random.multinomial(units, np.full(units, 1 / units), _AT_ONCE)
        sums = np.tensordot(times_drawn.astype(float), moments, 1)
        total = np.where(sums[:, :1, :1] > 0, sums[:, :1, :1], np.inf)
        products = sums[:, 1:, 1:] - sums[:, 1:, :1] * sums[:, :1, 1:] / total
        products *= len(design) / total  # as if the drawn row weights had mean 1
        squares = np.diagonal(products, axis1=1, axis2=2)
        squares = np.where(squares > 1e-10 * len(design), squares, 0)
        slopes = _slopes(products[:, :p, :p], products[:, :p, p:], ridge)
        found.append(slopes * np.sqrt(squares[:, :p, None]) / _size(squares[:, None, p:]))
    return np.concatenate(found)


def _moments_by_unit(
    design: Floats, targets: Floats, weights: Floats, random: np.random.Generator
) -> Floats:
    """For each object or bundle, the weighted products of its 1, criteria and responses."""
    responses = _centred(targets, np.ones(len(targets)))
    responses /= np.where(responses.any(axis=0), responses.std(axis=0), 1)
    rows = np.column_stack([np.ones(len(design)), design - design.mean(axis=0), responses])
    rows *= np.sqrt(weights)[:, None]
    # An order that comes from the values, so that shuffling the table changes no interval.
    order = np.argsort((design @ np.sqrt(np.arange(2, design.shape[1] + 2))).round(10))
    units = np.array_split(random.permutation(order), min(len(rows), MOST_UNITS))
    return np.array([rows[unit].T @ rows[unit] for unit in units])


def _slopes(xx: Floats, xy: Floats, ridge: float) -> Floats:
    ridged = xx + ridge * np.eye(xx.shape[-1])
    if ridge < 1e-8:  # too small to make up for criteria that repeat each other
        return np.asarray(np.linalg.pinv(ridged, hermitian=True) @ xy)
    return np.asarray(np.linalg.solve(ridged, xy))


def _size(squares: Floats) -> Floats:
    return np.sqrt(np.where(squares > 0, squares, np.nan))


def _centred(columns: Floats, weights: Floats) -> Floats:
    """Deviations from the weighted mean, times the root of the weight; 0 for a constant column."""
    counted = columns if weights.all() else columns[weights > 0]
    low, high = counted.min(axis=0), counted.max(axis=0)
    size = np.maximum(-low, high)
    deviations = columns - weights @ columns / weights.sum()
    deviations *= np.sqrt(weights)[:, None]
    deviations[:, high - low <= TIE_TOLERANCE * size] = 0
    return np.asarray(deviations)
