import numpy as np

import workbench as wb


@wb.method(
    "sar",
    title="Simple additive ranking",
    name="Average rank",
    measures=False,
    takes_gaps=True,
    ordinal_safe=True,
    uses_weights=True,
    suits="Levels, or numbers with outliers: only the order on each criterion counts.",
    references=[
        wb.Reference(
            ["Zimmermann, H.-J.", "Gutsche, L."],
            1991,
            "Multi-Criteria Analyse",
            "Springer",
            kind="book",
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
def sar(problem: wb.Problem) -> np.ndarray:
    """Average each object's ranks on the criteria.

        score(i) = (sum over j of w(j) r(i, j) - 1) / (n - 1)

    r is the mid-rank on criterion j, 1 for the worst. Choice: the rescaling to [0, 1], which does
    not affect the order. Where objects are averaged over what they have, each criterion's ranks
    are scaled among those who have it.
    """
    if problem.gaps is not None:
        return np.asarray(terms(problem).sum(axis=1))
    return wb.kernels.scaled_sum(problem.ranks, 1.0, problem.n - 1.0, problem.weights)


@sar.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray) -> np.ndarray:
    if problem.gaps is not None:
        table = wb.kernels.scaled_ranks(problem.oriented, problem.gaps)
        return wb.kernels.aggregate(problem.tree.arithmetic, table, weights, problem.gaps)[0]
    return np.asarray((weights @ problem.ranks.T - 1) / (problem.n - 1))


@sar.contributions
def terms(problem: wb.Problem) -> np.ndarray:
    return wb.kernels.scaled_ranks(problem.oriented, problem.gaps) * problem.weights_by_object
