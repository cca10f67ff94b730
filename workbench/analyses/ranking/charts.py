"""Charts of the leading objects.

`ranks` is objects x rankings by name, in the order of its last column, the main ranking.

The first two are redrawn at every move of a weight, and building an Altair chart takes longer than
ranking does. So each is built once as a template, and then only filled with data.
"""

from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views import forms

Spec = dict[str, Any]
_TOOLTIP = [
    alt.Tooltip(f"{field}:N", title=field.capitalize()) for field in ("name", "ranking", "rank")
]


def rank_spread(ranks: pd.DataFrame, spread: pd.DataFrame, focus: object = None) -> Spec:
    """For each object a band from its best to its worst rank, with a mark for each ranking."""
    labels, methods = forms.wrapped(ranks.index), ranks.iloc[:, :-1]
    rows = spread.astype(float).assign(
        name=labels, consensus=ranks.iloc[:, -1], focus=ranks.index == focus
    )
    worst = np.nanmax(ranks)
    template = _spread_template(tuple(methods), forms.row_height(labels, 28).step)
    scales = {"names": labels, "ends": [0.5, worst + 0.5], "ticks": forms.rank_ticks(worst)}
    data = {"rows": rows.to_dict("records"), "marks": _marks(methods, labels)}
    return _filled(template, data, scales)


def bump_chart(ranks: pd.DataFrame, focus: object = None) -> Spec:
    """One line an object, through its rank under each ranking, named at its main rank."""
    labels, main = forms.wrapped(ranks.index, 44), ranks.iloc[:, -1]
    line = 14 * (max(label.count("\n") for label in labels) + 1)
    height, worst = max(300, len(labels) * (8 + line)), np.nanmax(ranks)
    # A logarithmic scale keeps the leaders apart when one of them ranks far down under some method.
    far = bool(worst > 3 * len(labels))
    ends = [0.9, worst * 1.1] if far else [0.5, worst + 0.5]
    forward, back = (np.log, np.exp) if far else (np.asarray, np.asarray)
    places = forms.apart(forward(main.to_numpy()), np.ptp(forward(ends)) * line / height)
    places = back(places + max(0, forward(1) - places.min()))
    if focus in ranks.index:
        coloured = {labels[ranks.index.get_loc(focus)]: forms.HIGHLIGHT}
    else:
        coloured = dict(zip(labels, forms.LEADERS, strict=False))
    marks = [
        mark | {"colour": coloured.get(mark["name"], forms.INK)} for mark in _marks(ranks, labels)
    ]
    names = [
        {
            "name": f"{rank:,.0f}. {label}",
            "colour": coloured.get(label, forms.INK),
            "ranking": main.name,
            "rank": place,
        }
        for label, rank, place in zip(labels, main, places.tolist(), strict=True)
    ]
    rounds = [step * 10**power for power in range(8) for step in (1, 3)]
    ticks = [each for each in rounds if each <= worst] if far else forms.rank_ticks(worst)
    template = _bump_template(tuple(ranks), far, height)
    return _filled(template, {"marks": marks, "labels": names}, {"ends": ends, "ticks": ticks})


def parallel(scaled: pd.DataFrame, focus: object = None) -> Any:
    """Parallel coordinates: one line an object, across criteria that are scaled from 0 to 1."""
    objects, criteria = forms.wrapped(scaled.index, 200), forms.wrapped(scaled.columns, 14)
    colours = [
        forms.HIGHLIGHT if name == focus else colour
        for name, colour in zip(scaled.index, forms.PALETTE, strict=False)
    ]
    data = pd.DataFrame(
        {
            "name": np.repeat(objects, len(criteria)),
            "criterion": np.tile(criteria, len(objects)),
            "value": scaled.to_numpy().ravel(),
        }
    )
    across = alt.Axis(
        title=None,
        grid=True,
        labelAngle=0 if len(criteria) <= 7 else -40,
        labelExpr="split(datum.value, '\\n')",
        labelOverlap=False,
        labelFlush=False,
    )
    up = alt.Axis(title=None, values=[0, 1], labelExpr="datum.value ? 'best' : 'worst'")
    legend = alt.Legend(title=None, orient="top", columns=3, labelLimit=200)
    return (
        alt.Chart(data)
        .mark_line(point=True, strokeWidth=2)
        .encode(
            x=alt.X("criterion:N", scale=alt.Scale(domain=criteria, padding=0.3), axis=across),
            y=alt.Y("value:Q", scale=alt.Scale(domain=[-0.04, 1.04], nice=False), axis=up),
            color=alt.Color(
                "name:N", scale=alt.Scale(domain=objects, range=colours), legend=legend
            ),
            tooltip=[
                alt.Tooltip("name:N", title="Object"),
                alt.Tooltip("criterion:N", title="Criterion"),
                alt.Tooltip("value:Q", title="Scaled value", format=".2f"),
            ],
        )
        .properties(width=forms.WIDTH, height=300)
    )


