"""Charts of the dominance order."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views import forms

MOST_BARS = 60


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
    """Draw a `HasseDiagram.graph` from left to right, each node near the height of those just above
    it.
    """
    nodes = pd.DataFrame.from_dict(dict(graph.nodes(data=True)), orient="index")
    columns = nodes["column"].nunique()
    texts = [
        f"{labels[0]}" + (f" +{len(labels) - 1} alike" if len(labels) > 1 else "")
        for labels in nodes["labels"]
    ]
    nodes["name"] = forms.wrapped(texts, 110 // max(3, columns))
    nodes["focus"] = [focus in labels for labels in nodes.pop("labels")]
    height: dict[int, float] = {}
    for _, members in nodes.groupby("column"):
        pull = {
            node: np.mean([height[above] for above in graph.predecessors(node)] or [0.5])
            for node in members.index
        }
        height |= {
            node: (place + 0.5) / len(pull)
            for place, node in enumerate(sorted(pull, key=pull.__getitem__))
        }
    nodes["height"] = pd.Series(height)
    ends = [
        [
            *nodes.loc[a, ["column", "height"]],
            *nodes.loc[b, ["column", "height"]],
            nodes["focus"][[a, b]].any(),
        ]
        for a, b in graph.edges
    ]
    edges = pd.DataFrame(ends, columns=["column", "height", "to_column", "to_height", "focus"])
    span = [nodes["column"].min() - 0.5, nodes["column"].max() + 0.5]
    channels: dict[str, Any] = {
        "x": alt.X("column:Q", axis=None, scale=alt.Scale(domain=span, nice=False, zero=False)),
        "y": alt.Y("height:Q", axis=None, scale=alt.Scale(domain=[0, 1], reverse=True)),
    }
    lines = alt.Chart(edges).mark_rule(opacity=0.45)
    lines = lines.encode(
        **channels, x2="to_column:Q", y2="to_height:Q", color=forms.highlighted(forms.FAINT)
    )
    base = alt.Chart(
        nodes.assign(lift=nodes["name"].str.count("\n")).reset_index(drop=True)
    ).encode(**channels)
    dots = base.mark_circle(size=90, opacity=1).encode(
        color=forms.highlighted(), tooltip=[alt.Tooltip("name:N")]
    )
    names = base.mark_text(
        dy=alt.ExprRef("-12 - 12 * datum.lift"), lineBreak="\n", lineHeight=12, fontWeight=600
    )
    row = 12 + forms.row_height(list(nodes["name"])).step
    layers = lines + dots + names.encode(text="name:N", color=forms.highlighted(forms.INK))
    return layers.properties(
        width=forms.WIDTH + 100, height=max(160, row * int(nodes["column"].value_counts().max()))
    )
