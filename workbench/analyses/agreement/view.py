"""Where the methods agree, and what two of them dispute."""

import numpy as np
import pandas as pd

from workbench.analyses.agreement.audit import dominance_audit
from workbench.analyses.agreement.measures import (
    ALIKE,
    WITH_ROW_WEIGHTS,
    alike_groups,
    correlation,
    default_top,
    disputes,
    family_tree,
    kendall_w,
    ranking_differences,
)
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.messages.errors import NotApplicable
from workbench.messages.wording import listing, nth
from workbench.views.blocks import Chart, Grid, Text, View
from workbench.views.drawing import charts_of, forms
from workbench.views.phrases import object_names

charts = charts_of("agreement")

CORRELATION = "1 is the same order, 0 no relation, -1 the reverse."
MEASURES = {
    "spearman": ("Spearman's rank correlation", CORRELATION),
    "kendall": ("Kendall's tau-b", CORRELATION),
    "weighted-spearman": (
        "Weighted Spearman",
        f"Differences near the top count more. {CORRELATION}",
    ),
    "ws": (
        "WS coefficient",
        "How well a column repeats the first few places of a row: 1 is exactly, 0 not at all.",
    ),
    "overlap": (
        "Overlap of the top",
        "The share of the first {top} places that both give to the same objects.",
    ),
    "srd": (
        "Sum of ranking differences",
        "0 is the same order, about 0.67 no relation, 1 the reverse.",
    ),
}
DOMINANCE = (
    "One object dominates another when it is no worse on any criterion, and better on at least one."
)
PLOTTED = 1500


def report_views(result: Comparison, focus: object = None) -> list[View]:
    return [agreement_view(result), audit_view(result)]


def agreement_view(result: Comparison, measure: str = "spearman", top: int | None = None) -> View:
    matrix = correlation(result, measure, consensus=True, top=top)
    title, scale = MEASURES[measure]
    scale = scale.format(top=min(top or default_top(result.problem.n), result.problem.n))
    if matrix.isna().any(axis=None):
        scale += " Undefined where a method ties every object."
    if result.problem.has_row_weights and measure not in WITH_ROW_WEIGHTS:
        scale += " Row weights do not enter this measure."
    return View(
        "Agreement",
        agreement_finding(result, matrix if measure == "spearman" else correlation(result)),
        [
            Chart(title, lambda: forms.heatmap(matrix, limit=1), scale),
            Grid(title, matrix.rename_axis("Ranking"), missing="undefined"),
            Text(
                "Kendall's W measures the agreement of all methods at once, from 0 (none) to 1"
                " (full).",
                "aside",
            ),
        ],
    )


def families_view(result: Comparison) -> View:
    matrix, title = correlation(result), "Families of methods"
    if np.count_nonzero(np.diag(matrix) == 1) < 3:
        return View(
            title,
            "Families take three rankings that separate the objects. Add methods to see them.",
        )
    alike = [listing(group, 20, quote=False) for group in alike_groups(matrix)]
    finding = (
        f"Near-identical rankings (Spearman {ALIKE} or more): {'; '.join(alike)}."
        if alike
        else f"No two rankings are near-identical (Spearman {ALIKE} or more)."
    )
    caption = "Rankings that join further to the left are more alike."
    return View(
        title, finding, [Chart(title, lambda: charts.dendrogram(*family_tree(matrix)), caption)]
    )


def differences_view(result: Comparison, reference: str = CONSENSUS) -> View:
    table, title = (
        ranking_differences(result, reference).dropna().sort_values("srd"),
        f"Distance from {reference}",
    )
    if table.empty:
        return View(
            title,
            f"No distance from {reference} can be measured, because a ranking ties every object.",
        )
    finding = f"Closest to {reference} is {table.index[0]}"
    if table["srd"].iloc[-1] > table["srd"].iloc[0]:
        finding += f", and furthest from it is {table.index[-1]}"
    elif len(table) > 1:
        finding = f"All rankings are equally close to {reference}"
    if by_chance := list(table.index[table["p_value"] > 0.05]):
        finding += f". A shuffle could well come as close as {listing(by_chance, quote=False)}"
    shown = table.set_axis(["Sum of ranking differences", "p-value"], axis=1).rename_axis("Ranking")
    caption = (
        f"{MEASURES['srd'][1]} The p-value is the chance that a shuffled ranking comes as close."
    )
    if reference == CONSENSUS:
        caption += " A voter helped to make the consensus, which flatters its p-value."
    return View(
        title,
        finding + ".",
        [Grid(title, shown, caption, bars={shown.columns[0]: (0.0, 1.0)}, chances=["p-value"])],
    )


def audit_view(result: Comparison) -> View:
    title, meaning = "Dominance audit", Text(DOMINANCE, "aside")
    try:
        audit = dominance_audit(result)
    except NotApplicable as reason:
        return View(title, f"Not done. {reason}")
    faulty = audit[audit["violations"] > 0]
    if faulty.empty:
        return View(title, "No ranking puts an object below one that it dominates.", [meaning])
    key, (_, better, better_rank, worse, worse_rank) = next(faulty.iterrows())
    finding = (
        f"Dominance is broken by {listing(faulty.index, quote=False)}. Under {key}, "
        f"{object_names(result, pd.Index([better]))} is {nth(better_rank)}, below "
        f"{object_names(result, pd.Index([worse]))} ({nth(worse_rank)}), which it dominates."
    )
    columns = [
        "Objects above a dominator",
        "For example",
        "Its rank",
        "Ranks below",
        "Whose rank is",
    ]
    caption = (
        "In a method this is a fault. An outside ranking may rest on something that the criteria"
        " lack."
    )
    return View(
        title,
        finding,
        [Grid(title, faulty.set_axis(columns, axis=1).rename_axis("Ranking"), caption), meaning],
    )


def least_alike(matrix: pd.DataFrame, keys: list[str]) -> tuple[str, str] | None:
    pairs = (
        matrix.loc[keys, keys]
        .where(np.triu(np.ones((len(keys), len(keys)), dtype=bool), 1))
        .stack()
        .dropna()
    )
    return pairs.idxmin() if len(pairs) else None


def agreement_finding(result: Comparison, matrix: pd.DataFrame) -> str:
    methods = [key for key, each in result.rankings.items() if each.kind == "method"]
    pair, w = least_alike(matrix, methods), kendall_w(result)
    if pair is None:
        return "Agreement takes two methods that separate the objects. Add a method to compare."
    if matrix.loc[pair] > 1 - 1e-12:
        return "The methods that separate the objects all give the same order."
    degree = (
        "closely"
        if w >= 0.9
        else "broadly"
        if w >= 0.7
        else "only in part"
        if w >= 0.4
        else "little"
    )
    return (
        f"The {len(methods)} methods agree {degree} (Kendall's W is {w:.2f}); "
        f"{pair[0]} and {pair[1]} differ most (Spearman {matrix.loc[pair]:.2f})."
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
                lambda: charts.rank_against_rank(plotted, first, second, focus),
                "Objects on the diagonal have the same rank under both." + thinned,
            ),
            Grid(
                "Most disputed objects",
                listed.rename_axis("Object"),
                "Tied objects count at their middle place.",
            ),
        ],
    )
