"""Criterion weights from an order, from pairwise judgements, or from the data.

The data-driven ones take objects by criteria and a weight for each row. They return amounts of
information, not yet shares, and give 0 to a column that does not vary over the rows that count.
"""

from typing import NamedTuple

import numpy as np

from workbench.arrays import Booleans, Floats

# Saaty's mean inconsistency of random judgements, for 3 to 15 criteria.
RANDOM_INDEX = (0.52, 0.89, 1.11, 1.25, 1.35, 1.40, 1.45, 1.49, 1.52, 1.54, 1.56, 1.58, 1.59)


class Priorities(NamedTuple):
    weights: Floats
    consistency_ratio: float
    """NaN when there are too few judgements for any to contradict the others."""


def centroid_weights(p: int) -> Floats:
    """The centre of all weights that fall in the given order."""
    return np.cumsum(1 / np.arange(p, 0, -1))[::-1] / p


def ahp_priorities(ratios: Floats) -> Priorities:
    """The principal eigenvector of a reciprocal matrix.

    NaN marks the pairs not judged. If there are any, the weights are fitted by logarithmic least
    squares, which unlike the eigenvector meets every judgement that no other contradicts.
    """
    p, missing = len(ratios), np.isnan(ratios)
    laplacian = np.diag((~missing).sum(axis=1)) - ~missing
    logs = np.linalg.solve(laplacian + 1, np.nansum(np.log(ratios), axis=1))
    roots, vectors = np.linalg.eig(np.where(missing, np.exp(logs[:, None] - logs), ratios))
    top = roots.real.argmax()
    weights = np.exp(logs) if missing.any() else np.abs(vectors[:, top])
    most_spare = (p - 1) * (p - 2)  # twice the judgements beyond the p - 1 that are needed
    spare = most_spare - missing.sum()
    if spare <= 0:
        return Priorities(weights / weights.sum(), np.nan)
    # Past Saaty's table comes Alonso and Lamata's fit.
    random = RANDOM_INDEX[p - 3] if p <= 15 else (1.7699 * p - 4.3513) / (p - 1)
    index = max(roots[top].real - p, 0) / (p - 1)
    return Priorities(weights / weights.sum(), float(index / (random * spare / most_spare)))


def entropy_weights(values: Floats, rows: Floats) -> Floats:
    """How far each column of non-negative values is from being shared evenly among the objects."""
    means = np.average(values, axis=0, weights=rows)
    ratios = np.divide(values, means, out=np.ones(values.shape), where=means > 0)
    terms = ratios * np.log(ratios, out=np.zeros(values.shape), where=ratios > 0) - (ratios - 1)
    return np.asarray(
        np.maximum(np.average(terms, axis=0, weights=rows), 0) * _varies(values, rows)
    )


def deviation_weights(scaled: Floats, rows: Floats) -> Floats:
    squares = (scaled - np.average(scaled, axis=0, weights=rows)) ** 2
    return np.asarray(np.sqrt(np.average(squares, axis=0, weights=rows)) * _varies(scaled, rows))


def critic_weights(scaled: Floats, rows: Floats) -> Floats:
    """Deviation times conflict with the other columns; where none conflict, the deviation alone."""
    weights = deviation_weights(scaled, rows)
    if np.count_nonzero(varied := weights > 0) > 1:
        covariance = np.cov(scaled[:, varied], rowvar=False, aweights=rows, ddof=0)
        conflict = (1 - covariance / np.outer(weights[varied], weights[varied])).sum(axis=0)
        if conflict.min() > 1e-12 * len(conflict):
            weights[varied] *= conflict
    return weights


def pca_weights(scaled: Floats, rows: Floats) -> Floats:
    """The first axis of the uncentred table."""
    varied = scaled * _varies(scaled, rows)
    axis = first_axis((varied.T * rows) @ varied, np.ones(scaled.shape[1]))
    return np.where((axis > 1e-12) & varied.any(axis=0), axis, 0.0)


def first_axis(products: Floats, guide: Floats) -> Floats:
    """`guide` projected on the top eigenspace.

    That settles the sign, and an axis that is not unique.
    """
    roots, axes = np.linalg.eigh(products)
    top = axes[:, roots >= roots[-1] * (1 - 2e-9)]
    return np.asarray(top @ (guide @ top))


def _varies(values: Floats, rows: Floats) -> Booleans:
    return np.asarray(np.ptp(values if rows.all() else values[rows > 0], axis=0) > 0)
