"""Weights drawn evenly from those that meet bounds and an order of importance."""

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.compiled import kernel

Positions = NDArray[np.intp]
ROOM = 1e-6


def centre(low: Floats, high: Floats, order: Positions) -> Floats | None:
    """The weights furthest from every limit, or None if there is no room.

    `order` is heaviest first.
    """
    from scipy.optimize import linprog

    unit, free = np.eye(len(low)), low < high
    sides = np.vstack([-unit[free], unit[free], unit[order[1:]] - unit[order[:-1]]])
    limits = np.r_[-low[free], high[free], np.zeros(len(order[1:]))]
    movable = sides[:, free].any(axis=1)
    found = linprog(
        np.r_[np.zeros(len(low)), -1],
        np.c_[sides, movable],
        limits,
        [np.r_[np.ones(len(low)), 0]],
        [1],
        [*zip(low, high, strict=True), (0, 1)],
    )
    return found.x[:-1] if found.success and found.x[-1] > ROOM and free.sum() > 1 else None


def walk(
    start: Floats,
    low: Floats,
    high: Floats,
    order: Positions,
    draws: int,
    random: np.random.Generator,
) -> Floats:
    """Each draw is the end of its own Gibbs walk from `start`, so the draws are independent."""
    heavier, lighter = np.full((2, len(start)), -1)
    heavier[order[1:]], lighter[order[:-1]] = order[:-1], order[1:]
    weights = np.tile(start, (draws, 1))
    steps = (
        100 * len(start) + 4 * len(start) * len(order) ** 2
    )  # neighbours in an order hem each other in
    _trade(
        weights,
        low.copy(),
        high.copy(),
        heavier,
        lighter,
        np.flatnonzero(low < high),
        steps,
        random,
    )
    return weights


@kernel
def _trade(
    weights: Floats,
    low: Floats,
    high: Floats,
    heavier: Positions,
    lighter: Positions,
    free: Positions,
    steps: int,
    random: np.random.Generator,
) -> None:
    """Again and again, share the weight of two criteria between them anew, evenly over what is
    allowed.
    """
    for w in weights:
        for _ in range(steps):
            i, j = free[int(random.random() * len(free))], free[int(random.random() * len(free))]
            if i == j:
                continue
            total = w[i] + w[j]
            least, most = max(low[i], total - high[j]), min(high[i], total - low[j])
            if lighter[i] >= 0:
                least = max(least, total / 2 if lighter[i] == j else w[lighter[i]])
            if heavier[i] >= 0:
                most = min(most, total / 2 if heavier[i] == j else w[heavier[i]])
            if lighter[j] >= 0 and lighter[j] != i:
                most = min(most, total - w[lighter[j]])
            if heavier[j] >= 0 and heavier[j] != i:
                least = max(least, total - w[heavier[j]])
            w[i] = least + (most - least) * random.random()
            w[j] = total - w[i]
