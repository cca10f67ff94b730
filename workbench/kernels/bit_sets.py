"""Dominators among one block of rows: the AND, over the criteria, of "at least this good"."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from workbench.kernels.compiled import inlined, kernel

Int32s = NDArray[np.int32]
Words = NDArray[np.uint64]
Places = NDArray[np.uint16]

WORDS = 8
BLOCK = 64 * WORDS
CHUNK = 128  # later rows whose sets are built up together


def by_bit_sets(
    table: Int32s, finished: slice, values: Int32s, start: int, found: Int32s, add: bool
) -> None:
    """Gather one block's values into `found`, which is for the rows of `table` from `start`."""
    block, later = table[:, finished], found.shape[1]
    if add:
        planes = values[0] >> np.arange(int(values.max()).bit_length())[:, None] & 1
        packed = np.packbits(planes.astype(np.uint8), axis=1, bitorder="little").view(np.uint64)
        _add_dominators(*_at_least(block, table, start, later), packed, found[0])
    elif len(values) == 1:
        order = np.argsort(-values[0])
        sets, places = _at_least(block[:, order], table, start, later)
        _raise_to_first(sets, places, np.append(values[0, order] + 1, np.int32(0)), found[0])
    else:
        value_sets, floors = _at_least(values, np.hstack([values + 1, found]), 0, BLOCK + later)
        _raise_to_largest(
            *_at_least(block, table, start, later), value_sets, floors, values + 1, found
        )


def _at_least(block: Int32s, wanted: Int32s, start: int, count: int) -> tuple[Words, Places]:
    """sets[j, places[j, i]]: the block's rows with a code on j of wanted[j, start + i] or more."""
    block = np.array(block, order="C")
    room = np.empty((len(block) * (BLOCK + 1) + 1) * WORDS, np.uint64)
    skip = -room.ctypes.data % 64 // 8  # one set to a cache line
    sets = room[skip : skip + len(room) - WORDS].reshape(len(block), BLOCK + 1, WORDS)
    places, lookup = (
        np.empty((len(block), count), np.uint16),
        np.empty(int(np.ptp(block)) + 2, np.uint16),
    )
    _fill_sets(
        block,
        np.argsort(block, axis=1),
        np.require(wanted, requirements=["C", "W"]),
        start,
        lookup,
        sets,
        places,
    )
    return sets, places


@kernel
def _fill_sets(
    block: Int32s,
    order: NDArray[np.intp],
    wanted: Int32s,
    start: int,
    lookup: Places,
    sets: Words,
    places: Places,
) -> None:
    for j in range(len(block)):
        for word in range(WORDS):
            sets[j, BLOCK, word] = 0
        for place in range(BLOCK - 1, -1, -1):
            row = order[j, place]
            for word in range(WORDS):
                sets[j, place, word] = sets[j, place + 1, word] | np.uint64(
                    (word == row >> 6) << (row & 63)
                )
        lowest, filled = block[j, order[j, 0]], np.uintp(0)
        for place in range(BLOCK):
            end = np.uintp(block[j, order[j, place]] - lowest + 1)
            for code in range(filled, end):
                lookup[code] = place
            filled = end
        lookup[filled] = BLOCK
        for i in range(np.uintp(places.shape[1])):
            places[j, i] = lookup[
                min(np.uintp(max(wanted[j, np.uintp(start) + i] - lowest, 0)), filled)
            ]


@inlined
def _intersect(sets: Words, places: Places, first: int, common: Words) -> int:
    """Put the dominators of a chunk of later rows into `common`.

    Returns how many rows need a look.
    """
    count = min(CHUNK, places.shape[1] - first)
    for word in range(CHUNK * WORDS):
        common[word] = ~np.uint64(0)
    for j in range(len(sets)):
        for i in range(count):
            _and_set(common, i, sets, j * (BLOCK + 1) + places[j, np.uintp(first + i)])
        if j % 16 == 15:
            any_bits = np.uint64(0)
            for word in range(count * WORDS):
                any_bits |= common[word]
            if not any_bits:
                return 0
    return count


@kernel
def _add_dominators(sets: Words, places: Places, planes: Words, found: Int32s) -> None:
    """`planes` holds the values in binary: a set for each digit."""
    common = np.zeros(CHUNK * WORDS, np.uint64)
    for first in range(0, len(found), CHUNK):
        for i in range(_intersect(sets, places, first, common)):
            for plane in range(len(planes)):
                total = 0
                for word in range(WORDS):
                    total += _count_bits(common[i * WORDS + word] & planes[plane, word])
                found[first + i] += total << plane


@kernel
def _raise_to_first(sets: Words, places: Places, values: Int32s, found: Int32s) -> None:
    """The values fall, so the first dominator has the largest.

    One more value, 0, stands for no dominator.
    """
    common = np.zeros(CHUNK * WORDS, np.uint64)
    for first in range(0, len(found), CHUNK):
        for i in range(_intersect(sets, places, first, common)):
            occupied = 1 << WORDS - 1
            for word in range(WORDS - 1):
                occupied |= (common[i * WORDS + word] != 0) << word
            word = trailing_zeros(occupied)
            row = 64 * word + np.int64(trailing_zeros(common[np.uintp(i * WORDS + word)]))
            found[np.uintp(first + i)] = max(found[np.uintp(first + i)], values[np.uintp(row)])


@kernel
def _raise_to_largest(
    sets: Words, places: Places, value_sets: Words, floors: Places, values: Int32s, found: Int32s
) -> None:
    """`floors` has the set of larger values for each row of the block, then each later row."""
    common = np.zeros(CHUNK * WORDS, np.uint64)
    for first in range(0, found.shape[1], CHUNK):
        count = _intersect(sets, places, first, common)
        for k in range(len(values)):
            for i in range(count):
                floor, any_bits = floors[k, np.uintp(BLOCK + first + i)], np.uint64(0)
                for word in range(WORDS):
                    any_bits |= common[i * WORDS + word] & value_sets[k, floor, word]
                if any_bits:
                    for word in range(WORDS - 1, -1, -1):  # later rows tend to have larger values
                        while common[i * WORDS + word] & value_sets[k, floor, word]:
                            bits = common[i * WORDS + word] & value_sets[k, floor, word]
                            row = 64 * word + 63 - np.int64(leading_zeros(bits))
                            found[k, first + i], floor = values[k, row], floors[k, row]


@intrinsic  # type: ignore[untyped-decorator]
def _and_set(typing: Any, target: Any, i: Any, source: Any, t: Any) -> Any:
    """target's set i &= source's set t, as one vector operation and not a word at a time."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def address(n: int) -> Any:
            data = context.make_array(signature.args[n])(context, builder, arguments[n]).data
            vectors = builder.bitcast(data, ir.VectorType(ir.IntType(64), WORDS).as_pointer())
            return builder.gep(vectors, [arguments[n + 1]])

        into, other = address(0), address(2)
        builder.store(
            builder.and_(builder.load(into, align=8), builder.load(other, align=8)), into, align=8
        )

    return types.void(target, types.intp, source, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def _count_bits(typing: Any, word: Any) -> Any:
    return types.int64(word), lambda context, builder, signature, arguments: builder.ctpop(
        arguments[0]
    )
