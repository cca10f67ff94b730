"""Kemeny's rule, exactly: the order that goes against the voters on the least weight of pairs."""

import math
import time

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.codes import encode
from workbench.kernels.executor import interruptibly
from workbench.messages.errors import StudyError

MOST_OBJECTS = 500
MOST_CYCLES = 50_000
MOST_SECONDS = 60
REMEDY = "Choose the rule 'copeland', which also follows majorities, or rank fewer objects."
# A disagreement of all the voters' weight, in units of one pair out of Borda's order.
STAKE = 1e7


def refuse_many_objects(midranks: Floats) -> None:
    if midranks.shape[1] > MOST_OBJECTS and (size := encode(midranks.T).size) > MOST_OBJECTS:
        raise StudyError(
            f"Kemeny's rule is solved exactly, for at most {MOST_OBJECTS} distinct objects, not"
            f" {size:,}. {REMEDY}"
        )


def kemeny_places(midranks: Floats, weights: Floats) -> Floats:
    """Mid-ranks in an optimal order. Objects to which every voter gives the same rank tie.

    Of several optima it takes one with the fewest pairs out of Borda's order. The objects are
    sorted by their ranks first, so the answer cannot depend on the order of the rows.
    """
    refuse_many_objects(midranks)
    shares = weights / weights.sum()
    profiles, inverse, counts = np.unique(
        midranks.T, axis=0, return_inverse=True, return_counts=True
    )
    borda = np.argsort((profiles @ shares).round(9), kind="stable")
    profiles, counts = profiles[borda], counts[borda]
    margins = (np.sign(profiles - profiles[:, None]) @ shares).round(12)
    gains = np.triu((STAKE * margins + 1) * np.outer(counts, counts), 1)
    order = np.argsort(-_best_order(gains).sum(axis=1))
    places = np.empty(len(order))
    places[borda[order]] = np.cumsum(counts[order]) - (counts[order] - 1) / 2
    return np.asarray(places[inverse])


def _best_order(gains: Floats) -> NDArray[np.bool_]:
    """The transitive table "i comes before j" that gains most; `gains[i, j]` is for i < j.

    It starts from the majorities, and forbids only the cycles of three that turn up.
    """
    n, deadline = len(gains), time.monotonic() + MOST_SECONDS
    ahead, forbidden = gains > 0, np.empty((0, 3), dtype=np.intp)
    while True:
        before = np.triu(ahead, 1) | np.tril(~ahead.T, -1)
        cyclic = math.comb(n, 3) - sum(math.comb(wins, 2) for wins in before.sum(axis=1))
        if not cyclic:
            return np.asarray(before)
        if len(forbidden) + cyclic > MOST_CYCLES:
            raise StudyError(
                f"The methods disagree too much for Kemeny's rule: over {MOST_CYCLES:,} trios of"
                f" objects beat each other in a circle. {REMEDY}"
            )
        cycles = [  # every cycle has a step against Borda's order
            (i, j, k)
            for j, i in np.argwhere(np.tril(before))
            for k in np.flatnonzero(before[i] & before[:, j])
        ]
        forbidden = np.unique(np.vstack([forbidden, np.sort(cycles)]), axis=0)
        pairs, chosen = _solve(gains, forbidden, deadline - time.monotonic())
        ahead.flat[pairs] = chosen


def _solve(
    gains: Floats, triples: NDArray[np.intp], seconds: float
) -> tuple[NDArray[np.intp], Floats]:
    """The best choice for the pairs in `triples` (i < j < k) that leaves none a cycle."""
    from scipy.optimize import milp
    from scipy.sparse import csr_array

    pairs, columns = np.unique(
        triples[:, [0, 1, 0]] * len(gains) + triples[:, [1, 2, 2]], return_inverse=True
    )
    rows = csr_array(
        (np.tile([1.0, 1, -1], len(triples)), columns.ravel(), 3 * np.arange(len(triples) + 1))
    )
    options = {"mip_rel_gap": 0, "time_limit": max(seconds, 0)}
    found = interruptibly(
        lambda: milp(
            -gains.flat[pairs],
            constraints=(rows, 0, 1),
            integrality=1,
            bounds=(0, 1),
            options=options,
        )
    )
    if not found.success:
        raise StudyError(
            f"Kemeny's rule was not solved exactly within {MOST_SECONDS} seconds. {REMEDY}"
        )
    return pairs, found.x.round()
