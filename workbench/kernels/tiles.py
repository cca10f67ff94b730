"""All pairs of rows, each once, cut into square tiles that are pieces of work. Nothing is n x n.

A tile kernel is `kernel(left, right, diagonal, x_left, x_right, y_left, y_right, *arguments)`.
`left` and `right` are criteria by rows; on the `diagonal` they are the same rows. For each pair it
adds one side's x, times a term of its own, to the other side's y. x and y are weightings by lanes
by rows.
"""

from collections.abc import Callable, Iterator
from functools import cache
from math import isqrt, prod
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from workbench.arrays import Floats
from workbench.kernels.codes import Coded
from workbench.kernels.executor import run_pieces

PADDING = 16  # a tile's side is padded to a multiple of this with rows whose x is 0
CACHE_LINE = 64
SHORT_ROW = 128
SMALLEST_SIDE = 768
# A step is one criterion or lane of one pair. A tile takes a fraction of a second.
STEPS_PER_TILE = 2**29
CELLS_PER_BATCH = 2**13  # weightings times rows that are worked on together


class _Tile(NamedTuple):
    kernel: str  # by name, so that a Dask worker finds it in its own cache of compiled code
    dtype: DTypeLike
    rows: slice
    columns: slice
    x_left: Floats
    x_right: Floats
    arguments: tuple[Any, ...]


def over_tiles(
    kernel: Callable[..., Any],
    table: NDArray[Any],
    dtype: DTypeLike,
    x: Floats,
    *arguments: Any,
    label: str,
    slowness: int = 1,
) -> Iterator[tuple[slice, slice, Floats, Floats, Any]]:
    """For each tile of `table`, read as `dtype`: rows, columns, their y, the kernel's answer."""
    criteria, size = table.shape
    steps_per_pair = slowness * len(x) * (criteria + x.shape[1] + 8)
    side = min(max(SMALLEST_SIDE, size // 6), isqrt(STEPS_PER_TILE // steps_per_pair))
    side = max(PADDING, side - side % PADDING)
    spans = [slice(start, min(start + side, size)) for start in range(0, size, side)]
    name = f"{kernel.__module__}:{kernel.__name__}"
    parts = [(span, x[..., span]) for span in spans]
    tiles = [
        _Tile(name, dtype, rows, columns, x_left, x_right, arguments)
        for first, (rows, x_left) in enumerate(parts)
        for columns, x_right in parts[first:]
    ]
    return run_pieces(_run_tile, table, tiles, label if len(tiles) > 1 else "")


def pair_sums(
    kernel: Callable[..., Any],
    table: NDArray[Any],
    dtype: DTypeLike,
    x: Floats,
    *arguments: Any,
    label: str,
    slowness: int = 1,
) -> tuple[Floats, Any]:
    """The y of every row over all its pairs, and the sum of the kernel's answers."""
    y, total = np.zeros(x.shape), 0
    tiles = over_tiles(kernel, table, dtype, x, *arguments, label=label, slowness=slowness)
    for rows, columns, y_left, y_right, answer in tiles:
        y[..., rows] += y_left
        y[..., columns] += y_right
        total += 0 if answer is None else answer
    return y, total


_kernel_named = cache(resolve_name)


def _run_tile(table: NDArray[Any], tile: _Tile) -> tuple[slice, slice, Floats, Floats, Any]:
    left, x_left = _padded(table[:, tile.rows], tile.dtype, tile.x_left)
    diagonal = tile.rows == tile.columns
    right, x_right = left, x_left
    if not diagonal:
        right, x_right = _padded(table[:, tile.columns], tile.dtype, tile.x_right)
    y_left, y_right = aligned_zeros(x_left.shape), aligned_zeros(x_right.shape)
    # Fresh arrays are contiguous and writable, so one compiled version serves every caller.
    arguments = [each.copy() if isinstance(each, np.ndarray) else each for each in tile.arguments]
    answer = _kernel_named(tile.kernel)(
        left, right, diagonal, x_left, x_right, y_left, y_right, *arguments
    )
    height, width = tile.x_left.shape[-1], tile.x_right.shape[-1]
    return tile.rows, tile.columns, y_left[..., :height], y_right[..., :width], answer


def _padded(part: NDArray[Any], dtype: DTypeLike, x: Floats) -> tuple[NDArray[Any], Floats]:
    size = part.shape[1]
    room = size + -size % PADDING
    padded, padded_x = (
        aligned_zeros((len(part), room), dtype),
        aligned_zeros((*x.shape[:-1], room)),
    )
    padded[:, :size], padded[:, size:], padded_x[..., :size] = part, part[:, -1:], x
    return padded, padded_x


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector of a kernel lies across two."""
    if shape[-1] <= SHORT_ROW:  # in rows this short, that gains less than it takes
        return np.zeros(shape, dtype)
    size = prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)


class Votes(NamedTuple):
    """Weightings by criteria, as `steps` times `unit`.

    Whole steps are four times as quick to add up.
    """

    steps: NDArray[Any]
    unit: float
    dtype: DTypeLike
    """What the codes are read as, to match the steps."""


def as_votes(coded: Coded, weights: Floats) -> Votes:
    """Weightings that sum to 1. A single one in ratios of small numbers gets whole steps."""
    if len(weights) == 1:
        most = np.iinfo(np.int16).max
        smallest = weights[weights > 0].min()
        multiples = np.arange(1, int(min(100, smallest * most)) + 1)
        for tried in (multiples[:1], multiples[1:]):  # the first nearly always does, if any
            steps = weights * (tried[:, None] / smallest)
            whole = np.rint(steps)
            fitting = whole[np.abs(steps - whole).sum(axis=1) <= 1e-14 * whole.sum(axis=1)][:1]
            if len(fitting):
                return Votes(fitting.astype(np.int16), 1 / float(fitting.sum()), coded.codes.dtype)
    return Votes(weights, 1.0, np.float64)


def in_batches(score: Callable[[Floats], Floats], coded: Coded, weights: Floats) -> Floats:
    """Scores by object under one weighting or several, from `score(some)` by distinct row."""
    rows = np.array(weights, dtype=np.float64, ndmin=2)
    rows /= rows.sum(axis=1, keepdims=True)
    step = max(1, CELLS_PER_BATCH // max(coded.size, 32))
    scores = np.concatenate(
        [score(rows[start : start + step]) for start in range(0, len(rows), step)]
    )
    return np.reshape(scores[:, coded.inverse], (*np.shape(weights)[:-1], -1))


def counts_as_x(coded: Coded, weightings: int) -> Floats:
    """The x with which `pair_sums` counts every object once."""
    return np.full((weightings, 1, coded.size), coded.counts, np.float64)
