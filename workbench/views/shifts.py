"""Charts that set a few values of each criterion or object side by side."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views import forms

_SHAPES = ("circle", "square", "diamond")


def dots(
    table: pd.DataFrame, title: str, number: str = ".0%", ranges: pd.DataFrame | None = None
) -> Any:
    """For each row, a mark for each of up to three columns, on a band over any `ranges`."""
    labels, series = forms.wrapped(table.index), list(table.columns)
    marks = pd.DataFrame(
        {
            "name": np.repeat(labels, len(series)),
            "series": np.tile(series, len(table)),
            "value": table.to_numpy(float).ravel(),
        }
    )
    ends = (table if ranges is None else ranges).astype(float)
    spans = pd.DataFrame(
        {"name": labels, "low": ends.min(axis=1).array, "high": ends.max(axis=1).array}
    )
    y = forms.name_axis(labels)
    band = alt.Chart(spans).mark_rule(color=forms.FAINT, opacity=0.3, strokeWidth=22)
    legend = alt.Legend(title=None, orient="top", labelLimit=260)
    points = (
        alt.Chart(marks)
        .mark_point(filled=True, size=70, opacity=0.85)
        .encode(
            x=alt.X("value:Q", axis=alt.Axis(title=title, format=number, tickCount=6)),
            y=y,
            yOffset=alt.YOffset("series:N", scale=alt.Scale(domain=series, paddingOuter=1)),
            color=alt.Color(
                "series:N", scale=alt.Scale(domain=series, range=forms.PALETTE), legend=legend
            ),
            shape=alt.Shape(
                "series:N", scale=alt.Scale(domain=series, range=_SHAPES), legend=legend
            ),
            tooltip=[
                alt.Tooltip("name:N", title="Name"),
                alt.Tooltip("series:N", title="Kind"),
                alt.Tooltip("value:Q", title=title, format=".3f"),
            ],
        )
    )
    layers = band.encode(x="low:Q", x2="high:Q", y=y) + points
    height: Any = {"step": forms.row_height(labels, 32).step, "for": "position"}
    return layers.properties(width=forms.WIDTH, height=height)


def moves(ranks: pd.DataFrame, focus: object = None) -> Any:
    """An arrow for each object, from its rank `before` to its rank `after`."""
    labels, worst = forms.wrapped(ranks.index), float(ranks[["before", "after"]].max().max())
    data = ranks[["before", "after"]].astype(float).reset_index(drop=True)
    rose = data["after"] < data["before"]
    data = data.assign(
        name=labels,
        end=data.max(axis=1),
        text=[f"{change:+,.0f}".replace("-", "−") for change in data["before"] - data["after"]],
        shape=np.where(rose, "triangle-left", "triangle-right"),
        colour=np.where(
            ranks.index == focus, forms.HIGHLIGHT, np.where(rose, forms.ACCENT, forms.INK)
        ),
    )
    base = alt.Chart(data).encode(
        y=forms.name_axis(labels),
        color=alt.Color("colour:N", scale=None),
        tooltip=[
            alt.Tooltip(f"{field}:N", title=field.capitalize())
            for field in ("name", "before", "after")
        ],
    )
    x = alt.X("after:Q", scale=forms.rank_scale(worst), axis=forms.rank_axis(worst))
    return alt.layer(
        base.mark_rule(strokeWidth=2).encode(x=x, x2="before:Q"),
        base.mark_point(filled=True, size=110, opacity=1).encode(
            x=x, shape=alt.Shape("shape:N", scale=None)
        ),
        base.mark_text(align="left", dx=10).encode(x="end:Q", text="text:N"),
    ).properties(width=forms.WIDTH, height=forms.row_height(labels))


def rank_paths(ranks: pd.DataFrame, title: str, at: float, focus: object = None) -> Any:
    """Each object's rank across the values of a setting. A dashed line marks the value `at`."""
    labels, steps = forms.wrapped(ranks.index), ranks.columns.to_numpy(float)
    colours = np.where(ranks.index == focus, forms.HIGHLIGHT, np.resize(forms.PALETTE, len(ranks)))
    data = pd.DataFrame(
        {
            "name": np.repeat(labels, len(steps)),
            "colour": np.repeat(colours, len(steps)),
            "x": np.tile(steps, len(ranks)),
            "rank": ranks.to_numpy(float).ravel(),
        }
    )
    line = 15 * (max(label.count("\n") for label in labels) + 1)
    height, worst = max(300, 2 * line * len(labels)), float(data["rank"].max())
    far = worst > 40  # a logarithmic scale then keeps the leaders apart
    forward, back = (np.log, np.exp) if far else (np.asarray, np.asarray)
    top, bottom = forward([1, worst])
    places = forms.apart(
        forward(ranks.iloc[:, -1].to_numpy(float)), (bottom - top + 1) * line / height
    )
    places = back(places + max(0, top - places.min()) - max(0, places.max() - bottom))
    y = alt.Y("rank:Q", scale=forms.rank_scale(worst, True), axis=forms.rank_axis(worst))
    if far:
        y = alt.Y("rank:Q").scale(type="log", domain=[0.9, worst * 1.1], reverse=True, nice=False)
        y = y.axis(title="Rank (logarithmic scale)", format=",d", tickCount=5)
    ends = pd.DataFrame({"name": labels, "colour": colours, "x": steps[-1], "rank": places})
    channels = {
        "x": alt.X(
            "x:Q", title=title, axis=alt.Axis(grid=False, values=steps.tolist(), format="~f")
        ),
        "y": y,
        "color": alt.Color("colour:N", scale=None),
    }
    tooltip = [alt.Tooltip("name:N", title="Object"), alt.Tooltip("rank:Q", title="Rank")]
    return alt.layer(
        alt.Chart(pd.DataFrame({"x": [at]}))
        .mark_rule(color=forms.INK, strokeDash=[4, 4])
        .encode(x="x:Q"),
        alt.Chart(data)
        .mark_line(strokeWidth=2.2)
        .encode(**channels, detail="name:N", tooltip=tooltip),
        alt.Chart(ends)
        .mark_text(align="left", dx=8, lineBreak="\n")
        .encode(**channels, text="name:N"),
    ).properties(width=forms.WIDTH - 80, height=height)
