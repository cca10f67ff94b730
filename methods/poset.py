from dataclasses import dataclass

import workbench as wb


@dataclass(frozen=True, eq=False)
class PosetDetails(wb.Details):
    estimator: str = wb.detail("figure", "How the heights were found")
    distinct: int = wb.detail("figure", "Distinct objects")


@wb.method(
    "poset",
    title="Average height in the partial order",
    name="Average height",
    measures=False,
    ordinal_safe=True,
    quadratic=lambda problem, params: wb.kernels.heights_cost(problem.coded),
    suits=(
        "No agreed weights, when Pareto layers are too coarse: it uses dominance and nothing else."
    ),
    references=[
        wb.Reference(
            ["Brüggemann, R.", "Sørensen, P. B.", "Lerche, D.", "Carlsen, L."],
            2004,
            "Estimation of averaged ranks by a local partial order model",
            "Journal of Chemical Information and Computer Sciences",
        ),
        wb.Reference(
            ["Brüggemann, R.", "Carlsen, L."],
            2011,
            "An improved estimation of averaged ranks of partial orders",
            "MATCH Communications in Mathematical and in Computer Chemistry",
            "65",
            "383-414",
        ),
    ],
)
def poset(problem: wb.Problem) -> wb.Scored:
    """Average each object's height over all the rankings that respect dominance.

    The bottom has height 1, and identical objects count as one. The average is exact where the
    rankings can be counted quickly. Otherwise it is estimated, by LPOMext up to 2,000 distinct
    objects and by LPOM0 beyond. With D and U the objects at or below and at or above x, and I those
    incomparable with it:

        LPOMext(x) = |D(x)| + sum over y in I(x) of a / (a + b),
                     with a = |D(x) & I(y)| and b = |U(x) & I(y)|
        LPOM0(x)   = |D(x)| (n + 1) / (n + 1 - |I(x)|)
    """
    heights, estimator = wb.kernels.average_heights(problem.coded)
    notes = []
    if estimator != "exact":
        text = (
            "Too many rankings respect dominance to count them, so the average height is the"
            f" {estimator} estimate."
        )
        notes.append(wb.Note(text, "estimate"))
    return wb.Scored(heights, PosetDetails(estimator, problem.coded.size), notes)
