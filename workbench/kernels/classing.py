"""The monotone classing with the highest information value, by dynamic programming."""

import numpy as np
from numpy.typing import NDArray

from workbench.kernels.compiled import inlined, kernel

Floats = NDArray[np.float64]
NOISE = 1e-12  # rates or values that differ by less are equal, so that rounding decides nothing
RATE, VALUE, PARENT, END = range(4)


def best_cuts(goods: Floats, bads: Floats, totals: tuple[float, float], least: float, most: int) -> list[int]:
    """Where to cut a row of bins, as the first bin of each class after the first.

    `totals` are the weights of all goods and of all bads. Each of at most `most` classes holds goods, bads
    and a weight of `least`, and the bad rate rises or falls throughout. No cuts if that cannot be met.
    """
    good, bad = (np.r_[0.0, np.cumsum(each)] for each in (goods, bads))
    rising = _rising_classes(good, bad, *totals, least, most)
    falling = _rising_classes(bad, good, *totals[::-1], least, most)
    return (falling if falling[0] > rising[0] + NOISE else rising)[1].tolist()  # type: ignore[no-any-return]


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
def _offer(entries: Floats, low: int, high: int, rate: float, value: float, parent: int, end: int) -> int:
    """Add to the front in entries[low:high], unless it has as high a value at no higher a rate. Its new end."""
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
    entries[at, RATE], entries[at, VALUE], entries[at, PARENT], entries[at, END] = rate, value, parent, end
    return high + shift


@kernel
def _rising_classes(
    good: Floats, bad: Floats, all_good: float, all_bad: float, least: float, most: int
) -> tuple[float, NDArray[np.int64]]:
    """The best value and its cuts, from cumulative weights.

    For each end and each number of classes, a front keeps the classings of the bins before that end which no
    other beats on both counts: a higher value, and a lower rate in the last class.
    """
    m = len(good) - 1
    entries, used = np.zeros((4 * m + 4, 4)), 1  # the first is the empty classing
    entries[0, RATE] = -1.0
    low, high = np.zeros((most + 1, m + 1), np.int64), np.zeros((most + 1, m + 1), np.int64)
    high[0, 0] = 1
    starts, rates, gains = np.empty(m, np.int64), np.empty(m), np.empty(m)
    for end in range(1, m + 1):
        rest = good[m] - good[end] + bad[m] - bad[end]
        if end < m and (rest < least or rest <= 0):
            continue
        ceiling, found = (bad[m] - bad[end]) / rest if end < m else 1.0, 0
        for start in range(end):
            g, b = good[end] - good[start], bad[end] - bad[start]
            if g <= 0 or b <= 0 or g + b < least:
                break
            rate = b / (g + b)
            # In a rising classing, a class's rate lies between that of all before it and of all after it.
            if rate <= ceiling and rate * (good[start] + bad[start]) >= bad[start]:
                g, b = g / all_good, b / all_bad
                starts[found], rates[found], gains[found] = start, rate, (g - b) * np.log(g / b)
                found += 1
        for k in range(1, most + 1 if end == m else most):
            if used + m >= len(entries):
                entries = np.concatenate((entries, entries))
            low[k, end] = used
            for at in range(found):
                first, last = low[k - 1, starts[at]], high[k - 1, starts[at]]
                parent = _first_above(entries, first, last, rates[at] - NOISE) - 1
                if parent >= first:
                    value = entries[parent, VALUE] + gains[at]
                    used = _offer(entries, low[k, end], used, rates[at], value, parent, end)
            high[k, end] = used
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
