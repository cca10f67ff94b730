from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
import pandas as pd

import workbench as wb

Normalization = Annotated[
    Literal["vector", "minmax"],
    wb.Param("Divide each criterion by its Euclidean length, or by its range"),
]


@dataclass(frozen=True, eq=False)
class TopsisDetails(wb.Details):
    distances: pd.DataFrame = wb.detail(
        "by_object", "Distance from the ideal and from the anti-ideal"
    )


@wb.method(
    "topsis",
    title="TOPSIS",
    name="TOPSIS",
    uses_weights=True,
    suits=(
        "Measured criteria, when the best object is the one nearest to an ideal that has every best"
        " value."
    ),
    references=[
        wb.Reference(
            ["Hwang, C.-L.", "Yoon, K."],
            1981,
            "Multiple Attribute Decision Making: Methods and Applications",
            "Springer",
            doi="10.1007/978-3-642-48318-9",
            kind="book",
        )
    ],
)
def topsis(problem: wb.Problem, *, normalization: Normalization = "vector") -> wb.Scored:
    """Measure how close each object is to the ideal one, and how far from the worst imaginable.

        score(i) = D-(i) / (D+(i) + D-(i))

    D+ and D- are the Euclidean distances, in normalised and weighted values, from the ideal, which
    has the best value of every criterion, and from the anti-ideal, which has the worst. Under
    vector normalisation a criterion counts for little if it varies little beside its size, so its
    zero must mean something. Choice: a logarithm or a date, whose zero does not, is measured from
    its lowest value.
    """
    factor = problem.weights / _units(problem, normalization)
    to_best, to_worst = wb.kernels.ideal_distances(
        problem.values, problem.best, problem.worst, factor
    )
    total = to_best + to_worst
    details = partial(_details, problem, to_best, to_worst)
    return wb.Scored(np.divide(to_worst, total, out=total), details)


def _details(problem: wb.Problem, to_best: np.ndarray, to_worst: np.ndarray) -> TopsisDetails:
    distances = {"from the ideal": to_best, "from the anti-ideal": to_worst}
    return TopsisDetails(pd.DataFrame(distances, index=problem.objects, copy=False))


@topsis.batch
def under_many_weights(
    problem: wb.Problem, weights: np.ndarray, *, normalization: Normalization = "vector"
) -> np.ndarray:
    units = _units(problem, normalization)
    # Sums of squares have no cancellation, so identical objects stay within the tolerance for ties.
    to_best, to_worst = (
        weights**2 @ (((problem.values - end) / units) ** 2).T
        for end in (problem.best, problem.worst)
    )
    np.sqrt(to_best, out=to_best)
    to_best += np.sqrt(to_worst, out=to_worst)
    return np.asarray(np.divide(to_worst, to_best, out=to_worst))


def _units(problem: wb.Problem, normalization: Normalization) -> np.ndarray:
    if normalization == "minmax":
        return np.abs(problem.span)
    return np.where(np.isinf(problem.span), np.inf, wb.kernels.lengths(problem))
