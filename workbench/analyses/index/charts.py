"""The charts of an index's pillars, profiles and audit."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views import forms
from workbench.views.numbers import decimals

# Dark and light shades take turns, so that neighbours in a bar differ in any colour vision.
PARTS = (
    "#3b5b92",
    "#e8b96a",
    "#4f9d8f",
    "#c9a0c9",
    "#8c5a3c",
    "#a9cbe8",
    "#6b7d2e",
    "#f0a99a",
    "#6a4c93",
    "#c4c9d0",
)


def stacked(parts: pd.DataFrame, title: str, focus: object = None) -> Any:
    """A bar for each object, made of its columns' parts, with their sum at its end."""
    labels, names = forms.wrapped(parts.index), list(parts.columns)
    data = pd.DataFrame(
        {
            "name": np.repeat(labels, len(names)),
            "part": np.tile(names, len(parts)),
            "place": np.tile(np.arange(len(names)), len(parts)),
            "value": parts.to_numpy(float).ravel(),
        }
    )
    totals = pd.DataFrame(
        {
            "name": labels,
            "total": parts.sum(axis=1).to_numpy(),
            "end": parts.clip(lower=0).sum(axis=1).to_numpy(),
            "focus": parts.index == focus,
        }
    )
    y = forms.name_axis(labels)
    bars = (
        alt.Chart(data)
        .mark_bar(height=15, stroke="white", strokeWidth=0.5)
        .encode(
            x=alt.X("value:Q", stack="zero", axis=alt.Axis(title=title, tickCount=6)),
            y=y,
            color=alt.Color(
                "part:N",
                scale=alt.Scale(domain=names, range=list(PARTS)),
                legend=alt.Legend(
                    title=None, orient="top", columns=3, labelLimit=220, symbolStrokeWidth=0
                ),
            ),
            order="place:Q",
            tooltip=[
                alt.Tooltip("name:N", title="Object"),
                alt.Tooltip("part:N", title="Part"),
                alt.Tooltip("value:Q", title="Adds", format=".3~r"),
            ],
        )
    )
    figures = (
        alt.Chart(totals)
        .mark_text(align="left", dx=4)
        .encode(
            x="end:Q",
            y=y,
            text=alt.Text("total:Q", format=f".{decimals(totals['total'])}f"),
            color=forms.highlighted(forms.INK),
        )
    )
    return (bars + figures).properties(width=forms.WIDTH, height=forms.row_height(labels, 21))


def against_peers(nodes: pd.DataFrame) -> Any:
    """For each row's `title`: a band from `low` to `high`, a tick at `median`, a dot at `score`."""
    labels = forms.wrapped(nodes["title"])
    data = nodes[["score", "median", "low", "high"]].assign(name=labels)
    base = alt.Chart(data).encode(
        y=forms.name_axis(labels),
        tooltip=[
            alt.Tooltip("name:N", title="Member"),
            alt.Tooltip("score:Q", title="Score", format=".3~r"),
            alt.Tooltip("median:Q", title="Peers' median", format=".3~r"),
        ],
    )
    axis = alt.Axis(title="Score (more is better)", tickCount=6)
    return alt.layer(
        base.mark_bar(color=forms.FAINT, opacity=0.3, height=14).encode(
            x=alt.X("low:Q", axis=axis), x2="high:Q"
        ),
        base.mark_rule(color=forms.HIGHLIGHT, strokeWidth=2).encode(x="median:Q", x2="score:Q"),
        base.mark_tick(color=forms.INK, thickness=3, size=18, opacity=1).encode(x="median:Q"),
        base.mark_circle(color=forms.HIGHLIGHT, size=100, opacity=1).encode(x="score:Q"),
    ).properties(width=forms.WIDTH, height=forms.row_height(labels))


def correlations(members: pd.DataFrame, limit: float) -> Any:
    """A bar for each member's `correlation` with its `parent`. Those below `limit` stand out."""
    labels = forms.wrapped(members.index, 44)
    values = members["correlation"].to_numpy()
    data = pd.DataFrame(
        {
            "name": labels,
            "value": values,
            "end": values.clip(min=0),
            "text": [
                f"{value:z.2f} with {parent}"
                for value, parent in zip(values, members["parent"], strict=True)
            ],
            "focus": values < limit,
        }
    )
    scale = alt.Scale(domain=[min(0.0, np.floor(values.min() * 5) / 5), 1], nice=False)
    axis = alt.Axis(title="Correlation with its group", tickCount=6)
    base = alt.Chart(data).encode(y=forms.name_axis(labels))
    return alt.layer(
        base.mark_bar(height=14).encode(
            x=alt.X("value:Q", scale=scale, axis=axis),
            color=forms.highlighted(),
        ),
        base.mark_text(align="left", dx=4, color=forms.INK).encode(x="end:Q", text="text:N"),
    ).properties(width=forms.WIDTH, height=forms.row_height(labels))


def cross_correlations(table: pd.DataFrame, own: Sequence[int]) -> Any:
    """A heatmap in which each row's cell in the column `own` is outlined."""
    heatmap = forms.heatmap(table, 1.0)
    cells = heatmap.data.iloc[np.arange(len(table)) * len(table.columns) + np.asarray(own)]
    drawn = heatmap.layer[0].encoding
    outlines = alt.Chart(cells).mark_rect(filled=False, stroke="#20242b", strokeWidth=1.5)
    return heatmap + outlines.encode(x=drawn.x, y=drawn.y)
