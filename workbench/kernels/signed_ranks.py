"""Wilcoxon's signed-rank test for many pairs at once, with Pratt's treatment of zeros."""

import math

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.kernels.compiled import exact_kernel

MOST_EXACT = 50  # non-zero differences; beyond, the normal approximation
_LAST_BIT = 1 + 2.0**-51


def signed_rank_tests(differences: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """For each row, the sum of signed ranks and its two-sided p-value.

    NaN is left out. Zeros are ranked and then dropped. Sizes within `tolerance` are tied.
    """
    # Floats of one sign sort as their bits do, so the last bit can carry the sign through a sort.
    keys = np.abs(differences).view(np.int64)
    keys &= ~1
    keys |= differences > 0
    keys.sort(axis=1)
    statistics, chances = np.empty((2, len(keys)))
    _test_rows(keys, keys.view(np.float64), tolerance, statistics, chances)
    return statistics, chances


@exact_kernel
def _test_rows(
    keys: Integers, sizes: Floats, tolerance: float, statistics: Floats, chances: Floats
) -> None:
    width = keys.shape[1]
    doubled = np.empty(width, np.int64)  # twice a mid-rank is whole
    ways = np.empty(MOST_EXACT * width + 1)
    for row in range(len(keys)):
        start, non_zero, total, positive, squares = 0, 0, 0, 0, 0.0
        while start < width and sizes[row, start] == 0:
            start += 1
        while start < width and not math.isnan(sizes[row, start]):
            end = start + 1
            while end < width and sizes[row, end] <= sizes[row, end - 1] * _LAST_BIT + tolerance:
                end += 1
            rank = start + end + 1
            for at in range(start, end):
                doubled[non_zero] = rank
                non_zero += 1
                total += rank
                positive += rank * (keys[row, at] & 1)
                squares += rank * rank
            start = end
        statistics[row] = positive - total / 2
        if non_zero > MOST_EXACT:
            chances[row] = math.erfc(abs(2 * positive - total) / math.sqrt(2 * squares))
        else:
            chances[row] = _exact(doubled[:non_zero], min(positive, total - positive), ways)


@exact_kernel
def _exact(ranks: Integers, smaller_sum: int, ways: Floats) -> float:
    """Twice the share of the subsets of `ranks` whose sum is at most `smaller_sum`."""
    unit = 0
    for rank in ranks:
        unit = math.gcd(unit, rank)
    limit, reach = smaller_sum // max(unit, 1), 0
    ways[: limit + 1] = 0.0
    ways[0] = 1.0
    for rank in ranks:
        step = rank // unit
        reach = min(limit, reach + step)
        for place in range(reach, step - 1, -1):
            ways[np.uint64(place)] += ways[np.uint64(place - step)]
    return min(1.0, 2 * float(ways[: limit + 1].sum()) / 2.0 ** len(ranks))
