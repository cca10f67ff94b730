"""Ways to gather values over dominators: directly, and by sweeps.

`bit_sets` has the general one.

Codes are criteria by rows, values and `found` lanes by rows. An earlier row dominates a later one
if it is at least as good on every criterion given. With `add`, its value is added to the later
row's `found`; without, `found` is raised to its value plus 1.
"""

import numpy as np
from numpy.typing import NDArray

from workbench.kernels.bit_sets import BLOCK, Int32s
from workbench.kernels.compiled import kernel, lean_kernel


def within_block(
    codes: Int32s, start: int, stop: int, values: Int32s, found: Int32s, add: bool
) -> None:
    """Directly, among the rows of one block, in order: `values` may be `found` itself."""
    _within_block(codes, start, stop, values, found, add, np.empty(BLOCK, np.int32))


@lean_kernel
def _within_block(
    codes: Int32s, start: int, stop: int, values: Int32s, found: Int32s, add: bool, worse: Int32s
) -> None:
    """`worse` is room for a number that is negative for each row that does not dominate."""
    first = np.uintp(start)
    for i in range(start + 1, stop):
        earlier = np.uintp(min(stop - start, (i - start + 31) // 32 * 32))  # whole vectors
        for m in range(earlier):
            worse[m] = i - start - 1 - np.intp(m)
        for j in range(len(codes)):
            own = codes[j, i]
            for m in range(earlier):
                worse[m] |= codes[j, first + m] - own
        for k in range(len(values)):
            total = np.int32(found[k, i])
            if add:
                for m in range(earlier):
                    total = np.int32(total + (values[k, first + m] & ~(worse[m] >> 31)))
            else:
                for m in range(earlier):
                    total = max(total, np.int32((values[k, first + m] + 1) | worse[m] >> 31))
            found[k, i] = total


def by_sweep(
    table: Int32s, finished: slice, values: Int32s, start: int, found: Int32s, add: bool
) -> None:
    """For two criteria: go down the first, with a Fenwick tree of the values over the second."""
    codes, later = table[:, finished], table[:, start : start + found.shape[1]]
    order, later_order = np.argsort(-codes[0]), np.argsort(-later[0])
    levels, nodes = np.unique(-codes[1], return_inverse=True)
    reached = np.searchsorted(-codes[0, order], -later[0, later_order], side="right")
    later_nodes = np.searchsorted(levels, -later[1, later_order], side="right")
    for lane, lane_found in zip(values, found, strict=True):
        gathered = np.zeros(len(later_order), np.int32)
        tree = np.zeros(len(levels) + 1, np.int32)
        _sweep(nodes[order] + 1, lane[order] + (not add), reached, later_nodes, tree, gathered, add)
        lane_found[later_order] = (np.add if add else np.maximum)(lane_found[later_order], gathered)


@kernel
def _sweep(
    nodes: NDArray[np.intp],
    values: Int32s,
    reached: NDArray[np.intp],
    later_nodes: NDArray[np.intp],
    tree: Int32s,
    gathered: Int32s,
    add: bool,
) -> None:
    for i in range(len(gathered)):
        for m in range(reached[i - 1] if i else 0, reached[i]):
            node = nodes[m]
            while node < len(tree):
                tree[node] = tree[node] + values[m] if add else max(tree[node], values[m])
                node += node & -node
        node = later_nodes[i]
        while node:
            gathered[i] = gathered[i] + tree[node] if add else max(gathered[i], tree[node])
            node -= node & -node


@kernel
def layers_of_two(second: Int32s, best: Int32s, depth: Int32s) -> None:
    """Layers from 0 on two criteria: a row joins the first whose `best` second code is lower."""
    layers = 0
    for i in range(len(second)):
        low, high = 0, layers
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if best[middle] >= second[i] else (low, middle)
        best[low], depth[i], layers = second[i], low, max(layers, low + 1)
