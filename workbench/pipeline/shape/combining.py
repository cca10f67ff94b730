"""From the repeats of a cell to its one value. Entries of one cell stand together."""

from math import ceil, log10

import numpy as np

from workbench.arrays import Floats, Integers

# A mean within the noise of its sum from a number of few digits is that number: 5, not 4.999...
_DIGITS = 12
_NOISE = 2e-15


def starts_of(cells: Integers) -> Integers:
    """Where each run of equal numbers begins."""
    changes = np.ones(len(cells), bool)
    np.not_equal(cells[1:], cells[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def means(values: Floats, starts: Integers) -> Floats:
    counts = np.diff(starts, append=len(values))
    with np.errstate(all="ignore"):
        mean = np.add.reduceat(values, starts) / counts
        size = mean if values.min() >= 0 else np.add.reduceat(np.abs(values), starts) / counts
        largest = size.max()
        if not np.isfinite(largest):
            return np.where(np.isnan(mean), np.inf, mean)
        rounded = mean.round(max(0, _DIGITS - ceil(log10(largest or 1))))
        return np.where(np.abs(rounded - mean) <= _NOISE * size, rounded + 0.0, mean)


def medians(values: Floats, starts: Integers) -> Floats:
    order, counts = _ascending(values, starts)
    middle = np.c_[order[starts + (counts - 1) // 2], order[starts + counts // 2]].ravel()
    return means(values[middle], np.arange(0, len(middle), 2))


def lower_medians(merits: Floats, starts: Integers) -> Integers:
    """The entry in the middle of each cell; of two, the worse."""
    order, counts = _ascending(merits, starts)
    return np.asarray(order[starts + (counts - 1) // 2])


def worst(merits: Floats, starts: Integers) -> Integers:
    """The entry of least merit in each cell."""
    return _ascending(merits, starts)[0][starts]


def _ascending(values: Floats, starts: Integers) -> tuple[Integers, Integers]:
    counts = np.diff(starts, append=len(values))
    return np.lexsort((values, np.repeat(starts, counts))), counts
