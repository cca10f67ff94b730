"""Charts of the leading objects' ranks. `ranks` is objects x rankings, in the order of the consensus."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.charts import common
from workbench.core.comparison import CONSENSUS

_TOOLTIP = [alt.Tooltip(f"{field}:N", title=field.capitalize()) for field in ("name", "ranking", "rank")]


def _long(ranks: pd.DataFrame, labels: list[str], focus: object) -> pd.DataFrame:
    width = len(ranks.columns)
    long = {
        "name": np.repeat(labels, width),
        "focus": np.repeat(ranks.index == focus, width),
        "ranking": np.tile(ranks.columns, len(ranks)),
        "rank": ranks.to_numpy(float).ravel(),
    }
    return pd.DataFrame(long).dropna()


def rank_spread(ranks: pd.DataFrame, spread: pd.DataFrame, focus: object = None) -> Any:
    """For each object a line from its best to its worst rank, with a mark for each ranking."""
    labels, keys = common.wrapped(ranks.index), [key for key in ranks if key != CONSENSUS]
    marks, worst = _long(ranks[keys], labels, focus), float(ranks.max().max())
    rows = spread.astype(float).assign(name=labels, consensus=ranks[CONSENSUS], focus=ranks.index == focus)
    x = alt.X("rank:Q", scale=common.rank_scale(worst), axis=common.rank_axis(worst, "Rank (the bar is the consensus)"))
    y = common.name_axis(labels)
    base = alt.Chart(rows.reset_index(drop=True)).encode(y=y)
    lines = base.mark_rule(strokeWidth=22, strokeCap="round", opacity=0.22).encode(
        x="best:Q", x2="worst:Q", color=common.highlighted(common.FAINT)
    )
    middle = base.mark_tick(thickness=3, size=24, opacity=1).encode(
        x="consensus:Q", color=common.highlighted(common.INK)
    )
    points = (
        alt.Chart(marks)
        .mark_point(filled=True, size=42, opacity=0.9)
        .encode(
            x=x,
            y=y,
            yOffset=alt.YOffset("ranking:N", scale=alt.Scale(domain=keys, paddingOuter=1)),
            color=common.ranking_colour(keys),
            shape=common.ranking_shape(keys),
            tooltip=_TOOLTIP,
        )
    )
    height: Any = {"step": common.row_height(labels, 28).step, "for": "position"}
    return alt.layer(lines, middle, points).properties(width=common.WIDTH, height=height)


def bump_chart(ranks: pd.DataFrame, focus: object = None) -> Any:
    """One line an object, through its rank under each ranking, named at its consensus rank."""
    labels, keys = common.wrapped(ranks.index, 44), [*(key for key in ranks if key != CONSENSUS), CONSENSUS]
    lines_of_text = max(label.count("\n") for label in labels) + 1
    height, worst = max(300, len(labels) * (8 + 14 * lines_of_text)), float(ranks.max().max())
    # A logarithmic scale keeps the leaders apart when one of them ranks far down under some method.
    far = worst > 3 * len(labels)
    bottom = worst * 1.1 if far else worst + 0.5
    forward, back = (np.log, np.exp) if far else (np.asarray, np.asarray)
    gap = (forward(bottom) - forward(0.9)) * 14 * lines_of_text / height
    places = common.apart(forward(ranks[CONSENSUS].to_numpy(float)), gap)
    places = back(places + max(0, forward(1) - places.min()))
    scale = (
        alt.Scale(type="log", domain=[0.9, bottom], reverse=True, nice=False) if far else common.rank_scale(worst, True)
    )
    axis = alt.Axis(title="Rank (logarithmic scale)", format=",d", tickCount=5) if far else common.rank_axis(worst)
    leaders = dict(zip(labels, common.PALETTE[:3] if focus not in ranks.index else (), strict=False))
    colours = {
        label: common.HIGHLIGHT if name == focus else leaders.get(label, common.INK)
        for name, label in zip(ranks.index, labels, strict=True)
    }
    channels = {
        "x": alt.X(
            "ranking:N",
            scale=alt.Scale(domain=keys, padding=0.1),
            axis=alt.Axis(title=None, orient="top", labelAngle=-45 if len(keys) > 8 else 0, labelOverlap=False),
        ),
        "y": alt.Y("rank:Q", scale=scale, axis=axis),
        "color": alt.Color("colour:N", scale=None),
    }
    long = _long(ranks, labels, focus)
    plain = f"datum.colour == '{common.INK}'"
    lines = (
        alt.Chart(long.assign(colour=long["name"].map(colours)))
        .mark_line(interpolate="monotone", point=alt.OverlayMarkDef(size=24))
        .encode(
            **channels,
            detail="name:N",
            strokeWidth=alt.condition(plain, alt.value(1), alt.value(3)),
            opacity=alt.condition(plain, alt.value(0.45), alt.value(1)),
            tooltip=_TOOLTIP,
        )
    )
    ends = pd.DataFrame({"name": labels, "colour": list(colours.values()), "ranking": CONSENSUS, "rank": places})
    names = alt.Chart(ends).mark_text(align="left", dx=10, lineBreak="\n").encode(**channels, text="name:N")
    return (lines + names).properties(width=common.WIDTH - 60, height=height)
