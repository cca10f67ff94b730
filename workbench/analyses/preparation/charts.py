"""Charts of gaps and outliers."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views.forms import (
    ACCENT,
    HIGHLIGHT,
    WIDTH,
    name_axis,
    row_height,
    wrapped,
)

LONGEST_HEADING = 42
UNRANKED = "Object not ranked"


def gaps(fates: pd.DataFrame) -> Any:
    """A square for each cell that holds a text, which says what became of that gap."""
    rows = wrapped(fates.index)
    columns = wrapped([_shortened(str(name)) for name in fates.columns], 2 * LONGEST_HEADING)
    data = pd.DataFrame(
        {
            "name": np.repeat(rows, len(columns)),
            "column": np.tile(columns, len(rows)),
            "fate": fates.to_numpy().ravel(),
        }
    )
    data = data[data["fate"] != ""]
    kinds = sorted(data["fate"].unique())
    colours = alt.Scale(domain=kinds, range=[HIGHLIGHT if x == UNRANKED else ACCENT for x in kinds])
    headings = alt.Axis(
        title=None, orient="top", labelAngle=-50, labelLimit=300, labelOverlap=False, grid=True
    )
    return (
        alt.Chart(data)
        .mark_square(size=150, opacity=1)
        .encode(
            x=alt.X("column:N", scale=alt.Scale(domain=columns), axis=headings),
            y=name_axis(rows),
            color=alt.Color(
                "fate:N", scale=colours, legend=alt.Legend(title=None, orient="bottom")
            ),
            tooltip=[
                alt.Tooltip("name:N", title="Object"),
                alt.Tooltip("column:N", title="Criterion"),
            ],
        )
        .properties(width=min(WIDTH, 44 * len(columns) + 40), height=row_height(rows, 18))
    )


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_HEADING else name[: LONGEST_HEADING - 1].rstrip() + "…"


def spreads(points: pd.DataFrame, criteria: Sequence[str]) -> Any:
    """One strip of ticks for each criterion and stage, the stages side by side."""
    labels = wrapped(criteria)
    data = points.assign(
        name=np.array(labels)[points["row"]],
        kind=np.where(points["focus"], "Pulled in", "Other objects"),
    ).drop(columns=["row", "focus"])
    stages = list(points["stage"].unique())
    legend = alt.Legend(title=None, orient="bottom") if points["focus"].any() else None
    colours = alt.Scale(domain=["Pulled in", "Other objects"], range=[HIGHLIGHT, ACCENT])
    ends = alt.Axis(title=None, values=[0, 1], labelExpr="datum.value ? 'Highest' : 'Lowest'")
    return (
        alt.Chart(data.sort_values("kind", kind="stable"))
        .mark_tick(thickness=1.5, size=14, opacity=0.75)
        .encode(
            x=alt.X("place:Q", scale=alt.Scale(domain=[0, 1], padding=6), axis=ends),
            y=name_axis(labels),
            color=alt.Color("kind:N", scale=colours, legend=legend),
            column=alt.Column("stage:N", sort=stages, title=None, spacing=50),
            tooltip=[
                alt.Tooltip("object:N", title="Object"),
                alt.Tooltip("value:Q", title="Value as given", format=".4~g"),
            ],
        )
        .properties(width=(WIDTH - 100) // len(stages), height=row_height(labels))
    )
