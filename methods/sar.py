import numpy as np

import workbench as wb


@wb.method(
    "sar",
    title="Simple additive ranking",
    ordinal_safe=True,
    uses_weights=True,
    suits="Levels, or numbers with outliers: only the order on each criterion counts.",
    references=[
        "Todeschini, Grisoni and Ballabio (2019), Chemometrics and Intelligent Laboratory Systems."
    ],
)
def sar(problem: wb.Problem) -> np.ndarray:
    """Average each object's ranks on the criteria.

        score(i) = (sum over j of w(j) r(i, j) - 1) / (n - 1)

    r is the mid-rank on criterion j, 1 for the worst. Choice: the rescaling to [0, 1], which does
    not affect the order.
    """
    return wb.kernels.scaled_sum(problem.ranks, 1.0, problem.n - 1.0, problem.weights)


@sar.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray) -> np.ndarray:
    return np.asarray((weights @ problem.ranks.T - 1) / (problem.n - 1))


@sar.contributions
def terms(problem: wb.Problem) -> np.ndarray:
    return (problem.ranks - 1) / (problem.n - 1) * problem.weights
