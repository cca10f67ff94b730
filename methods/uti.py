import numpy as np

import workbench as wb


@wb.method(
    "uti",
    title="Utility (weighted sum)",
    uses_weights=True,
    uses_goalposts=True,
    suits=(
        "Measured criteria where a gain on one makes up for a loss on another. The easiest to"
        " explain."
    ),
    references=[
        "Todeschini, Grisoni and Ballabio (2019), Chemometrics and Intelligent Laboratory Systems."
    ],
)
def uti(problem: wb.Problem, *, scaling: wb.kernels.Scaling = "minmax") -> wb.Scored:
    """Add up the weighted, scaled values.

        score(i) = sum over j of w(j) f(i, j)

    By default f runs from 0 for the worst object on a criterion to 1 for the best or, where the
    criterion has goalposts, from one goalpost to the other.
    """
    if scaling == "rank":
        scores = wb.kernels.scaled_sum(
            wb.kernels.scaled_table(problem, scaling), 0.0, 1.0, problem.weights
        )
    else:
        scores = wb.kernels.fit_scale(problem, scaling).total(problem.values, problem.weights)
    return wb.Scored(scores, notes=wb.kernels.scaling_notes(problem, scaling, "uti"))


@uti.batch
def under_many_weights(
    problem: wb.Problem, weights: np.ndarray, *, scaling: wb.kernels.Scaling = "minmax"
) -> np.ndarray:
    return np.asarray(weights @ wb.kernels.scaled_table(problem, scaling).T)


@uti.contributions
def terms(problem: wb.Problem, *, scaling: wb.kernels.Scaling = "minmax") -> np.ndarray:
    return wb.kernels.scaled_table(problem, scaling) * problem.weights
