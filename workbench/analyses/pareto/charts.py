"""Charts of the dominance order."""

import json
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.study.criteria import Criterion
from workbench.views import forms

MOST_BARS = 60
MOST_COLUMNS = 6  # of a Hasse diagram that is drawn from left to right
NAMED = 5  # objects in a biplot


def layer_sizes(layer: pd.Series) -> Any:
    width = -(-int(layer.max()) // MOST_BARS)
    sizes = ((layer - 1) // width * width + 1).value_counts().sort_index()
    title = "Layer" if width == 1 else f"Layer ({width} to a bar)"
    return (
        alt.Chart(pd.DataFrame({"layer": sizes.index, "objects": sizes.to_numpy()}))
        .mark_bar(color=forms.ACCENT)
        .encode(
            x=alt.X("layer:O", axis=alt.Axis(title=title, labelAngle=0, labelOverlap=True)),
            y=alt.Y("objects:Q", axis=alt.Axis(title="Objects", tickMinStep=1)),
            tooltip=["layer:O", "objects:Q"],
        )
        .properties(width=forms.WIDTH, height=200)
    )


def hasse(graph: Any, focus: object) -> Any:
    """Draw a `HasseDiagram.graph`: from left to right, or downwards if it is too deep for that."""
    nodes = pd.DataFrame.from_dict(dict(graph.nodes(data=True)), orient="index")
    depth, breadth = nodes["column"].nunique(), int(nodes["column"].value_counts().max())
    downwards = depth > max(breadth, MOST_COLUMNS)
    texts = [
        f"{labels[0]} +{len(labels) - 1} alike" if len(labels) > 1 else labels[0]
        for labels in nodes["labels"]
    ]
    nodes["name"] = forms.wrapped(texts, 110 // max(3, breadth if downwards else depth))
    nodes["focus"] = [focus in labels for labels in nodes.pop("labels")]
    nodes["lift"] = nodes["name"].str.count("\n")
    along = (nodes["column"] - nodes["column"].min() + 0.5) / depth
    across = _beside_their_parents(graph, nodes["column"])
    nodes["x"], nodes["y"] = (across, along) if downwards else (along, across)
    ends = [
        [*nodes.loc[a, ["x", "y"]], *nodes.loc[b, ["x", "y"]], nodes["focus"][[a, b]].any()]
        for a, b in graph.edges
    ]
    channels: dict[str, Any] = {
        "x": alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, 1])),
        "y": alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[0, 1], reverse=True)),
    }
    edges = alt.Chart(pd.DataFrame(ends, columns=["x", "y", "x2", "y2", "focus"]))
    lines = edges.mark_rule(opacity=0.45).encode(
        **channels, x2="x2:Q", y2="y2:Q", color=forms.highlighted(forms.FAINT)
    )
    base = alt.Chart(nodes.reset_index(drop=True)).encode(**channels)
    dots = base.mark_circle(size=90, opacity=1).encode(color=forms.highlighted(), tooltip="name:N")
    names = base.mark_text(
        dy=alt.ExprRef("-12 - 12 * datum.lift"), lineBreak="\n", lineHeight=12, fontWeight=600
    ).encode(text="name:N", color=forms.highlighted(forms.INK))
    row = 12 + forms.row_height(list(nodes["name"])).step
    height = (row + 12) * depth if downwards else row * breadth
    return (lines + dots + names).properties(width=forms.WIDTH + 100, height=max(160, height))


def _beside_their_parents(graph: Any, layers: pd.Series) -> pd.Series:
    """Each node's place in its layer, from 0 to 1, near those of the nodes just above it."""
    places: dict[int, float] = {}
    for _, members in layers.groupby(layers):
        pull = {
            node: np.mean([places[above] for above in graph.predecessors(node)] or [0.5])
            for node in members.index
        }
        for place, node in enumerate(sorted(pull, key=pull.__getitem__)):
            places[node] = (place + 0.5) / len(pull)
    return pd.Series(places)


