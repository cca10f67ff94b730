"""What moved between two rankings of the same objects."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from workbench.arrays import Floats

NAMED_REVERSALS = 20
NAMED_OVERTAKERS = 3  # of each object that is overtaken


def shifts(before: Floats, after: Floats, labels: pd.Index) -> dict[str, Any]:
    """The mean shift in places, and the furthest mover: of several, the highest placed."""
    distances = np.abs(after - before)
    found = {"mean_shift": distances.mean()}
    if distances.any():
        furthest = np.where(distances == distances.max(), before, np.inf).argmin()
        found |= {"mover": labels[furthest], "before": before[furthest], "after": after[furthest]}
    return found


def reversals(
    before: Floats, after: Floats, keys: list[str], labels: pd.Index
) -> list[tuple[Any, ...]]:
    """The highest-placed pairs that swap: ahead, behind, ahead's rank, and under which `keys`.

    `before` and `after` are ranks, `keys` by objects.
    """
    overtakings = sorted(
        (int(was[ahead]), ahead, behind)
        for was, now in zip(before, after, strict=True)
        for ahead, behind in _overtakings(was, now)
    )
    distinct: dict[frozenset[int], tuple[int, int, int]] = {}
    for each in overtakings:
        distinct.setdefault(frozenset(each[1:]), each)
        if len(distinct) == NAMED_REVERSALS:
            break
    if not distinct:
        return []
    ranks, ahead, behind = np.array(list(distinct.values())).T
    swap = (before[:, ahead] - before[:, behind]) * (after[:, ahead] - after[:, behind]) < 0
    under = [
        tuple(key for key, swaps in zip(keys, pair, strict=True) if swaps)
        for pair in swap.T.tolist()
    ]
    return list(zip(labels[ahead], labels[behind], ranks.tolist(), under, strict=True))


def _overtakings(before: Floats, after: Floats) -> Iterator[tuple[int, int]]:
    """The highest objects that are overtaken, each with the highest few that overtake it."""
    order = np.argsort(before * (after.max() + 1) + after, kind="stable")
    was, now = before[order], after[order]
    best_below = np.minimum.accumulate(now[::-1])[::-1]
    for place in np.flatnonzero(best_below < now)[:NAMED_REVERSALS].tolist():
        passing = order[(was > was[place]) & (now < now[place])]
        for behind in passing[:NAMED_OVERTAKERS].tolist():
            yield int(order[place]), behind
