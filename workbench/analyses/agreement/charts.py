"""Charts of how rankings agree."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views import forms


def rank_against_rank(disputes: pd.DataFrame, first: str, second: str, focus: object = None) -> Any:
    """`disputes` has each object's two runs of places, the most disputed object first."""
    runs = disputes.astype(float).reset_index(drop=True)
    runs = runs.rename(columns={"first": "first_from", "second": "second_from"})
    # Each dot stands where its two runs come nearest to each other.
    across = runs["second_from"].clip(runs["first_from"], runs["first_last"])
    data = runs.assign(
        first=across,
        second=across.clip(runs["second_from"], runs["second_last"]),
        name=disputes.index.astype("str"),
        focus=disputes.index == focus,
    )
    worst = float(data[["first_last", "second_last"]].max().max())
    x = alt.X(
        "first:Q", scale=forms.rank_scale(worst), axis=forms.rank_axis(worst, f"Rank under {first}")
    )
    y = alt.Y(
        "second:Q",
        scale=forms.rank_scale(worst, True),
        axis=forms.rank_axis(worst, f"Rank under {second}"),
    )
    ends = pd.DataFrame({"first": [1, worst], "second": [1, worst]})
    diagonal = (
        alt.Chart(ends)
        .mark_line(color=forms.FAINT, strokeDash=[4, 4], strokeWidth=1)
        .encode(x=x, y=y)
    )
    tooltip = [
        alt.Tooltip("name:N", title="Object"),
        alt.Tooltip("first:Q", title="Across"),
        alt.Tooltip("second:Q", title="Down"),
    ]
    points = alt.Chart(data).mark_circle(size=60 if len(data) < 200 else 18, opacity=0.7)
    named = data[data["focus"]] if data["focus"].any() else data.head(1)
    label = (
        alt.Chart(named)
        .mark_text(dy=-12, fontWeight=600)
        .encode(x=x, y=y, text="name:N", color=forms.highlighted(forms.INK))
    )
    spans = alt.Chart(data).mark_rule(color=forms.FAINT, opacity=0.35)
    diagonal += spans.encode(x="first_from:Q", x2="first_last:Q", y=y)
    diagonal += spans.encode(x=x, y="second_from:Q", y2="second_last:Q")
    layers = diagonal + points.encode(x=x, y=y, color=forms.highlighted(), tooltip=tooltip) + label
    return layers.properties(width=forms.WIDTH, height=420)


def dendrogram(keys: list[str], joins: np.ndarray) -> Any:
    """The tree of a SciPy linkage matrix whose distances are 1 - correlation."""
    leaves = [[i] for i in range(len(keys))]
    for first, second in joins[:, :2].astype(int):
        leaves.append(leaves[first] + leaves[second])
    places = [(1.0, float(leaves[-1].index(i))) for i in range(len(keys))]
    lines = []
    for first, second, distance, _ in joins:
        (x1, y1), (x2, y2), x = places[int(first)], places[int(second)], 1 - distance
        lines += [(x1, y1, x, y1), (x, y1, x, y2), (x2, y2, x, y2)]
        places.append((x, (y1 + y2) / 2))
    reach = max(joins[:, 2].max(), 0.01)
    x = alt.X(
        "x:Q",
        scale=alt.Scale(domain=[1 - 1.04 * reach, 1], reverse=True, nice=False),
        axis=alt.Axis(
            title="Mean Spearman correlation between the branches that join", tickCount=6
        ),
    )
    y = alt.Y(
        "y:Q", scale=alt.Scale(domain=[-0.6, len(keys) - 0.4], reverse=True, nice=False), axis=None
    )
    branches = alt.Chart(pd.DataFrame(lines, columns=["x", "y", "x2", "y2"]))
    tree = branches.mark_rule(color=forms.INK, strokeWidth=1.5, strokeCap="square").encode(
        x, y, x2="x2:Q", y2="y2:Q"
    )
    ends = pd.DataFrame(places[: len(keys)], columns=["x", "y"])
    tips = alt.Chart(ends.assign(name=keys, colour=[forms.colour_of(key) for key in keys])).encode(
        x, y
    )
    dots = tips.mark_circle(size=70, opacity=1).encode(color=alt.Color("colour:N", scale=None))
    names = tips.mark_text(align="right", dx=-9, color=forms.INK, fontSize=12, limit=260).encode(
        text="name:N"
    )
    return (tree + dots + names).properties(width=forms.WIDTH, height=24 * len(keys) + 10)
