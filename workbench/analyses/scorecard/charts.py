"""Charts of coarse classes and of a scorecard's points."""

from typing import Any

import altair as alt
import pandas as pd

from workbench.analyses.outcomes.charts import percent_axis
from workbench.views import forms


def class_bars(table: pd.DataFrame) -> Any:
    """Each class's bad rate against that of all rows. `table` is that of a Classing."""
    overall = table["bads"].sum() / table["count"].sum()
    sizes = [
        f"{share:.0%} of rows" if share >= 0.005 else "under 1% of rows" for share in table["share"]
    ]
    labels = forms.wrapped(table.index, 48)
    data = pd.DataFrame({"name": labels, "rate": table["bad_rate"].to_numpy()})
    data["text"] = [f"{rate:.1%}  ({size})" for rate, size in zip(data["rate"], sizes, strict=True)]
    data["focus"], data["end"] = data["rate"] > overall, data["rate"].max() * 1.02
    scale = alt.Scale(domain=[0, data["rate"].max() * 1.35], nice=False)
    title = f"Bad rate (the line is that of all rows, {overall:.1%})"
    axis = percent_axis(title, grid=False, labelExpr="datum.value > 1 ? '' : datum.label")
    x = alt.X("rate:Q", scale=scale, axis=axis)
    base = alt.Chart(data).encode(y=forms.name_axis(labels))
    layers = [
        base.mark_bar(height=18).encode(x=x, color=forms.highlighted()),
        alt.Chart(pd.DataFrame({"rate": [overall]}))
        .mark_rule(color=forms.INK, strokeDash=[4, 3])
        .encode(x=x),
        base.mark_text(align="left", dx=4, color=forms.INK).encode(x="end:Q", text="text:N"),
    ]
    return alt.layer(*layers).properties(width=forms.WIDTH, height=forms.row_height(labels, 30))


def point_ranges(points: pd.DataFrame) -> Any:
    """For each column a line from its fewest points to its most.

    `points` has column, line and points.
    """
    columns = list(dict.fromkeys(points["column"]))
    labels = forms.wrapped(columns, 60)
    data = points.assign(name=points["column"].map(dict(zip(columns, labels, strict=True))))
    base = alt.Chart(data).encode(y=forms.name_axis(labels))
    axis = alt.Axis(title="Points", tickCount=8)
    spans = base.mark_rule(strokeWidth=8, strokeCap="round", color=forms.FAINT, opacity=0.4).encode(
        x=alt.X("min(points):Q", axis=axis), x2="max(points):Q"
    )
    dots = base.mark_circle(size=70, color=forms.ACCENT, opacity=1).encode(
        x=alt.X("points:Q", axis=axis),
        tooltip=[alt.Tooltip("line:N", title="Class"), alt.Tooltip("points:Q", title="Points")],
    )
    return (spans + dots).properties(width=forms.WIDTH, height=forms.row_height(labels))
