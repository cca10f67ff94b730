"""Scores to ranks, and the statistics of two rankings."""

import numpy as np
from numpy.typing import NDArray

from workbench.kernels.compiled import kernel

Floats = NDArray[np.float64]
TIE_TOLERANCE = 1e-12


def rank_scores(scores: Floats, tolerance: float = TIE_TOLERANCE) -> tuple[Floats, Floats]:
    """Ranks (1, 2, 2, 4) and mid-ranks (1, 2.5, 2.5, 4) along the last axis; the highest score is first.

    Neighbours tie when they differ by at most 1e-12 * max(1, largest absolute score). NaN stays NaN.
    """
    return _rank(scores, tolerance, True)


def midranks(values: Floats) -> Floats:
    """Mid-ranks along the last axis, 1 for the smallest value. Only equal values tie."""
    return _rank(values, 0.0, False)[1]


def _rank(values: Floats, tolerance: float, descending: bool) -> tuple[Floats, Floats]:
    if not values.size:
        return np.empty(values.shape), np.empty(values.shape)
    rows = np.ascontiguousarray(values, dtype=np.float64).reshape(-1, values.shape[-1]).view()
    rows.flags.writeable = False  # one compiled version serves every caller
    ranks, middles = np.empty(rows.shape), np.empty(rows.shape)
    step = max(1, 1_000_000 // rows.shape[1])
    for start in range(0, len(rows), step):
        block = slice(start, start + step)
        _sweep(rows[block], np.argsort(rows[block]), tolerance, descending, ranks[block], middles[block])
    return ranks.reshape(values.shape), middles.reshape(values.shape)


@kernel
def _sweep(
    rows: Floats, orders: NDArray[np.intp], tolerance: float, descending: bool, ranks: Floats, middles: Floats
) -> None:
    ordered = np.empty(rows.shape[1])
    for k in range(len(rows)):
        order, n = orders[k], rows.shape[1]
        for i in range(n):
            ordered[i] = rows[k, order[i]]
        while n and np.isnan(ordered[n - 1]):
            n -= 1
            ranks[k, order[n]] = middles[k, order[n]] = np.nan
        gap = tolerance * max(1.0, -ordered[0], ordered[n - 1]) if n and tolerance else 0.0
        start = 0
        for end in range(1, n + 1):
            if end == n or ordered[end] - ordered[end - 1] > gap:
                first = n - end + 1 if descending else start + 1
                for i in range(start, end):
                    ranks[k, order[i]] = first
                    middles[k, order[i]] = first + (end - start - 1) / 2
                start = end


def weighted_midranks(ranks: Floats, weights: Floats) -> Floats:
    """The mid-ranks that whole-number `ranks` would have if each row were repeated by its weight."""
    places = ranks.astype(np.intp)
    mass = np.bincount(places, weights)
    return np.asarray((np.cumsum(mass) - (mass - 1) / 2)[places], dtype=np.float64)


def kendall_tau(first: Floats, second: Floats, weights: Floats) -> float:
    """Kendall's tau-b of two vectors of whole-number ranks, pairs weighted by the product. NaN if undefined."""
    x, y = first.astype(np.int64), second.astype(np.int64)
    untied = [np.dot(mass[1:], np.cumsum(mass)[:-1]) for mass in (np.bincount(each, weights) for each in (x, y))]
    if min(untied) <= 0:
        return np.nan
    order = np.argsort(x)
    balance = _concordant_less_discordant(x[order], y[order], weights[order])
    return float(np.clip(balance / np.sqrt(untied[0] * untied[1]), -1, 1))


@kernel
def _concordant_less_discordant(x: NDArray[np.int64], y: NDArray[np.int64], weights: Floats) -> float:
    """Sweep along sorted x, with a Fenwick tree of the weight seen so far at each y."""
    tree = np.zeros(y.max() + 1)
    level = np.zeros(len(tree))
    balance, seen, start = 0.0, 0.0, 0
    for i in range(len(x)):
        if x[i] != x[start]:
            for m in range(start, i):
                seen += weights[m]
                level[y[m]] += weights[m]
                node = y[m]
                while node < len(tree):
                    tree[node] += weights[m]
                    node += node & -node
            start = i
        below, node = 0.0, y[i] - 1
        while node > 0:
            below += tree[node]
            node -= node & -node
        balance += weights[i] * (2 * below + level[y[i]] - seen)
    return balance
