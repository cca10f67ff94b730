"""The dominance function: each object's mean ratio of weight won to weight lost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.kernels.codes import Coded, Floats
from workbench.kernels.compiled import kernel
from workbench.kernels.tiles import PADDING, as_votes, counts_as_x, in_batches, pair_sums

WIDTH = 1024


def dom_scores(coded: Coded, weights: Floats) -> Floats:
    """The mean over the other objects of ((1 + won) / (1 + lost) - 0.5) / 1.5, for each weighting."""

    def score(some: Floats) -> Floats:
        steps, unit, dtype = as_votes(coded, some)
        x = counts_as_x(coded, len(some))
        ratios, _ = pair_sums(_add_ratios, coded.codes, dtype, x, steps, 1 / unit, label="Dominance", slowness=2)
        mean = (ratios[:, 0] + coded.counts - 1) / (len(coded.inverse) - 1)  # an identical object gives 1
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
    steps: NDArray[Any],
    one: float,
) -> None:
    sums, zero, lost = np.zeros(2 * WIDTH, steps.dtype), steps.dtype.type(0), np.uintp(WIDTH)
    for w in range(len(steps)):
        for first in range(0, right.shape[1], WIDTH):
            last = min(first + WIDTH, right.shape[1])
            for i in range(last if diagonal else left.shape[1]):
                begin = max(first, i - i % PADDING) if diagonal else first
                start, width = np.uintp(begin), np.uintp(last - begin)
                for m in range(width):
                    sums[m] = sums[m + lost] = zero
                for j in range(len(left)):
                    own, step = left[j, i], steps[w, j]
                    for m in range(width):
                        other = right[j, start + m]
                        sums[m] += step if own > other else zero
                        sums[m + lost] += step if own < other else zero
                total, own_x = 0.0, x_left[w, 0, i]
                for m in range(np.uintp(max(0, i + 1 - begin) if diagonal else 0), width):
                    ahead, behind = one + sums[m], one + sums[m + lost]
                    shared = 1 / (ahead * behind)  # one division serves both ratios
                    total += ahead * ahead * shared * x_right[w, 0, start + m]
                    y_right[w, 0, start + m] += behind * behind * shared * own_x
                y_left[w, 0, i] += total
