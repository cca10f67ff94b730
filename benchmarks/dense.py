"""What a careful NumPy user would write: the baselines for the pairwise methods."""

import numpy as np
from scipy.sparse.linalg import eigs
from scipy.stats import rankdata


def drape(values: np.ndarray, weights: np.ndarray, thresholds: np.ndarray | None = None) -> np.ndarray:
    """The PWR at each threshold, from a dense table and ARPACK."""
    n = len(values)
    lead = np.zeros((n, n))
    for start in range(0, n, 64):
        for column, weight in zip(values.T, weights, strict=True):
            lead[start : start + 64] += weight / 2 * np.sign(column[start : start + 64, None] - column)
    if thresholds is None:
        entries = np.unique(lead[lead >= 0].round(12))
        largest = {band: entry for band, entry in zip(np.floor(46 * entries + 1e-9), entries, strict=True)}
        thresholds = 0.5 + np.array([0, *list(largest.values())[1:-1]])
    size, ratios = np.abs(lead), []
    for threshold in thresholds:
        table = lead * (size > threshold - 0.5 + 1e-9)
        table *= 1 - 1e-6
        table += 0.5
        power, weakness = (np.abs(eigs(each, k=1, v0=np.ones(n), tol=1e-10)[1][:, 0]) for each in (table, table.T))
        ratios.append((1 / n + power) / (1 / n + weakness))
    return np.array(ratios).T


def dom(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    n, scores = len(values), []
    for start in range(0, n, 64):
        block = values[start : start + 64, None]
        ratio = (1 + (block > values) @ weights) / (1 + (block < values) @ weights)
        scores.append(((ratio.sum(axis=1) - 1) / (n - 1) - 0.5) / 1.5)
    return np.concatenate(scores)


def draws_of_the_core_methods(values: np.ndarray, draws: np.ndarray) -> None:
    """Ranks under each weight vector. As in the workbench, what ignores the weights is not computed again."""
    scaled, ranks = (values - values.min(axis=0)) / np.ptp(values, axis=0), rankdata(values, axis=0)
    for weights in draws:
        pwr = drape(values, weights)
        standard = (pwr - pwr.mean(axis=0)) / np.maximum(pwr.std(axis=0), 1e-9)
        component = standard @ np.abs(np.linalg.svd(standard, full_matrices=False)[2][0])
        rankdata(rankdata([component, scaled @ weights, ranks @ weights, dom(values, weights)], axis=1).mean(axis=0))
