"""Which criteria account for a change of score."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.core.registry import find_method
from workbench.messages.errors import NotApplicable

EVERY_ORDER = 5  # up to this many criteria, all their orders are tried
MOST_ORDERS = 64
MOST_CELLS = 1_000_000  # for one object, which limits the orders of a wide table


def causes_of_change(
    before: Comparison, after: Comparison, key: str, objects: Sequence[object]
) -> pd.DataFrame:
    """Objects x criteria: Shapley's parts of the change of score between two periods.

    An object's values are changed from the earlier to the later ones, one criterion at a time, and
    each criterion gets the mean of its steps over the orders. In a weighted sum the order does not
    matter, and the part is the change of the criterion's term.
    """
    method_key = after.official if key == CONSENSUS else key
    if method_key is None or not after.measures(key) or after.ranking(method_key).kind != "method":
        raise NotApplicable(f"A change of {after.name_of(key)} cannot be traced to the criteria.")
    method = find_method(method_key)
    params = method.settle(after.settled.methods.params.get(method_key, {}))
    orders = _orders(after.problem.p)
    parts = []
    for label in objects:
        old, new = before.position(label), after.position(label)
        raw = _steps(before.problem.raw[old], after.problem.raw[new], orders)
        problem = after.prepared.problem_for(raw, pd.Index([label] * len(raw)))
        scores = method.score(problem, params)[0].reshape(len(orders), -1)
        ends = before.ranking(key).scores[old], after.ranking(key).scores[new]
        if not np.allclose(scores[0, [0, -1]], ends, rtol=1e-9, atol=1e-12):
            raise NotApplicable(
                f"Under {after.name_of(key)} a score also depends on the other objects, so its"
                " change cannot be traced to the object's own values."
            )
        by_criterion = np.take_along_axis(np.diff(scores), np.argsort(orders), axis=1)
        parts.append(by_criterion.mean(axis=0))
    return pd.DataFrame(parts, index=pd.Index(objects), columns=list(after.problem.criteria))


def _orders(p: int) -> Integers:
    """A drawn order comes with its reverse, which cancels most of the error of drawing."""
    if p <= EVERY_ORDER:
        return np.array(list(permutations(range(p))))
    number = int(np.clip(MOST_CELLS // (2 * p * p), 1, MOST_ORDERS))
    drawn = np.random.default_rng(0).permuted(np.tile(np.arange(p), (number, 1)), axis=1)
    return np.vstack([drawn, drawn[:, ::-1]])


def _steps(old: Floats, new: Floats, orders: Integers) -> Floats:
    """For each order, p + 1 rows that lead from `old` to `new`."""
    turns = np.argsort(orders)[:, None, :]
    changed = turns < np.arange(len(old) + 1)[None, :, None]
    rows = np.where(changed, new, old).reshape(-1, len(old))
    # With gaps left open, a row between the two can lack everything. It stays at the start.
    rows[np.isnan(rows).all(axis=1)] = old
    return rows