def _marks(ranks: pd.DataFrame, labels: list[str]) -> list[dict[str, Any]]:
    return [
        {"name": label, "ranking": key, "rank": rank}
        for label, row in zip(labels, ranks.to_numpy().tolist(), strict=True)
        for key, rank in zip(ranks.columns, row, strict=True)
        if not np.isnan(rank)
    ]


def _filled(template: Spec, datasets: Spec, params: Spec) -> Spec:
    values = [{"name": name, "value": np.asarray(value).tolist()} for name, value in params.items()]
    return template | {"datasets": datasets, "params": values}


def _rank_axis(title: str) -> alt.Axis:
    return alt.Axis(title=title, values=alt.ExprRef("ticks"), format=",d")


@lru_cache(32)
def _spread_template(keys: tuple[str, ...], step: int) -> Spec:
    scale = alt.Scale(domain=alt.ExprRef("ends"), nice=False, zero=False)
    x = alt.X("rank:Q", scale=scale, axis=_rank_axis("Rank (the upright bar is the consensus)"))
    y = forms.name_axis([]).scale(domain=alt.ExprRef("names"))
    base = alt.Chart(alt.NamedData("rows")).encode(y=y)
    bands = base.mark_rule(strokeWidth=22, strokeCap="round", opacity=0.22).encode(
        x="best:Q", x2="worst:Q", color=forms.highlighted(forms.FAINT)
    )
    middle = base.mark_tick(thickness=3, size=24, opacity=1).encode(
        x="consensus:Q", color=forms.highlighted(forms.INK)
    )
    marks = (
        alt.Chart(alt.NamedData("marks"))
        .mark_point(filled=True, size=42, opacity=0.9)
        .encode(
            x=x,
            y=y,
            yOffset=alt.YOffset("ranking:N", scale=alt.Scale(domain=keys, paddingOuter=1)),
            color=forms.ranking_colour(keys),
            shape=forms.ranking_shape(keys),
            tooltip=_TOOLTIP,
        )
    )
    height: Any = {"step": step, "for": "position"}
    return (
        alt.layer(bands, middle, marks)
        .properties(width=forms.WIDTH, height=height)
        .to_dict(validate=False)
    )


@lru_cache(32)
def _bump_template(keys: tuple[str, ...], far: bool, height: int) -> Spec:
    scale = alt.Scale(
        type="log" if far else "linear", domain=alt.ExprRef("ends"), reverse=True, nice=False
    )
    across = alt.Axis(
        title=None, orient="top", labelAngle=-45 if len(keys) > 8 else 0, labelOverlap=False
    )
    channels: Any = {
        "x": alt.X("ranking:N", scale=alt.Scale(domain=keys, padding=0.1), axis=across),
        "y": alt.Y(
            "rank:Q", scale=scale, axis=_rank_axis("Rank (logarithmic scale)" if far else "Rank")
        ),
        "color": alt.Color("colour:N", scale=None),
    }
    plain = f"datum.colour == '{forms.INK}'"
    lines = (
        alt.Chart(alt.NamedData("marks"))
        .mark_line(interpolate="monotone", point=alt.OverlayMarkDef(size=24))
        .encode(
            **channels,
            detail="name:N",
            strokeWidth=alt.condition(plain, alt.value(1), alt.value(3)),
            opacity=alt.condition(plain, alt.value(0.45), alt.value(1)),
            tooltip=_TOOLTIP,
        )
    )
    names = alt.Chart(alt.NamedData("labels")).mark_text(align="left", dx=10, lineBreak="\n")
    layers = alt.layer(lines, names.encode(**channels, text="name:N"))
    return layers.properties(width=forms.WIDTH - 60, height=height).to_dict(validate=False)
