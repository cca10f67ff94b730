from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

import workbench as wb

Strategy = Annotated[
    float, wb.Param("How much the summed regret counts against the largest one", ge=0, le=1)
]


@dataclass(frozen=True, eq=False)
class VikorDetails(wb.Details):
    compromise: pd.DataFrame = wb.detail("table", "The compromise set")
    regrets: pd.DataFrame = wb.detail("by_object", "Summed regret S and largest regret R")


@wb.method(
    "vikor",
    title="VIKOR",
    name="VIKOR",
    uses_weights=True,
    suits=(
        "Measured criteria in conflict,"
        " when a compromise should be good overall and bad at nothing."
    ),
    references=[
        wb.Reference(
            ["Opricovic, S.", "Tzeng, G.-H."],
            2004,
            "Compromise solution by MCDM methods: a comparative analysis of VIKOR and TOPSIS",
            "European Journal of Operational Research",
            "156",
            "445-455",
            "10.1016/S0377-2217(03)00020-1",
        )
    ],
)
def vikor(problem: wb.Problem, *, v: Strategy = 0.5) -> wb.Scored:
    """Balance each object's summed shortfall from the best values against its largest single one.

        S(i), R(i) = the sum and the largest, over j, of w(j) (1 - f(i, j))
        Q(i)       = v (S - min S) / (max S - min S) + (1 - v) (R - min R) / (max R - min R)
        score(i)   = 1 - Q(i)

    The compromise set holds the objects whose Q is less than 1 / (n - 1) from the leader's. A
    leader that is alone there, but first on neither S nor R, is joined by the runner-up. Choice: a
    term whose range is zero counts as 0.
    """
    s, r = wb.kernels.regrets(problem.values, problem.best, problem.weights / problem.span)
    q = _q(s, r, v)
    return wb.Scored(np.subtract(1, q, out=q), partial(_details, problem, s, r, v))


def _details(problem: wb.Problem, s: np.ndarray, r: np.ndarray, v: float) -> VikorDetails:
    q = _q(s, r, v)
    chosen = _compromise(q, s, r)
    return VikorDetails(
        compromise=pd.DataFrame({"Q": q[chosen]}, index=problem.objects[chosen].rename("Object")),
        regrets=pd.DataFrame({"S": s, "R": r}, index=problem.objects, copy=False),
    )


@vikor.batch
def under_many_weights(
    problem: wb.Problem, weights: np.ndarray, *, v: Strategy = 0.5
) -> np.ndarray:
    return np.array(
        [
            1 - _q(*wb.kernels.regrets(problem.values, problem.best, row / problem.span), v)
            for row in weights
        ]
    )


def _q(s: np.ndarray, r: np.ndarray, v: float) -> np.ndarray:
    q = np.zeros(len(s))
    for regret, share in ((s, v), (r, 1 - v)):
        least = regret.min()
        if (span := regret.max() - least) > 1e-12:
            q += wb.kernels.scaled_sum(regret[:, None], least, span, share)
    return q


def _compromise(q: np.ndarray, s: np.ndarray, r: np.ndarray) -> np.ndarray:
    """The positions of the compromise set, the leader first."""
    leader = q.argmin()
    chosen = np.flatnonzero(q < q[leader] + (1 - 1e-9) / (len(q) - 1))
    if len(chosen) == 1 and min(s[leader] - s.min(), r[leader] - r.min()) > 1e-12:
        chosen = np.flatnonzero(q <= np.partition(q, 1)[1] + 1e-12)
    return chosen[np.argsort(q[chosen], kind="stable")]
