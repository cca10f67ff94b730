"""The critical-difference diagram, and intervals of scores and of ranks."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views import forms

_BAR_STEP = 9  # pixels between the bars of the diagram


def critical_difference(mean_ranks: pd.Series, bars: Sequence[pd.Index], focus: object) -> Any:
    """Demšar's diagram: objects hang from an axis of mean ranks, the better half to the left."""
    ranks, size = mean_ranks.to_numpy(), len(mean_ranks)
    left_end = np.floor(ranks[0])
    right_end = max(np.ceil(ranks[-1]), left_end + 1)
    spans = [mean_ranks.reindex(bar).dropna().to_numpy() for bar in bars]
    spans = [span for span in spans if len(span) > 1]
    members = [(rank, 14 + _BAR_STEP * at) for at, span in enumerate(spans) for rank in span]
    joined = pd.DataFrame(members, columns=["x", "y"], dtype=float)
    labels = forms.wrapped(mean_ranks.index, 24)
    line_height = 8 + 13 * max(label.count("\n") + 1 for label in labels)
    on_left = np.arange(size) < (size + 1) // 2
    depth = np.where(on_left, np.arange(size), np.arange(size)[::-1])
    data = pd.DataFrame(
        {
            "name": labels,
            "figure": [f"{rank:.2f}" for rank in ranks],
            "x": ranks,
            "end": np.where(on_left, left_end, right_end),
            "top": 0,
            "y": 32 + _BAR_STEP * len(spans) + line_height * depth,
            "left": on_left,
            "focus": mean_ranks.index == focus,
        }
    )
    height = int(data["y"].max()) + line_height // 2
    axis = alt.Axis(
        orient="top",
        title="Mean rank (1 is best)",
        grid=False,
        ticks=True,
        tickMinStep=1,
        tickCount=min(10, int(right_end - left_end)),
        format="d",
    )
    scale = alt.Scale(domain=[left_end, right_end], nice=False, zero=False)
    x, end = (alt.X(field, type="quantitative", scale=scale, axis=axis) for field in ("x", "end"))
    y = alt.Y("y:Q", scale=alt.Scale(domain=[height, 0], nice=False), axis=None)
    hung = alt.Chart(data).encode(y=y, color=forms.highlighted(forms.INK))
    layers = [hung.mark_rule().encode(x=x, y2="top:Q"), hung.mark_rule().encode(x=x, x2="end:Q")]
    sides: Any = (("datum.left", "right", -1), ("!datum.left", "left", 1))
    for side, align, outwards in sides:
        half = hung.transform_filter(side).encode(x=end)
        names = half.mark_text(align=align, dx=40 * outwards, lineBreak="\n", fontWeight=600)
        figures = half.mark_text(align=align, dx=5 * outwards, fontSize=11)
        layers += [names.encode(text="name:N"), figures.encode(text="figure:N")]
    ends = pd.DataFrame({"x": [left_end], "end": right_end, "y": 0})
    layers.append(alt.Chart(ends).mark_rule(color=forms.INK).encode(x=x, x2="end:Q", y=y))
    # A bar ends exactly at its objects, each of which has a dot, so it touches no neighbour.
    bar = alt.Chart(joined).encode(x=x, y=y, detail="y:N")
    layers.append(bar.mark_line(strokeWidth=3, color=forms.ACCENT))
    layers.append(bar.mark_circle(size=40, opacity=1, color=forms.ACCENT))
    return alt.layer(*layers).properties(width=forms.WIDTH - 160, height=height + 40)


def error_bars(summary: pd.DataFrame, title: str, focus: object) -> Any:
    """Each score with its interval, and beside it the ranks that the object can have."""
    labels = forms.wrapped(summary.index)
    data = pd.DataFrame(
        {
            "name": labels,
            "score": summary["score"].to_numpy(),
            "from": (summary["score"] - summary["margin"]).to_numpy(),
            "to": (summary["score"] + summary["margin"]).to_numpy(),
            "ranks": _ranks_in_words(summary),
            "focus": summary.index == focus,
        }
    )
    data["edge"] = data["to"].max()
    base = alt.Chart(data).encode(y=forms.name_axis(labels))
    scale, axis = alt.Scale(zero=False, nice=False, padding=8), alt.Axis(title=title, tickCount=7)
    lines = base.mark_rule(strokeWidth=2).encode(
        x=alt.X("from:Q", scale=scale, axis=axis), x2="to:Q", color=forms.highlighted()
    )
    points = base.mark_circle(size=70, opacity=1).encode(
        x="score:Q",
        color=forms.highlighted(),
        tooltip=[alt.Tooltip("name:N", title="Object"), alt.Tooltip("score:Q", format=".4~r")],
    )
    words = base.mark_text(align="left", dx=16, color=forms.INK).encode(x="edge:Q", text="ranks:N")
    return (lines + points + words).properties(
        width=forms.WIDTH - 80, height=forms.row_height(labels)
    )


def rank_intervals(summary: pd.DataFrame, objects: int, focus: object) -> Any:
    labels = forms.wrapped(summary.index)
    data = pd.DataFrame(
        {
            "name": labels,
            "from": summary["low"].to_numpy() - 0.4,
            "to": summary["high"].to_numpy() + 0.4,
            "ranks": _ranks_in_words(summary),
            "focus": summary.index == focus,
        }
    )
    x = alt.X("from:Q", scale=forms.rank_scale(objects), axis=forms.rank_axis(objects))
    spans = alt.Chart(data).mark_bar(height=12, cornerRadius=6)
    return spans.encode(
        x=x,
        x2="to:Q",
        y=forms.name_axis(labels),
        color=forms.highlighted(),
        tooltip=[alt.Tooltip("name:N", title="Object"), alt.Tooltip("ranks:N", title="Can have")],
    ).properties(width=forms.WIDTH, height=forms.row_height(labels))


def matrix(shares: pd.DataFrame, texts: pd.DataFrame) -> Any:
    return forms.cells(shares, texts, forms.diverging(1.0), 0.62)


def _ranks_in_words(summary: pd.DataFrame) -> list[str]:
    return [
        f"rank {low:,}" if low == high else f"rank {low:,} to {high:,}"
        for low, high in zip(summary["low"], summary["high"], strict=True)
    ]
