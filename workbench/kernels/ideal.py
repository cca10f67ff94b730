"""How far each object is from the ideal one, in one pass over the table."""

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.compiled import kernel

BLOCK = 2048


def ideal_distances(
    values: Floats, best: Floats, worst: Floats, factor: Floats
) -> tuple[Floats, Floats]:
    """Each row's Euclidean distance from `best` and from `worst`, in units of 1 / `factor`."""
    to_best, to_worst = np.zeros((2, len(values)))
    _add_squares(_columns(values), np.array([best, worst, factor]), to_best, to_worst)
    return np.sqrt(to_best, out=to_best), np.sqrt(to_worst, out=to_worst)


def regrets(values: Floats, best: Floats, factor: Floats) -> tuple[Floats, Floats]:
    """Each row's sum and largest of `(best - value) * factor`, which is not negative."""
    total, largest = np.zeros((2, len(values)))
    _add_regrets(_columns(values), np.array([best, factor]), total, largest)
    return total, largest


def _columns(values: Floats) -> Floats:
    columns = np.ascontiguousarray(values.T, dtype=np.float64).view()
    columns.flags.writeable = False  # one compiled version serves every caller
    return columns


@kernel
def _add_squares(columns: Floats, constants: Floats, to_best: Floats, to_worst: Floats) -> None:
    for start in range(0, len(to_best), BLOCK):
        near, far = to_best[start : start + BLOCK], to_worst[start : start + BLOCK]
        for j in range(len(columns)):
            column = columns[j, start : start + BLOCK]
            best, worst, factor = constants[0, j], constants[1, j], constants[2, j]
            for i in range(len(near)):
                near[i] += (abs(column[i] - best) * factor) ** 2
                far[i] += (abs(column[i] - worst) * factor) ** 2


@kernel
def _add_regrets(columns: Floats, constants: Floats, total: Floats, largest: Floats) -> None:
    for start in range(0, len(total), BLOCK):
        sums, tops = total[start : start + BLOCK], largest[start : start + BLOCK]
        for j in range(len(columns)):
            column, best, factor = (
                columns[j, start : start + BLOCK],
                constants[0, j],
                constants[1, j],
            )
            for i in range(len(sums)):
                regret = (best - column[i]) * factor
                sums[i] += regret
                tops[i] = max(tops[i], regret)
