"""Average heights over the linear extensions of the dominance order, exact or estimated."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.codes import Coded
from workbench.kernels.dominance import dominance_cost, dominance_counts

Estimator = Literal["exact", "LPOMext", "LPOM0"]

LARGEST_TABLE = 2_000  # distinct rows; LPOMext is cubic and needs the whole order at hand
EXACT_STEPS = (
    2**23
)  # down-sets times rows, while a set fits one machine word; a quarter of it beyond


def average_heights(coded: Coded) -> tuple[Floats, Estimator]:
    """Each object's height from 1, with identical objects as one; and how it was found."""
    if coded.size > LARGEST_TABLE:
        return lpom0(coded)[coded.inverse], "LPOM0"
    reaches = at_or_above(coded)
    if (heights := exact_heights(reaches)) is not None:
        return heights[coded.inverse], "exact"
    return lpom_extended(reaches)[coded.inverse], "LPOMext"


def heights_cost(coded: Coded) -> float:
    """The seconds that `average_heights` takes for a billion pairs; 0 if it is not quadratic."""
    if (size := coded.size) > LARGEST_TABLE:
        return 2 * dominance_cost(len(coded.codes))
    seconds = 1e-5 * size + 7e-8 * size**2
    if size <= 300 and (sets := _fewest_down_sets(at_or_above(coded))) <= _budget(size):
        seconds += min(sets**3, _budget(size)) * size * (1e-8 if size <= 64 else 7e-8)
    return 2e9 * seconds / size / (size + 600)


def _budget(size: int) -> int:
    return EXACT_STEPS // (size if size <= 64 else 4 * size)


def _fewest_down_sets(reaches: NDArray[np.bool_]) -> int:
    """Rows of equal reach are incomparable."""
    return 1 << int(np.bincount(reaches.sum(axis=1)).max())


def at_or_above(coded: Coded) -> NDArray[np.bool_]:
    """Whether the row's distinct object is the column's, or dominates it."""
    reaches = np.ones((coded.size, coded.size), bool)
    for codes in coded.codes:
        reaches &= codes[:, None] >= codes
    return reaches


def lpom0(coded: Coded) -> Floats:
    above, below = dominance_counts(
        Coded(coded.codes, np.ones(coded.size, np.intp), np.arange(coded.size))
    )
    return (below + 1.0) * (coded.size + 1) / (above + below + 2)


def lpom_extended(reaches: NDArray[np.bool_]) -> Floats:
    apart = ~(reaches | reaches.T)
    down, loose = (
        reaches.astype(np.float32),
        apart.astype(np.float32),
    )  # exact for whole numbers this small
    under, over = down @ loose, down.T @ loose
    shares = np.divide(
        under, under + over, out=np.zeros(apart.shape), where=apart, dtype=np.float64
    )
    return np.asarray(reaches.sum(axis=1) + shares.sum(axis=1))


def exact_heights(reaches: NDArray[np.bool_]) -> Floats | None:
    """A linear extension is a path through the down-sets: count the paths.

    None if the sets are too many.
    """
    size = len(reaches)
    dtype, budget = np.uint64 if size <= 64 else object, _budget(size)
    if _fewest_down_sets(reaches) > budget:
        return None
    own = np.array([1 << row for row in range(size)], dtype)
    down = np.array(
        [int.from_bytes(np.packbits(row, bitorder="little"), "little") for row in reaches], dtype
    )
    sets, paths, steps = np.zeros(1, dtype), np.ones(1), []
    for _ in range(size):
        if (budget := budget - len(sets)) < 0:
            return None
        source, row = np.nonzero(
            ~sets[:, None] & down == own
        )  # all that is missing below it is itself
        sets, target = np.unique(sets[source] | own[row], return_inverse=True)
        steps.append((source, row, target, paths[source]))
        paths = _rescaled_sums(target, paths[source])
    heights, onward = np.zeros(size), np.ones(1)
    for height, (source, row, target, arriving) in reversed(list(enumerate(steps, start=1))):
        through = arriving * onward[target]
        heights += height * np.bincount(row, through, size) / through.sum()
        onward = _rescaled_sums(source, onward[target])
    return heights


def _rescaled_sums(groups: NDArray[np.intp], paths: Floats) -> Floats:
    sums = np.bincount(groups, paths)
    return np.asarray(sums / sums.max())  # the counts themselves would overflow
