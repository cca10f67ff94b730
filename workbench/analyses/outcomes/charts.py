"""Charts of rankings against an outcome, of coarse classes and of a scorecard's points."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.analyses.outcomes.separation import Curve
from workbench.views import forms

DRAWN_STEPS = 300
_SHARE = alt.Scale(domain=[0, 1])
_DASHES = ([1, 0], [7, 3], [2, 2])


def _drawn_steps(curve: Curve) -> np.ndarray:
    """Enough of a curve's steps to draw it, the widest gap among them."""
    even = np.searchsorted(curve.weight, np.linspace(0, curve.weight[-1], DRAWN_STEPS))
    return np.unique(np.r_[even, (even - 1).clip(0), np.abs(curve.bads - curve.goods).argmax()])


def _percent(title: str, **more: Any) -> alt.Axis:
    return alt.Axis(title=title, format=".1~%", tickCount=5, **more)


def intervals(table: pd.DataFrame, title: str) -> Any:
    """A dot and a 95% interval for each ranking.

    `table` has the columns value, low, high and key.
    """
    labels = forms.wrapped(table.index)
    data = table.reset_index(drop=True).assign(
        name=labels, colour=table["key"].map(forms.colour_of).array
    )
    data["end"] = data["high"].fillna(data["value"])
    base = alt.Chart(data).encode(y=forms.name_axis(labels))
    colour = alt.Color("colour:N", scale=None)
    x = alt.X(
        "value:Q", axis=alt.Axis(title=f"{title}, with its 95% interval (0 is chance)", tickCount=8)
    )
    layers = [
        alt.Chart(pd.DataFrame({"value": [0]})).mark_rule(color=forms.INK).encode(x=x),
        base.mark_rule(strokeWidth=3, opacity=0.55).encode(x="low:Q", x2="high:Q", color=colour),
        base.mark_circle(size=110, opacity=1).encode(x=x, color=colour),
        base.mark_text(align="left", dx=9, color=forms.INK).encode(
            x="end:Q", text=alt.Text("value:Q", format=".3f")
        ),
    ]
    return alt.layer(*layers).properties(width=forms.WIDTH, height=forms.row_height(labels, 26))


def ks_chart(curve: Curve, key: str) -> Any:
    """The cumulative shares of bads and of goods by score, with the widest gap marked."""
    steps, (ks, cutoff) = _drawn_steps(curve), curve.ks()
    lines = pd.concat(
        pd.DataFrame(
            {"score": curve.scores[np.r_[0, steps]], "share": np.r_[0, shares[steps]], "who": who}
        )
        for who, shares in (("Bads", curve.bads), ("Goods", curve.goods))
    )
    score_axis = alt.Axis(title=f"Score under {key}", grid=False, tickCount=8)
    x = alt.X("score:Q", scale=alt.Scale(zero=False, nice=False), axis=score_axis)
    y = alt.Y("share:Q", scale=_SHARE, axis=_percent("Share at or below the score"))
    colours = alt.Scale(domain=["Bads", "Goods"], range=[forms.HIGHLIGHT, forms.ACCENT])
    chart = (
        alt.Chart(lines.reset_index(names="step"))
        .mark_line(interpolate="step-after", strokeWidth=2.5)
        .encode(
            x=x,
            y=y,
            order="step:Q",
            color=alt.Color("who:N", scale=colours, legend=alt.Legend(title=None, orient="top")),
        )
    )
    if ks:
        at = np.searchsorted(curve.scores, cutoff)
        low, high = sorted((curve.bads[at], curve.goods[at]))
        digits = int(np.clip(3 - np.log10(np.ptp(curve.scores)), 0, 12))
        gap = {
            "score": cutoff,
            "share": low,
            "high": high,
            "text": f"KS {ks:.3f} at {cutoff:,.{digits}f}",
        }
        marked = alt.Chart(pd.DataFrame([gap]))
        # The curves rise to the right, so there is room below and to the right, or above and to the
        # left.
        early = cutoff < (curve.scores[0] + curve.scores[-1]) / 2
        label = marked.mark_text(
            align="left" if early else "right",
            dx=8 if early else -8,
            dy=12 if early else -10,
            color=forms.INK,
            fontWeight=600,
            fontSize=13,
        )
        chart += marked.mark_rule(color=forms.INK, strokeWidth=3).encode(x=x, y=y, y2="high:Q")
        chart += label.encode(x=x, y=y if early else "high:Q", text="text:N")
    return chart.properties(width=forms.WIDTH, height=340)


def roc_curves(curves: Mapping[str, Curve], names: Sequence[str]) -> Any:
    data = pd.concat(
        pd.DataFrame(
            {
                "goods": np.r_[0, curve.goods[steps]],
                "bads": np.r_[0, curve.bads[steps]],
                "name": name,
            }
        )
        for name, curve in zip(names, curves.values(), strict=True)
        for steps in [_drawn_steps(curve)]
    )
    x = alt.X("goods:Q", scale=_SHARE, axis=_percent("Share of goods turned away"))
    y = alt.Y("bads:Q", scale=_SHARE, axis=_percent("Share of bads turned away"))
    legend = alt.Legend(
        title="Ranking and AUC", labelLimit=240, symbolType="stroke", symbolSize=400
    )
    colours = alt.Scale(domain=list(names), range=[forms.colour_of(key) for key in curves])
    dashes = alt.Scale(
        domain=list(names), range=[_DASHES[place % len(_DASHES)] for place in range(len(names))]
    )
    lines = (
        alt.Chart(data.reset_index(names="step"))
        .mark_line(strokeWidth=2)
        .encode(
            x=x,
            y=y,
            order="step:Q",
            color=alt.Color("name:N", scale=colours, legend=legend),
            strokeDash=alt.StrokeDash("name:N", scale=dashes, legend=legend),
            tooltip=[alt.Tooltip("name:N", title="Ranking")],
        )
    )
    chance = alt.Chart(pd.DataFrame({"goods": [0, 1], "bads": [0, 1]}))
    diagonal = chance.mark_line(color=forms.FAINT, strokeWidth=1).encode(x=x, y=y)
    return (diagonal + lines).properties(width=forms.WIDTH - 120, height=460)


def decile_bars(values: pd.Series, title: str, number: str) -> Any:
    data = pd.DataFrame({"decile": values.index, "value": values.to_numpy()})
    base = alt.Chart(data.assign(top=data["value"].clip(lower=0))).encode(
        x=alt.X(
            "decile:O", axis=alt.Axis(title="Tenth of the ranking (1 is the top)", labelAngle=0)
        )
    )
    y = alt.Y("value:Q", axis=alt.Axis(title=title, format=number, tickCount=5))
    figures = base.mark_text(dy=-8, color=forms.INK).encode(
        y="top:Q", text=alt.Text("value:Q", format=number)
    )
    return (base.mark_bar(color=forms.ACCENT).encode(y=y) + figures).properties(
        width=forms.WIDTH, height=260
    )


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
    axis = _percent(title, grid=False, labelExpr="datum.value > 1 ? '' : datum.label")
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
