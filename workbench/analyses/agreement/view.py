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
    least_alike,
    ranking_differences,
)
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.errors import NotApplicable
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of, forms
from workbench.views.phrases import name_of, names, object_names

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
DEGREES = ((0.9, "closely"), (0.7, "broadly"), (0.4, "only in part"), (0, "little"))
AUDIT_HEADINGS = [
    "Objects above a dominator",
    "For example",
    "Its rank",
    "Ranks below",
    "Whose rank is",
]


def report_views(result: Comparison, focus: object = None) -> list[View]:
    """The audit is worth a reader's time only if it finds something."""
    audit = audit_view(result)
    views = [agreement_view(result)] if len(result.rankings) > 1 else []
    return [*views, audit] if audit.grids else views


def agreement_views(
    result: Comparison, measure: str = "spearman", top: int | None = None, against: str = CONSENSUS
) -> list[View]:
    views = [agreement_view(result, measure, top)]
    if len(result.rankings) > 1:
        views += [families_view(result), differences_view(result, against)]
    return [*views, audit_view(result)]


def compared_keys(result: Comparison) -> list[str]:
    """The rankings, and the consensus unless it is one of them."""
    return list(result.rankings if result.official else result.rankings_and_consensus)


def agreement_view(result: Comparison, measure: str = "spearman", top: int | None = None) -> View:
    matrix = correlation(result, measure, consensus=not result.official, top=top)
    spearman = matrix if measure == "spearman" else correlation(result)
    if len(matrix) < 2:
        return View("Agreement", agreement_finding(result, spearman))
    title, scale = MEASURES[measure]
    scale = scale.format(top=min(top or default_top(result.problem.n), result.problem.n))
    if matrix.isna().any(axis=None):
        scale += " Undefined where a method ties every object."
    if result.problem.has_row_weights and measure not in WITH_ROW_WEIGHTS:
        scale += " Row weights do not enter this measure."
    named = matrix.rename(index=result.name_of, columns=result.name_of)
    blocks: list[Block] = [
        Chart(title, lambda: forms.heatmap(named, limit=1), scale),
        Grid(title, matrix.rename_axis("Ranking"), missing="undefined", names=names(result)),
        Text("Kendall's W is the agreement of all methods, from 0 (none) to 1 (full).", "aside"),
    ]
    voters = alike_groups(spearman.loc[result.voters, result.voters])
    if voters and len(voters[0]) < len(result.voters):
        text = (
            f"Near-identical rankings (Spearman {ALIKE} or more) each have a vote, so one view "
            f"counts more than once in the consensus: {groups_in_words(result, voters)}."
        )
        blocks.append(Text(text))
    return View("Agreement", agreement_finding(result, spearman), blocks)


def groups_in_words(result: Comparison, groups: list[list[str]]) -> str:
    return "; ".join(_names(result, group) for group in groups)


def families_view(result: Comparison) -> View:
    matrix, title = correlation(result), "Families of methods"
    if np.count_nonzero(np.diag(matrix) == 1) < 3:
        return View(title, "Families take three rankings that separate the objects.")
    finding = f"No two rankings are near-identical (Spearman {ALIKE} or more)."
    if alike := groups_in_words(result, alike_groups(matrix)):
        finding = f"Near-identical rankings (Spearman {ALIKE} or more): {alike}."
    named = matrix.rename(index=result.name_of, columns=result.name_of)
    caption = "Rankings that join further to the left are more alike."
    chart = Chart(title, lambda: charts.dendrogram(*family_tree(named)), caption)
    return View(title, finding, [chart])


def differences_view(result: Comparison, reference: str = CONSENSUS) -> View:
    if reference == CONSENSUS:
        reference = result.official or CONSENSUS
    table = ranking_differences(result, reference).dropna().sort_values("srd")
    table = table[table.index.isin(compared_keys(result))]
    name = _name(result, reference)
    title = f"Distance from {name}"
    if table.empty:
        return View(title, f"No distance from {name} can be measured: a ranking ties every object.")
    finding = f"Closest to {name} is {_name(result, table.index[0])}"
    if table["srd"].iloc[-1] > table["srd"].iloc[0]:
        finding += f", and furthest from it is {_name(result, table.index[-1])}"
    elif len(table) > 1:
        finding = f"All rankings are equally close to {name}"
    if by_chance := list(table.index[table["p_value"] > 0.05]):
        finding += f". A shuffle could well come as close as {_names(result, by_chance)}"
    heading, scale = MEASURES["srd"]
    caption = f"{scale} The p-value is the chance that a shuffled ranking comes as close."
    if reference == CONSENSUS:
        caption += " A voter helped to make the consensus, which flatters its p-value."
    shown = table.set_axis([heading, "p-value"], axis=1).rename_axis("Ranking")
    grid = Grid(
        title, shown, caption, bars={heading: (0.0, 1.0)}, chances=["p-value"], names=names(result)
    )
    return View(title, finding + ".", [grid])


