"""Weights passed down the tree of criterion groups."""

from collections.abc import Sequence

import numpy as np

from workbench.arrays import Floats
from workbench.study.criteria import Criterion, Group


def tree_weights(criteria: Sequence[Criterion], groups: Sequence[Group], own: Floats) -> Floats:
    """Each criterion's share of the whole, given its `own` weight among its siblings.

    A group weighs what it is given, or else the sum of its members; one with no weight inside
    weighs nothing.
    """

    def within(group: str | None) -> tuple[Floats, float]:
        weights = np.where([criterion.group == group for criterion in criteria], own, 0.0)
        for child in groups:
            if child.parent == group:
                shares, total = within(child.name)
                weights += shares * (total if child.weight is None else child.weight)
        total = float(weights.sum())
        return weights / (total or 1), total

    return within(None)[0]
