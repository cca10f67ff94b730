"""Charts of two rankings against each other."""

from typing import Any

import altair as alt
import pandas as pd

from workbench.charts import common


def rank_against_rank(disputes: pd.DataFrame, first: str, second: str, focus: object = None) -> Any:
    """`disputes` has the ranks `first` and `second`, the most disputed object first."""
    data = disputes[["first", "second"]].astype(float)
    worst = float(data.max().max())
    data = data.assign(name=data.index.astype("str"), focus=data.index == focus).reset_index(drop=True)
    x = alt.X("first:Q", scale=common.rank_scale(worst), axis=common.rank_axis(worst, f"Rank under {first}"))
    y = alt.Y(
        "second:Q", scale=common.rank_scale(worst, True), axis=common.rank_axis(worst, f"Rank under {second}")
    )
    ends = pd.DataFrame({"first": [1, worst], "second": [1, worst]})
    diagonal = (
        alt.Chart(ends).mark_line(color=common.FAINT, strokeDash=[4, 4], strokeWidth=1).encode(x=x, y=y)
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
        .encode(x=x, y=y, text="name:N", color=common.highlighted(common.INK))
    )
    layers = diagonal + points.encode(x=x, y=y, color=common.highlighted(), tooltip=tooltip) + label
    return layers.properties(width=common.WIDTH, height=420)
