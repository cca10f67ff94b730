from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

import workbench as wb

Alpha = Annotated[
    float | None,
    wb.Param("Damps the ratio of an object that never loses. Default: 1 / objects", ge=0),
]
Thresholds = Annotated[
    Annotated[list[Annotated[float, wb.Param("", ge=0.5, le=1)]], Field(max_length=100)] | None,
    wb.Param("Thresholds from 0.5 to 1, with equal shares. Default: taken from the tournament"),
]


@dataclass(frozen=True, eq=False)
class DrapeDetails(wb.Details):
    alpha: float = wb.detail("figure", "Damping (alpha)")
    thresholds: pd.DataFrame = wb.detail("table", "The thresholds")
    pwr: pd.DataFrame = wb.detail("variants", "Power-weakness ratio at each threshold")
    ranks: pd.DataFrame = wb.detail("by_object", "Rank at each threshold")


@wb.method(
    "drape",
    title="DRAPE (power-weakness ratio)",
    name="DRAPE",
    measures=False,
    ordinal_safe=True,
    uses_weights=True,
    quadratic=lambda problem, params: (
        (0.6 + 0.02 * problem.p) * (8 if problem.has_equal_weights else 26)
    ),
    suits="Mixed or ordinal criteria, when a win over a strong opponent should count for more.",
    references=[
        wb.Reference(
            ["Todeschini, R.", "Grisoni, F.", "Ballabio, D."],
            2019,
            "Deep Ranking Analysis by Power Eigenvectors (DRAPE): a wizard for ranking and"
            " multi-criteria decision making",
            "Chemometrics and Intelligent Laboratory Systems",
        ),
        wb.Reference(
            ["Ramanujacharyulu, C."], 1964, "Analysis of preferential experiments", "Psychometrika"
        ),
    ],
)
def drape(problem: wb.Problem, *, alpha: Alpha = None, thresholds: Thresholds = None) -> wb.Scored:
    """Play every pair of objects against each other, and reward wins over strong opponents.

        t(i, m) = weight of the criteria that i wins + half the weight of those tied
        PWR     = (alpha + power) / (alpha + weakness)
        score   = first principal component of PWR over the thresholds

    At a threshold, every result no more decisive than it becomes a draw. Power is the Perron vector
    of the table that remains, and weakness that of its transpose.

    Choices of this project: the thresholds are 0.5 and the largest entry of each occupied band of
    width 1/46, other than the first and the last; the table is drawn towards 0.5 by one part in a
    million, so that its Perron vectors are unique; alpha is 1/n; each PWR is standardised, and
    counts by the distance to the next threshold; and where the component is not unique or has a
    loading that is not positive, the score is the mean under those shares. Power and weakness
    match the strengths in Moon's example; he gives no ratios. The rest follows the method as
    generally described, and is not claimed to reproduce the papers' tables.
    """
    found = wb.kernels.drape_by_threshold(
        problem.coded, problem.weights, alpha, _distinct(thresholds)
    )
    return wb.Scored(found.scores, partial(_details, problem, found, alpha))


def _details(problem: wb.Problem, found: "wb.kernels.Drape", alpha: float | None) -> DrapeDetails:
    ranks = wb.kernels.rank_scores(found.pwr)[0].astype(np.int64)
    index = pd.Index(found.thresholds.round(12), name="threshold")
    summary = {
        "share": found.shares,
        "pairs drawn": found.drawn,
        "standard deviation": found.pwr.std(axis=1),
        "entropy": [_entropy(each) for each in ranks],
        "loading": found.loadings,
    }
    return DrapeDetails(
        alpha=1 / problem.n if alpha is None else alpha,
        thresholds=pd.DataFrame(summary, index=index),
        pwr=pd.DataFrame(found.pwr.T, index=problem.objects, columns=index, copy=False),
        ranks=pd.DataFrame(ranks.T, index=problem.objects, columns=index, copy=False),
    )


@drape.batch
def under_many_weights(
    problem: wb.Problem, weights: np.ndarray, *, alpha: Alpha = None, thresholds: Thresholds = None
) -> np.ndarray:
    return wb.kernels.drape_scores(problem.coded, weights, alpha, _distinct(thresholds))


def _distinct(thresholds: list[float] | None) -> list[float] | None:
    return sorted(set(thresholds)) if thresholds else None


def _entropy(ranks: np.ndarray) -> float:
    """Shannon's entropy of the tie classes: 0 when all objects tie, 1 when none do."""
    sizes = np.bincount(ranks)
    shares = sizes[sizes > 0] / len(ranks)
    return float(shares @ np.log(1 / shares) / np.log(len(ranks)))
