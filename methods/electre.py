from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeAlias

import numpy as np
import pandas as pd

import workbench as wb

Threshold: TypeAlias = wb.PerCriterion[Annotated[float, wb.Param("", ge=0)]] | None
SHARES_OF_RANGE = {"q": 0.05, "p": 0.2, "v": 0.8}


@dataclass(frozen=True, eq=False)
class ElectreDetails(wb.Details):
    thresholds: pd.DataFrame = wb.detail(
        "by_criterion", "Indifference (q), preference (p) and veto (v)"
    )


@wb.method(
    "electre",
    title="ELECTRE III (net flow)",
    name="ELECTRE",
    measures=False,
    uses_weights=True,
    quadratic=lambda problem, params: 1 + 0.7 * problem.p,
    suits="Measured criteria where being far behind on one cannot be made up for on the others.",
    references=[
        wb.Reference(
            ["Roy, B."],
            1991,
            "The outranking approach and the foundations of ELECTRE methods",
            "Theory and Decision",
            "31",
            "49-73",
            "10.1007/BF00134132",
        )
    ],
)
def electre(
    problem: wb.Problem,
    *,
    q: Annotated[
        Threshold,
        wb.Param("Indifference: a shortfall up to this is none. Default: 5% of the range"),
    ] = None,
    p: Annotated[
        Threshold, wb.Param("Preference: a shortfall from this counts in full. Default: 20%")
    ] = None,
    v: Annotated[
        Threshold, wb.Param("Veto: a shortfall from this rules out outranking. Default: 80%")
    ] = None,
) -> wb.Scored:
    """Ask how credibly each object is as good as each other, with a veto for large shortfalls.

        C(i, m)  = sum over j of w(j) c(j)
        S(i, m)  = C * product, over the j with d(j) > C, of (1 - d(j)) / (1 - C)
        score(i) = sum over m of (S(i, m) - S(m, i)) / (n - 1)

    As i falls behind m on criterion j, the concordance c goes straight from 1 at q to 0 at p, and
    the discordance d from 0 at p to 1 at v. Thresholds are in the criterion's own units, after any
    treatment such as a logarithm. Choices of this project: the default thresholds, and ranking by
    the net flow of the credibility S, in place of distillation.
    """
    thresholds = _thresholds(problem, q=q, p=p, v=v)
    scores = wb.kernels.electre_flows(problem.coded, problem.oriented, problem.weights, *thresholds)
    return wb.Scored(scores, partial(_details, problem, thresholds))


def _details(problem: wb.Problem, thresholds: np.ndarray) -> ElectreDetails:
    return ElectreDetails(pd.DataFrame(thresholds.T, problem.criteria, list(SHARES_OF_RANGE)))


@electre.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray, **params: Any) -> np.ndarray:
    return wb.kernels.electre_flows(
        problem.coded, problem.oriented, weights, *_thresholds(problem, **params)
    )


def _thresholds(problem: wb.Problem, **params: Any) -> np.ndarray:
    ranges = np.abs(problem.best - problem.worst)
    rows = [
        problem.per_criterion(params.get(name), share * ranges)
        for name, share in SHARES_OF_RANGE.items()
    ]
    for name, size, q, p, v in zip(problem.criteria, ranges, *rows, strict=True):
        if size > 0 and max(q - p, p - v) > 1e-9 * p:
            raise wb.StudyError(
                f"Method 'electre': for '{name}', q is {q:g}, p is {p:g} and v is {v:g}, but q <= p"
                " <= v must hold. Set all three; one that is not set comes from the criterion's"
                " range.",
                settings=["methods.params"],
            )
    return np.array(rows, dtype=float)
