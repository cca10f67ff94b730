"""Which criteria drive each ranking."""

import pandas as pd

from workbench.analyses.relevance.regression import (
    RetroRegression,
    by_group,
    retro_regression,
    variants_of,
)
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.messages.wording import listing
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of, forms

charts = charts_of("relevance")

CHARTED = 30
MEANING = (
    "A ranking's scores are regressed on the criteria. The larger a coefficient, the more being"
    " better on that criterion raises the score. R² is the share of the scores that the criteria"
    " explain in this way."
)


def relevance_views(result: Comparison) -> list[View]:
    varied = [
        key
        for key in result.rankings
        if (variants := variants_of(result, key)) is not None and variants.size
    ]
    return [relevance_view(result), *(variants_view(result, key) for key in varied)]


def relevance_view(result: Comparison) -> View:
    fit = retro_regression(result)
    ordered = fit.coefficients.sort_values(CONSENSUS, ascending=False)
    shown = ordered.head(CHARTED).rename(
        columns=lambda key: f"{key}\nR² {fit.r_squared[key]:.2f}".removesuffix("\nR² nan")
    )
    scope = (
        f" The {CHARTED} strongest of {len(ordered)} criteria are drawn."
        if len(ordered) > CHARTED
        else ""
    )
    blocks: list[Block] = [
        Chart("Ridge coefficients", lambda: forms.heatmap(shown), MEANING + scope)
    ]
    if len(fit.correlated):
        pairs = [
            f"{first} with {second} ({r:.2f})"
            for first, second, r in fit.correlated.head(200).to_numpy()
        ]
        shared = (
            "Strongly correlated criteria share their credit, so read their plain correlations"
            " too: "
        )
        blocks.append(Text(shared + listing(pairs, 4, quote=False) + ".", "warning"))
    blocks += _grids(fit, ordered.index)
    if result.problem.groups:
        sums = by_group(fit.coefficients, result.problem).rename_axis("Group")
        blocks.append(
            Grid(
                "Coefficients by group",
                sums,
                "Summed over each group's criteria.",
                missing="undefined",
            )
        )
    return View("Relevance", relevance_finding(fit), blocks)


def relevance_finding(fit: RetroRegression) -> str:
    ordered = fit.coefficients[CONSENSUS].dropna().sort_values(ascending=False)
    if ordered.empty:
        return "The consensus ties every object, so no criterion can be said to drive it."
    explained = f"the criteria explain {fit.r_squared[CONSENSUS]:.0%} of its scores"
    if len(ordered) > 1 and ordered.iloc[0] - ordered.iloc[-1] < 0.005:
        return f"All criteria drive the consensus equally; {explained}."
    least = (
        f" and least by {ordered.index[-1]} ({ordered.iloc[-1]:z.2f})" if len(ordered) > 1 else ""
    )
    return (
        f"The consensus is driven most by {ordered.index[0]} ({ordered.iloc[0]:.2f}){least};"
        f" {explained}."
    )


def variants_view(result: Comparison, key: str) -> View:
    fit = retro_regression(result, within=key)
    setting = str(fit.coefficients.columns.name or "variant")
    title, defined = f"Relevance by {setting} of {key}", fit.coefficients.dropna(axis=1)
    if defined.empty:
        return View(title, f"{key} ties every object at each {setting}, so no criterion drives it.")
    first, last = defined.iloc[:, 0], defined.iloc[:, -1]
    finding = f"At {setting} {_label(first.name)}, {key} is driven most by {first.idxmax()}"
    if len(defined.columns) > 1:
        finding += (
            f"; at {_label(last.name)}, {'still ' * (first.idxmax() == last.idxmax())}by"
            f" {last.idxmax()}"
        )
    ordered = defined.loc[defined.max(axis=1).sort_values(ascending=False).index]
    blocks: list[Block] = []
    if len(defined.columns) > 1:
        chart = Chart(
            f"Coefficients as the {setting} of {key} rises",
            lambda: charts.coefficient_paths(ordered.head(CHARTED), setting),
            "One line a criterion. Those that reach the highest values are named.",
        )
        blocks.append(chart)
    table = pd.concat([fit.coefficients.loc[ordered.index], fit.r_squared.to_frame().T]).rename(
        columns=_label
    )
    blocks.append(
        Grid(
            f"Coefficients by {setting} of {key}",
            table.rename_axis("Criterion"),
            missing="undefined",
        )
    )
    return View(title, finding + ".", blocks)


def _label(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _grids(fit: RetroRegression, order: pd.Index) -> list[Grid]:
    coefficients = pd.concat([fit.coefficients.loc[order], fit.r_squared.to_frame().T])
    return [
        Grid("Ridge coefficients", coefficients.rename_axis("Criterion"), missing="undefined"),
        Grid(
            "Plain correlations",
            fit.correlations.loc[order].rename_axis("Criterion"),
            "Each criterion's correlation with the scores, taken alone.",
            missing="undefined",
        ),
    ]
