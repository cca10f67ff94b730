"""The colours, axes and plain charts that all charts share.

They work on a light and on a dark page.
"""

import textwrap
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.core.ranking import CONSENSUS
from workbench.core.registry import CORE_METHODS, list_methods

WIDTH = 620
MOST_LINES = 6
CROWDED = 8  # columns of a heatmap
INK = "#7c8594"  # labels and marks that must show on both backgrounds
FAINT = "#a9b1bd"
ACCENT = "#2f7fc1"
HIGHLIGHT = "#d55e00"
# For objects, criteria and groups. No method has any of these.
PALETTE = ("#8a63d2", "#d6457f", "#1596a3", "#a9803f", "#5f9e3a", "#6a7fdb")
LEADERS = PALETTE[:3]
# Okabe and Ito's palette, then Paul Tol's: both are designed for colour-blind readers.
_FOR_METHODS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#b8a900", "#aa4499", "#44aa99"),
    *("#999933", "#cc6677", "#7766cc", "#117733", "#aa7744", "#88ccee", "#ee8866", "#99ddaa"),
)
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross")


def colour_of(ranking: str) -> str:
    """The colour of a ranking, by its key or its short name: the same in every chart."""
    if ranking.casefold() == CONSENSUS:
        return INK
    return _FOR_METHODS[_number_of(ranking) % len(_FOR_METHODS)]


def _number_of(ranking: str) -> int:
    for number, method in enumerate(list_methods().values()):
        if ranking in (method.key, method.name):
            return number
    # An outside ranking takes none of the colours of the methods that run by default.
    others = len(_FOR_METHODS) - len(CORE_METHODS)
    return len(CORE_METHODS) + zlib.crc32(ranking.encode()) % others


def ranking_colour(keys: Sequence[str], field: str = "ranking") -> alt.Color:
    scale = alt.Scale(domain=list(keys), range=[colour_of(key) for key in keys])
    return alt.Color(
        field, type="nominal", scale=scale, legend=alt.Legend(title=None, orient="top", columns=6)
    )


def ranking_shape(keys: Sequence[str], field: str = "ranking") -> alt.Shape:
    """A second cue beside `ranking_colour`, for readers who cannot tell two colours apart."""
    shapes = [_SHAPES[_number_of(key) % len(_SHAPES)] for key in keys]
    return alt.Shape(
        field, type="nominal", scale=alt.Scale(domain=list(keys), range=shapes), title=None
    )


def wrapped(names: Iterable[object], width: int = 34) -> list[str]:
    """Names broken into a few lines, and still distinct."""
    labels: dict[str, None] = {}
    for name in names:
        parts = (_fill(part, width) for part in str(name).split("\n")[:2])
        label = "\n".join(parts)
        while label in labels:
            label += "\u200b"
        labels[label] = None
    return list(labels)


