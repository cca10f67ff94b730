"""Whether an index holds together: the statistical audit of its tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.index.correlations import (
    FEWEST_PAIRS,
    Moments,
    cronbach_alpha,
    first_share,
    moments,
    p_value,
)
from workbench.analyses.index.points import audit_points
from workbench.analyses.index.removal import removal_effects
from workbench.analyses.index.tree import Node, index_tree
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.study.study import Study
from workbench.views.blocks import View
from workbench.views.result import Result

FEW_OBJECTS = 20  # below this, a correlation of 0.4 is still within chance


@dataclass(frozen=True, eq=False, repr=False)
class Coherence(Result):
    """The audit of an index. What cannot be measured is NaN.

    members  by criterion and group, each group before its members:
               parent, kind, depth      where it stands; `kind` is "criterion" or "group"
               correlation, p           Pearson's, with its parent, and the chance of that by luck
               index_correlation        with the whole index
               rival, rival_correlation the other group of its parent's level that it follows best
               weight                   its stated share of its parent
               effective_weight         its share of the whole
               influence                its share of the variance of the index
               mean_shift, max_shift    of the ranks without it; new_leader, if first place changes
    groups   by group, the index first: members, alpha, first_share
    cross    criteria x groups: their correlations
    pairs    the members of one group, two by two: a, b, group, correlation
    points   what an auditor would raise, the gravest first
    """

    members: pd.DataFrame
    groups: pd.DataFrame
    cross: pd.DataFrame
    pairs: pd.DataFrame
    points: Sequence[Note]
    study: Study
    notes: Sequence[str]

    def views(self) -> list[View]:
        from workbench.analyses.index.coherence_view import coherence_view

        return [coherence_view(self)]


def can_be_audited(result: Comparison) -> bool:
    return result.problem.n >= FEWEST_PAIRS and result.problem.p > 1


@for_each_group
def coherence(result: Comparison, *, removal: bool = True) -> Coherence:
    """Audit the index that the method `composite` makes of a comparison's criteria and groups.

    Args:
        result: A comparison.
        removal: Whether to rank again without each member, which is the slow part.

    Returns:
        `members` by criterion and group, `groups`, and the `points` that an auditor would raise.

    >>> import workbench as wb
    >>> result = wb.compare("cars", groups={"thrift": ["mpg", "wt"], "pace": ["hp", "qsec"]})
    >>> coherence(result).groups["alpha"].round(2).to_dict()
    {'the index': -2.73, 'thrift': 0.93, 'pace': 0.83}
    """
    problem = result.problem
    if not can_be_audited(result):
        raise StudyError(
            f"An audit takes at least {FEWEST_PAIRS} objects and 2 criteria, and there are"
            f" {problem.n:,} and {problem.p:,}."
        )
    top = index_tree(result)
    below = [member for member, _, _ in top.descent()]
    place = {node: at for at, node in enumerate([top, *below])}
    found = moments(np.array([node.scores for node in place]).T, problem.row_weights)
    members = _members(top, place, found)
    if removal:
        effects = removal_effects(result, top, below).set_axis(members.index)
        members = pd.concat([members, effects], axis=1)
    cross = pd.DataFrame(
        found.correlation[np.ix_(_at(top.criteria, place), _at([*top.groups, top], place))],
        index=pd.Index([each.name for each in top.criteria], name="criterion"),
        columns=[each.name for each in (*top.groups, top)],
    )
    groups, pairs = _groups(top, place, found), _pairs(top, place, found)
    points = audit_points(result, members, groups, pairs)
    return Coherence(members, groups, cross, pairs, points, result.settled, _notes(problem.n))


def _at(nodes: Sequence[Node], place: dict[Node, int]) -> list[int]:
    return [place[node] for node in nodes]


def _members(top: Node, place: dict[Node, int], found: Moments) -> pd.DataFrame:
    steps = list(top.descent())
    depths = {member: depth for member, _, depth in steps}
    groups = top.groups
    # Each criterion's part of the variance of the index. Exact for arithmetic means without gaps.
    parts = {each: each.weight * found.covariance[place[each], 0] for each in top.criteria}
    variance = np.nansum(list(parts.values())) if found.correlation[0, 0] > 0 else np.nan
    rows = []
    for member, parent, depth in steps:
        related = found.correlation[place[member]]
        shared = found.objects[place[member], place[parent]]
        others = [each for each in groups if depths[each] == depth - 1 and each is not parent]
        rivals = pd.Series(related[_at(others, place)], [each.name for each in others]).dropna()
        rows.append(
            {
                "parent": parent.name,
                "kind": "group" if member.members else "criterion",
                "depth": depth,
                "correlation": related[place[parent]],
                "p": p_value(related[place[parent]], shared),
                "index_correlation": related[0],
                "rival": rivals.idxmax() if len(rivals) else None,
                "rival_correlation": rivals.max(),
                "weight": member.weight / parent.weight,
                "effective_weight": member.weight,
                "influence": np.nansum([parts[each] for each in member.criteria]) / variance,
            }
        )
    return pd.DataFrame(rows, pd.Index([member.name for member, _, _ in steps], name="member"))


def _groups(top: Node, place: dict[Node, int], found: Moments) -> pd.DataFrame:
    groups, rows = [top, *top.groups], []
    for group in groups:
        inside = np.ix_(_at(group.members, place), _at(group.members, place))
        alpha = cronbach_alpha(found.covariance[inside])
        rows.append((len(group.members), alpha, first_share(found.correlation[inside])))
    names = pd.Index([group.name for group in groups], name="group")
    return pd.DataFrame(rows, names, ["members", "alpha", "first_share"])


def _pairs(top: Node, place: dict[Node, int], found: Moments) -> pd.DataFrame:
    rows = [
        (a.name, b.name, group.name, found.correlation[place[a], place[b]])
        for group in (top, *top.groups)
        for a, b in combinations(group.members, 2)
    ]
    return pd.DataFrame(rows, columns=["a", "b", "group", "correlation"])


def _notes(objects: int) -> list[str]:
    if objects >= FEW_OBJECTS:
        return []
    text = (
        f"With only {objects} objects, correlations and alpha are rough: one object can turn them."
    )
    return [Note(text, "coherence")]
