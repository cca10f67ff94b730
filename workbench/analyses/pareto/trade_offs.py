"""How criteria trade against each other: the fronts of two, and a map of all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench import kernels
from workbench.analyses.relevance.regression import predictors
from workbench.core.problem import Problem


@dataclass(frozen=True, eq=False)
class Biplot:
    """Objects and criteria on the first two principal components of the standardised criteria."""

    objects: pd.DataFrame
    criteria: pd.DataFrame
    shares: tuple[float, float]  # of the variance


def most_opposed(problem: Problem) -> tuple[str, str]:
    """The two criteria on which being good goes together least."""
    correlations = _correlations(_standardised(problem))
    correlations[np.tril_indices(problem.p)] = np.inf
    first, second = np.unravel_index(correlations.argmin(), correlations.shape)
    return problem.criteria[first], problem.criteria[second]


def two_criteria(problem: Problem, across: str, up: str) -> pd.DataFrame:
    """Each object's cells `x` and `y`, and its Pareto `layer` on those two criteria alone."""
    columns = [problem.position(across), problem.position(up)]
    layers = kernels.pareto_layers(kernels.encode(problem.oriented[:, columns]))
    table = pd.DataFrame(problem.raw[:, columns], problem.objects, ["x", "y"])
    return table.assign(layer=layers).dropna()


def biplot(problem: Problem) -> Biplot:
    standard = _standardised(problem)
    variances, axes = np.linalg.eigh(_correlations(standard))
    variances, axes = np.maximum(variances[:-3:-1], 0), axes[:, :-3:-1]
    axes = axes * np.where(axes.sum(axis=0) < 0, -1, 1)  # better lies to the right and up
    return Biplot(
        objects=pd.DataFrame(standard @ axes, problem.objects, ["x", "y"]),
        criteria=pd.DataFrame(axes * np.sqrt(variances), list(problem.criteria), ["x", "y"]),
        shares=(variances[0] / problem.p, variances[1] / problem.p),
    )


def _standardised(problem: Problem) -> np.ndarray:
    values = predictors(problem)
    spread = values.std(axis=0)
    return np.asarray((values - values.mean(axis=0)) / np.where(spread > 0, spread, 1))


def _correlations(standard: np.ndarray) -> np.ndarray:
    return np.asarray(standard.T @ standard / len(standard))
