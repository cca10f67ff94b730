from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd

import workbench as wb

FLOOR = 0.5
Floor = Annotated[
    float,
    wb.Param(
        "The part of its share that each criterion keeps. 0 leaves the weights free", ge=0, le=1
    ),
]


@dataclass(frozen=True, eq=False)
class BodDetails(wb.Details):
    efficient: int = wb.detail("figure", "Objects that come first under some allowed weights")
    shares: pd.DataFrame = wb.detail(
        "by_object", "Weights that suit each object best (others may do as well)"
    )


def _under_floor(problem: wb.Problem, floor: float, rows: slice | np.ndarray) -> np.ndarray:
    """The allowed weights are u = (1 - floor) t + floor w (sum of t), for any t >= 0.

    This table takes t.
    """
    common = wb.kernels.scaled_sum(
        problem.values[rows], problem.worst, problem.span, floor * problem.weights
    )
    return np.asarray((1 - floor) * problem.scaled[rows] + common[:, None])


def _cost(problem: wb.Problem, params: Mapping[str, Any]) -> float:
    sample = np.random.default_rng(0).choice(problem.n, min(problem.n, 1024), replace=False)
    return wb.kernels.frontier_cost(
        _under_floor(problem, params.get("floor", FLOOR), sample), problem.n
    )


@wb.method(
    "bod",
    title="Benefit of the doubt",
    name="Benefit of the doubt",
    uses_weights=True,
    quadratic=_cost,
    suits=(
        "Objects that would dispute any common weights:"
        " each is judged by the weights that suit it best."
    ),
    references=[
        wb.Reference(
            ["Cherchye, L.", "Moesen, W.", "Rogge, N.", "Van Puyenbroeck, T."],
            2007,
            "An introduction to 'benefit of the doubt' composite indicators",
            "Social Indicators Research",
            "82",
            "111-145",
            "10.1007/s11205-006-9029-7",
        )
    ],
)
def bod(problem: wb.Problem, *, floor: Floor = FLOOR) -> wb.Scored:
    """Let each object choose the weights that show it at its best, within limits.

        score(i) = the largest sum over j of u(j) f(i, j), such that
                   no object's sum exceeds 1, and u(j) >= floor w(j) (sum of u)

    Every object that comes first under some allowed weights scores 1, so several usually share rank
    1. Choice: the floor, which stops an object from resting on one criterion alone.
    """
    scores, free = wb.kernels.best_weighted_sums(_under_floor(problem, floor, slice(None)))
    return wb.Scored(scores, partial(_details, problem, scores, free, floor))


def _details(problem: wb.Problem, scores: np.ndarray, free: np.ndarray, floor: float) -> BodDetails:
    free = np.where(free.any(axis=1, keepdims=True), free, problem.weights)
    shares = (1 - floor) * free / free.sum(axis=1, keepdims=True) + floor * problem.weights
    return BodDetails(
        efficient=int(np.count_nonzero(scores == 1)),
        shares=pd.DataFrame(shares, index=problem.objects, columns=problem.criteria, copy=False),
    )
