import numpy as np

import workbench as wb


@wb.method(
    "uti",
    title="Utility (weighted sum)",
    uses_weights=True,
    suits="Measured criteria where a gain on one makes up for a loss on another. The easiest to explain.",
    references=["Todeschini, Grisoni and Ballabio (2019), Chemometrics and Intelligent Laboratory Systems."],
)
def uti(problem: wb.Problem) -> np.ndarray:
    """Add up the weighted, scaled values.

        score(i) = sum over j of w(j) f(i, j)

    f runs from 0 for the worst object on a criterion to 1 for the best.
    """
    return wb.kernels.scaled_sum(problem.values, problem.worst, problem.span, problem.weights)


@uti.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray) -> np.ndarray:
    return np.asarray(weights @ problem.scaled.T)


@uti.contributions
def terms(problem: wb.Problem) -> np.ndarray:
    return problem.scaled * problem.weights
