import numpy as np

import workbench as wb


@wb.method(
    "uti",
    title="Utility (weighted sum)",
    name="Weighted sum",
    takes_gaps=True,
    uses_weights=True,
    uses_goalposts=True,
    suits=(
        "Measured criteria where a gain on one makes up for a loss on another."
        " The easiest to explain."
    ),
    references=[
        wb.Reference(
            ["Zionts, S.", "Wallenius, J."],
            1976,
            "An interactive programming method for solving the multiple criteria problem",
            "Management Science",
            "22",
            "652-663",
        ),
        wb.Reference(
            ["Pavan, M.", "Todeschini, R."],
            2008,
            "Scientific Data Ranking Methods: Theory and Applications",
            "Elsevier",
            kind="book",
        ),
    ],
)
def uti(problem: wb.Problem, *, scaling: wb.kernels.Scaling = "minmax") -> wb.Scored:
    """Add up the weighted, scaled values.

        score(i) = sum over j of w(j) f(i, j)

    By default f runs from 0 for the worst object on a criterion to 1 for the best. Where the
    criterion has goalposts or marks it runs from one end to the other, and with a ratio it is
    value / highest, or lowest / value for a cost.
    """
    if scaling == "rank" or problem.gaps is not None:
        scores = terms(problem, scaling=scaling).sum(axis=1)
    else:
        scores = wb.kernels.fit_scale(problem, scaling).total(problem.values, problem.weights)
    return wb.Scored(
        scores,
        notes=wb.kernels.scaling_notes(problem, scaling, "the weighted sum"),
        term_size=wb.kernels.term_size(problem, scaling, problem.weights),
    )


@uti.batch
def under_many_weights(
    problem: wb.Problem, weights: np.ndarray, *, scaling: wb.kernels.Scaling = "minmax"
) -> np.ndarray:
    table = wb.kernels.scaled_table(problem, scaling)
    if problem.gaps is not None:
        return wb.kernels.aggregate(problem.tree.arithmetic, table, weights, problem.gaps)[0]
    return np.asarray(weights @ table.T)


@uti.contributions
def terms(problem: wb.Problem, *, scaling: wb.kernels.Scaling = "minmax") -> np.ndarray:
    return wb.kernels.scaled_table(problem, scaling) * problem.weights_by_object
