"""One object down the tree of an index, beside its peers."""

import numpy as np
import pandas as pd

from workbench.analyses.index.pillars import has_pillars
from workbench.analyses.index.profile import PillarProfile, profile
from workbench.analyses.index.tree import indented, title_of
from workbench.core.comparison import Comparison
from workbench.views.blocks import Block, Chart, Grid, View
from workbench.views.drawing import charts_of
from workbench.views.numbers import plain_value
from workbench.views.phrases import name_of

charts = charts_of("index")

CHARTED = 24  # up to this many rows, the whole tree is drawn
EXTREMES = 6
LEVEL = 1e-9  # a smaller difference from the median is rounding


def profile_views(result: Comparison, label: object) -> list[View]:
    """The profile of a ranked object, or nothing if the criteria form no pillars."""
    if label is None or not has_pillars(result):
        return []
    for part in result.groups.values() or [result]:
        if result.label(label) in part.problem.objects:
            return [_profile_view(part, label)]
    return []


def _profile_view(result: Comparison, label: object) -> View:
    found = profile(result, label)
    name = name_of(result, result.label(label))
    nodes = found.nodes.assign(
        title=[title_of(result.settled, each, opening=True) for each in found.nodes["name"]],
        gap=found.nodes["score"] - found.nodes["median"],
    )
    peers = _peers_in_words(result, found)
    meaning = f"The dot is {name}, the tick is the median of {peers}, and the band is their range."
    shown = nodes if len(nodes) <= CHARTED else nodes[nodes["is_group"]]
    blocks: list[Block] = [Chart("Down the tree", lambda: charts.against_peers(shown), meaning)]
    blocks.append(_grid(result, nodes, peers))
    if len(shown) < len(nodes):
        criteria = (
            nodes[~nodes["is_group"]].dropna(subset="gap").sort_values("gap", ascending=False)
        )
        ends = criteria.drop(criteria.index[EXTREMES:-EXTREMES])
        scope = f"{len(ends)} of {len(criteria):,} criteria. "
        title = "The criteria furthest from the peers"
        blocks.append(Chart(title, lambda: charts.against_peers(ends), scope + meaning))
    return View("Profile by pillar", _finding(name, nodes, peers), blocks)


def _peers_in_words(result: Comparison, found: PillarProfile) -> str:
    if found.kind is None or result.settled.index is None:
        return f"all {found.peers:,} objects"
    return f"the {found.peers:,} objects whose {result.settled.index.peers} is {found.kind}"


def _grid(result: Comparison, nodes: pd.DataFrame, peers: str) -> Grid:
    criteria = {each.name: each for each in result.problem.settings}

    def cells(column: str) -> list[str]:
        texts = []
        for name, value in zip(nodes["name"], nodes[column], strict=True):
            if np.isnan(value):
                texts.append("")
            elif criteria[name].levels:
                texts.append(criteria[name].levels[int(value) - 1])
            else:
                texts.append(plain_value(value))
        return texts

    titles = []
    for name, title, is_group in nodes[["name", "title", "is_group"]].itertuples(index=False):
        if not is_group:
            title = result.settled.label_of(name, unit=True)
            if criteria[name].denominator:
                title += f" / {criteria[name].denominator}"
        titles.append(title)
    table = pd.DataFrame(
        {
            "Score": nodes["score"],
            "Rank": nodes["rank"],
            "Peers": nodes["median"],
            "Difference": nodes["gap"],
            "Value": cells("value"),
            "Peers' value": cells("median_value"),
        }
    ).set_axis(pd.Index(indented(titles, nodes["depth"]), name="Member"))
    caption = f"Scores are scaled so that more is better. Peers is the median of {peers}."
    return Grid("Down the tree", table, caption)


def _finding(name: str, nodes: pd.DataFrame, peers: str) -> str:
    """About the lowest level of groups, which is where a reader can act."""
    groups = nodes[nodes["is_group"]]
    lowest = groups[groups["depth"].shift(-1, fill_value=0) <= groups["depth"]].set_index("title")
    gaps = lowest["gap"].dropna()
    sides = []
    if gaps.max() > LEVEL:
        sides.append(f"furthest ahead on {gaps.idxmax()} ({gaps.max():+.3g})")
    if gaps.min() < -LEVEL:
        sides.append(f"furthest behind on {gaps.idxmin()} ({gaps.min():+.3g})")
    standing = ", and ".join(sides) or "level on every pillar"
    return f"Against the median of {peers}, {name} is {standing}."
