"""The first page's chart of a consensus."""

from typing import Any

import altair as alt
import pandas as pd

from workbench.views import forms


def rank_ranges(shown: pd.DataFrame, focus: object = None) -> Any:
    """For each `label` a dot at its `rank`, on a band from its `best` to its `worst`."""
    labels = forms.wrapped(shown["label"])
    data = shown[["rank", "best", "worst"]].astype(float).reset_index(drop=True)
    data = data.assign(name=labels, focus=shown.index == focus)
    worst = data["worst"].max()
    x = alt.X("rank:Q", scale=forms.rank_scale(worst), axis=forms.rank_axis(worst))
    base = alt.Chart(data).encode(y=forms.name_axis(labels))
    bands = base.mark_rule(strokeWidth=12, strokeCap="round", opacity=0.35, color=forms.FAINT)
    dots = base.mark_circle(size=110, opacity=1).encode(x=x, color=forms.highlighted())
    layers = alt.layer(bands.encode(x="best:Q", x2="worst:Q"), dots)
    return layers.properties(width=forms.WIDTH, height=forms.row_height(labels, 21))
