"""When two numbers are the same, so that rounding noise decides nothing."""

import numpy as np
from numpy.typing import ArrayLike

from workbench.arrays import Floats

TOLERANCE = 1e-12  # of the larger of two values
CELLS_AT_ONCE = 1_000_000


def merge_same(values: Floats) -> Floats:
    """A column, or a table by columns, in which values that are the same are also equal.

    Values are the same within `TOLERANCE`, but two whole numbers only if they are equal. NaN stays.
    If nothing needs merging, the result is `values` itself.

    >>> np.unique(merge_same(np.array([10.4 + 0.7, 10.3 + 0.8]))).size
    1
    """
    table = values[:, None] if values.ndim == 1 else values
    merged = table
    width = max(1, CELLS_AT_ONCE // max(1, len(table)))
    for start in range(0, table.shape[1], width):
        ordered = np.sort(table[:, start : start + width].T)
        steps = ordered[:, 1:] - ordered[:, :-1]
        close = (steps > 0) & (steps <= TOLERANCE * np.abs(ordered[:, 1:]))
        for j in np.flatnonzero(close.any(axis=1)):
            pairs = np.flatnonzero(close[j])
            old, new = _replacements(ordered[j, pairs], ordered[j, pairs + 1])
            if not len(old):
                continue
            if merged is table:
                merged = table.copy(order="F")
            column = merged[:, start + j]
            found = np.isin(column, old)
            column[found] = new[np.searchsorted(old, column[found])]
    return values if merged is table else merged.reshape(values.shape)


def _replacements(lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    """From close neighbours in rising order: the values to replace, and what replaces each.

    A run is measured from its first value, so that many small steps do not add up to a tie.
    """
    apart = (lower % 1 == 0) & (upper % 1 == 0)
    first_of: dict[float, float] = {}
    for low, high in zip(lower[~apart].tolist(), upper[~apart].tolist(), strict=True):
        first = first_of.get(low, low)
        both_whole = first.is_integer() and high.is_integer()
        if high - first <= TOLERANCE * abs(high) and not both_whole:
            first_of[high] = first
    return np.array(list(first_of)), np.array(list(first_of.values()))


def without_noise(result: ArrayLike, size: ArrayLike) -> Floats:
    """A sum or difference, rounded at the 14th digit of `size`, its largest term.

    Whole numbers, NaN and infinities stay as they are.

    >>> without_noise(25000.10 - 24999.90, 25000.10).item()
    0.2
    """
    result = np.asarray(result, dtype=float)
    with np.errstate(all="ignore"):
        unit = 10.0 ** (13 - np.floor(np.log10(np.maximum(size, 1e-280))))
        rounded = np.rint(result * unit) / unit
        return np.where(np.isfinite(rounded) & (result != np.rint(result)), rounded, result)
