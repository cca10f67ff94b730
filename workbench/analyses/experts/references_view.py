"""An outside ranking: how far it agrees with the methods, and which criteria really drive it."""

import pandas as pd

from workbench.analyses.agreement.measures import correlation
from workbench.analyses.agreement.view import dispute_view
from workbench.analyses.relevance.regression import retro_regression
from workbench.analyses.relevance.view import CHARTED
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import forms

MEANING = (
    "The larger a coefficient, the more being better on that criterion raises the outside score."
)


def reference_views(result: Comparison, focus: object = None) -> list[View]:
    keys = [key for key, each in result.rankings.items() if each.kind == "reference"]
    if not keys:
        return []
    matrix, fit = correlation(result, consensus=True), retro_regression(result)
    views = []
    for key in keys:
        drivers = pd.DataFrame(
            {"Coefficient": fit.coefficients[key], "Correlation": fit.correlations[key]}
        )
        drivers = drivers.sort_values("Coefficient", ascending=False).rename_axis("Criterion")
        views.append(
            _view(result, key, matrix[key].drop(key).dropna(), drivers, fit.r_squared[key], focus)
        )
    return views


def _view(
    result: Comparison,
    key: str,
    agreement: pd.Series,
    drivers: pd.DataFrame,
    explained: float,
    focus: object,
) -> View:
    name, coefficients = result.ranking(key).title, drivers["Coefficient"].dropna()
    title = f"Outside ranking: {name}"
    if coefficients.empty:
        return View(
            title, f"{name} does not separate the ranked objects, so there is nothing to compare."
        )
    agreement = agreement.sort_values(ascending=False)
    strongest = coefficients.abs().idxmax()
    finding = (
        f"{name} is driven most by {strongest} ({coefficients[strongest]:z.2f}); "
        f"the criteria explain {explained:.0%} of it."
    )
    methods = agreement[[each for each in agreement.index if result.ranking(each).kind == "method"]]
    if len(methods) and CONSENSUS in agreement:
        finding += f" Its rank correlation with the consensus is {agreement[CONSENSUS]:z.3f}"
        finding += (
            f", and {methods.index[0]} comes closest ({methods.iloc[0]:z.3f})."
            if len(methods) > 1
            else "."
        )
    blocks: list[Block] = []
    if agreement.get(CONSENSUS, 0) < 0:
        lower = result.study.references[name] == "max"
        remedy = f"lower is better, as in a rank, say so (--reference '{name}=min')"
        remedy = remedy if lower else "higher is better, as in a score, say so (leave out =min)"
        blocks.append(Text(f"{name} runs against the consensus. If {remedy}.", "warning"))
    driving, agreeing = f"What drives {name}", f"Agreement of {name} with each ranking"
    shown = coefficients[coefficients.abs().rank(ascending=False, method="first") <= CHARTED]
    scope = f" The {CHARTED} strongest criteria are drawn." * (len(coefficients) > CHARTED)
    blocks += [
        Chart(
            driving, lambda: forms.bars(shown, "Ridge coefficient", number=".2f"), MEANING + scope
        ),
        Grid(
            driving,
            drivers,
            "Criteria that move together share their credit, so read the plain correlations too.",
            missing="undefined",
        ),
    ]
    if len(agreement):
        blocks += [
            Chart(
                agreeing,
                lambda: forms.bars(agreement, "Spearman's rank correlation", CONSENSUS, ".3f"),
                "1 is the same order, 0 no relation, -1 the reverse.",
            ),
            Grid(agreeing, agreement.rename("Spearman").rename_axis("Ranking").to_frame()),
            *dispute_view(result, key, CONSENSUS, focus).grids,
        ]
    return View(title, finding, blocks)
