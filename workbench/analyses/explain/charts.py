"""Charts that explain one object's rank, or two."""

from typing import Any

import altair as alt
import pandas as pd

from workbench.views import forms


def _two_sided(
    values: pd.Series, texts: list[str], sides: list[str], middle: float, x: alt.X
) -> Any:
    """Bars out from `middle`, each with its text across the line.

    `sides` names the right, then the left.
    """
    labels = forms.wrapped(values.index)
    rows = pd.DataFrame(
        {"name": labels, "value": values.to_numpy(float), "text": texts, "middle": middle}
    )
    rows["side"] = [sides[int(value < middle)] for value in rows["value"]]
    colour = alt.Color(
        "side:N",
        scale=alt.Scale(domain=sides, range=[forms.ACCENT, forms.HIGHLIGHT]),
        legend=alt.Legend(
            title=None,
            orient="top",
            columns=2 if max(map(len, sides)) < 36 else 1,
            labelLimit=520,
            values=sides[::-1],
        ),
    )
    base = alt.Chart(rows).encode(y=forms.name_axis(labels))
    right = f"datum.value >= {middle}"
    words = base.mark_text(
        align=alt.ExprRef(f"{right} ? 'right' : 'left'"),
        dx=alt.ExprRef(f"{right} ? -7 : 7"),
        color=forms.INK,
        limit=260,
    )
    return alt.layer(
        base.mark_bar(height=15).encode(x=x, x2="middle:Q", color=colour),
        base.mark_tick(color=forms.INK, size=24, opacity=1).encode(x="middle:Q"),
        words.encode(x="middle:Q", text="text:N"),
    ).properties(width=forms.WIDTH, height=forms.row_height(labels, 26))


def standings(criteria: pd.DataFrame) -> Any:
    axis = alt.Axis(
        title="Share of the other objects that it beats", format="%", values=[0, 0.25, 0.5, 0.75, 1]
    )
    x = alt.X("value:Q", scale=alt.Scale(domain=[0, 1]), axis=axis)
    return _two_sided(
        criteria["standing"],
        list(criteria["value"]),
        ["Better than most", "Worse than most"],
        0.5,
        x,
    )


def contributions(terms: pd.Series, names: tuple[str, str]) -> Any:
    """What each criterion adds to the first object's lead over the second."""
    reach = float(terms.abs().max()) or 1.0
    axis = alt.Axis(title="Difference in score", format="~r", tickCount=7)
    x = alt.X("value:Q", scale=alt.Scale(domain=[-reach, reach], nice=True), axis=axis)
    texts = [f"{term:+.3g}" if term else "0" for term in terms]
    return _two_sided(terms, texts, [f"Favours {name}" for name in names], 0.0, x)
