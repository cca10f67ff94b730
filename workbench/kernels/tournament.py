"""The weighted tournament, never stored.

The margin of i over m is the weight of the criteria that i wins less the weight of those that it loses:
2 t(i, m) - 1 for the tournament table t. Margins are made a strip at a time and used at once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.kernels.codes import Coded, Floats
from workbench.kernels.compiled import inlined, kernel
from workbench.kernels.tiles import PADDING, Votes, as_votes, counts_as_x, in_batches, over_tiles, pair_sums

TOLERANCE = 1e-9  # on entries of t, so twice this on margins
BANDS = 23
HEIGHT, WIDTH = 4, 512  # of a strip


def copeland_scores(coded: Coded, weights: Floats) -> Floats:
    """Opponents beaten less opponents lost to, under one weighting or under each row of several."""

    def score(some: Floats) -> Floats:
        steps, unit, dtype = as_votes(coded, some)
        x, cuts = counts_as_x(coded, len(some)), np.full((len(some), 1), 2 * TOLERANCE)
        return pair_sums(_multiply, coded.codes, dtype, x, steps, unit, cuts, True, False, label="Copeland")[0][:, 0]

    return in_batches(score, coded, weights)


def largest_in_bands(coded: Coded, votes: Votes) -> Floats:
    """For each weighting, the largest margin in each band floor(23 margin + 1e-9), or -1 if it has none."""
    x = counts_as_x(coded, len(votes.steps))
    tiles = over_tiles(_survey, coded.codes, votes.dtype, x, votes.steps, votes.unit, label="DRAPE thresholds")
    return np.asarray(np.max([tile[-1] for tile in tiles], axis=0))


def margins_times(
    coded: Coded, votes: Votes, cuts: Floats, x: Floats, count: bool, label: str
) -> tuple[Floats, Floats]:
    """S x for each weighting and lane, where S holds the margins whose size exceeds the lane's cut.

    A lane whose cut is infinite costs nothing. With `count`, also the sum of x(i) x(m) over those pairs.
    """
    return pair_sums(_multiply, coded.codes, votes.dtype, x, *votes[:2], cuts, False, count, label=label)


@inlined
def _fill_strip(
    left: NDArray[Any],
    right: NDArray[Any],
    diagonal: bool,
    top: int,
    first: int,
    steps: NDArray[Any],
    unit: float,
    sums: NDArray[Any],
    strip: Floats,
) -> tuple[np.uintp, np.uintp]:
    """Margins of the rows from `top` over a run of columns from `first`: where it starts, and its width."""
    last = min(first + WIDTH, right.shape[1])
    if diagonal:
        first = max(first, top - top % PADDING)
    start, width = np.uintp(first), np.uintp(max(0, last - first))
    zero = steps.dtype.type(0)
    for j in range(len(steps)):
        win, loss = steps[j], steps.dtype.type(-steps[j])
        a, b, c, d = left[j, top], left[j, top + 1], left[j, top + 2], left[j, top + 3]
        for m in range(width):
            other = right[j, start + m]
            sums[m] += win if a > other else loss if a < other else zero
            sums[m + np.uintp(WIDTH)] += win if b > other else loss if b < other else zero
            sums[m + np.uintp(2 * WIDTH)] += win if c > other else loss if c < other else zero
            sums[m + np.uintp(3 * WIDTH)] += win if d > other else loss if d < other else zero
    for row in range(HEIGHT):
        for m in range(width):
            strip[row, m] = sums[m + np.uintp(row * WIDTH)] * unit
            sums[m + np.uintp(row * WIDTH)] = zero
        if diagonal:  # each pair once
            for seen in range(min(last, top + row + 1) - first):
                strip[row, seen] = 0.0
    return start, width


@kernel
def _survey(
    left: NDArray[Any],
    right: NDArray[Any],
    diagonal: bool,
    x_left: Floats,
    x_right: Floats,
    y_left: Floats,
    y_right: Floats,
    steps: NDArray[Any],
    unit: float,
) -> Floats:
    sums, strip = np.zeros(HEIGHT * WIDTH, steps.dtype), np.zeros((HEIGHT, WIDTH))
    largest = np.zeros((len(steps), BANDS + 1))
    for w in range(len(steps)):
        for band in range(1, BANDS + 1):
            largest[w, band] = -1.0
        for first in range(0, right.shape[1], WIDTH):
            for top in range(0, min(first + WIDTH, left.shape[1]) if diagonal else left.shape[1], HEIGHT):
                _, width = _fill_strip(left, right, diagonal, top, first, steps[w], unit, sums, strip)
                for row in range(HEIGHT):
                    for m in range(width):
                        margin = abs(strip[row, m])
                        place = np.uint32(BANDS * margin + TOLERANCE)
                        if margin > largest[w, place]:
                            largest[w, place] = margin
    return largest


@kernel
def _multiply(
    left: NDArray[Any],
    right: NDArray[Any],
    diagonal: bool,
    x_left: Floats,
    x_right: Floats,
    y_left: Floats,
    y_right: Floats,
    steps: NDArray[Any],
    unit: float,
    cuts: Floats,
    signs: bool,
    count: bool,
) -> Floats:
    sums, strip = np.zeros(HEIGHT * WIDTH, steps.dtype), np.zeros((HEIGHT, WIDTH))
    counted = np.zeros((cuts.shape[0], cuts.shape[1]))
    for w in range(len(steps)):
        for first in range(0, right.shape[1], WIDTH):
            for top in range(0, min(first + WIDTH, left.shape[1]) if diagonal else left.shape[1], HEIGHT):
                start, width = _fill_strip(left, right, diagonal, top, first, steps[w], unit, sums, strip)
                if signs:
                    _to_signs(strip, width, cuts[w, 0])
                for k in range(cuts.shape[1]):
                    if cuts[w, k] <= 1:
                        x, x_other = x_left[w, k], x_right[w, k]
                        _add_strip(strip, top, start, width, cuts[w, k], x, x_other, y_left[w, k], y_right[w, k])
                        if count:
                            counted[w, k] += _count_strip(strip, top, start, width, cuts[w, k], x, x_other)
    return counted


@inlined
def _add_strip(
    strip: Floats,
    top: int,
    start: np.uintp,
    width: np.uintp,
    cut: float,
    x_left: Floats,
    x_right: Floats,
    y_left: Floats,
    y_right: Floats,
) -> None:
    xa, xb, xc, xd = x_left[top], x_left[top + 1], x_left[top + 2], x_left[top + 3]
    ya = yb = yc = yd = 0.0
    for m in range(width):
        a = strip[0, m] if abs(strip[0, m]) > cut else 0.0
        b = strip[1, m] if abs(strip[1, m]) > cut else 0.0
        c = strip[2, m] if abs(strip[2, m]) > cut else 0.0
        d = strip[3, m] if abs(strip[3, m]) > cut else 0.0
        x = x_right[start + m]
        ya, yb, yc, yd = ya + a * x, yb + b * x, yc + c * x, yd + d * x
        y_right[start + m] -= a * xa + b * xb + c * xc + d * xd
    y_left[top] += ya
    y_left[top + 1] += yb
    y_left[top + 2] += yc
    y_left[top + 3] += yd


@inlined
def _count_strip(
    strip: Floats, top: int, start: np.uintp, width: np.uintp, cut: float, x_left: Floats, x_right: Floats
) -> float:
    total = 0.0
    for row in range(HEIGHT):
        decided = 0.0
        for m in range(width):
            x = x_right[start + m]
            decided += x if abs(strip[row, m]) > cut else 0.0
        total += decided * x_left[top + row]
    return total


@inlined
def _to_signs(strip: Floats, width: np.uintp, cut: float) -> None:
    for row in range(HEIGHT):
        for m in range(width):
            strip[row, m] = 1.0 if strip[row, m] > cut else -1.0 if strip[row, m] < -cut else 0.0
