"""From the p-values of all pairs to what holds for all of them together."""

import numpy as np

from workbench.arrays import Floats, Integers


def holm(chances: Floats) -> Floats:
    """P-values adjusted so that the chance of any false finding stays within the level."""
    order = np.argsort(chances)
    adjusted = np.empty(len(chances))
    adjusted[order] = np.maximum.accumulate(chances[order] * np.arange(len(chances), 0, -1))
    return np.minimum(adjusted, 1.0)


def rank_intervals(better: Integers, worse: Integers, objects: int) -> tuple[Integers, Integers]:
    """The best and worst rank that each object can have, given the pairs that were decided."""
    return 1 + np.bincount(worse, minlength=objects), objects - np.bincount(
        better, minlength=objects
    )


def bars(first: Integers, second: Integers, objects: int) -> list[tuple[int, int]]:
    """The longest stretches of places, as first and last, that hold no decided pair.

    `first` < `second` are the places of the decided pairs.
    """
    stop = np.full(objects, objects)
    np.minimum.at(stop, first, second)
    last = np.minimum.accumulate(stop[::-1])[::-1] - 1
    return [
        (start, int(end))
        for start, end in enumerate(last)
        if end > start and (start == 0 or last[start - 1] < end)
    ]
