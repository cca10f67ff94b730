"""A table as small whole numbers, with identical rows merged. Pairwise kernels compare these."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats

Integers = NDArray[np.signedinteger[Any]]

FEW_LEVELS = 256
FEW_OBJECTS = 500  # with so few, calls cost more than sorting, so all columns share them


@dataclass(frozen=True, eq=False)
class Coded:
    """The distinct rows of a table. `encode` orders them so that dominators come first."""

    codes: Integers
    """Criteria by distinct rows: 0 for the worst value, 1 for the next. int16 where that fits."""
    counts: Integers
    """How many objects share each distinct row."""
    inverse: Integers
    """The distinct row of each object: `by_row[inverse]` is by object."""

    @property
    def size(self) -> int:
        """The number of distinct rows."""
        return len(self.counts)


def encode(oriented: Floats) -> Coded:
    """Code a table of objects by criteria, in which more is better and nothing is missing.

    The rows are in falling lexicographic order.
    """
    objects = len(oriented)
    table = _dense_columns(oriented)
    key, span = np.zeros(objects, np.int64), 1
    for codes, best in zip(table, table.max(axis=1).tolist(), strict=True):
        levels = best + 1
        if span * levels >= 2**63:
            dense, span = _dense(key)
            key = dense.astype(np.int64)
            if span == objects:
                break
        key *= levels
        key += best - codes
        span *= levels
    dense, size = _dense(key)
    inverse = dense.astype(np.intp)
    example = np.empty(size, np.intp)
    example[inverse] = np.arange(objects)
    arrays = table.take(example, axis=1), np.bincount(inverse), inverse
    for array in arrays:
        array.flags.writeable = False
    return Coded(*arrays)


def _dense_columns(oriented: Floats) -> Integers:
    """Criteria by objects."""
    if len(oriented) > FEW_OBJECTS:
        return np.stack([_dense(column)[0] for column in oriented.T])
    places = np.arange(oriented.shape[1])[:, None], oriented.T.argsort()
    ordered = oriented.T[places]
    codes = np.zeros(ordered.shape, np.int16)
    codes[places[0], places[1][:, 1:]] = (ordered[:, 1:] != ordered[:, :-1]).cumsum(axis=1)
    return codes


def _dense(values: NDArray[Any]) -> tuple[Integers, int]:
    """Each value's place among the distinct values, and how many those are."""
    ordered = np.sort(values)
    rises = ordered[1:] != ordered[:-1]
    levels = int(np.count_nonzero(rises)) + 1
    codes: Integers = np.zeros(len(values), np.int16 if levels <= 2**15 else np.int32)
    if values.dtype.kind == "i" and ordered[0] >= 0 and ordered[-1] < len(values):
        codes[:] = (np.cumsum(np.bincount(values) > 0) - 1)[values]
    elif levels <= FEW_LEVELS:
        codes[:] = np.searchsorted(ordered[1:][rises], values, side="right")
    else:
        codes[np.argsort(values)[1:]] = np.cumsum(rises)
    return codes, levels
