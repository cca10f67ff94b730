"""The rounding noise of a sum goes by its largest term, however small the result is."""

from collections.abc import Sequence

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.sameness import TOLERANCE

Size = Floats | None  # of a value's largest term; None if the value comes from no sum


def size_after(word: str, values: Sequence[Floats], sizes: Sequence[Size]) -> Size:
    """The size of an operation's result, from its arguments and theirs."""
    own = [
        np.abs(value) if size is None else size for value, size in zip(values, sizes, strict=True)
    ]
    if word in ("+", "-", "min", "max", "abs"):
        return np.asarray(np.fmax.reduce(np.broadcast_arrays(*own)))
    if word == "if":
        return np.where(values[0] > 0, own[1], own[2])
    if word == "*":
        return np.asarray(np.fmax(own[0] * np.abs(values[1]), own[1] * np.abs(values[0])))
    if word == "/":
        return np.asarray(own[0] / np.abs(values[1]))
    return None


def without_noise_between(sides: Sequence[Floats], sizes: Sequence[Size]) -> list[Floats]:
    """The two sides of a comparison, equal where only noise parts them."""
    left, right = sides
    size = np.fmax.reduce(np.broadcast_arrays(*(each for each in sizes if each is not None)))
    return [np.where(_same(left, right, size), right, left), right]


def merged(values: Floats, size: Floats) -> Floats:
    """Values that only noise parts, made equal: 25000.10 - 24999.90 and 100.30 - 100.10."""
    order = np.argsort(values)
    ordered, sizes = values[order], np.broadcast_to(size, values.shape)[order]
    close = _same(ordered[:-1], ordered[1:], np.fmax(sizes[:-1], sizes[1:]))
    if not (close & (ordered[:-1] != ordered[1:])).any():
        return values
    starts = np.flatnonzero(np.r_[True, ~close])
    run = np.cumsum(np.r_[False, ~close])
    exactest = np.lexsort((sizes, run))[starts]  # of each run, the one with the smallest terms
    chosen = ordered[exactest][run]
    result = np.empty_like(values)
    result[order] = np.where(_same(ordered, chosen, sizes), chosen, ordered)
    return result


def _same(a: Floats, b: Floats, size: Floats) -> np.ndarray:
    both_whole = (a % 1 == 0) & (b % 1 == 0)
    near = np.isfinite(size) & (np.abs(a - b) <= TOLERANCE * size)
    return np.asarray((a == b) | (near & ~both_whole))
