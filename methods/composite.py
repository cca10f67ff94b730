from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd

import workbench as wb

FLOOR = 0.01
Floor = Annotated[
    float,
    wb.Param("What the worst object gets on a criterion in a geometric group", ge=0, le=0.5),
]
OutOf = Annotated[float, wb.Param("The highest possible score, such as 100", gt=0, le=1e6)]


@dataclass(frozen=True, eq=False)
class CompositeDetails(wb.Details):
    groups: pd.DataFrame = wb.detail("table", "The groups")
    subindices: pd.DataFrame = wb.detail("by_object", "Sub-indices")


@wb.method(
    "composite",
    title="Composite index",
    name="Composite index",
    takes_gaps=True,
    uses_weights=True,
    uses_goalposts=True,
    uses_geometric_groups=True,
    suits=(
        "An index built from groups of criteria, such as the HDI,"
        " or an award formula of marks and ratios."
    ),
    references=[
        wb.Reference(
            ["OECD", "Joint Research Centre"],
            2008,
            "Handbook on Constructing Composite Indicators: Methodology and User Guide",
            "OECD Publishing",
            kind="book",
        )
    ],
)
def composite(
    problem: wb.Problem,
    *,
    scaling: wb.kernels.Scaling = "minmax",
    floor: Floor = FLOOR,
    out_of: OutOf = 1.0,
) -> wb.Scored:
    """Average the scaled criteria within their groups, and the groups up to one index.

        arithmetic group = sum over its members of share * value
        geometric group  = product over its members of value ^ share

    In a geometric group a high value makes up for a low one only in part, and a 0 makes the group
    0. So a criterion in one is scaled from `floor` to 1, unless it has goalposts, marks or a ratio.
    What is in no group is averaged arithmetically: for a geometric index, put everything in one
    geometric group. Without geometric groups the scores are those of the weighted sum.
    """
    tree = problem.tree
    table = wb.kernels.index_table(problem, scaling, floor)
    scores, subindices = wb.kernels.aggregate(tree, table, problem.weights, problem.gaps)
    groups = [group for group in problem.groups if group.name in subindices]
    notes = wb.kernels.scaling_notes(problem, scaling, "the composite index")
    for group in groups:
        zeros = np.count_nonzero(subindices[group.name] == 0)
        if group.aggregation == "geometric" and zeros:
            text = (
                f"The geometric group '{group.label or group.name}' is 0 for {zeros:,} of"
                f" {problem.n:,} objects, because one of its members is. Goalposts beyond the worst"
                " values avoid that."
            )
            notes.append(wb.Note(text, "geometric zeros", "warning", ["criteria.goalposts"]))

    details = partial(_details, problem, groups, subindices, out_of) if groups else None
    size = 0.0 if tree.is_product else wb.kernels.term_size(problem, scaling, problem.weights)
    return wb.Scored(scores * out_of, details, notes, out_of * (1 if size is None else size))


def _details(
    problem: wb.Problem, groups: "list[wb.Group]", subindices: dict[str, np.ndarray], out_of: float
) -> CompositeDetails:
    tree, names = problem.tree, [each.name for each in groups]
    shares = dict(zip(tree.groups, tree.totals(problem.weights)[tree.p :], strict=True))
    return CompositeDetails(
        groups=pd.DataFrame(
            [(each.parent or "", each.aggregation, shares[each.name]) for each in groups],
            index=pd.Index(names, name="Group"),
            columns=["within", "mean", "share of the index"],
        ),
        subindices=pd.DataFrame(
            {name: subindices[name] * out_of for name in names}, index=problem.objects
        ),
    )


@composite.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray, **params: Any) -> np.ndarray:
    table = _table(problem, params)
    if problem.gaps is None and not problem.tree.geometric.any():
        scores = weights @ table.T
    else:
        scores = wb.kernels.aggregate(problem.tree, table, weights, problem.gaps)[0]
    return np.asarray(scores * params.get("out_of", 1))


@composite.contributions
def terms(problem: wb.Problem, **params: Any) -> np.ndarray:
    if problem.tree.geometric.any():
        raise wb.NotApplicable(
            "A geometric group is a product, not a sum of one term for each criterion."
        )
    return np.asarray(_table(problem, params) * problem.weights_by_object * params.get("out_of", 1))


def _table(problem: wb.Problem, params: dict[str, Any]) -> np.ndarray:
    scaling, floor = params.get("scaling", "minmax"), params.get("floor", FLOOR)
    return wb.kernels.index_table(problem, scaling, floor)