def _fill(text: str, width: int) -> str:
    """A line may also break after an underscore.

    What is cut is the middle, as long names differ at their ends.
    """
    lines = textwrap.wrap(text.replace("_", "_ "), width + text.count("_") // 2)
    lines = [*lines[:2], lines[2] + "…", *lines[-3:]] if len(lines) > MOST_LINES else lines
    return "\n".join(lines).replace("_ ", "_")


def name_axis(labels: Sequence[str], field: str = "name") -> alt.Y:
    """A vertical axis of `wrapped` labels, in their order.

    Give the chart `height=row_height(labels)`.
    """
    axis = alt.Axis(
        title=None,
        labelExpr="split(datum.value, '\\n')",
        labelOffset=alt.ExprRef("-6 * (length(split(datum.value, '\\n')) - 1)"),
        labelLineHeight=12,
        labelLimit=400,
        labelOverlap=False,
        labelFlush=False,
        maxExtent=400,
        ticks=False,
        domain=False,
        labelPadding=8,
    )
    return alt.Y(field, type="nominal", scale=alt.Scale(domain=list(labels)), axis=axis)


def row_height(labels: Sequence[str], least: int = 24) -> alt.Step:
    return alt.Step(
        max(least, 8 + 12 * max((label.count("\n") + 1 for label in labels), default=1))
    )


def rank_scale(worst: float, reverse: bool = False) -> alt.Scale:
    return alt.Scale(domain=[0.5, worst + 0.5], nice=False, zero=False, reverse=reverse)


def rank_ticks(worst: float) -> list[int]:
    step = next(
        step for power in range(9) for unit in (1, 2, 5) if worst / (step := unit * 10**power) <= 12
    )
    return sorted({1, *range(step, int(worst) + 1, step)} - ({2} if step == 2 else set()))


def rank_axis(worst: float, title: str | None = "Rank", **more: Any) -> alt.Axis:
    return alt.Axis(title=title, values=rank_ticks(worst), format=",d", **more)


def highlighted(otherwise: str = ACCENT) -> Any:
    """A colour that picks out the rows whose `focus` field is true."""
    return alt.condition("datum.focus", alt.value(HIGHLIGHT), alt.value(otherwise))


def apart(positions: np.ndarray, gap: float) -> np.ndarray:
    """Positions for labels, in the same order and `gap` apart, moved as little as can be."""
    from scipy.optimize import isotonic_regression

    order = np.argsort(positions, kind="stable")
    steps = gap * np.arange(len(order))
    placed = np.empty(len(order))
    placed[order] = isotonic_regression(positions[order] - steps).x + steps
    return placed


def bars(values: pd.Series, title: str, focus: object = None, number: str = ".3~r") -> Any:
    """One labelled horizontal bar for each entry, in the given order."""
    labels = wrapped(values.index)
    data = pd.DataFrame(
        {"name": labels, "value": values.to_numpy(float), "focus": values.index == focus}
    )
    data["end"] = data["value"].clip(lower=0)
    base = alt.Chart(data).encode(y=name_axis(labels))
    axis = alt.Axis(title=title, format=number, tickCount=6)
    drawn = base.mark_bar(height=14).encode(x=alt.X("value:Q", axis=axis), color=highlighted())
    figures = base.mark_text(align="left", dx=4, color=INK).encode(
        x="end:Q", text=alt.Text("value:Q", format=number)
    )
    return (drawn + figures).properties(width=WIDTH, height=row_height(labels))


def diverging(limit: float) -> alt.Scale:
    """Blue is positive, orange negative."""
    return alt.Scale(
        domain=[-limit, 0, limit],
        range=["#b35806", "#f4f4f2", "#1b5e9e"],
        interpolate="lab",
        clamp=True,
    )


def heatmap(table: pd.DataFrame, limit: float | None = None) -> Any:
    """A table as coloured cells with their numbers."""
    limit = limit or float(np.nan_to_num(table.abs().max().max()) or 1e-9)
    undefined = "n/a" if len(table.columns) > CROWDED else "undefined"
    texts = table.map(lambda value: undefined if np.isnan(value) else f"{value:z.2f}")
    return cells(table.fillna(0), texts, diverging(limit), 0.62 * limit)


def cells(
    values: pd.DataFrame,
    texts: pd.DataFrame,
    scale: alt.Scale,
    dark: float,
    title: str | None = None,
) -> Any:
    """Coloured cells with their texts, in white where the value's size exceeds `dark`."""
    rows, names = wrapped(values.index), [str(name) for name in values.columns]
    crowded = len(names) > CROWDED
    turned = crowded and max(map(len, names)) > 5
    columns = (
        wrapped([name.replace("\n", ", ") for name in names], 200) if turned else wrapped(names, 13)
    )
    data = pd.DataFrame(
        {
            "name": np.repeat(rows, len(columns)),
            "column": np.tile(columns, len(rows)),
            "value": values.to_numpy(float).ravel(),
            "text": texts.to_numpy(str).ravel(),
        }
    )
    axis = alt.Axis(
        title=None if turned else title,
        orient="top",
        ticks=False,
        domain=False,
        labelAngle=-50 if turned else 0,
        labelExpr="split(datum.value, '\\n')",
        labelPadding=4 + 13 * max(label.count("\n") for label in columns),
        labelOverlap=False,
        labelFlush=False,
        labelLimit=300,
    )
    base = alt.Chart(data).encode(x=alt.X("column:N", sort=columns, axis=axis), y=name_axis(rows))
    coloured = base.mark_rect(stroke="white", strokeWidth=1).encode(
        color=alt.Color("value:Q", scale=scale, legend=None),
        tooltip=[
            alt.Tooltip("name:N", title="Row"),
            alt.Tooltip("column:N"),
            alt.Tooltip("text:N", title="Value"),
        ],
    )
    ink = alt.condition(f"abs(datum.value) > {dark}", alt.value("white"), alt.value("#20242b"))
    figures = base.mark_text(fontSize=10 if crowded else 12).encode(text="text:N", color=ink)
    return (coloured + figures).properties(width=WIDTH, height=row_height(rows, 26))


def labelled_paths(
    table: pd.DataFrame, named: Sequence[object], colours: Sequence[str], x: str, y: str
) -> Any:
    """One line for each row across the columns. The `named` rows get a colour and a label."""
    numeric = pd.api.types.is_numeric_dtype(table.columns)
    steps = table.columns.to_numpy(float) if numeric else np.arange(1.0, len(table.columns) + 1)
    colour = dict(zip(named, colours, strict=False))
    data = pd.DataFrame(
        {
            "name": np.repeat(table.index.astype("str"), len(steps)),
            "colour": np.repeat([colour.get(name, FAINT) for name in table.index], len(steps)),
            "x": np.tile(steps, len(table)),
            "y": table.to_numpy(float).ravel(),
        }
    )
    labels = wrapped(colour, 30)
    lines_of_text = max(label.count("\n") for label in labels) + 1
    gap = (np.ptp(data["y"].dropna()) or 1) * 15 * lines_of_text / 380
    paths = table.loc[list(colour)].to_numpy(float)
    # Lines that end level keep the order in which they arrive, and else the first is on top.
    rising = np.lexsort([-np.arange(len(paths)), *paths.round(9).T])
    heights = np.empty(len(paths))
    heights[rising] = apart(paths[rising, -1].round(9), gap)
    ends = pd.DataFrame(
        {"name": labels, "colour": list(colour.values()), "x": steps[-1], "y": heights}
    )
    channels: dict[str, Any] = {
        "x": alt.X(
            "x:Q",
            title=x,
            scale=alt.Scale(zero=False, nice=False),
            axis=alt.Axis(grid=False, tickCount=8),
        ),
        "y": alt.Y("y:Q", title=y, scale=alt.Scale(zero=False)),
        "color": alt.Color("colour:N", scale=None),
    }
    plain = f"datum.colour == '{FAINT}'"
    lines = (
        alt.Chart(data)
        .mark_line()
        .encode(
            **channels,
            detail="name:N",
            strokeWidth=alt.condition(plain, alt.value(1), alt.value(2.5)),
            opacity=alt.condition(plain, alt.value(0.5), alt.value(1)),
            tooltip=[
                alt.Tooltip("name:N", title="Name"),
                alt.Tooltip("y:Q", title="Value", format=".3f"),
            ],
        )
    )
    names = (
        alt.Chart(ends)
        .mark_text(align="left", dx=8, lineBreak="\n", fontWeight=600)
        .encode(**channels, text="name:N")
    )
    return (lines + names).properties(width=WIDTH - 80, height=400)