def trade_off(
    points: pd.DataFrame, axes: Sequence[Criterion], fronts: int, focus: object = None
) -> Any:
    """Objects at their `x` and `y`, with a line through each of the first layers."""
    data = _named(points, focus)
    x = alt.X("x:Q", axis=_axis(axes[0]), scale=alt.Scale(zero=False, padding=20))
    y = alt.Y("y:Q", axis=_axis(axes[1]), scale=alt.Scale(zero=False, padding=20))
    layers = list(range(1, fronts + 1))
    dashes = alt.Scale(domain=layers, range=[[1, 0], [6, 3], [2, 3]])
    lines = alt.Chart(data[data["layer"] <= fronts]).mark_line(color=forms.ACCENT, opacity=0.7)
    lines = lines.encode(x, y, strokeDash=alt.StrokeDash("layer:O", scale=dashes, title="Front"))
    dots = alt.Chart(data).mark_circle(size=60 if len(data) < 200 else 18)
    dots = dots.encode(
        x,
        y,
        color=forms.highlighted(),
        opacity=alt.condition("datum.layer == 1 || datum.focus", alt.value(1), alt.value(0.4)),
        tooltip=[alt.Tooltip("name:N", title="Object"), alt.Tooltip("layer:Q", title="Front")],
    )
    names = _labels(data, (data["layer"] == 1).to_numpy()).encode(x, y)
    return (lines + dots + names).properties(width=forms.WIDTH, height=400)


def biplot(
    objects: pd.DataFrame, criteria: pd.DataFrame, shares: Sequence[float], focus: object = None
) -> Any:
    """Objects as dots, the leader first, and criteria as lines from the centre."""
    data = _named(objects, focus)
    reach = float(objects.abs().max().max())
    scale = alt.Scale(domain=[-1.15 * reach, 1.15 * reach], nice=False)
    x = alt.X("x:Q", title=f"First component ({shares[0]:.0%})", scale=scale)
    y = alt.Y("y:Q", title=f"Second component ({shares[1]:.0%})", scale=scale)
    tips = _named(criteria * reach * 0.9, None)
    tips["label_y"] = tips["y"]
    for side in (tips["x"] < 0, tips["x"] >= 0):
        if side.any():
            tips.loc[side, "label_y"] = forms.apart(tips["y"][side].to_numpy(), reach / 16)
    colour = forms.PALETTE[0]
    arrows = alt.Chart(tips).mark_rule(color=colour, strokeWidth=1.5)
    arrows = arrows.encode(x, y, x2=alt.datum(0), y2=alt.datum(0))
    words = alt.Chart(tips).mark_text(
        color=colour,
        fontWeight=600,
        limit=200,
        align=alt.ExprRef("datum.x < 0 ? 'right' : 'left'"),
        dx=alt.ExprRef("datum.x < 0 ? -4 : 4"),
    )
    dots = alt.Chart(data).mark_circle(size=50 if len(data) < 200 else 16, opacity=0.6)
    dots = dots.encode(
        x, y, color=forms.highlighted(), tooltip=alt.Tooltip("name:N", title="Object")
    )
    names = _labels(data, np.arange(len(data)) < NAMED).encode(x, y)
    layers = dots + arrows + words.encode(x, y="label_y:Q", text="name:N") + names
    return layers.properties(width=480, height=480)


def _named(points: pd.DataFrame, focus: object) -> pd.DataFrame:
    named = points.assign(name=points.index.astype("str"), focus=points.index == focus)
    return named.reset_index(drop=True)


def _labels(data: pd.DataFrame, wanted: np.ndarray) -> Any:
    """The names of the highlighted object and of those `wanted` that cover no earlier name."""
    places = data[["x", "y"]].to_numpy()
    places = places / np.maximum(np.ptp(places, axis=0), 1e-300)
    kept: list[int] = []
    for row in (*np.flatnonzero(data["focus"]), *np.flatnonzero(wanted)):
        if not (np.abs(places[kept] - places[row]) < [0.18, 0.05]).all(axis=1).any():
            kept.append(row)
    names = alt.Chart(data.iloc[kept]).mark_text(dy=-11, limit=160)
    return names.encode(text="name:N", color=forms.highlighted(forms.INK))


def _axis(criterion: Criterion) -> alt.Axis:
    title = criterion.label or criterion.name
    if criterion.unit:
        title += f" ({criterion.unit})"
    if criterion.levels:
        return alt.Axis(
            title=title,
            values=list(range(1, len(criterion.levels) + 1)),
            labelExpr=f"{json.dumps(criterion.levels)}[datum.value - 1]",
        )
    better = {"max": "more", "min": "less", None: "nearer the target"}[criterion.direction]
    return alt.Axis(title=f"{title}: {better} is better", tickCount=8)
