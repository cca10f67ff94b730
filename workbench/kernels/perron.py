"""Both Perron vectors of many tournaments from one Krylov run.

A positive tournament table is (J + S) / 2, with J all ones and S skew-symmetric. Lanczos on S from
the all-ones vector gives a basis in which J + S is skew tridiagonal, plus n in its first cell. That
small matrix's Perron vector holds the coefficients of power; with alternating signs, those of
weakness.
"""

from collections.abc import Callable

import numpy as np

from workbench.arrays import Booleans, Floats
from workbench.kernels.compiled import inlined, lean_kernel

ACCURACY = 1e-10
USUAL_PASSES = 12  # room for so many is made at first
MOST_PASSES = 400  # chains, the slowest case, take about 30


def perron_vectors(
    skew_times: Callable[[Floats, Booleans, int], Floats], counts: Floats, wanted: Booleans
) -> tuple[Floats, Floats]:
    """Power and weakness, of unit length, for each lane of `wanted`.

    Row i stands for counts[i] objects. `skew_times(x, active, number of the pass)` gives S x for
    the active lanes, where x is lanes by rows.
    """
    objects, shape = float(counts.sum()), (*wanted.shape, len(counts))
    root = np.sqrt(counts)  # times this, the inner product is the plain one
    basis = np.empty((USUAL_PASSES, wanted.size, len(counts)))
    basis[0] = root / np.sqrt(objects)
    couplings, coefficients = np.zeros((2, wanted.size, USUAL_PASSES))
    coefficients[:, 0] = 1
    x = np.tile(basis[0, 0] * root, (wanted.size, 1))
    active, passes = wanted.copy(), 0
    while active.any():
        passes += 1
        if passes > MOST_PASSES:
            raise ArithmeticError("The Perron vectors did not converge.")
        if passes == len(basis):
            basis = np.concatenate([basis, np.empty(basis.shape)])
            couplings = np.pad(couplings, [(0, 0), (0, passes)])
            coefficients = np.pad(coefficients, [(0, 0), (0, passes)])
        product = np.ascontiguousarray(skew_times(x.reshape(shape), active, passes))
        lanes = active.reshape(-1)
        _extend(basis, passes, product.reshape(x.shape), root, lanes, couplings, x)
        _solve_small(couplings, passes, objects, lanes, coefficients)
    power, weakness = np.zeros((2, *x.shape))
    _combine(basis, coefficients, root, power, weakness)
    return power.reshape(shape), weakness.reshape(shape)


@lean_kernel
def _extend(
    basis: Floats,
    passes: int,
    product: Floats,
    root: Floats,
    active: Booleans,
    couplings: Floats,
    x: Floats,
) -> None:
    """Give each active lane its next basis vector, and put the next one to multiply in `x`."""
    for lane in range(len(active)):
        if not active[lane]:
            continue
        vector = basis[passes, lane]
        for i in range(len(root)):
            vector[i] = product[lane, i] * root[i]
        for step in range(passes - 1, -1, -1):
            earlier = basis[step, lane]
            overlap = _inner(vector, earlier)
            for i in range(len(root)):
                vector[i] -= overlap * earlier[i]
        length = np.sqrt(_inner(vector, vector))
        couplings[lane, passes - 1] = length
        scale = 1 / length if length > 0 else 1.0
        for i in range(len(root)):
            vector[i] *= scale
            x[lane, i] = vector[i] * root[i]


@inlined
def _inner(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@lean_kernel
def _solve_small(
    couplings: Floats, passes: int, objects: float, active: Booleans, coefficients: Floats
) -> None:
    """Each active lane's Perron vector in the basis so far. One with a small residual is done."""
    for lane in range(len(active)):
        if not active[lane]:
            continue
        beta, y = couplings[lane], coefficients[lane]
        # Newton's method on the characteristic polynomial, written as a continued fraction. From
        # the upper bound n it descends to the largest real root. A small basis may have none.
        value, step = objects, objects
        while 1e-15 * value < step <= value:
            pivot, slope, others, residual = value, 1.0, 0.0, 1.0
            for j in range(passes - 1, -1, -1):
                others += slope / pivot
                y[j + 1] = beta[j] / pivot
                residual *= y[j + 1]
                slope = 1 - y[j + 1] * y[j + 1] * slope
                pivot = value + beta[j] * y[j + 1]
            excess = pivot - objects
            step = excess / (slope + excess * others)
            value -= step
            if residual > ACCURACY * objects:  # it only grows on the way down: another pass is due
                break
        length, overlap = 1.0, 1.0
        for j in range(1, passes + 1):
            y[j] *= y[j - 1]
            length += y[j] * y[j]
            overlap += -y[j] * y[j] if j % 2 else y[j] * y[j]
        # The last coefficient is the relative residual. The less that power and weakness overlap,
        # the further a residual moves them.
        small = y[passes] <= ACCURACY * max(overlap / length, 1e-3) * length**0.5
        active[lane] = not (small and abs(excess) <= 1e-12 * objects)


@lean_kernel
def _combine(
    basis: Floats, coefficients: Floats, root: Floats, power: Floats, weakness: Floats
) -> None:
    """Add up each lane's basis vectors, as far as it got, into its two Perron vectors."""
    for lane in range(len(coefficients)):
        y = coefficients[lane]
        scale = 1 / np.sqrt(_inner(y, y))
        for step in range(len(y)):
            if y[step] == 0:
                break
            part, sign = y[step] * scale, 1.0 - 2 * (step % 2)
            for i in range(len(root)):
                power[lane, i] += part * basis[step, lane, i]
                weakness[lane, i] += sign * part * basis[step, lane, i]
        for i in range(len(root)):
            power[lane, i] /= root[i]
            weakness[lane, i] /= root[i]
