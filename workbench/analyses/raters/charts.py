"""Each rater's scores beside the panel's."""

from typing import Any

import altair as alt
import pandas as pd

from workbench.views import forms


def own_scores(reviews: pd.DataFrame, panel_scores: pd.Series, focus: object) -> Any:
    """A row for each object of `panel_scores`, with a mark of its own shape for each rater."""
    labels = forms.wrapped(panel_scores.index)
    name_of = dict(zip(panel_scores.index, labels, strict=True))
    shown = reviews[reviews["object"].isin(panel_scores.index)]
    dots = pd.DataFrame(
        {
            "name": shown["object"].map(name_of),
            "rater": shown["rater"].astype("str"),
            "score": shown["score"],
        }
    )
    strokes = pd.DataFrame(
        {"name": labels, "score": panel_scores.to_numpy(), "focus": panel_scores.index == focus}
    )
    x = alt.X("score:Q", title="Weighted score", scale=alt.Scale(zero=False))
    y, order = forms.name_axis(labels), list(dots["rater"].unique())
    legend = alt.Legend(title=None, orient="top", columns=6)
    of_raters = alt.Chart(dots).mark_point(size=50, strokeWidth=1.5, opacity=0.9)
    of_panel = alt.Chart(strokes).mark_tick(thickness=3, size=20, opacity=1)
    return alt.layer(
        of_panel.encode(x=x, y=y, color=forms.highlighted(forms.INK)),
        of_raters.encode(
            x=x,
            y=y,
            color=alt.Color(
                "rater:N", scale=alt.Scale(domain=order, range=list(forms.PALETTE)), legend=legend
            ),
            shape=alt.Shape("rater:N", scale=alt.Scale(domain=order), legend=legend),
            tooltip=[
                alt.Tooltip("rater:N", title="Rater"),
                alt.Tooltip("score:Q", title="Score", format=".3~r"),
            ],
        ),
    ).properties(width=forms.WIDTH, height=forms.row_height(labels, 28))
