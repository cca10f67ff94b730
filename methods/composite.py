from dataclasses import dataclass

import numpy as np
import pandas as pd

import workbench as wb


@dataclass(frozen=True, eq=False)
class CompositeDetails(wb.Details):
    groups: pd.DataFrame = wb.detail("table", "The groups")
    subindices: pd.DataFrame = wb.detail("by_object", "Sub-indices")


@wb.method(
    "composite",
    title="Composite index",
    uses_weights=True,
    uses_goalposts=True,
    uses_geometric_groups=True,
    suits=(
        "An index built from groups of criteria, such as the HDI, with a sub-index for each group."
    ),
    references=["OECD and JRC (2008), Handbook on Constructing Composite Indicators."],
)
def composite(problem: wb.Problem, *, scaling: wb.kernels.Scaling = "minmax") -> wb.Scored:
    """Average the scaled criteria within their groups, and the groups within theirs, up to one
    index.

        arithmetic group = sum over its members of share * value
        geometric group  = product over its members of value ^ share

    In a geometric group a high value makes up for a low one only in part, and a 0 makes the group
    0. What is in no group is averaged arithmetically, so for a geometric index put everything in
    one geometric group. Without geometric groups the scores are those of the weighted sum.
    """
    found = _indices(problem, problem.weights[None], scaling)
    scores = found.pop(None)[1][0]
    groups = [group for group in problem.groups if group.name in found]
    notes = wb.kernels.scaling_notes(problem, scaling, "composite")
    for group in groups:
        zeros = np.count_nonzero(found[group.name][1] == 0)
        if group.aggregation == "geometric" and zeros:
            notes.append(
                f"In composite, the geometric group '{group.name}' is 0 for {zeros:,} of"
                f" {problem.n:,} objects, because one of its members is. Goalposts beyond the worst"
                " values avoid that."
            )
    if not groups:
        return wb.Scored(scores, notes=notes)
    details = CompositeDetails(
        groups=pd.DataFrame(
            [(each.parent or "", each.aggregation, found[each.name][0].item()) for each in groups],
            index=pd.Index([each.name for each in groups], name="Group"),
            columns=["within", "mean", "share of the index"],
        ),
        subindices=pd.DataFrame(
            {each.name: found[each.name][1][0] for each in groups}, index=problem.objects
        ),
    )
    return wb.Scored(scores, details, notes)


@composite.batch
def under_many_weights(
    problem: wb.Problem, weights: np.ndarray, *, scaling: wb.kernels.Scaling = "minmax"
) -> np.ndarray:
    return _indices(problem, weights, scaling)[None][1]


@composite.contributions
def terms(problem: wb.Problem, *, scaling: wb.kernels.Scaling = "minmax") -> np.ndarray:
    if any(group.aggregation == "geometric" for group in problem.groups):
        raise wb.NotApplicable(
            "A geometric group is a product, not a sum of one term for each criterion."
        )
    return wb.kernels.scaled_table(problem, scaling) * problem.weights


def _indices(
    problem: wb.Problem, weights: np.ndarray, scaling: wb.kernels.Scaling
) -> dict[str | None, tuple[np.ndarray, np.ndarray]]:
    """Under k rows of weights, each group's weight (k x 1) and index (k x n). None is the whole."""
    table = wb.kernels.scaled_table(problem, scaling)
    found: dict[str | None, tuple[np.ndarray, np.ndarray]] = {}

    def aggregate(name: str | None, geometric: bool) -> None:
        members = [
            (each.name, weights[:, [j]], table[:, j])
            for j, each in enumerate(problem.settings)
            if each.group == name
        ]
        for child in problem.groups:
            if child.parent == name:
                aggregate(child.name, child.aggregation == "geometric")
                if child.name in found:
                    members.append((child.name, *found[child.name]))
        if not members:
            return
        total, index = (
            np.sum([weight for _, weight, _ in members], axis=0),
            np.array(float(geometric)),
        )
        for member, weight, values in members:
            if geometric and values.min() < 0:
                raise wb.NotApplicable(
                    f"The geometric group '{name}' needs values of 0 or more, and under the scaling"
                    f" '{scaling}' its member '{member}' goes down to {values.min():.3g}. Choose"
                    " 'minmax'."
                )
            index = (
                index * values ** (weight / total)
                if geometric
                else index + values * (weight / total)
            )
        found[name] = total, index

    aggregate(None, False)
    return found
