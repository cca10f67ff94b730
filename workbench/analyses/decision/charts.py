"""Objects' scores as bars, coloured by their outcomes."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import altair as alt
import pandas as pd

from workbench.views import forms
from workbench.views.numbers import writer_for

# From the best outcome down. The last one, such as "not selected", is always faint.
_COLOURS = (forms.ACCENT, "#d9a441", "#8f7bb8", "#5fa8a0", "#b5838d")


def score_bars(
    shown: pd.DataFrame,
    outcomes: Sequence[str] = (),
    lines: Mapping[str, float] | None = None,
    focus: object = None,
) -> Any:
    """`shown` has `label`, `score` and, with `outcomes`, `outcome`. `lines` are scores."""
    labels = forms.wrapped(shown["label"])
    data = pd.DataFrame(
        {
            "name": labels,
            "score": shown["score"].to_numpy(float),
            "text": shown["score"].map(writer_for(shown["score"])).to_numpy(),
            "outcome": shown["outcome"].to_numpy() if outcomes else "",
            "focus": shown.index == focus,
        }
    )
    data["end"] = data["score"].clip(lower=0)
    base = alt.Chart(data).encode(y=forms.name_axis(labels))
    bars = base.mark_bar(height=14, strokeWidth=2).encode(
        x=alt.X("score:Q", axis=alt.Axis(title="Score", tickCount=6)),
        color=_outcome_colour(outcomes, set(data["outcome"])),
        stroke=forms.highlighted("transparent"),
    )
    figures = base.mark_text(align="left", dx=4, color=forms.INK).encode(x="end:Q", text="text:N")
    layers = [bars, figures]
    if lines:
        limits = alt.Chart(pd.DataFrame({"limit": list(lines), "score": list(lines.values())}))
        rules = limits.mark_rule(strokeDash=[4, 3], color=forms.INK).encode(x="score:Q")
        names = limits.mark_text(baseline="bottom", dy=-2, color=forms.INK)
        layers += [rules, names.encode(x="score:Q", y=alt.value(0), text="limit:N")]
    return alt.layer(*layers).properties(width=forms.WIDTH, height=forms.row_height(labels, 21))


def _outcome_colour(outcomes: Sequence[str], present: set[str]) -> Any:
    if not outcomes:
        return alt.value(forms.ACCENT)
    colours = dict(zip(outcomes, cycle(_COLOURS), strict=False)) | {outcomes[-1]: forms.FAINT}
    domain = [outcome for outcome in outcomes if outcome in present]
    scale = alt.Scale(domain=domain, range=[colours[outcome] for outcome in domain])
    return alt.Color("outcome:N", scale=scale, legend=alt.Legend(title=None, orient="top"))
