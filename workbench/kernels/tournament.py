"""The weighted tournament, never stored.

The margin of i over m is the weight of the criteria that i wins less the weight of those that it
loses: 2 t(i, m) - 1 for the tournament table t. Margins are made a strip at a time and used at
once.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.codes import Coded
from workbench.kernels.compiled import inlined, kernel
from workbench.kernels.tiles import (
    PADDING,
    Votes,
    as_votes,
    counts_as_x,
    in_batches,
    over_tiles,
    pair_sums,
)

TOLERANCE = 1e-9  # on entries of t, so twice this on margins
BANDS = 23
HEIGHT, WIDTH = 4, 512  # of a strip


def copeland_scores(coded: Coded, weights: Floats) -> Floats:
    """Opponents beaten less opponents lost to, under one weighting or under each row of several."""

    def score(some: Floats) -> Floats:
        steps, unit, dtype = as_votes(coded, some)
        x, cuts = counts_as_x(coded, len(some)), np.full((len(some), 1), 2 * TOLERANCE)
        return pair_sums(
            _multiply, coded.codes, dtype, x, steps, unit, cuts, True, label="Copeland"
        )[0][:, 0]

    return in_batches(score, coded, weights)


class Bins(NamedTuple):
    """The pairs of objects, sorted by the size of their margin.

    Each field is weightings by bins.
    """

    largest: Floats
    """The largest size. It is 0 in an empty bin."""
    pairs: Floats
    margins: Floats
    """And by rows: the sum of an object's margins in the bin."""


def binned(coded: Coded, votes: Votes, cuts: Floats | None = None) -> Bins:
    """A margin's bin is the number of its weighting's `cuts` that its size exceeds.

    Without `cuts`, bin 0 holds the draws and bin b + 1 the rest of band b = floor(23 size + 1e-9).
    """
    cuts = np.empty((len(votes.steps), 0)) if cuts is None else cuts
    shape = len(cuts), (cuts.shape[1] or BANDS + 1) + 1
    x = np.broadcast_to(counts_as_x(coded, len(cuts)), (*shape, coded.size))
    bins = Bins(np.zeros(shape), np.zeros(shape), np.zeros(x.shape))
    tiles = over_tiles(
        _sort_pairs,
        coded.codes,
        votes.dtype,
        x,
        votes.steps,
        votes.unit,
        cuts,
        label="DRAPE, pass 1",
    )
    for rows, columns, y_left, y_right, (largest, pairs) in tiles:
        np.maximum(bins.largest, largest, out=bins.largest)
        bins.pairs[:] += pairs
        bins.margins[..., rows] += y_left
        bins.margins[..., columns] += y_right
    return bins


def margins_times(coded: Coded, votes: Votes, cuts: Floats, x: Floats, label: str) -> Floats:
    """S x for each weighting and lane, where S holds the margins whose size exceeds the lane's cut.

    A lane whose cut is infinite costs nothing.
    """
    return pair_sums(
        _multiply, coded.codes, votes.dtype, x, votes.steps, votes.unit, cuts, False, label=label
    )[0]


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
    """Margins of the rows from `top` over a run of columns. Returns the run's start and width."""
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
def _sort_pairs(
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
) -> tuple[Floats, Floats]:
    sums, strip = np.zeros(HEIGHT * WIDTH, steps.dtype), np.zeros((HEIGHT, WIDTH))
    bins, places = x_left.shape[1], np.zeros((HEIGHT, WIDTH), np.uint32)
    largest, pairs = np.zeros((len(steps), bins)), np.zeros((len(steps), bins))
    by_row = np.zeros((bins, 2 * HEIGHT))
    for w in range(len(steps)):
        for first in range(0, right.shape[1], WIDTH):
            for top in range(
                0, min(first + WIDTH, left.shape[1]) if diagonal else left.shape[1], HEIGHT
            ):
                start, width = _fill_strip(
                    left, right, diagonal, top, first, steps[w], unit, sums, strip
                )
                _find_bins(strip, width, cuts[w], places)
                x = (
                    x_left[w, 0, top],
                    x_left[w, 0, top + 1],
                    x_left[w, 0, top + 2],
                    x_left[w, 0, top + 3],
                )
                for m in range(width):
                    x_other = x_right[w, 0, start + m]
                    for row in range(HEIGHT):
                        margin, place = strip[row, m], places[row, m]
                        by_row[place, row] += margin * x_other
                        by_row[place, HEIGHT + row] += x_other
                        y_right[w, place, start + m] -= margin * x[row]
                        if abs(margin) > largest[w, place]:
                            largest[w, place] = abs(margin)
                for place in range(bins):
                    for row in range(HEIGHT):
                        y_left[w, place, top + row] += by_row[place, row]
                        pairs[w, place] += by_row[place, HEIGHT + row] * x[row]
                        by_row[place, row] = by_row[place, HEIGHT + row] = 0.0
    return largest, pairs


