"""Charts of rankings against an outcome."""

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


def percent_axis(title: str, **more: Any) -> alt.Axis:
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


def ks_chart(curve: Curve, name: str) -> Any:
    """The cumulative shares of bads and of goods by score, with the widest gap marked."""
    steps, (ks, cutoff) = _drawn_steps(curve), curve.ks()
    lines = pd.concat(
        pd.DataFrame(
            {"score": curve.scores[np.r_[0, steps]], "share": np.r_[0, shares[steps]], "who": who}
        )
        for who, shares in (("Bads", curve.bads), ("Goods", curve.goods))
    )
    score_axis = alt.Axis(title=f"Score under {name}", grid=False, tickCount=8)
    x = alt.X("score:Q", scale=alt.Scale(zero=False, nice=False), axis=score_axis)
    y = alt.Y("share:Q", scale=_SHARE, axis=percent_axis("Share at or below the score"))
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
        # A cut-off such as a p-value of 1e-20 would be printed as 0.
        tiny = 0 < abs(cutoff) < 10.0**-digits
        place = f"{cutoff:.3g}" if tiny else f"{cutoff:,.{digits}f}"
        gap = {
            "score": cutoff,
            "share": low,
            "high": high,
            "text": f"KS {ks:.3f} at {place}",
        }
        marked = alt.Chart(pd.DataFrame([gap]))
        # The curves rise, so there is room below and to the right, or above and to the left.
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
    parts = []
    for name, curve in zip(names, curves.values(), strict=True):
        steps = _drawn_steps(curve)
        shares = {"goods": np.r_[0, curve.goods[steps]], "bads": np.r_[0, curve.bads[steps]]}
        parts.append(pd.DataFrame(shares).assign(name=name))
    data = pd.concat(parts)
    x = alt.X("goods:Q", scale=_SHARE, axis=percent_axis("Share of goods turned away"))
    y = alt.Y("bads:Q", scale=_SHARE, axis=percent_axis("Share of bads turned away"))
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
