"""Where the methods agree, and what two of them dispute."""

import numpy as np
import pandas as pd

from workbench import charts
from workbench.analysis.agreement import correlation, disputes, kendall_w
from workbench.core.comparison import Comparison
from workbench.core.wording import nth
from workbench.views.blocks import Chart, Grid, Text, View
from workbench.views.ranking import object_names

MEASURE_NAMES = {"spearman": "Spearman's rank correlation", "kendall": "Kendall's tau-b"}
PLOTTED = 1500


def agreement_view(result: Comparison, measure: str = "spearman") -> View:
    matrix = correlation(result, measure, consensus=True)
    scale = "1 is the same order, 0 no relation, -1 the reverse. Undefined where a method ties every object."
    return View(
        "Agreement",
        agreement_finding(result, matrix),
        [
            Chart(MEASURE_NAMES[measure], lambda: charts.common.heatmap(matrix, limit=1), scale),
            Grid(MEASURE_NAMES[measure], matrix.rename_axis("Ranking"), missing="undefined"),
            Text(
                "Kendall's W measures the agreement of all methods at once, from 0 (none) to 1 (full).",
                "aside",
            ),
        ],
    )


def least_alike(matrix: pd.DataFrame, keys: list[str]) -> tuple[str, str] | None:
    pairs = (
        matrix.loc[keys, keys].where(np.triu(np.ones((len(keys), len(keys)), dtype=bool), 1)).stack().dropna()
    )
    return pairs.idxmin() if len(pairs) else None


def agreement_finding(result: Comparison, matrix: pd.DataFrame) -> str:
    methods = [key for key, each in result.rankings.items() if each.kind == "method"]
    pair, w = least_alike(matrix, methods), kendall_w(result)
    if pair is None:
        return "Agreement takes two methods that separate the objects. Add a method to compare."
    if matrix.loc[pair] > 1 - 1e-12:
        return "The methods that separate the objects all give the same order."
    degree = "closely" if w >= 0.9 else "broadly" if w >= 0.7 else "only in part" if w >= 0.4 else "little"
    return (
        f"The {len(methods)} methods agree {degree} (Kendall's W is {w:.2f}); "
        f"{pair[0]} and {pair[1]} differ most ({matrix.loc[pair]:.2f})."
    )


def dispute_view(result: Comparison, first: str, second: str, focus: object = None) -> View:
    table, title = disputes(result, first, second), f"{first} against {second}"
    if not (table["gap"] > 0).any():
        return View(title, f"{first} and {second} dispute no object's place.")
    top = table.iloc[0]
    finding = (
        f"They differ most on {object_names(result, table.index[:1])}: "
        f"{nth(top['first'])} under {first}, {nth(top['second'])} under {second}."
    )
    step = -(-len(table) // PLOTTED)
    position = np.arange(len(table))
    plotted = table[(position % step == 0) | (position < 10) | (table.index == focus)]
    thinned = f" One object in {step} is drawn, and the most disputed." if step > 1 else ""
    listed = (
        table[table["gap"] > 0]
        .head(15)
        .set_axis([f"Rank under {first}", f"Rank under {second}", "Apart"], axis=1)
    )
    return View(
        title,
        finding,
        [
            Chart(
                title,
                lambda: charts.agreement.rank_against_rank(plotted, first, second, focus),
                "Objects on the diagonal have the same rank under both." + thinned,
            ),
            Grid(
                "Most disputed objects",
                listed.rename_axis("Object"),
                "Tied objects count at their middle place.",
            ),
        ],
    )
