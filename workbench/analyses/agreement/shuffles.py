"""How close a shuffled ranking comes to a reference, by the sum of differences of mid-ranks."""

import math

import numpy as np

from workbench.arrays import Floats

EXACT_UP_TO = 60


def chance_as_close(ranks: Floats, reference: Floats) -> float:
    """The share of all permutations of `ranks` that are at least as close to the reference."""
    found = float(np.abs(ranks - reference).sum())
    if len(ranks) <= EXACT_UP_TO:
        return min(
            1.0, _count_within(ranks, reference, round(2 * found)) / math.factorial(len(ranks))
        )
    mean, variance = _moments(ranks, reference)
    if variance <= 0:
        return 1.0
    return 0.5 * math.erfc((mean - found - 0.5) / math.sqrt(2 * variance))


def _count_within(ranks: Floats, reference: Floats, most: int) -> float:
    """Count the pairings whose doubled sum is at most `most`.

    A sweep goes up through both sets of ranks. Each rank is paired with a waiting one of the other
    set, or waits; every waiting rank adds the distance swept. `ways[k, s]` counts by the number of
    `ranks` that wait and the sum so far.
    """
    n = len(ranks)
    ways, waiting = np.zeros((n + 1, most + 1)), np.arange(n + 1)
    ways[0, 0], surplus, here = 1, 0, 0
    for place, is_own in sorted(
        [(round(2 * x), True) for x in ranks] + [(round(2 * y), False) for y in reference]
    ):
        if place > here:
            for k in np.flatnonzero(ways.any(axis=1)):
                added = min((2 * k + surplus) * (place - here), most + 1)
                ways[k] = np.concatenate([np.zeros(added), ways[k, : most + 1 - added]])
        if is_own:
            paired = ways * (waiting + surplus)[:, None]
            paired[1:] += ways[:-1]
            ways = paired
        else:
            ways[:-1] += ways[1:] * waiting[1:, None]
        surplus, here = surplus + (-1 if is_own else 1), place
    return float(ways[0].sum())


def _moments(x: Floats, y: Floats) -> tuple[float, float]:
    """Hoeffding's exact mean and variance of the sum over a random pairing, in linear memory."""
    n, across, down = len(x), _mean_distances(x, y), _mean_distances(y, x)
    squares = x.var() + y.var() + (x.mean() - y.mean()) ** 2
    interaction = squares - np.mean(across**2) - np.mean(down**2) + across.mean() ** 2
    return float(across.sum()), float(n**2 * interaction / (n - 1))


def _mean_distances(points: Floats, others: Floats) -> Floats:
    points, others = np.sort(points), np.sort(others)
    below, sums = np.searchsorted(others, points), np.concatenate([[0], np.cumsum(others)])
    return np.asarray(
        (points * (2 * below - len(others)) + sums[-1] - 2 * sums[below]) / len(others)
    )
