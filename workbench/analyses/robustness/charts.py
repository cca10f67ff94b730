"""Charts of how far ranks move."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from workbench.views import forms

_SHARE = alt.Scale(domain=[0, 1], nice=False)


def rank_intervals(summary: pd.DataFrame, focus: object = None) -> Any:
    """For each object its 90% interval, its median and present rank, and any tier."""
    labels = forms.wrapped(summary.index)
    rows = summary[["rank", "median", "low", "high"]].astype(float).reset_index(drop=True)
    rows = rows.assign(name=labels, focus=summary.index == focus)
    worst = float(rows[["rank", "high"]].max().max())
    scale, axis = forms.rank_scale(worst), forms.rank_axis(worst, "Rank")
    if worst > 10 * len(rows):  # keeps the leaders apart
        scale = alt.Scale(type="log", domain=[0.9, worst * 1.1], nice=False)
        ticks = [
            unit * 10**power for power in range(8) for unit in (1, 3) if unit * 10**power <= worst
        ]
        axis = alt.Axis(title="Rank (logarithmic scale)", format=",d", values=ticks)
    tooltip = [alt.Tooltip(f"{field}:N") for field in ("name", "rank", "median", "low", "high")]
    base = alt.Chart(rows).encode(y=forms.name_axis(labels), tooltip=tooltip)
    layers = [
        base.mark_rule(strokeWidth=11, strokeCap="round", opacity=0.35).encode(
            x=alt.X("low:Q", scale=scale, axis=axis), x2="high:Q", color=forms.highlighted()
        ),
        base.mark_tick(thickness=2, size=19, color=forms.INK, opacity=1).encode(x="rank:Q"),
        base.mark_circle(size=70, opacity=1).encode(x="median:Q", color=forms.highlighted()),
    ]
    if "tier" in summary:
        tiers = summary["tier"].to_numpy(int)
        starts = alt.Chart(
            rows.assign(text=[f"Tier {tier}" for tier in tiers])[np.diff(tiers, prepend=0) != 0]
        )
        starts = starts.encode(y=forms.name_axis(labels))
        above = -forms.row_height(labels).step / 2
        layers += [
            starts.mark_rule(yOffset=above, color=forms.INK, strokeDash=[3, 3]),
            starts.mark_text(align="left", dx=8, color=forms.INK, fontWeight=600).encode(
                x=alt.value("width"), text="text:N"
            ),
        ]
    return alt.layer(*layers).properties(width=forms.WIDTH, height=forms.row_height(labels))


def acceptability(chances: pd.DataFrame) -> Any:
    """Objects by ranks, as percentages."""
    texts = chances.map(lambda chance: f"{min(100 * chance, 100 if chance > 1 - 1e-9 else 99):.0f}")
    scale = alt.Scale(type="sqrt", domain=[0, 1], range=["#f4f4f2", "#1b5e9e"], interpolate="lab")
    return forms.cells(chances, texts.mask(texts == "0", ""), scale, 0.4, "Rank")


def source_effects(effects: pd.DataFrame) -> Any:
    """For each source its first-order and its total effect, with their error."""
    labels = forms.wrapped(effects.index)
    kinds = {"total": "In all (total effect)", "first": "Alone (first-order effect)"}
    rows = pd.concat(
        pd.DataFrame(
            {
                "name": labels,
                "kind": words,
                "share": effects[kind].to_numpy(),
                "low": (effects[kind] - effects[f"{kind}_error"]).clip(lower=0).to_numpy(),
                "high": (effects[kind] + effects[f"{kind}_error"]).clip(upper=1).to_numpy(),
            }
        )
        for kind, words in kinds.items()
    )
    order = list(kinds.values())[::-1]
    colour = alt.Color(
        "kind:N",
        scale=alt.Scale(domain=order, range=[forms.ACCENT, forms.FAINT]),
        legend=alt.Legend(title=None, orient="top"),
    )
    axis = alt.Axis(title="Share of the variance of the ranks", format="%", tickCount=10)
    base = alt.Chart(rows).encode(
        y=forms.name_axis(labels), yOffset=alt.YOffset("kind:N", sort=order)
    )
    return alt.layer(
        base.mark_bar(height=11).encode(x=alt.X("share:Q", scale=_SHARE, axis=axis), color=colour),
        base.mark_rule(color=forms.INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q"),
    ).properties(width=forms.WIDTH, height=36 * len(labels))


def ranks_without(ranks: pd.DataFrame, present: pd.Series, focus: object = None) -> Any:
    """Objects by criteria left out: the rank, coloured by how far it has risen or fallen."""
    table = pd.concat([present.rename("(none)"), ranks], axis=1).astype(float)
    gains = -np.log2((table + 2).div(present + 2, axis=0))
    gains = gains.rename(index=lambda label: f"◆ {label}" if label == focus else label)
    texts = table.map("{:,.0f}".format, na_action="ignore").fillna("")
    return forms.cells(gains, texts, forms.diverging(2), 1.3, "Criterion left out")


def weight_ranges(ranges: pd.DataFrame) -> Any:
    """For each criterion a bar over the shares that keep the result, and the present share."""
    labels = forms.wrapped(ranges.index)
    rows = ranges[["share", "low", "high"]].reset_index(drop=True).assign(name=labels)
    rows["text"] = [
        f"{low:.1%} to {high:.1%}" for low, high in zip(rows["low"], rows["high"], strict=True)
    ]
    base = alt.Chart(rows).encode(y=forms.name_axis(labels))
    x = alt.X(
        "low:Q", scale=_SHARE, axis=alt.Axis(title="Share of the weight", format="%", tickCount=10)
    )
    return alt.layer(
        base.mark_bar(height=14, color=forms.ACCENT, opacity=0.5).encode(x=x, x2="high:Q"),
        base.mark_tick(thickness=3, size=20, color=forms.INK, opacity=1).encode(x="share:Q"),
        base.mark_text(align="left", dx=10, color=forms.INK).encode(
            x=alt.value("width"), text="text:N"
        ),
    ).properties(width=forms.WIDTH - 80, height=forms.row_height(labels, 28))


def rank_paths(
    ranks: pd.DataFrame, named: pd.Index, kept: pd.Series, depth: int, focus: object = None
) -> Any:
    """Objects by shares of one weight, down to rank `depth`.

    `kept` has the present share, low and high.
    """
    labels = dict(zip(ranks.index, forms.wrapped(ranks.index, 200), strict=True))
    palette = iter(forms.PALETTE)
    colours = {
        labels[name]: forms.HIGHLIGHT if name == focus else next(palette, forms.INK)
        for name in named
    }
    long = pd.DataFrame(
        {
            "name": np.repeat(list(labels.values()), len(ranks.columns)),
            "share": np.tile(ranks.columns.to_numpy(float), len(ranks)),
            "rank": ranks.fillna(depth + 1).clip(upper=depth + 1).to_numpy(float).ravel(),
        }
    )
    steady = long["rank"].diff().eq(0) & long["rank"].diff(-1).eq(0)
    long = long[~steady | long["share"].isin(ranks.columns[[0, -1]])]
    x = alt.X(
        "share:Q",
        scale=_SHARE,
        axis=alt.Axis(title="Share of the weight", format="%", grid=False, tickCount=10),
    )
    y = alt.Y("rank:Q", scale=forms.rank_scale(depth, True), axis=forms.rank_axis(depth))
    across = int(np.clip(85 // (4 + max(map(len, colours))), 1, 3))
    legend = alt.Legend(title=None, orient="top", columns=across, labelLimit=forms.WIDTH)
    colour = alt.Color(
        "name:N", scale=alt.Scale(domain=list(colours), range=list(colours.values())), legend=legend
    )
    is_named = long["name"].isin(colours)
    frame = alt.Chart(
        pd.DataFrame([kept[["share", "low", "high"]].astype(float)]).reset_index(drop=True)
    )
    return alt.layer(
        frame.mark_rect(color=forms.FAINT, opacity=0.2).encode(x="low:Q", x2="high:Q"),
        alt.Chart(long[~is_named])
        .mark_line(color=forms.FAINT, strokeWidth=1, opacity=0.6, clip=True)
        .encode(x=x, y=y, detail="name:N", tooltip=["name:N"]),
        alt.Chart(long[is_named])
        .mark_line(strokeWidth=3, clip=True)
        .encode(x=x, y=y, color=colour, tooltip=["name:N"]),
        frame.mark_rule(color=forms.INK, strokeDash=[4, 3], strokeWidth=2).encode(x=x),
    ).properties(width=forms.WIDTH, height=340)
