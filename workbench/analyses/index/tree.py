"""An index as a tree: each criterion and group with its weight and its objects' scores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.registry import find_method
from workbench.kernels.ranks import rank_scores
from workbench.kernels.scaling import index_table
from workbench.kernels.tree import aggregate
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.study import Study

WHOLE = "the index"  # names the top of the tree, unless one group holds everything
INDENT = "· "


@dataclass(frozen=True, eq=False)
class Node:
    """A criterion, a group or the whole index.

    weight  its share of the whole: the product of the shares down the tree
    scores  of `problem.objects`; higher is better, and NaN is a gap that was left open
    """

    name: str
    weight: float
    scores: Floats
    members: tuple["Node", ...] = ()
    geometric: bool = False

    @cached_property
    def ranks(self) -> Floats:
        return rank_scores(self.scores)[0]

    def descent(self, depth: int = 1) -> Iterator[tuple["Node", "Node", int]]:
        """Everything below, as (member, its parent, depth), each group before its members."""
        for member in self.members:
            yield member, self, depth
            yield from member.descent(depth + 1)

    @property
    def groups(self) -> list["Node"]:
        """The groups below, level by level."""
        by_depth = sorted(self.descent(), key=lambda step: step[2])
        return [member for member, _, _ in by_depth if member.members]

    @property
    def criteria(self) -> list["Node"]:
        """The criteria below, or this one if it is a criterion."""
        if not self.members:
            return [self]
        return [member for member, _, _ in self.descent() if not member.members]

    def split(self, amounts: Floats) -> list[Floats]:
        """Each object's amount, divided among the members as they make up its score here.

        That is exact for an arithmetic mean. A geometric mean has no terms, and is divided in the
        same proportions: weight times score.
        """
        terms = np.nan_to_num([member.weight * member.scores for member in self.members])
        total = terms.sum(axis=0)
        scale = np.divide(amounts, total, out=np.ones_like(total), where=total != 0)
        return list(terms * scale)


def index_method(result: Comparison) -> str:
    """The method whose scores are the index: `composite`, or `uti` where it stands in for it."""
    geometric = any(group.aggregation == "geometric" for group in result.settled.groups)
    stands_in = result.official == "uti" or "composite" not in result.keys
    return "uti" if "uti" in result.keys and stands_in and not geometric else "composite"


def index_params(result: Comparison) -> dict[str, Any]:
    """The parameters under which `composite` gives the index."""
    given = result.settled.methods.params.get(index_method(result), {})
    return find_method("composite").settle(given)


def why_no_index(result: Comparison) -> StudyError | None:
    if index_method(result) in result.keys:
        return None
    if "composite" in result.skipped:
        return StudyError(f"There is no index. {result.skipped['composite']}")
    ordinal = [each.name for each in result.settled.criteria if each.is_ordinal and each.weight]
    if not ordinal:
        return None
    return StudyError(
        f"An index adds up numbers, and there are only levels for {listing(ordinal)}. To count them"
        " as equally spaced, run the method composite.",
        settings=["methods.run"],
    )


def index_tree(result: Comparison) -> Node:
    """The top of the tree of one ungrouped comparison, with the scores of `composite`."""
    if obstacle := why_no_index(result):
        raise obstacle
    problem, params = result.problem, index_params(result)
    if problem.whole and params["scaling"] == "rank":  # among all periods, which share one scale
        table = index_table(problem.whole, "rank", params["floor"])[problem.places]
    else:
        table = index_table(problem, params["scaling"], params["floor"])
    index, subindices = aggregate(problem.tree, table, problem.weights, problem.gaps)
    if problem.gaps is not None:
        table = np.where(problem.gaps, np.nan, table)
    out_of = params["out_of"]

    def members_of(parent: str | None) -> tuple[Node, ...]:
        members = [
            Node(each.name, problem.weights[j], out_of * table[:, j])
            for j, each in enumerate(problem.settings)
            if each.group == parent
        ]
        for group in problem.groups:
            if group.parent == parent and (inside := members_of(group.name)):
                weight = sum(member.weight for member in inside)
                scores = out_of * subindices[group.name]
                geometric = group.aggregation == "geometric"
                members.append(Node(group.name, weight, scores, inside, geometric))
        return tuple(members)

    top = Node(WHOLE, 1.0, out_of * index, members_of(None))
    while len(top.members) == 1 and top.members[0].members:
        top = top.members[0]
    return top


def title_of(study: Study, name: str, opening: bool = False) -> str:
    """A member's label. Scaled scores have no unit, so none is shown."""
    if name == WHOLE:
        return "Index" if opening else name
    return study.label_of(name)


def indented(titles: Iterable[str], depths: Iterable[int]) -> list[str]:
    """Titles that show the tree in a column of any table."""
    return [INDENT * depth + title for title, depth in zip(titles, depths, strict=True)]
