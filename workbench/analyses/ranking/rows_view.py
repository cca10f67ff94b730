"""Which rows take part, and how much each counts as evidence."""

import pandas as pd

from workbench.core.comparison import Comparison
from workbench.messages.notes import as_note
from workbench.messages.wording import count
from workbench.pipeline.fit.row_weights import effective_rows
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import forms
from workbench.views.phrases import object_names

CHARTED = 20
MEANING = (
    "A row weight says how much a row counts as evidence in what is fitted, such as the PCA weights"
    " and the correlations. It never multiplies the row's own score."
)


def report_views(result: Comparison, focus: object = None) -> list[View]:
    return [row_weights_view(result, focus)] if result.study.objects.row_weights else []


def row_weights_view(result: Comparison, focus: object = None) -> View:
    problem, expression = result.problem, result.study.objects.row_weights
    if not problem.has_row_weights:
        return View("Row weights", f"All {problem.n:,} ranked rows count equally as evidence.")
    weights = pd.Series(problem.row_weights, index=problem.objects).sort_values(
        ascending=False, kind="stable"
    )
    heaviest = weights.index[weights == weights.iloc[0]]
    finding = (
        f"Weighted by {expression}, the {problem.n:,} ranked rows count as"
        f" {effective_rows(problem.row_weights):,.1f} equal ones. The heaviest,"
        f" {object_names(result, heaviest, 2)}, {'counts' if len(heaviest) == 1 else 'each count'}"
        f" {weights.iloc[0]:,.2f} times the average."
    )
    place = pd.RangeIndex(problem.n)
    shown = weights[
        (place < CHARTED // 2) | (place >= problem.n - CHARTED // 2) | (weights.index == focus)
    ]
    scope = ""
    if problem.n > CHARTED:
        scope = f"The {CHARTED // 2} heaviest and the {CHARTED // 2} lightest rows. "
    effective = "The effective number of rows is (sum of weights)² / (sum of squared weights)."
    table = pd.DataFrame({"Row weight": weights, "Share": weights / problem.n}).rename_axis(
        "Object"
    )
    blocks: list[Block] = [
        Chart(
            "Row weights",
            lambda: forms.bars(shown, "Row weight (the average is 1)", focus),
            scope + effective,
        ),
        Grid("Row weights", table, "Rescaled to an average of 1.", percent=["Share"]),
        *(Text(note) for note in result.notes if as_note(note).topic == "row weights"),
    ]
    if idle := int((weights == 0).sum()):
        blocks.append(Text(f"Weight 0 leaves {count(idle, 'row')} ranked, but out of every fit."))
    return View("Row weights", finding, blocks)


def selection_view(result: Comparison) -> View:
    """How many objects are ranked, in which groups, and why the others are not."""
    ranked, within = len(result.kept) - len(result.unranked), ""
    blocks: list[Block] = []
    if result.groups:
        within = f", within {count(len(result.groups), 'group')} of {result.settled.objects.by}"
        sizes = pd.Series({name: group.problem.n for name, group in result.groups.items()})
        blocks.append(Grid("Groups", sizes.to_frame("Ranked objects").rename_axis("Group")))
    if len(result.unranked):
        reasons = result.unranked.value_counts().to_frame("Objects")
        blocks.append(Grid("Unranked objects", reasons.rename_axis("Why")))
    return View(
        "Rows",
        f"{ranked:,} of the table's {len(result.table.frame):,} objects are ranked{within}.",
        blocks,
    )
