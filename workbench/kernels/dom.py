"""The dominance function: each object's mean ratio of weight won to weight lost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.codes import Coded
from workbench.kernels.compiled import inlined, kernel
from workbench.kernels.tiles import PADDING, as_votes, counts_as_x, in_batches, pair_sums

WIDTH = 1024
BITS = 11  # criteria whose wins are looked up together


def dom_scores(coded: Coded, weights: Floats) -> Floats:
    """For each weighting, the mean over the others of ((1 + won) / (1 + lost) - 0.5) / 1.5."""

    def score(some: Floats) -> Floats:
        steps, unit, _ = as_votes(coded, some)
        whole = steps.dtype.kind == "i"
        if not whole:  # each criterion gets a bit, and a table weighs the bits
            steps = (1 << np.arange(some.shape[1]) % BITS).astype(np.int16)[None]
        x, arguments = counts_as_x(coded, len(some)), (steps[0], some, whole, 1 / unit)
        ratios, _ = pair_sums(
            _add_ratios,
            coded.codes,
            coded.codes.dtype,
            x,
            *arguments,
            label="Dominance",
            slowness=2,
        )
        # An identical object gives the ratio 1.
        mean = (ratios[:, 0] + coded.counts - 1) / (len(coded.inverse) - 1)
        return np.asarray((mean - 0.5) / 1.5)

    return in_batches(score, coded, weights)


@kernel
def _add_ratios(
    left: NDArray[Any],
    right: NDArray[Any],
    diagonal: bool,
    x_left: Floats,
    x_right: Floats,
    y_left: Floats,
    y_right: Floats,
    steps: NDArray[np.int16],
    weights: Floats,
    whole: bool,
    one: float,
) -> None:
    counted, weighed, lost = np.zeros(2 * WIDTH, np.int16), np.zeros(2 * WIDTH), np.uintp(WIDTH)
    table = np.zeros((len(left) // BITS + 1, 2**BITS))
    for w in range(len(weights)):
        for j in range(0 if whole else len(left)):
            for bits in range(steps[j]):
                table[j // BITS, steps[j] + bits] = table[j // BITS, bits] + weights[w, j]
        for first in range(0, right.shape[1], WIDTH):
            last = min(first + WIDTH, right.shape[1])
            for i in range(last if diagonal else left.shape[1]):
                begin = max(first, i - i % PADDING) if diagonal else first
                start, width = np.uintp(begin), np.uintp(last - begin)
                seen = np.uintp(max(0, i + 1 - begin) if diagonal else 0)
                x, x_other, y_other = x_left[w, 0, i], x_right[w, 0], y_right[w, 0]
                if whole:
                    _count(left, right, i, start, width, 0, len(left), steps, counted)
                    y_left[w, 0, i] += _ratios(
                        counted, one, seen, start, width, x, x_other, y_other
                    )
                    continue
                for low in range(0, len(left), BITS):
                    _count(
                        left,
                        right,
                        i,
                        start,
                        width,
                        low,
                        min(low + BITS, len(left)),
                        steps,
                        counted,
                    )
                    part = table[low // BITS]
                    for m in range(width):
                        won_here, lost_here = (
                            part[np.uint16(counted[m])],
                            part[np.uint16(counted[m + lost])],
                        )
                        weighed[m] = weighed[m] + won_here if low else won_here
                        weighed[m + lost] = weighed[m + lost] + lost_here if low else lost_here
                y_left[w, 0, i] += _ratios(weighed, one, seen, start, width, x, x_other, y_other)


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