def audit_view(result: Comparison) -> View:
    title, meaning = "Dominance audit", Text(DOMINANCE, "aside")
    try:
        audit = dominance_audit(result).loc[compared_keys(result)]
    except NotApplicable as reason:
        return View(title, f"Not done. {reason.text}")
    faulty = audit[audit["violations"] > 0]
    if faulty.empty:
        return View(title, "No ranking puts an object below one that it dominates.", [meaning])
    key, (_, better, better_rank, worse, worse_rank) = next(faulty.iterrows())
    finding = (
        f"Dominance is broken by {_names(result, list(faulty.index))}. Under {_name(result, key)}, "
        f"{name_of(result, better)} is {nth(better_rank)}, below "
        f"{name_of(result, worse)} ({nth(worse_rank)}), which it dominates."
    )
    shown = faulty.set_axis(AUDIT_HEADINGS, axis=1).rename_axis("Ranking")
    caption = "In a method this is a fault. An outside ranking may rest on what the criteria lack."
    return View(title, finding, [Grid(title, shown, caption, names=names(result)), meaning])


def agreement_finding(result: Comparison, matrix: pd.DataFrame) -> str:
    methods = [key for key, each in result.rankings.items() if each.kind == "method"]
    pair, w = least_alike(matrix, methods), kendall_w(result)
    if pair is None:
        return "Agreement takes two methods that separate the objects. Add a method to compare."
    if matrix.loc[pair] > 1 - 1e-12:
        return "The methods that separate the objects all give the same order."
    degree = next(words for least, words in DEGREES if w >= least)
    return (
        f"The {len(methods)} methods agree {degree} (Kendall's W is {w:.2f}); "
        f"{_names(result, list(pair))} differ most (Spearman {matrix.loc[pair]:.2f})."
    )


def dispute_view(result: Comparison, first: str, second: str, focus: object = None) -> View:
    table = disputes(result, first, second)
    across, down = result.name_of(first), result.name_of(second)
    title, disputed = f"{across} against {down}", table[table["gap"] > 0]
    if disputed.empty:
        return View(title, f"{across} and {down} dispute no object's place.")
    top = disputed[disputed["gap"] == disputed["gap"].iloc[0]]
    finding = f"They differ most on {object_names(result, top.index, 10)}"
    if len(top) == 1:
        places = _places(top, "first")[0], _places(top, "second")[0]
        finding += f": {places[0]} under {across}, {places[1]} under {down}."
    else:
        finding += f", by {count(int(top['gap'].iloc[0]), 'place')} each."
    step = -(-len(table) // PLOTTED)
    position = np.arange(len(table))
    plotted = table[(position % step == 0) | (position < 10) | (table.index == focus)]
    caption = "Objects on the diagonal have the same rank under both. A line spans a shared rank."
    if step > 1:
        caption += f" One object in {step} is drawn, and the most disputed."
    listed = disputed.head(15)
    cells = {
        f"Under {across}": _places(listed, "first"),
        f"Under {down}": _places(listed, "second"),
        "Apart": listed["gap"],
    }
    blocks: list[Block] = [
        Chart(title, lambda: charts.rank_against_rank(plotted, across, down, focus), caption),
        Grid(
            "Most disputed objects",
            pd.DataFrame(cells).rename_axis("Object"),
            "Objects that tie fill a run of places. Apart is the gap between the two runs.",
        ),
    ]
    return View(title, finding, blocks)


def _places(table: pd.DataFrame, side: str) -> list[str]:
    return [
        nth(first) if first == last else f"joint {nth(first)} to {nth(last)}"
        for first, last in zip(table[side], table[f"{side}_last"], strict=True)
    ]


def _name(result: Comparison, key: str) -> str:
    return "the consensus" if key == CONSENSUS else result.name_of(key)


def _names(result: Comparison, keys: list[str]) -> str:
    return listing([_name(result, key) for key in keys], 20, quote=False)
