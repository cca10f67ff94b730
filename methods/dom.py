import numpy as np

import workbench as wb


@wb.method(
    "dom",
    title="Dominance function",
    name="Dominance",
    measures=False,
    ordinal_safe=True,
    uses_weights=True,
    quadratic=lambda problem, params: (
        0.3 + (0.03 if problem.has_equal_weights else 0.1) * problem.p
    ),
    suits="Mixed or ordinal criteria, when it matters who wins on a criterion and not by how much.",
    references=[
        wb.Reference(
            ["Keller, H. R.", "Massart, D. L.", "Brans, J. P."],
            1991,
            "Multicriteria decision making: a case study",
            "Chemometrics and Intelligent Laboratory Systems",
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
def dom(problem: wb.Problem) -> np.ndarray:
    """Set each object against every other, and average the ratio of weight won to weight lost.

        C(i, m)  = (1 + W+) / (1 + W-)
        score(i) = mean over the other objects m of (C(i, m) - 0.5) / 1.5

    W+ and W- are the summed weights of the criteria on which i beats m and loses to m. The score is
    1 for an object that wins everywhere and 0 for one that loses everywhere. This follows the
    method as generally described, and is not claimed to reproduce the papers' tables.
    """
    return wb.kernels.dom_scores(problem.coded, problem.weights)


@dom.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray) -> np.ndarray:
    return wb.kernels.dom_scores(problem.coded, weights)
