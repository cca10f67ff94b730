"""Values for the gaps of one column, from its group's other objects or from other periods."""

from typing import Literal

import numpy as np

from workbench.arrays import Floats, Integers

Between = Literal["lower", "higher", "halfway"]


def group_means(values: Floats, groups: Integers, size: int) -> Floats:
    """The mean of gapless `values` in each of `size` groups, NaN in an empty one."""
    counts = np.bincount(groups, minlength=size)
    return np.bincount(groups, values, size) / np.where(counts > 0, counts, np.nan)


def group_medians(values: Floats, groups: Integers, size: int, between: Between) -> Floats:
    """Likewise the median. `between` says what it is when there are two middle values."""
    ordered = np.sort(values) if size == 1 else values[np.lexsort((values, groups))]
    counts = np.bincount(groups, minlength=size)
    held = np.flatnonzero(counts)
    starts = (np.cumsum(counts) - counts)[held]
    lower = ordered[starts + (counts[held] - 1) // 2]
    higher = ordered[starts + counts[held] // 2]
    medians = np.full(size, np.nan)
    medians[held] = {"lower": lower, "higher": higher, "halfway": lower / 2 + higher / 2}[between]
    return medians


def filled_over_time(
    column: Floats, objects: Integers, times: Floats, *, backwards: bool, linear: bool
) -> Floats:
    """`column` with each gap taking the same object's last earlier value.

    With `backwards`, a gap before the first value takes that one. With `linear`, a gap between two
    values lies on the line through them.
    """
    order = np.lexsort((times, objects))
    values, objects, times = column[order], objects[order], times[order]
    known, places = ~np.isnan(values), np.arange(len(values))
    before = np.maximum.accumulate(np.where(known, places, 0))
    after = np.minimum.accumulate(np.where(known, places, places[-1])[::-1])[::-1]
    earlier = np.where(objects[before] == objects, values[before], np.nan)
    later = np.where(objects[after] == objects, values[after], np.nan)
    fills = earlier.copy()
    if linear:
        inside = ~np.isnan(earlier + later) & (times[after] > times[before])
        start, end = times[before[inside]], times[after[inside]]
        fills[inside] += (later - earlier)[inside] * (times[inside] - start) / (end - start)
    if backwards:
        fills = np.where(np.isnan(earlier), later, fills)
    filled = np.empty(len(column))
    filled[order] = fills
    return filled
