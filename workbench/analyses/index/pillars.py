"""The scores and ranks of the groups of criteria."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from workbench.analyses.index.tree import index_tree, why_no_index
from workbench.core.comparison import Comparison, whole_numbers
from workbench.messages.errors import StudyError
from workbench.views.blocks import View
from workbench.views.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Pillars(Result):
    """Each group's sub-index.

    scores, ranks  objects x groups, from the top of the tree down; missing for an unranked object
    main           the groups that the index itself is made of
    """

    scores: pd.DataFrame
    ranks: pd.DataFrame
    main: list[str]
    comparison: Comparison
    notes: Sequence[str] = field(default_factory=list)

    def columns(self) -> pd.DataFrame:
        """`<group>_score` and `<group>_rank` for every group."""
        columns = {}
        for name in self.scores:
            columns[f"{name}_score"] = self.scores[name]
            columns[f"{name}_rank"] = self.ranks[name]
        return pd.DataFrame(columns, index=self.scores.index)

    def views(self, focus: object = None) -> list[View]:
        from workbench.analyses.groups import views_by_group
        from workbench.analyses.index.view import pillars_view

        label = None if focus is None else self.comparison.label(focus)
        return views_by_group(self.comparison, lambda group: [pillars_view(group, label)])


def has_pillars(result: Comparison) -> bool:
    """Whether the criteria form groups that have a score."""
    return why_no_pillars(result) is None


def why_no_pillars(result: Comparison) -> StudyError | None:
    problems = [contest.prepared.problem for contest in result.contests]
    if not any(each.group for problem in problems for each in problem.settings):
        return StudyError(
            "The criteria are in no groups, so there are no pillars.", settings=["criteria.group"]
        )
    return why_no_index(result)


def pillars(result: Comparison) -> Pillars:
    """Score and rank the objects on each group of criteria, as the method `composite` does.

    Args:
        result: A comparison whose criteria are in groups. Under `by`, ranks hold within each group
            of objects.

    Returns:
        `scores` and `ranks`, both objects by groups.

    >>> import workbench as wb
    >>> result = wb.compare("cars", groups={"thrift": ["mpg", "wt"], "pace": ["hp", "qsec"]})
    >>> pillars(result).ranks.loc["Maserati Bora"].to_dict()
    {'thrift': 25, 'pace': 1}
    """
    if obstacle := why_no_pillars(result):
        raise obstacle
    scores: dict[str, np.ndarray] = {}
    ranks: dict[str, np.ndarray] = {}
    main: dict[str, None] = {}
    for part in result.groups.values() or [result]:
        top = index_tree(part)
        main |= dict.fromkeys(member.name for member in top.members if member.members)
        places = np.searchsorted(result.kept, part.rows)
        # The top group is the index itself, which a user may have named and weighed like the rest.
        groups = [top, *top.groups] if _is_a_group(top.name, result) else top.groups
        for group in groups:
            for columns, values in ((scores, group.scores), (ranks, group.ranks)):
                columns.setdefault(group.name, np.full(len(result.kept), np.nan))[places] = values
    return Pillars(
        scores=pd.DataFrame(scores, index=result.objects),
        ranks=pd.DataFrame(
            {name: whole_numbers(each) for name, each in ranks.items()}, index=result.objects
        ),
        main=list(main),
        comparison=result,
    )


def _is_a_group(name: str, result: Comparison) -> bool:
    return any(group.name == name for group in result.settled.groups)


def pillar_columns(result: Comparison) -> pd.DataFrame:
    """The pillars' columns for a file, or none if there are no pillars."""
    return pillars(result).columns() if has_pillars(result) else pd.DataFrame(index=result.objects)
