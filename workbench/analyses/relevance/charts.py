"""Charts of the retro-regression. Tables have a row for each criterion, the strongest first."""

from typing import Any

import altair as alt
import pandas as pd

from workbench.views import forms, shifts


def intervals(table: pd.DataFrame) -> Any:
    """A dot for each `Coefficient`, on a line between `From` and `To`."""
    labels = forms.wrapped(table.index)
    data = table[["Coefficient", "From", "To"]].reset_index(drop=True).assign(name=labels)
    base = alt.Chart(data).encode(y=forms.name_axis(labels))
    axis = alt.Axis(title="Standardised coefficient", tickCount=8)
    lines = base.mark_rule(color=forms.ACCENT, strokeWidth=3, opacity=0.45).encode(
        x=alt.X("From:Q", axis=axis), x2="To:Q"
    )
    figures = [alt.Tooltip(f"{name}:Q", format=".2f") for name in ("Coefficient", "From", "To")]
    dots = base.mark_circle(color=forms.ACCENT, size=80, opacity=1).encode(
        x="Coefficient:Q", tooltip=[alt.Tooltip("name:N", title="Criterion"), *figures]
    )
    zero = alt.Chart(data.head(1)).mark_rule(color=forms.INK).encode(x=alt.datum(0))
    return (lines + zero + dots).properties(width=forms.WIDTH, height=forms.row_height(labels))


def shares(table: pd.DataFrame) -> Any:
    """Each `Share` beside its `Weight`, both as parts of a whole."""
    pairs = {"Stated weight": table["Weight"], "Share of the scores explained": table["Share"]}
    return shifts.dots(pd.DataFrame(pairs), "Part of the whole")


def coefficient_paths(coefficients: pd.DataFrame, setting: str) -> Any:
    """Criteria x the values of a setting."""
    named = coefficients.index[: len(forms.PALETTE)]
    return forms.labelled_paths(
        coefficients, named, forms.PALETTE, setting.capitalize(), "Coefficient"
    )
