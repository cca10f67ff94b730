"""Weighted sums of scaled columns."""

import numpy as np
from numpy.typing import ArrayLike

from workbench.arrays import Floats
from workbench.kernels.compiled import exact_kernel


def scaled_sum(values: Floats, origin: ArrayLike, span: ArrayLike, weights: ArrayLike) -> Floats:
    """For each row, the sum over j of `weights[j] * (values[j] - origin[j]) / span[j]`.

    It adds criterion by criterion, so a row gives the same bits alone or among others, which a
    matrix product does not.
    """
    columns = np.ascontiguousarray(values.T, dtype=np.float64).view()
    columns.flags.writeable = False  # one compiled version serves every caller
    start, factor = np.zeros((2, len(columns)))
    start += np.asarray(origin)
    factor += np.divide(weights, span)
    total = np.zeros(len(values))
    _add_columns(columns, start, factor, total)
    return total


@exact_kernel
def _add_columns(columns: Floats, origin: Floats, factor: Floats, total: Floats) -> None:
    for start in range(0, len(total), 2048):
        block = total[start : start + 2048]
        for j in range(len(columns)):
            column = columns[j, start : start + 2048]
            for i in range(len(block)):
                block[i] += (column[i] - origin[j]) * factor[j]
