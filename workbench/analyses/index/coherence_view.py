"""The audit of an index: what an auditor would raise, and then the evidence."""

import pandas as pd

from workbench.analyses.index.coherence import Coherence
from workbench.analyses.index.points import WEAK
from workbench.analyses.index.tree import indented, title_of
from workbench.views.blocks import Block, Chart, Grid, Text, View, distinct
from workbench.views.drawing import charts_of, forms, shifts

charts = charts_of("index")

CHARTED = 20
MOST_CROSSED = 60, 16  # criteria and groups in a heatmap that can still be read


def coherence_view(audit: Coherence) -> View:
    study = audit.study
    members = audit.members.set_axis(
        pd.Index(distinct(title_of(study, name) for name in audit.members.index), name="Member")
    )
    for column in ("parent", "rival"):
        members[column] = members[column].map(lambda name: title_of(study, name), "ignore")
    blocks: list[Block] = [Text(point, "warning") for point in audit.points[1:]]
    blocks += [*_correlations(members), _groups(audit), *_weights(members)]
    if "mean_shift" in members:
        blocks += _removal(members)
    return View("Coherence", _finding(audit), [*blocks, *_cross(audit)])


def _finding(audit: Coherence) -> str:
    if audit.points:
        return str(audit.points[0])
    if audit.members["correlation"].isna().all():
        return "The index is the same for every object, so nothing correlates with it."
    return (
        "Nothing stands out: every member that varies correlates at least"
        f" {audit.members['correlation'].min():.2f} with its group, and none has an influence far"
        " from its weight."
    )


def _correlations(members: pd.DataFrame) -> list[Block]:
    title = "Each member against its group"
    ordered = members.sort_values("correlation", kind="stable")
    weakest = ordered.dropna(subset="correlation").head(CHARTED)
    headings = {
        "parent": "Group",
        "correlation": "Correlation",
        "p": "p",
        "index_correlation": "With the index",
        "rival": "Closest other group",
        "rival_correlation": "With that",
    }
    table = ordered[list(headings)].rename(columns=headings).dropna(axis=1, how="all")
    scope = f"The weakest {CHARTED} of {len(members):,}. " if len(members) > CHARTED else ""
    meaning = (
        f"Below {WEAK:g}, in orange, a group's score says little about the member. Below 0,"
        " doing well on the member goes with doing badly on the group."
    )
    caption = "Pearson's correlations of the scaled values, the weakest first."
    grid = Grid(title, table, caption, chances=["p"])
    if weakest.empty:
        return [grid]
    return [Chart(title, lambda: charts.correlations(weakest, WEAK), scope + meaning), grid]


def _cross(audit: Coherence) -> list[Block]:
    study, cross = audit.study, audit.cross
    title = "Each criterion against every pillar"
    parents = audit.members.loc[audit.members["kind"] == "criterion", "parent"]
    if parents.nunique() < 2:
        return []
    cross = cross[parents.unique()]
    own = [list(cross.columns).index(parent) for parent in parents]
    table = pd.DataFrame(
        cross.to_numpy(),
        pd.Index(distinct(title_of(study, name) for name in cross.index), name="Criterion"),
        distinct(title_of(study, name, opening=True) for name in cross.columns),
    )
    grid = Grid(title, table.round(2), "Pearson's correlations.")
    if len(cross) > MOST_CROSSED[0] or len(cross.columns) > MOST_CROSSED[1]:
        return [grid]
    caption = "A criterion's own pillar is outlined, and should be the bluest in its row."
    return [Chart(title, lambda: charts.cross_correlations(table, own), caption), grid]


def _groups(audit: Coherence) -> Grid:
    titles = [title_of(audit.study, name, opening=True) for name in audit.groups.index]
    table = audit.groups.set_axis(pd.Index(titles, name="Group"))
    table.columns = ["Members", "Alpha", "First component"]
    caption = (
        "Cronbach's alpha is near 1 when the members rise and fall together; 0.7 is a usual mark."
        " The first principal component holds this share of the standardised members' variance."
    )
    return Grid("Does each group measure one thing?", table, caption, percent=["First component"])


def _weights(members: pd.DataFrame) -> list[Block]:
    title = "Weight and influence"
    headings = {
        "weight": "Weight in its group",
        "effective_weight": "Effective weight",
        "influence": "Influence",
    }
    table = members[list(headings)].rename(columns=headings)
    kind, kinds = (
        ("group", "groups") if "group" in set(members["kind"]) else ("criterion", "criteria")
    )
    shown = table.loc[members["kind"] == kind, ["Effective weight", "Influence"]]
    scope = ""
    if len(shown) > CHARTED:
        scope = f"The {CHARTED} of {len(shown):,} {kinds} on which the two differ most. "
        shown = shown.loc[
            (shown["Influence"] - shown["Effective weight"]).abs().nlargest(CHARTED).index
        ]
    caption = (
        "The effective weight is the product of the shares down the tree. The influence is the"
        " member's share of the variance of the index: it is smaller if the member varies little,"
        " and negative if it runs against the rest."
    )
    table.index = pd.Index(indented(table.index, members["depth"] - 1), name="Member")
    return [
        Chart(title, lambda: shifts.dots(shown, "Share of the index"), scope + caption),
        Grid(title, table, caption, percent=list(table.columns)),
    ]


def _removal(members: pd.DataFrame) -> list[Block]:
    title = "Leaving out each member"
    headings = {
        "mean_shift": "Mean shift",
        "max_shift": "Largest shift",
        "new_leader": "New leader",
    }
    ordered = members.sort_values("mean_shift", ascending=False, kind="stable")
    table = ordered[list(headings)].rename(columns=headings).dropna(axis=1, how="all")
    largest = ordered["mean_shift"].dropna().head(CHARTED)
    if largest.empty:
        return []
    scope = (
        f"The {CHARTED} of {len(members):,} that matter most. " if len(members) > CHARTED else ""
    )
    caption = "How many places the objects move on the index when the member gets no weight."
    return [
        Chart(
            title, lambda: forms.bars(largest, "Mean shift of rank", number=".1f"), scope + caption
        ),
        Grid(title, table, caption),
    ]