@inlined
def _find_bins(strip: Floats, width: np.uintp, cuts: Floats, places: NDArray[np.uint32]) -> None:
    for row in range(HEIGHT):
        for m in range(width):
            size = abs(strip[row, m])
            places[row, m] = (
                np.int32(BANDS * size + TOLERANCE) + 1
                if size > 2 * TOLERANCE and not len(cuts)
                else 0
            )
        for k in range(len(cuts)):
            for m in range(width):
                places[row, m] += abs(strip[row, m]) > cuts[k]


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
) -> None:
    sums, strip = np.zeros(HEIGHT * WIDTH, steps.dtype), np.zeros((HEIGHT, WIDTH))
    least = unit if signs or unit < 1 else 0.0  # no margin but 0 is smaller
    for w in range(len(steps)):
        for first in range(0, right.shape[1], WIDTH):
            for top in range(
                0, min(first + WIDTH, left.shape[1]) if diagonal else left.shape[1], HEIGHT
            ):
                start, width = _fill_strip(
                    left, right, diagonal, top, first, steps[w], unit, sums, strip
                )
                if signs:
                    _to_signs(strip, width, cuts[w, 0])
                for k in range(cuts.shape[1]):
                    if cuts[w, k] < least:
                        _add_strip(
                            strip, top, start, width, None, w, k, x_left, x_right, y_left, y_right
                        )
                    elif cuts[w, k] <= 1:
                        _add_strip(
                            strip,
                            top,
                            start,
                            width,
                            cuts[w, k],
                            w,
                            k,
                            x_left,
                            x_right,
                            y_left,
                            y_right,
                        )


@inlined
def _add_strip(
    strip: Floats,
    top: int,
    start: np.uintp,
    width: np.uintp,
    cut: float | None,
    w: int,
    k: int,
    x_left: Floats,
    x_right: Floats,
    y_left: Floats,
    y_right: Floats,
) -> None:
    xa, xb, xc, xd = (
        x_left[w, k, top],
        x_left[w, k, top + 1],
        x_left[w, k, top + 2],
        x_left[w, k, top + 3],
    )
    ya = yb = yc = yd = 0.0
    for m in range(width):
        a = strip[0, m] if cut is None or abs(strip[0, m]) > cut else 0.0
        b = strip[1, m] if cut is None or abs(strip[1, m]) > cut else 0.0
        c = strip[2, m] if cut is None or abs(strip[2, m]) > cut else 0.0
        d = strip[3, m] if cut is None or abs(strip[3, m]) > cut else 0.0
        x = x_right[w, k, start + m]
        ya, yb, yc, yd = ya + a * x, yb + b * x, yc + c * x, yd + d * x
        y_right[w, k, start + m] -= a * xa + b * xb + c * xc + d * xd
    y_left[w, k, top] += ya
    y_left[w, k, top + 1] += yb
    y_left[w, k, top + 2] += yc
    y_left[w, k, top + 3] += yd


@inlined
def _to_signs(strip: Floats, width: np.uintp, cut: float) -> None:
    for row in range(HEIGHT):
        for m in range(width):
            strip[row, m] = 1.0 if strip[row, m] > cut else -1.0 if strip[row, m] < -cut else 0.0
