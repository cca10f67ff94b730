"""The tile kernels of the tournament. They make margins a strip at a time, and use them at once.

A strip holds the margins of four rows over a run of columns, one row after another.
Indices of inner loops are unsigned, since the test for a negative index would bar vector code.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.compiled import inlined, lean_kernel
from workbench.kernels.tiles import PADDING, aligned_zeros

TOLERANCE = 1e-9  # on entries of the tournament table, so twice this on margins
BANDS = 23
HEIGHT, WIDTH = 4, 512  # of a strip
ROWS = np.uintp(HEIGHT)


def sort_tile(*arguments: Any) -> tuple[Floats, Floats]:
    """Put each bin's margins in a lane of y, and give its largest size and its number of pairs."""
    *_, y_right, steps, _, _ = arguments
    largest, pairs = np.zeros((2, *y_right.shape[:2]))
    by_row = np.zeros((y_right.shape[1], HEIGHT, 2))
    places = np.empty(HEIGHT * WIDTH, np.uint32)
    room = *_room_for_a_strip(y_right, steps), places, by_row, largest, pairs
    _sort_pairs(*(arguments + room))
    return largest, pairs


def multiply_tile(*arguments: Any) -> None:
    """Add to each lane of y its x times the margins, or their signs, that exceed its cut."""
    *_, y_right, steps, _, _, _ = arguments
    _multiply(*(arguments + _room_for_a_strip(y_right, steps)))


def _room_for_a_strip(y_right: Floats, steps: NDArray[Any]) -> tuple[NDArray[Any], Floats]:
    shape = (HEIGHT * min(WIDTH, y_right.shape[-1]),)
    return aligned_zeros(shape, steps.dtype), aligned_zeros(shape)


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
) -> tuple[np.uintp, np.uintp, float, float]:
    """Margins of the rows from `top` over a run of columns.

    Returns the run's start and width, and the least and the greatest size of a margin.
    """
    last = min(first + WIDTH, right.shape[1])
    if diagonal:
        first = max(first, top - top % PADDING)
    start, width = np.uintp(first), np.uintp(last - first)
    kind = steps.dtype.type
    zero = kind(0)
    second, third, fourth = width, width + width, width + width + width
    for j in range(len(steps)):
        win, loss = steps[j], kind(-steps[j])
        a, b, c, d = left[j, top], left[j, top + 1], left[j, top + 2], left[j, top + 3]
        for m in range(width):
            other = right[j, start + m]
            sums[m] += win if a > other else loss if a < other else zero
            sums[m + second] += win if b > other else loss if b < other else zero
            sums[m + third] += win if c > other else loss if c < other else zero
            sums[m + fourth] += win if d > other else loss if d < other else zero
    if diagonal and first < top + HEIGHT:  # each pair once
        for seen in range(HEIGHT * (top + HEIGHT - first)):
            row, column = seen % HEIGHT, seen // HEIGHT
            if first + column <= top + row:
                sums[row * (last - first) + column] = zero
    # Sizes are compared as the bits of floats: a float's maximum gives no vector code.
    least: Any = np.float64(np.inf).view(np.int64)
    most: Any = 0
    for m in range(ROWS * width):
        margin = strip[m] = sums[m] * unit
        sums[m] = zero
        size = np.float64(abs(margin)).view(np.int64)
        least, most = min(least, size), max(most, size)
    return start, width, np.int64(least).view(np.float64), np.int64(most).view(np.float64)


@lean_kernel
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
    sums: NDArray[Any],
    strip: Floats,
    places: NDArray[np.uint32],
    by_row: Floats,
    largest: Floats,
    pairs: Floats,
) -> None:
    for w in range(len(steps)):
        for first in range(0, right.shape[1], WIDTH):
            height = min(first + WIDTH, left.shape[1]) if diagonal else left.shape[1]
            for top in range(0, height, HEIGHT):
                start, width, _, _ = _fill_strip(
                    left, right, diagonal, top, first, steps[w], unit, sums, strip
                )
                for m in range(ROWS * width):
                    size = abs(strip[m])
                    by_band = size > 2 * TOLERANCE and not cuts.shape[1]
                    places[m] = np.int32(BANDS * size + TOLERANCE) + 1 if by_band else 0
                for k in range(cuts.shape[1]):
                    cut = cuts[w, k]
                    for m in range(ROWS * width):
                        places[m] += abs(strip[m]) > cut
                own = x_left[w, 0, top:]
                x, tops, y_other = (own[0], own[1], own[2], own[3]), largest[w], y_right[w]
                for m in range(width):
                    x_other = x_right[w, 0, start + m]
                    for row in range(HEIGHT):
                        at = m + np.uintp(row) * width
                        margin, place = strip[at], places[at]
                        by_row[place, row, 0] += margin * x_other
                        by_row[place, row, 1] += x_other
                        y_other[place, start + m] -= margin * x[row]
                        if abs(margin) > tops[place]:
                            tops[place] = abs(margin)
                for place in range(len(by_row)):
                    for row in range(HEIGHT):
                        y_left[w, place, top + row] += by_row[place, row, 0]
                        pairs[w, place] += by_row[place, row, 1] * x[row]
                        by_row[place, row, 0] = by_row[place, row, 1] = 0.0


@lean_kernel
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
    sums: NDArray[Any],
    strip: Floats,
) -> None:
    smallest = unit if signs or unit < 1 else 0.0  # no margin but 0 is smaller
    for w in range(len(steps)):
        for first in range(0, right.shape[1], WIDTH):
            height = min(first + WIDTH, left.shape[1]) if diagonal else left.shape[1]
            for top in range(0, height, HEIGHT):
                start, width, least, most = _fill_strip(
                    left, right, diagonal, top, first, steps[w], unit, sums, strip
                )
                if signs:
                    cut = cuts[w, 0]
                    for m in range(ROWS * width):
                        strip[m] = 1.0 if strip[m] > cut else -1.0 if strip[m] < -cut else 0.0
                for k in range(cuts.shape[1]):
                    cut = cuts[w, k]
                    if cut < most:
                        x, x_other = x_left[w, k, top:], x_right[w, k, start:]
                        y, y_other = y_left[w, k, top:], y_right[w, k, start:]
                        drawn = cut >= max(least, smallest)
                        _add_strip(strip, width, drawn, cut, x, x_other, y, y_other)


@inlined
def _add_strip(
    strip: Floats,
    width: np.uintp,
    drawn: bool,
    cut: float,
    x: Floats,
    x_other: Floats,
    y: Floats,
    y_other: Floats,
) -> None:
    """`drawn` says whether a margin may be within the cut. Without that test, it is quicker."""
    xa, xb, xc, xd = x[0], x[1], x[2], x[3]
    second, third, fourth = width, width + width, width + width + width
    ya = yb = yc = yd = 0.0
    for m in range(width):
        a, b, c, d = strip[m], strip[m + second], strip[m + third], strip[m + fourth]
        if drawn:
            a = a if abs(a) > cut else 0.0
            b = b if abs(b) > cut else 0.0
            c = c if abs(c) > cut else 0.0
            d = d if abs(d) > cut else 0.0
        other = x_other[m]
        ya, yb, yc, yd = ya + a * other, yb + b * other, yc + c * other, yd + d * other
        y_other[m] -= a * xa + b * xb + c * xc + d * xd
    y[0] += ya
    y[1] += yb
    y[2] += yc
    y[3] += yd
