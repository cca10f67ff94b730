"""Lines through the periods."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views import forms

HEIGHT = 400
LINE_OF_TEXT = 14  # pixels
MOST_TICKS = 14
FAR = 40  # past this rank, a logarithmic scale keeps the leaders apart
LINES = (*forms.PALETTE, "#b5534f", forms.INK)


def score_lines(scores: pd.DataFrame, named: Sequence[object], title: str, focus: object) -> Any:
    """A line for each row of objects x periods. The `named` ones are coloured and labelled."""
    low, high = np.nanmin(scores), np.nanmax(scores)
    y = alt.Y("y:Q", title=title, scale=alt.Scale(zero=False))
    heights = _spread(_last_values(scores, named), low, high)
    return _lines(scores, heights, y, focus, dots=False)


def bump_chart(ranks: pd.DataFrame, focus: object) -> Any:
    """Each row's rank in each period, with first place at the top."""
    worst = float(np.nanmax(ranks))
    last = _last_values(ranks, list(ranks.index))
    if worst > FAR:
        scale = alt.Scale(type="log", domain=[0.9, worst * 1.1], reverse=True, nice=False)
        ticks = [unit * 10**power for power in range(7) for unit in (1, 2, 5)]
        axis = alt.Axis(title="Rank (logarithmic scale)", values=ticks, format=",d")
        heights = np.exp(_spread(np.log(last), 0, np.log(worst)))
    else:
        scale, axis = forms.rank_scale(worst, reverse=True), forms.rank_axis(worst)
        heights = _spread(last, 1, worst)
    return _lines(ranks, heights, alt.Y("y:Q", scale=scale, axis=axis), focus, dots=True)


def _last_values(table: pd.DataFrame, named: Sequence[object]) -> pd.Series:
    return table.loc[list(named)].ffill(axis=1).iloc[:, -1]


def _spread(values: pd.Series, low: float, high: float) -> pd.Series:
    """Heights at which labels do not overlap, kept between `low` and `high` if they fit."""
    lines = 1 + max(label.count("\n") for label in forms.wrapped(values.index, 30))
    places = forms.apart(values.to_numpy(float), (high - low or 1) * LINE_OF_TEXT * lines / HEIGHT)
    places += max(0, low - places.min()) - max(0, places.max() - high)
    return pd.Series(places, values.index)


def _period_axis(periods: pd.Index) -> tuple[Sequence[Any], alt.X]:
    """Years lie at their distances; other periods are evenly spaced, in their order."""
    every = -(-len(periods) // MOST_TICKS)
    if periods.str.fullmatch(r"\d{1,4}").all():
        years = [int(each) for each in periods]
        axis = alt.Axis(title=None, grid=False, values=years[::every], format="d")
        return years, alt.X("x:Q", axis=axis, scale=alt.Scale(zero=False, nice=False))
    names = list(periods)
    axis = alt.Axis(title=None, values=names[::every], labelAngle=0, labelOverlap=True)
    return names, alt.X("x:N", axis=axis, scale=alt.Scale(type="point", domain=names, padding=0.1))


def _lines(table: pd.DataFrame, heights: pd.Series, y: alt.Y, focus: object, dots: bool) -> Any:
    steps, x = _period_axis(table.columns)
    colours = pd.Series(np.resize(LINES, len(heights)), heights.index)
    colours[colours.index == focus] = forms.HIGHLIGHT
    data = pd.DataFrame(
        {
            "name": np.repeat(table.index.astype("str"), len(steps)),
            "colour": np.repeat(colours.reindex(table.index).to_numpy(), len(steps)),
            "period": np.tile(table.columns, len(table)),
            "x": np.tile(steps, len(table)),
            "y": table.to_numpy(float).ravel(),
        }
    )
    ends = pd.DataFrame(
        {
            "name": forms.wrapped(heights.index, 30),
            "colour": colours.to_numpy(),
            "x": steps[-1],
            "y": heights.to_numpy(),
        }
    )
    tooltip = [
        alt.Tooltip("name:N", title="Object"),
        alt.Tooltip("period:N", title="Period"),
        alt.Tooltip("y:Q", title="Value", format=".4~r"),
    ]
    colour = alt.Color("colour:N", scale=None)
    plain = data["colour"].isna()
    named = alt.Chart(data[~plain]).encode(x=x, y=y, color=colour, tooltip=tooltip)
    layers = [
        named.mark_line(strokeWidth=2.4).encode(detail="name:N"),
        named.mark_circle(size=45 if dots else 14, opacity=1),
        alt.Chart(ends)
        .mark_text(align="left", dx=10, lineBreak="\n", fontWeight=600)
        .encode(x=x, y=y, color=colour, text="name:N"),
    ]
    if plain.any():
        others = alt.Chart(data[plain].drop(columns="colour"))
        faint = others.mark_line(color=forms.FAINT, strokeWidth=0.8, opacity=0.4)
        layers.insert(0, faint.encode(x=x, y=y, detail="name:N", tooltip=tooltip))
    return alt.layer(*layers).properties(width=forms.WIDTH - 80, height=HEIGHT)
