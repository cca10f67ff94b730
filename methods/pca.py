from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

import workbench as wb


@dataclass(frozen=True, eq=False)
class PcaDetails(wb.Details):
    explained: float = wb.detail("figure", "Share of the sum of squares explained")
    weights: pd.Series = wb.detail("by_criterion", "Weight of each criterion in the index")


@wb.method(
    "pca",
    title="PCA index",
    name="PCA index",
    uses_row_weights=True,
    suits="Measured criteria that tend to move together, when nobody wants to set weights.",
    references=[
        wb.Reference(
            ["Strijov, V."],
            None,
            "Index calculator: integral indicators by singular value decomposition",
            kind="misc",
        )
    ],
)
def pca(problem: wb.Problem) -> wb.Scored:
    """Project the objects on the direction in which the scaled table is longest.

        score = F v

    F holds the min-max scaled values and is not centred. v is its first right singular vector, of
    unit length and non-negative: the data's own weighting, so yours is ignored. Choice: if the top
    singular value is repeated, v is the projection of the all-ones vector on its space.
    """
    weights, explained = _first_axis(problem.basis)
    scores = wb.kernels.scaled_sum(problem.values, problem.worst, problem.span, weights)
    return wb.Scored(scores, partial(_details, problem, weights, explained))


@pca.contributions
def terms(problem: wb.Problem) -> np.ndarray:
    return np.asarray(problem.scaled * _first_axis(problem.basis)[0])


def _first_axis(problem: wb.Problem) -> tuple[np.ndarray, float]:
    """The axis, and the share of the sum of squares that it explains."""
    scaled = problem.scaled
    weighted = scaled * problem.row_weights[:, None] if problem.has_row_weights else scaled
    squares, axes = np.linalg.eigh(weighted.T @ scaled)
    top = axes[:, squares >= squares[-1] * (1 - 1e-9) ** 2]
    axis = np.maximum(top @ top.sum(axis=0), 0)
    explained = float(squares[-1] / squares.sum()) if squares[-1] > 0 else np.nan
    return axis / np.linalg.norm(axis), explained


def _details(problem: wb.Problem, weights: np.ndarray, explained: float) -> PcaDetails:
    return PcaDetails(explained, pd.Series(weights, index=problem.criteria, name="weight"))
