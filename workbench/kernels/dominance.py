"""Who dominates whom: Pareto layers, counts of dominators, and an audit of rankings.

All three gather a value over each row's dominators, which in a Coded table come before it. Rows are
finished from the top, a block at a time, and finished rows are then set against all the later ones.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.bit_sets import BLOCK, Int32s, by_bit_sets
from workbench.kernels.codes import Coded, Integers
from workbench.kernels.executor import report, run_pieces
from workbench.kernels.gathering import by_sweep, layers_of_two, within_block

FAN_OUT = 8
STEPS_PER_PIECE = 2**24  # criteria times later rows
SWEPT_CRITERIA = 3  # up to here the work is not quadratic


class Violation(NamedTuple):
    """Object `dominator` dominates object `dominated` yet ranks below it."""

    dominator: int
    dominated: int
    objects: int
    """How many objects rank above one of their dominators."""


def dominance_cost(criteria: int, lanes: int = 1) -> float:
    """The seconds for a billion pairs of one pass over the dominators; 0 if not quadratic."""
    return 0.0 if criteria <= SWEPT_CRITERIA else 0.006 * criteria + 0.03 * (lanes - 1)


def pareto_layers(coded: Coded) -> Integers:
    """Each object's layer: 1 for the non-dominated, 2 for those of the rest, and so on."""
    depth = np.zeros((1, coded.size), np.int32)
    if len(coded.codes) <= 2 and coded.size > BLOCK:
        layers_of_two(coded.codes[-1].astype(np.int32), np.empty(coded.size, np.int32), depth[0])
    else:
        _gather(coded.codes, depth, depth, add=False, label="Pareto layers")
    return np.asarray(depth[0, coded.inverse] + 1, dtype=np.int64)


def dominance_counts(coded: Coded) -> tuple[Integers, Integers]:
    """For each object, how many dominate it and how many it dominates."""

    def count(codes: Integers, counts: Integers) -> Integers:
        found = np.zeros((1, coded.size), np.int32)
        _gather(codes, counts[None].astype(np.int32), found, add=True, label="Counting dominators")
        return np.asarray(found[0], dtype=np.int64)

    mirrored = coded.codes.max(axis=1, keepdims=True) - coded.codes[:, ::-1]
    above, below = count(coded.codes, coded.counts), count(mirrored, coded.counts[::-1])[::-1]
    return above[coded.inverse], below[coded.inverse]


def dominators(oriented: NDArray[Any], i: int) -> NDArray[np.bool_]:
    """Which objects are no worse than object i everywhere, and better somewhere."""
    return np.asarray((oriented >= oriented[i]).all(axis=1) & (oriented > oriented[i]).any(axis=1))


def dominated(oriented: NDArray[Any], i: int) -> NDArray[np.bool_]:
    """Which objects object i dominates."""
    return np.asarray((oriented <= oriented[i]).all(axis=1) & (oriented < oriented[i]).any(axis=1))


def dominance_violation(coded: Coded, ranks: Floats) -> list[Violation | None]:
    """For each ranking, its widest gap between an object and a dominator below it, if any.

    `ranks` is rankings by objects: ranks or mid-ranks with 1 for the best, and NaN for an object
    left out.
    """
    if not len(ranks):
        return []
    places = np.nan_to_num(2 * np.asarray(ranks, dtype=np.float64)).astype(
        np.int32
    )  # 0 where left out
    worst = np.zeros((len(places), coded.size), np.int32)
    # An object that is left out has nothing to find, which saves searching for it.
    found = np.full(worst.shape, places.max(), np.int32)
    for place, row_worst, row_found in zip(places, worst, found, strict=True):
        np.maximum.at(row_worst, coded.inverse, place)
        np.minimum.at(row_found, coded.inverse[place > 0], place[place > 0])
    _gather(coded.codes, worst - 1, found, add=False, label="Dominance audit")
    violations: list[Violation | None] = []
    for place, worst_dominator in zip(places, found, strict=True):
        gaps = (worst_dominator[coded.inverse] - place) * (place > 0)
        below = int(gaps.argmax())
        if gaps[below] <= 0:
            violations.append(None)
            continue
        above = dominators(coded.codes.T, coded.inverse[below])[coded.inverse]
        violations.append(Violation(int((place * above).argmax()), below, int((gaps > 0).sum())))
    return violations


class _Push(NamedTuple):
    """Finished rows and their values, against later rows and what those have found so far."""

    finished: slice
    values: Int32s
    later: slice
    found: Int32s
    add: bool


def _gather(codes: Integers, values: Int32s, found: Int32s, add: bool, label: str) -> None:
    """Add the `values` of each row's dominators to `found`, or raise it to their largest + 1.

    Both are lanes by rows. For Pareto layers they are the same array.
    """
    # The first criterion never rises down the rows, so their order stands in for it.
    rest = np.array(codes[1:] if len(codes) > 2 else codes[[-1, -1]], dtype=np.int32, order="C")
    size, swept = rest.shape[1], len(codes) <= SWEPT_CRITERIA
    reach = max(BLOCK, STEPS_PER_PIECE // (len(rest) + len(values)))

    def push(start: int, middle: int, stop: int) -> None:
        height, width = (middle - start, stop - middle) if swept else (BLOCK, reach)
        so_far = np.zeros_like(found[:, middle:stop]) if add else found[:, middle:stop].copy()
        pushes = [
            _Push(
                rows,
                values[:, rows],
                later,
                so_far[:, later.start - middle : later.stop - middle],
                add,
            )
            for rows in _spans(start, middle, height)
            for later in _spans(middle, stop, width)
        ]
        # Within a stripe the pieces are too short to hand out.
        results = (
            run_pieces(_push, rest, pushes)
            if middle - start > BLOCK
            else map(partial(_push, rest), pushes)
        )
        for each, result in zip(pushes, results, strict=True):
            (np.add if add else np.maximum)(found[:, each.later], result, out=found[:, each.later])

    def finish(start: int, stop: int) -> None:
        if stop - start <= BLOCK:
            within_block(rest, start, stop, values, found, add)
            return
        step = BLOCK
        while step * FAN_OUT < stop - start and (swept or step == BLOCK):
            step *= FAN_OUT
        for part in _spans(start, stop, step):
            finish(part.start, part.stop)
            if part.stop < stop:
                push(part.start, part.stop, stop)
            if step > BLOCK and stop - start == size:
                report(label, part.stop, size)

    finish(0, size)


def _spans(start: int, stop: int, step: int) -> list[slice]:
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]


def _push(rest: Int32s, push: _Push) -> Int32s:
    found = push.found.copy()
    search = by_sweep if len(rest) < SWEPT_CRITERIA else by_bit_sets
    search(rest, push.finished, push.values, push.later.start, found, push.add)
    return found
