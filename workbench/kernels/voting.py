"""Rules that combine rankings.

Each takes mid-ranks, voters by objects or draws by voters by objects, and a vote for each voter of
each draw. Each returns places on one scale: 1 for an object that all put first, n for the last.
"""

from collections.abc import Callable
from functools import wraps

import numpy as np

from workbench import kernels
from workbench.arrays import Floats
from workbench.kernels.kemeny import kemeny_places
from workbench.kernels.weighting import first_axis

Rule = Callable[[Floats, Floats], Floats]


def mean_places(midranks: Floats, weights: Floats) -> Floats:
    shares = weights[..., None, :]
    return np.asarray((shares @ midranks)[..., 0, :] / shares.sum(axis=-1))


def median_places(midranks: Floats, weights: Floats) -> Floats:
    """The weighted median; midway between two ranks where the weight divides evenly."""
    order = np.argsort(midranks, axis=-2)
    shares = weights / weights.sum(axis=-1, keepdims=True)
    reached = np.cumsum(np.take_along_axis(shares[..., None], order, axis=-2), axis=-2)
    middle = np.concatenate(
        [(reached < 0.5 + slack).sum(axis=-2, keepdims=True) for slack in (-1e-9, 1e-9)], -2
    )
    return np.asarray(
        np.take_along_axis(midranks, np.take_along_axis(order, middle, -2), -2).mean(axis=-2)
    )


def copeland_places(midranks: Floats, weights: Floats) -> Floats:
    """1, plus the opponents lost to by a weighted majority, plus half of those drawn with."""
    coded = kernels.encode(-midranks.T)
    balance = kernels.copeland_scores(coded, weights / weights.sum())
    return (len(balance) + 1 - balance) / 2


def component_places(midranks: Floats, weights: Floats) -> Floats:
    loadings = component_weights(midranks, weights)
    return mean_places(midranks, weights if loadings is None else loadings)


def component_weights(midranks: Floats, weights: Floats) -> Floats | None:
    """What each voter's ranks count in their first principal component.

    None if one would count against.
    """
    spread, shares = midranks.std(axis=1), np.sqrt(weights / weights.sum())
    if np.count_nonzero(telling := spread > 0) < 2:
        return weights
    shares = shares[telling]
    axis = first_axis(np.corrcoef(midranks[telling]) * np.outer(shares, shares), shares)
    if (axis / shares).min() <= 1e-6:
        return None
    loadings = np.zeros(len(weights))
    loadings[telling] = axis * shares / spread[telling]
    return loadings


def _draw_by_draw(rule: Rule) -> Rule:
    """For a rule that takes one draw, and only voters that have a vote."""

    @wraps(rule)
    def each(midranks: Floats, weights: Floats) -> Floats:
        if midranks.ndim > 2:
            return np.array([each(*draw) for draw in zip(midranks, weights, strict=True)])
        voting = weights > 0
        if voting.sum() == 1:
            return np.asarray(midranks[voting][0])
        return rule(midranks[voting], weights[voting])

    return each


RULES: dict[str, Rule] = {
    "borda": mean_places,
    "median": median_places,
    "copeland": _draw_by_draw(copeland_places),
    "kemeny": _draw_by_draw(kemeny_places),
    "pca": _draw_by_draw(component_places),
}
