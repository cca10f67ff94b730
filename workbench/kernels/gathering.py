"""Three ways to gather values over dominators: directly, by bit sets, and by a sweep.

Codes are criteria by rows, values and `found` lanes by rows. An earlier row dominates a later one if it is at
least as good on every criterion given. With `add`, its value is added to the later row's `found`; without,
`found` is raised to its value plus 1.
"""

from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import leading_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from workbench.kernels.compiled import inlined, kernel

Int32s = NDArray[np.int32]
Words = NDArray[np.uint64]
Places = NDArray[np.uint16]

WORDS = 8
BLOCK = 64 * WORDS


@kernel
def within_block(codes: Int32s, start: int, stop: int, values: Int32s, found: Int32s, add: bool) -> None:
    """Directly, among the rows of one block, in order: `values` may be `found` itself."""
    above, first = np.zeros(BLOCK, np.int32), np.uintp(start)
    for i in range(start + 1, stop):
        earlier = np.uintp(i - start)
        for m in range(earlier):
            above[m] = -1
        for j in range(len(codes)):
            own = codes[j, i]
            for m in range(earlier):
                above[m] &= -(codes[j, first + m] >= own)
        for k in range(len(values)):
            total = np.int32(found[k, i])
            if add:
                for m in range(earlier):
                    total = np.int32(total + (values[k, first + m] & above[m]))
            else:
                for m in range(earlier):
                    total = max(total, np.int32((values[k, first + m] + 1) & above[m]))
            found[k, i] = total


def by_bit_sets(codes: Int32s, values: Int32s, later: Int32s, found: Int32s, add: bool) -> None:
    """For one block: a later row's dominators are the AND of one set "at least this good" a criterion."""
    sets, places = _at_least(codes, later)
    if add:
        planes = values[0] >> np.arange(int(values.max()).bit_length())[:, None] & 1
        packed = np.packbits(planes.astype(np.uint8), axis=1, bitorder="little").view(np.uint64)
        _add_dominators(sets, places, packed, found[0])
    else:
        value_sets, floors = _at_least(values, np.hstack([values + 1, found]))
        _raise_to_dominators(sets, places, value_sets, floors, values.copy(), found)


def _at_least(codes: Int32s, wanted: Int32s) -> tuple[Words, Places]:
    """sets[j, places[j, i]] holds the rows of the block whose code on j is at least wanted[j, i]."""
    order = np.argsort(codes, axis=1)
    ordered = np.ascontiguousarray(np.take_along_axis(codes, order, axis=1))
    sets, places = np.zeros((len(codes), BLOCK + 1, WORDS), np.uint64), np.empty(wanted.shape, np.uint16)
    table = np.empty(int((ordered[:, -1] - ordered[:, 0]).max()) + 2, np.uint16)
    _fill_sets(order, ordered, np.array(wanted, order="C"), table, sets, places)
    return sets, places


@kernel
def _fill_sets(
    order: NDArray[np.intp], ordered: Int32s, wanted: Int32s, table: Places, sets: Words, places: Places
) -> None:
    for j in range(len(order)):
        for place in range(BLOCK - 1, -1, -1):
            for word in range(WORDS):
                sets[j, place, word] = sets[j, place + 1, word]
            row = order[j, place]
            sets[j, place, row >> 6] |= np.uint64(1) << np.uint64(row & 63)
        lowest, filled = ordered[j, 0], np.uintp(0)
        for place in range(BLOCK):
            end = np.uintp(ordered[j, place] - lowest + 1)
            for code in range(filled, end):
                table[code] = place
            filled = end
        table[filled] = BLOCK
        for i in range(wanted.shape[1]):
            places[j, i] = table[min(np.uintp(max(wanted[j, i] - lowest, 0)), filled)]


@inlined
def _intersect(sets: Words, places: Places, i: int, common: Words) -> bool:
    """Put the dominators of later row i into `common`. False, and perhaps unfinished, if there are none."""
    a = b = c = d = e = f = g = h = ~np.uint64(0)
    for j in range(len(sets)):
        t = places[j, i]
        a, b, c, d = a & sets[j, t, 0], b & sets[j, t, 1], c & sets[j, t, 2], d & sets[j, t, 3]
        e, f, g, h = e & sets[j, t, 4], f & sets[j, t, 5], g & sets[j, t, 6], h & sets[j, t, 7]
        if j % 12 == 11 and not a | b | c | d | e | f | g | h:
            return False
    common[0], common[1], common[2], common[3] = a, b, c, d
    common[4], common[5], common[6], common[7] = e, f, g, h
    return bool(a | b | c | d | e | f | g | h)


@kernel
def _add_dominators(sets: Words, places: Places, planes: Words, found: Int32s) -> None:
    common = np.zeros(WORDS, np.uint64)
    for i in range(len(found)):
        if _intersect(sets, places, i, common):
            for plane in range(len(planes)):
                for word in range(WORDS):
                    found[i] += _set_bits(common[word] & planes[plane, word]) << plane


@kernel
def _raise_to_dominators(
    sets: Words, places: Places, value_sets: Words, floors: Places, values: Int32s, found: Int32s
) -> None:
    """`floors` gives the set of values above each row of the block, then the set that would raise each `found`."""
    common = np.zeros(WORDS, np.uint64)
    for i in range(found.shape[1]):
        if _intersect(sets, places, i, common):
            for k in range(len(values)):
                floor, any_bits = floors[k, BLOCK + i], np.uint64(0)
                for word in range(WORDS):
                    any_bits |= common[word] & value_sets[k, floor, word]
                if any_bits:
                    for word in range(WORDS - 1, -1, -1):  # later rows tend to have larger values
                        while common[word] & value_sets[k, floor, word]:
                            bits = common[word] & value_sets[k, floor, word]
                            row = 64 * word + 63 - np.int64(leading_zeros(bits))
                            found[k, i], floor = values[k, row] + 1, floors[k, row]


@intrinsic  # type: ignore[untyped-decorator]
def _set_bits(typing: Any, word: Any) -> Any:
    return types.int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


def by_sweep(codes: Int32s, values: Int32s, later: Int32s, found: Int32s, add: bool) -> None:
    """For two criteria: go down the first, with a Fenwick tree of the values met so far over the second."""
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
    """Layers from 0 on two criteria: a row joins the first layer whose `best` second code is below its own."""
    layers = 0
    for i in range(len(second)):
        low, high = 0, layers
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if best[middle] >= second[i] else (low, middle)
        best[low], depth[i], layers = second[i], low, max(layers, low + 1)
