import numpy as np

import workbench as wb


@wb.method(
    "copeland",
    title="Copeland (majority of criteria)",
    name="Majority wins",
    measures=False,
    ordinal_safe=True,
    uses_weights=True,
    quadratic=lambda problem, params: (
        0.2 + (0.02 if problem.has_equal_weights else 0.08) * problem.p
    ),
    suits="Criteria as voters: an object that wins every head-to-head vote comes first.",
    references=[
        wb.Reference(
            ["Copeland, A. H."], 1951, "A 'reasonable' social welfare function", kind="misc"
        )
    ],
)
def copeland(problem: wb.Problem) -> np.ndarray:
    """Count the opponents that an object beats, less those that it loses to.

        score(i) = (number of m with t(i, m) > 0.5) - (number of m with t(i, m) < 0.5)

    t(i, m) is the weight of the criteria that i wins, plus half the weight of those tied: the
    tournament of DRAPE. A result within 1e-9 of 0.5 is a draw.
    """
    return wb.kernels.copeland_scores(problem.coded, problem.weights)


@copeland.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray) -> np.ndarray:
    return wb.kernels.copeland_scores(problem.coded, weights)
