"""Charts for the shared shapes of a method's details."""

from typing import Any

import altair as alt
import pandas as pd

from workbench.views import forms


def variant_paths(scores: pd.DataFrame, setting: str, focus: object = None) -> Any:
    """Objects x the values of a setting, leading object first."""
    named, colours = (
        ([focus], [forms.HIGHLIGHT]) if focus in scores.index else (scores.index[:5], forms.PALETTE)
    )
    return forms.labelled_paths(scores, named, colours, setting.capitalize(), "Score")


def scatter(points: pd.DataFrame, focus: object = None) -> Any:
    """Objects x two measures, leading object first."""
    across, up = map(str, points.columns)
    data = points.set_axis(["x", "y"], axis=1).assign(
        name=points.index.astype("str"), focus=points.index == focus
    )
    data = data.reset_index(drop=True)
    channels: dict[str, Any] = {
        "x": alt.X("x:Q", title=across, scale=alt.Scale(zero=False)),
        "y": alt.Y("y:Q", title=up, scale=alt.Scale(zero=False)),
    }
    dots = alt.Chart(data).mark_circle(size=60 if len(data) < 200 else 18, opacity=0.7)
    dots = dots.encode(
        **channels, color=forms.highlighted(), tooltip=[alt.Tooltip("name:N", title="Object")]
    )
    named = data[data["focus"]] if data["focus"].any() else data.head(1)
    label = alt.Chart(named).mark_text(dy=-12, fontWeight=600)
    label = label.encode(**channels, text="name:N", color=forms.highlighted(forms.INK))
    return (dots + label).properties(width=forms.WIDTH, height=360)
