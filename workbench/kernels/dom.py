"""The dominance function: each object's mean ratio of weight won to weight lost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.codes import Coded
from workbench.kernels.compiled import inlined, lean_kernel
from workbench.kernels.tiles import (
    PADDING,
    aligned_zeros,
    as_votes,
    counts_as_x,
    in_batches,
    pair_sums,
)

WIDTH = 1024
BITS = 11  # criteria whose wins are looked up together


def dom_scores(coded: Coded, weights: Floats) -> Floats:
    """For each weighting, the mean over the others of ((1 + won) / (1 + lost) - 0.5) / 1.5."""

    def score(some: Floats) -> Floats:
        steps, unit, _ = as_votes(coded, some)
        x = counts_as_x(coded, len(some))
        ratios, _ = pair_sums(
            _ratios_of_tile,
            coded.codes,
            coded.codes.dtype,
            x,
            steps,
            1 / unit,
            label="Dominance",
            slowness=2,
        )
        # An identical object gives the ratio 1.
        mean = (ratios[:, 0] + coded.counts - 1) / (len(coded.inverse) - 1)
        return np.asarray((mean - 0.5) / 1.5)

    return in_batches(score, coded, weights)


def _ratios_of_tile(*arguments: Any) -> None:
    *tile, steps, one = arguments
    counted = aligned_zeros((2 * WIDTH,), np.int16)
    rest: tuple[Any, ...] = steps[0], one, counted, counted, None
    if steps.dtype.kind != "i":  # each criterion gets a bit, and a table weighs the bits
        criteria = steps.shape[1]
        bits = (1 << np.arange(criteria) % BITS).astype(np.int16)
        table = np.zeros((criteria // BITS + 1, 2**BITS))
        rest = bits, one, counted, aligned_zeros((2 * WIDTH,)), (steps, table)
    _add_ratios(*tile, *rest)


@lean_kernel
def _add_ratios(
    left: NDArray[Any],
    right: NDArray[Any],
    diagonal: bool,
    x_left: Floats,
    x_right: Floats,
    y_left: Floats,
    y_right: Floats,
    steps: NDArray[np.int16],
    one: float,
    counted: NDArray[np.int16],
    sums: NDArray[Any],
    weighing: tuple[Floats, Floats] | None,
) -> None:
    """With whole steps, `sums` is `counted`. What only `weighing` needs is then not compiled."""
    criteria = len(left)
    at_once = criteria if weighing is None else BITS
    for w in range(len(x_left)):
        if weighing is not None:
            weights, table = weighing
            for j in range(criteria):
                for bits in range(steps[j]):
                    table[j // BITS, steps[j] + bits] = table[j // BITS, bits] + weights[w, j]
        for first in range(0, right.shape[1], WIDTH):
            last = min(first + WIDTH, right.shape[1])
            for i in range(last if diagonal else left.shape[1]):
                begin = max(first, i - i % PADDING) if diagonal else first
                start, width = np.uintp(begin), np.uintp(last - begin)
                seen = np.uintp(max(0, i + 1 - begin) if diagonal else 0)
                for low in range(0, criteria, at_once):
                    high = min(low + at_once, criteria)
                    _count(left, right, i, start, width, low, high, steps, counted)
                    if weighing is not None:
                        _weigh(counted, width, table[low // BITS], low > 0, sums)
                x, x_other, y_other = x_left[w, 0, i], x_right[w, 0], y_right[w, 0]
                y_left[w, 0, i] += _ratios(sums, one, seen, start, width, x, x_other, y_other)


@inlined
def _weigh(
    counted: NDArray[np.int16], width: np.uintp, table: Floats, add: bool, sums: Floats
) -> None:
    lost = np.uintp(WIDTH)
    for m in range(width):
        won_here, lost_here = table[np.uint16(counted[m])], table[np.uint16(counted[m + lost])]
        sums[m] = sums[m] + won_here if add else won_here
        sums[m + lost] = sums[m + lost] + lost_here if add else lost_here


@inlined
def _count(
    left: NDArray[Any],
    right: NDArray[Any],
    i: int,
    start: np.uintp,
    width: np.uintp,
    low: int,
    high: int,
    steps: NDArray[np.int16],
    sums: NDArray[np.int16],
) -> None:
    """The steps that row i wins on the criteria `low` to `high`; from WIDTH on, those it loses."""
    zero, lost = np.int16(0), np.uintp(WIDTH)
    for m in range(width):
        sums[m] = sums[m + lost] = zero
    for j in range(low, high, 2):  # two at a time halve the writes
        k = min(j + 1, high - 1)
        own, own_too, step, step_too = left[j, i], left[k, i], steps[j], steps[k] if k > j else zero
        for m in range(width):
            other, other_too = right[j, start + m], right[k, start + m]
            sums[m] += (step if own > other else zero) + (step_too if own_too > other_too else zero)
            sums[m + lost] += (step if own < other else zero) + (
                step_too if own_too < other_too else zero
            )


@inlined
def _ratios(
    sums: NDArray[Any],
    one: float,
    seen: np.uintp,
    start: np.uintp,
    width: np.uintp,
    x: float,
    x_other: Floats,
    y_other: Floats,
) -> float:
    """Give the other rows their ratios against one row, and return the sum of that row's."""
    total = 0.0
    for m in range(seen, width):
        ahead, behind = one + sums[m], one + sums[m + np.uintp(WIDTH)]
        shared = 1 / (ahead * behind)  # one division serves both ratios
        total += ahead * ahead * shared * x_other[start + m]
        y_other[start + m] += behind * behind * shared * x
    return total
