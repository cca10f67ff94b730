"""Concordant less discordant pairs of a score and an outcome, row by row."""

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.kernels.compiled import kernel


def concordance_by_row(steps: Integers, levels: Integers, weights: Floats) -> Floats:
    """Sum over m of weights[m] * sign(steps[i] - steps[m]) * sign(levels[i] - levels[m])."""
    order, balance = np.argsort(steps), np.zeros(len(steps))
    _add_earlier_rows(order, steps, levels, weights, balance)
    _add_earlier_rows(order[::-1].copy(), steps, levels.max() - levels, weights, balance)
    return balance


@kernel
def _add_earlier_rows(
    order: Integers, steps: Integers, levels: Integers, weights: Floats, balance: Floats
) -> None:
    """Sweep the steps, with a Fenwick tree of the weight seen so far at each level."""
    tree, at_level = np.zeros(levels.max() + 2), np.zeros(levels.max() + 1)
    seen, added = 0.0, 0
    for row in order:
        while steps[order[added]] != steps[row]:
            earlier = order[added]
            seen += weights[earlier]
            at_level[levels[earlier]] += weights[earlier]
            node = levels[earlier] + 1
            while node < len(tree):
                tree[node] += weights[earlier]
                node += node & -node
            added += 1
        below, node = 0.0, levels[row]
        while node > 0:
            below += tree[node]
            node -= node & -node
        balance[row] += 2 * below + at_level[levels[row]] - seen
