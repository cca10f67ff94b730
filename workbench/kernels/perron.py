"""Both Perron vectors of many tournaments from one Krylov run.

A positive tournament table is (J + S) / 2, with J all ones and S skew-symmetric. Lanczos on S from
the all-ones vector gives a basis in which J + S is skew tridiagonal, plus n in its first cell. That
small matrix's Perron vector holds the coefficients of power; with alternating signs, those of
weakness.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.compiled import kernel

ACCURACY = 1e-10
MOST_PASSES = 400  # chains, the slowest case, take about 30


def perron_vectors(
    skew_times: Callable[[Floats, NDArray[np.bool_], int], Floats],
    counts: Floats,
    wanted: NDArray[np.bool_],
) -> tuple[Floats, Floats]:
    """Power and weakness, of unit length, for each lane of `wanted`; row i stands for counts[i]
    objects.

    `skew_times(x, active, number of the pass)` gives S x for the active lanes. x is lanes by rows.
    """
    objects = float(counts.sum())
    root = np.sqrt(counts)  # in these coordinates the inner product is the plain one
    basis = [np.broadcast_to(root / np.sqrt(objects), (*wanted.shape, len(counts)))]
    couplings = np.zeros((wanted.size, MOST_PASSES))
    coefficients = np.zeros((wanted.size, MOST_PASSES + 1))
    coefficients[:, 0] = 1
    active = wanted.copy()
    while active.any():
        passes = len(basis)
        if passes > MOST_PASSES:
            raise ArithmeticError("The Perron vectors did not converge.")
        vector = skew_times(basis[-1] * root, active, passes) * root
        for earlier in reversed(basis):
            vector -= np.vecdot(vector, earlier)[..., None] * earlier
        length = np.sqrt(np.vecdot(vector, vector))
        vector /= np.where(length > 0, length, 1.0)[..., None]
        basis.append(vector)
        couplings[:, passes - 1] = length.ravel()
        _solve_small(couplings, passes, objects, active.reshape(-1), coefficients)
    even, odd = np.zeros((2, *basis[0].shape))
    for step, vector in enumerate(basis):
        total = odd if step % 2 else even
        total += coefficients[:, step].reshape(*wanted.shape, 1) * vector
    scale = np.linalg.norm(coefficients, axis=1).reshape(*wanted.shape, 1) * root
    return (even + odd) / scale, (even - odd) / scale


@kernel
def _solve_small(
    couplings: Floats, passes: int, objects: float, active: NDArray[np.bool_], coefficients: Floats
) -> None:
    """Each active lane's Perron vector in the basis so far.

    A lane whose residual is small is done.
    """
    for lane in range(len(active)):
        if not active[lane]:
            continue
        beta, y = couplings[lane], coefficients[lane]
        # Newton's method on the characteristic polynomial, written as a continued fraction. From
        # the
        # upper bound n it descends to the largest real root. Until the basis is large there may be
        # none.
        value, step = objects, objects
        while 1e-15 * value < step <= value:
            pivot, slope, others = value, 1.0, 0.0
            for j in range(passes - 1, -1, -1):
                others += slope / pivot
                y[j + 1] = beta[j] / pivot
                slope = 1 - y[j + 1] * y[j + 1] * slope
                pivot = value + beta[j] * y[j + 1]
            excess = pivot - objects
            step = excess / (slope + excess * others)
            value -= step
        length, overlap = 1.0, 1.0
        for j in range(1, passes + 1):
            y[j] *= y[j - 1]
            length += y[j] * y[j]
            overlap += -y[j] * y[j] if j % 2 else y[j] * y[j]
        # The last coefficient is the relative residual. The less that power and weakness overlap,
        # the
        # further a residual moves them.
        small = y[passes] <= ACCURACY * max(overlap / length, 1e-3) * length**0.5
        active[lane] = not (small and abs(excess) <= 1e-12 * objects)
