"""Scores to ranks, and the statistics of two rankings."""

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.kernels.compiled import kernel, lean_kernel

TIE_TOLERANCE = 1e-12
LONGEST_RUN = 64
FEW_VALUES = 256  # for so few, an argsort is as quick, and needs no compiling


def rank_scores(
    scores: Floats, tolerance: float = TIE_TOLERANCE, term_size: float | None = None
) -> tuple[Floats, Floats]:
    """Ranks (1, 2, 2, 4) and mid-ranks (1, 2.5, 2.5, 4) along the last axis, the highest first.

    Neighbours tie within `tolerance` of their own size or of `term_size`, the size of what was
    added up to make them. That is 0 for a product. Unless given, it is the largest absolute score,
    and at least 1. NaN stays NaN.
    """
    return _rank(scores, tolerance, term_size, descending=True)


def midranks(values: Floats) -> Floats:
    """Mid-ranks along the last axis, 1 for the smallest value. Only equal values tie."""
    return _rank(values, 0.0, None, descending=False)[1]


def _rank(
    values: Floats, tolerance: float, term_size: float | None, descending: bool
) -> tuple[Floats, Floats]:
    if not values.size:
        return np.empty(values.shape), np.empty(values.shape)
    rows = np.ascontiguousarray(values, dtype=np.float64).reshape(-1, values.shape[-1]).view()
    rows.flags.writeable = False  # one compiled version serves every caller
    ranks, middles = np.empty(rows.shape), np.empty(rows.shape)
    step = max(1, 1_000_000 // rows.shape[1])
    for start in range(0, len(rows), step):
        block = slice(start, start + step)
        ordered, orders, gaps = _sorted(rows[block], tolerance, term_size)
        _sweep(ordered, orders, gaps, float(tolerance), descending, ranks[block], middles[block])
    return ranks.reshape(values.shape), middles.reshape(values.shape)


def _sorted(
    rows: Floats, tolerance: float, term_size: float | None = None
) -> tuple[Floats, Integers, Floats]:
    """Each row in rising order (up to ties), its values' positions, and the gap that is a tie.

    Sorting whole numbers is three times as quick as an argsort, so each value's position replaces
    its last bits.
    """
    position_mask = 2 ** (rows.shape[1] - 1).bit_length() - 1
    ordered, orders = np.empty(rows.shape), np.empty(rows.shape, np.int64)
    gaps = np.empty(len(rows))
    complete = _pack(rows, rows.view(np.int64), position_mask, float(tolerance), orders, gaps)
    if term_size is not None:
        gaps[:] = tolerance * term_size
    if complete and rows.size > FEW_VALUES:
        orders.sort()
        if _unpack(rows, position_mask, gaps, orders, ordered):
            return ordered, orders, gaps
    return np.sort(rows), rows.argsort(), gaps


@lean_kernel
def _pack(
    rows: Floats, bits: Integers, mask: int, tolerance: float, keys: Integers, gaps: Floats
) -> bool:
    """Keys that sort as the values do, apart from their last bits. False if a value is missing."""
    missing = 0
    for k in range(len(rows)):
        largest = 1.0
        for i in range(rows.shape[1]):
            keys[k, i] = ((bits[k, i] ^ ((bits[k, i] >> 63) & (2**63 - 1))) & ~mask) | i
            size = abs(rows[k, i])
            largest = size if size > largest else largest
            missing += size != size
        gaps[k] = tolerance * largest if tolerance else 0.0
    return missing == 0


@lean_kernel
def _unpack(rows: Floats, mask: int, gaps: Floats, keys: Integers, ordered: Floats) -> bool:
    """Turn sorted keys into positions, and mend the runs that the lost bits left unsorted.

    False if one is long.
    """
    for k in range(len(rows)):
        order, values, start = keys[k], ordered[k], 0
        for i in range(len(order)):
            values[i] = rows[k, order[i] & mask]
        for end in range(1, len(order) + 1):
            if end < len(order) and (order[end] ^ order[start]) & ~mask == 0:
                continue
            low = high = values[start]
            for i in range(start, end):
                order[i] &= mask
                low, high = min(low, values[i]), max(high, values[i])
            if high - low <= gaps[k]:  # they all tie, so only the ends of the run matter
                values[start], values[end - 1] = low, high
            elif end - start > LONGEST_RUN:
                return False
            else:
                for i in range(start + 1, end):
                    while i > start and values[i] < values[i - 1]:
                        values[i], values[i - 1] = values[i - 1], values[i]
                        order[i], order[i - 1] = order[i - 1], order[i]
                        i -= 1
            start = end
    return True


@lean_kernel
def _sweep(
    ordered: Floats,
    orders: Integers,
    gaps: Floats,
    tolerance: float,
    descending: bool,
    ranks: Floats,
    middles: Floats,
) -> None:
    for k in range(len(ordered)):
        values, order, n = ordered[k], orders[k], ordered.shape[1]
        while n and np.isnan(values[n - 1]):
            n -= 1
            ranks[k, order[n]] = middles[k, order[n]] = np.nan
        start = 0
        for end in range(1, n + 1):
            low, high = values[end - 1], values[min(end, n - 1)]
            if end == n or high - low > max(gaps[k], tolerance * max(-low, high)):
                first = n - end + 1 if descending else start + 1
                for i in range(start, end):
                    ranks[k, order[i]] = first
                    middles[k, order[i]] = first + (end - start - 1) / 2
                start = end


def weighted_midranks(ranks: Floats, weights: Floats) -> Floats:
    """The mid-ranks of whole-number `ranks` if each row were repeated by its weight."""
    places = ranks.astype(np.intp)
    mass = np.bincount(places, weights)
    return np.asarray((np.cumsum(mass) - (mass - 1) / 2)[places], dtype=np.float64)


def kendall_tau(first: Floats, second: Floats, weights: Floats) -> float:
    """Kendall's tau-b of two vectors of whole-number ranks, pairs weighted by the product.

    NaN if undefined.
    """
    x, y = first.astype(np.int64), second.astype(np.int64)
    untied = [
        (mass[1:] * np.cumsum(mass)[:-1]).sum()
        for mass in (np.bincount(each, weights) for each in (x, y))
    ]
    if min(untied) <= 0:
        return np.nan
    order = np.argsort(x)
    balance = _concordant_less_discordant(x[order], y[order], weights[order])
    return float(np.clip(balance / np.sqrt(untied[0] * untied[1]), -1, 1))


@kernel
def _concordant_less_discordant(x: Integers, y: Integers, weights: Floats) -> float:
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
