"""How many pairs of objects two rankings put in opposite order."""

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.kernels.compiled import kernel


def swapped_pairs(before: Floats, after: Floats) -> Integers:
    """For each row of whole-number ranks, the pairs that are in strictly opposite order."""
    before, after = before.astype(np.int64), after.astype(np.int64)
    order = np.argsort(before * (after.max(initial=0) + 1) + after)
    return _inversions(np.ascontiguousarray(np.take_along_axis(after, order, axis=1)))


@kernel
def _inversions(rows: Integers) -> Integers:
    """Count the earlier values that are larger, with a Fenwick tree of those seen so far."""
    found = np.zeros(len(rows), np.int64)
    for k in range(len(rows)):
        tree = np.zeros(rows[k].max() + 1, np.int64)
        for seen in range(rows.shape[1]):
            found[k] += seen
            node = rows[k, seen]
            while node > 0:
                found[k] -= tree[node]
                node -= node & -node
            node = rows[k, seen]
            while node < len(tree):
                tree[node] += 1
                node += node & -node
    return found
