"""The monotone classing with the highest information value, by dynamic programming."""

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.compiled import inlined, kernel

# The weight of all goods, that of all bads, the least of a class, and what a pure class counts for
# the side that it lacks (0 allows no pure class).
Limits = tuple[float, float, float, float]
NOISE = 1e-12  # rates or values that differ by less are equal, so that rounding decides nothing
RATE, VALUE, PARENT, END = range(4)


def best_cuts(goods: Floats, bads: Floats, limits: Limits, most: int) -> list[int]:
    """Where to cut a row of bins, as the first bin of each class after the first.

    Each of at most `most` classes holds the least weight, and the bad rate rises or falls
    throughout. No cuts if that cannot be met.
    """
    return _either_way(np.r_[0.0, np.cumsum(goods)], np.r_[0.0, np.cumsum(bads)], limits, most)[1]


def _either_way(good: Floats, bad: Floats, limits: Limits, most: int) -> tuple[float, list[int]]:
    """The best among every fourth cut is a floor that spares most of the search among all."""
    fewer = np.r_[0 : len(good) - 1 : 4, len(good) - 1]
    floor = _either_way(good[fewer], bad[fewer], limits, most)[0] - 1e-9 if len(good) > 8 else -1.0
    rising = _rising_classes(good, bad, limits, most, floor)
    all_goods, all_bads, least, stand_in = limits
    falling = _rising_classes(bad, good, (all_bads, all_goods, least, stand_in), most, floor)
    value, cuts = falling if falling[0] > rising[0] + NOISE else rising
    return value, cuts.tolist()


@inlined
def _gain(good: Floats, bad: Floats, start: int, end: int, limits: Limits) -> float:
    """The information value of one class, or -1 if it can be in no rising classing.

    There its rate lies between that of all the bins before it and that of all after it.
    """
    g, b = good[end] - good[start], bad[end] - bad[start]
    in_order = (b * good[start] >= g * bad[start]) & (
        b * (good[-1] - good[end]) <= g * (bad[-1] - bad[end])
    )
    all_goods, all_bads, least, stand_in = limits
    if not (in_order & (g + b >= least)):
        return -1.0
    good_share = (g if g > 0 else stand_in) / all_goods
    bad_share = (b if b > 0 else stand_in) / all_bads
    # The stand-in must not outweigh the rows: a class of goods alone cannot look risky.
    if g <= 0 and not 0 < good_share < bad_share:
        return -1.0
    if b <= 0 and not 0 < bad_share < good_share:
        return -1.0
    return float((good_share - bad_share) * np.log(good_share / bad_share))


@kernel
def _ceilings(good: Floats, bad: Floats, limits: Limits, most: int) -> Floats:
    """By start and number of classes, a bound on the best value of the bins from there on."""
    m = len(good) - 1
    ceilings = np.full((m + 1, most + 1), -np.inf)
    ceilings[m] = 0.0
    for start in range(m - 1, 0, -1):
        for end in range(start + 1, m + 1):
            gain = _gain(good, bad, start, end, limits)
            if gain >= 0:
                for k in range(1, most):
                    ceilings[start, k] = max(ceilings[start, k], gain + ceilings[end, k - 1])
    return ceilings


@inlined
def _first_above(entries: Floats, low: int, high: int, rate: float) -> int:
    while low < high:
        middle = (low + high) >> 1
        if entries[middle, RATE] > rate:
            high = middle
        else:
            low = middle + 1
    return low


@inlined
def _offer(
    entries: Floats, low: int, high: int, rate: float, value: float, parent: int, end: int
) -> int:
    """Add to the front entries[low:high], and return its new end.

    Nothing is added if the front has as high a value at no higher a rate.
    """
    at = _first_above(entries, low, high, rate)
    if at > low and entries[at - 1, VALUE] >= value - NOISE:
        return high
    beaten = at
    while beaten < high and entries[beaten, VALUE] < value - NOISE:
        beaten += 1
    shift = at + 1 - beaten
    for step in range(high - beaten if shift else 0):
        source = high - 1 - step if shift > 0 else beaten + step
        for field in range(4):
            entries[source + shift, field] = entries[source, field]
    entries[at, RATE], entries[at, VALUE] = rate, value
    entries[at, PARENT], entries[at, END] = parent, end
    return high + shift


@kernel
def _rising_classes(
    good: Floats, bad: Floats, limits: Limits, most: int, floor: float
) -> tuple[float, NDArray[np.int64]]:
    """The best value and its cuts, from cumulative weights; -1 and no cuts if none reaches `floor`.

    For each end and each number of classes, a front keeps the classings of the bins before that end
    which no other beats on both counts: a higher value, and a lower rate in the last class.
    """
    m, ceilings = len(good) - 1, _ceilings(good, bad, limits, most)
    entries, used = np.zeros((4 * m + 4, 4)), 1  # the first is the empty classing
    entries[0, RATE] = -1.0
    low, high = np.zeros((most + 1, m + 1), np.int64), np.zeros((most + 1, m + 1), np.int64)
    high[0, 0] = 1
    # By number of classes: the ends whose fronts are not empty, and how many there are.
    starts = np.zeros((most + 1, m + 1), np.int64)
    counts = np.zeros(most + 1, np.int64)
    counts[0] = 1
    for end in range(1, m + 1):
        for k in range(most, 0, -1):
            if used + m >= len(entries):
                entries = np.concatenate((entries, entries))
            low[k, end], needed = used, floor - ceilings[end, most - k]
            for at in range(counts[k - 1] if needed < np.inf else 0):
                start = starts[k - 1, at]
                first, last = low[k - 1, start], high[k - 1, start]
                gain = _gain(good, bad, start, end, limits)
                if gain < 0 or entries[last - 1, VALUE] + gain < needed:
                    continue
                rate = (bad[end] - bad[start]) / (good[end] - good[start] + bad[end] - bad[start])
                parent = _first_above(entries, first, last, rate - NOISE) - 1
                value = entries[parent, VALUE] + gain
                if parent >= first and value >= needed:
                    used = _offer(entries, low[k, end], used, rate, value, parent, end)
            high[k, end] = used
            if used > low[k, end]:
                starts[k, counts[k]] = end
                counts[k] += 1
    best, value, classes = 0, -1.0, 1
    for k in range(1, most + 1):
        for at in range(low[k, m], high[k, m]):
            if entries[at, VALUE] > value + NOISE:
                best, value, classes = at, entries[at, VALUE], k
    cuts = np.empty(classes - 1, np.int64)
    for k in range(classes - 2, -1, -1):
        best = int(entries[best, PARENT])
        cuts[k] = int(entries[best, END])
    return value, cuts
