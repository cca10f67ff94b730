"""What a careful NumPy user would write: the baselines for the pairwise methods."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse.linalg import eigs
from scipy.stats import rankdata


def _won_and_lost(
    values: np.ndarray, weights: np.ndarray, count: bool
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The weight won and lost against every object, for blocks of rows that stay in the cache.

    Equal weights allow a short cut: `count` the wins in bytes, and weigh them afterwards.
    """
    columns, height = np.ascontiguousarray(values.T), max(1, 2**16 // len(values))
    for start in range(0, len(values), height):
        block = columns[:, start : start + height, None]
        won, lost = (
            (
                each.view(np.int8).sum(axis=0, dtype=np.int8) * weights[0]
                if count
                else np.einsum("j,jim->im", weights, each)
            )
            for each in (block > columns[:, None], block < columns[:, None])
        )
        yield won, lost


def drape(
    values: np.ndarray, weights: np.ndarray, thresholds: np.ndarray | None = None
) -> np.ndarray:
    """The PWR at each threshold, from a dense table and ARPACK."""
    n = len(values)
    lead = np.concatenate(
        [(won - lost) / 2 for won, lost in _won_and_lost(values, weights, np.ptp(weights) == 0)]
    )
    if thresholds is None:
        entries = np.unique(lead[lead >= 0].round(12))
        largest = dict(zip(np.floor(46 * entries + 1e-9), entries, strict=True))
        thresholds = 0.5 + np.array([0, *list(largest.values())[1:-1]])
    size, table, ratios = np.abs(lead), 0.5 + (1 - 1e-6) * lead, []
    for threshold in thresholds:
        np.putmask(table, size <= threshold - 0.5 + 1e-9, 0.5)
        power, weakness = (
            np.abs(eigs(each, k=1, v0=np.ones(n), tol=1e-10)[1][:, 0]) for each in (table, table.T)
        )
        ratios.append((1 / n + power) / (1 / n + weakness))
    return np.array(ratios).T


def dom(values: np.ndarray, weights: np.ndarray, count: bool = False) -> np.ndarray:
    sums = np.concatenate(
        [
            ((1 + won) / (1 + lost)).sum(axis=1)
            for won, lost in _won_and_lost(values, weights, count)
        ]
    )
    return ((sums - 1) / (len(values) - 1) - 0.5) / 1.5


def draws_of_the_core_methods(values: np.ndarray, draws: np.ndarray) -> None:
    """Ranks under each weight vector.

    As in the workbench, what ignores the weights is not computed again.
    """
    scaled, ranks = (values - values.min(axis=0)) / np.ptp(values, axis=0), rankdata(values, axis=0)
    for weights in draws:
        pwr = drape(values, weights)
        standard = (pwr - pwr.mean(axis=0)) / np.maximum(pwr.std(axis=0), 1e-9)
        component = standard @ np.abs(np.linalg.svd(standard, full_matrices=False)[2][0])
        rankdata(
            rankdata(
                [component, scaled @ weights, ranks @ weights, dom(values, weights)], axis=1
            ).mean(axis=0)
        )
