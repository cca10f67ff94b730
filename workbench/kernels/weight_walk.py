"""Weights drawn evenly from those that meet bounds and an order of importance.

Criteria and their groups are the nodes of a tree, and each has a share of the whole weight. The
draws are even at every level: without limits, each way of dividing a group among its members is as
likely as any other.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.compiled import inlined, kernel

Positions = NDArray[np.intp]
ROOM = 1e-6


class Limits(NamedTuple):
    """By node: its parent (-1 at the top), and its least and greatest share of the whole.

    `order` lists some of the nodes, heaviest first.
    """

    parents: Positions
    low: Floats
    high: Floats
    order: Positions

    def holding(self) -> NDArray[np.bool_]:
        """Nodes by nodes: whether the first is the second, or a group above it."""
        nodes = np.arange(len(self.parents))
        holds = np.zeros((len(nodes), len(nodes)), dtype=bool)
        above = nodes
        while len(nodes):
            holds[above, nodes] = True
            above = self.parents[above]
            nodes, above = nodes[above >= 0], above[above >= 0]
        return holds


def centre(limits: Limits) -> Floats | None:
    """The nodes' shares that lie furthest from every limit, or None if there is no room."""
    from scipy.optimize import linprog

    holds = limits.holding()
    is_leaf = holds.sum(axis=1) == 1
    totals = holds[:, is_leaf].astype(float)  # from the criteria's shares to every node's
    free = limits.low < limits.high
    capped = free & (limits.high < 1)
    heavier, lighter = limits.order[:-1], limits.order[1:]
    sides = np.vstack([-totals[free], totals[capped], totals[lighter] - totals[heavier]])
    ends = np.r_[-limits.low[free], limits.high[capped], np.zeros(len(lighter))]
    needs_room = np.r_[np.ones(free.sum() + capped.sum()), free[heavier] | free[lighter]]
    pinned = np.vstack([np.ones(is_leaf.sum()), totals[~free]])
    # The last unknown is the room to the nearest limit, which is maximised.
    found = linprog(
        np.r_[np.zeros(is_leaf.sum()), -1],
        np.c_[sides, needs_room],
        ends,
        np.c_[pinned, np.zeros(len(pinned))],
        np.r_[1, limits.low[~free]],
        (0, 1),
    )
    if not found.success or found.x[-1] <= ROOM or (free & is_leaf).sum() < 2:
        return None
    return np.asarray(totals @ found.x[:-1])


def walk(start: Floats, limits: Limits, draws: int, random: np.random.Generator) -> Floats:
    """Draws by nodes. Each draw is the end of its own walk from `start`."""
    nodes, order = len(start), limits.order
    heavier, lighter = np.full((2, nodes), -1)
    heavier[order[1:]], lighter[order[:-1]] = order[:-1], order[1:]
    holds = limits.holding()
    steps = 100 * nodes + 4 * nodes * len(order) ** 2  # neighbours in an order hem each other in
    shares = np.tile(start, (draws, 1))
    _trade(
        shares,
        _traders(limits, holds, steps, random),
        limits.parents.copy(),
        np.bincount(limits.parents + 1, minlength=nodes + 1)[1:],
        np.r_[0, np.cumsum(holds.sum(axis=1))],
        np.nonzero(holds)[1].copy(),
        np.array([limits.low, limits.high]),
        np.array([heavier, lighter]),
        random,
    )
    return shares


def _traders(
    limits: Limits, holds: NDArray[np.bool_], steps: int, random: np.random.Generator
) -> Positions:
    """For each step, two nodes of which neither holds the other. Half are sought as siblings."""
    free = np.flatnonzero(limits.low < limits.high)
    free = free[np.argsort(limits.parents[free], kind="stable")]
    parents = limits.parents[free]
    first, second = random.integers(len(free), size=(2, steps))
    siblings = random.integers(
        np.searchsorted(parents, parents[first], "left"),
        np.searchsorted(parents, parents[first], "right"),
    )
    second[::2] = siblings[::2]
    first, second = free[first], free[second]
    apart = ~holds[first, second] & ~holds[second, first]
    return np.column_stack([first[apart], second[apart]])


@kernel
def _trade(
    shares: Floats,
    traders: Positions,
    parents: Positions,
    children: Positions,
    held_from: Positions,
    held: Positions,
    bounds: Floats,
    neighbours: Positions,
    random: np.random.Generator,
) -> None:
    """Again and again, move an amount of weight between two nodes, drawn from what is allowed.

    The members of a group keep their proportions. `held[held_from[i] : held_from[i + 1]]` is node i
    and all below it, and `children[i]` the number of its own members.
    """
    rate = np.zeros(len(parents))  # at which each node's share changes with the amount
    moved = np.empty(2 * len(parents), np.intp)
    for share in shares:
        for pair in traders:
            count = 0
            for side in range(2):
                trader, sign = pair[side], 1.0 - 2 * side
                for node in held[held_from[trader] : held_from[trader + 1]]:
                    rate[node] = sign * share[node] / share[trader]
                    moved[count] = node
                    count += 1
            below = count
            for side in range(2):
                node = parents[pair[side]]
                while node >= 0:
                    rate[node] += 1.0 - 2 * side
                    moved[count] = node
                    count += 1
                    node = parents[node]
            least, most = _allowed(share, rate, moved[:count], bounds, neighbours)
            amount = least + (most - least) * random.random()
            # A group that grows has more ways to divide its weight, so each of them is less likely.
            odds = 1.0
            for node in moved[below:count]:
                odds *= (1 + amount * rate[node] / share[node]) ** (1 - children[node])
            if odds < 1 and random.random() > odds:
                amount = 0.0
            for node in moved[:count]:
                share[node] = max(share[node] + amount * rate[node], 1e-300)
                rate[node] = 0.0


@inlined
def _allowed(
    share: Floats, rate: Floats, moved: Positions, bounds: Floats, neighbours: Positions
) -> tuple[float, float]:
    """The least and the greatest amount that keep every bound and the order."""
    ends = (-1.0, 1.0)
    for node in moved:
        ends = _narrowed(ends, share[node] - bounds[0, node], rate[node])
        ends = _narrowed(ends, bounds[1, node] - share[node], -rate[node])
        heavier, lighter = neighbours[0, node], neighbours[1, node]
        if heavier >= 0:
            ends = _narrowed(ends, share[heavier] - share[node], rate[heavier] - rate[node])
        if lighter >= 0:
            ends = _narrowed(ends, share[node] - share[lighter], rate[node] - rate[lighter])
    return ends


@inlined
def _narrowed(ends: tuple[float, float], room: float, rate: float) -> tuple[float, float]:
    """The part of `ends` in which room + rate * amount is not negative."""
    if rate > 0:
        return max(ends[0], -max(room, 0.0) / rate), ends[1]
    if rate < 0:
        return ends[0], min(ends[1], -max(room, 0.0) / rate)
    return ends
