"""Who rose and who fell."""

import pandas as pd

from workbench.analyses.trends.movement import Movement, movement
from workbench.core.comparison import Comparison
from workbench.messages.wording import count, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import shifts
from workbench.views.phrases import object_names

CHARTED = 10


def movement_view(before: Comparison, after: Comparison, focus: object = None) -> View:
    moved = movement(before, after)
    ranks = moved.ranks.sort_values("change", ascending=False, kind="stable")
    risers, fallers = ranks[ranks["change"] > 0], ranks[ranks["change"] < 0]
    blocks: list[Block] = [Text(note, "warning") for note in moved.notes]
    if len(risers) or len(fallers):
        chosen = risers.index[:CHARTED].append(fallers.index[-CHARTED:])
        shown = ranks[ranks.index.isin(chosen) | ((ranks.index == focus) & (ranks["change"] != 0))]
        meaning = "Each arrow runs from the earlier rank to the present one."
        blocks.append(Chart("The largest moves", lambda: shifts.moves(shown, focus), meaning))
    table, caption = moved.ranks.set_axis(["Before", "Now", "Change", "Like for like"], axis=1), ""
    if len(moved.new) or len(moved.gone):
        caption = " Like for like counts only the objects that are ranked both times."
    else:
        table = table.drop(columns="Like for like")
    if len(table):
        blocks.append(
            Grid("Movement", table.rename_axis("Object"), "A positive change is a rise." + caption)
        )
    for title, each, heading in (
        ("New", moved.new, "Rank now"),
        ("Gone", moved.gone, "Rank before"),
    ):
        if len(each):
            blocks.append(Grid(title, each.to_frame(heading).rename_axis("Object")))
    return View("Movement", _finding(before, after, moved, risers, fallers), blocks)


def _finding(
    before: Comparison,
    after: Comparison,
    moved: Movement,
    risers: pd.DataFrame,
    fallers: pd.DataFrame,
) -> str:
    extremes = [
        f"{object_names(after, each.index)} {verb} most, from {nth(each['before'].iloc[0])} "
        f"to {nth(each['after'].iloc[0])}"
        for verb, each in (("rose", risers.head(1)), ("fell", fallers.tail(1)))
        if len(each)
    ]
    finding = "No object changed its rank." if len(moved.ranks) else "No name is ranked both times."
    if extremes:
        movers = f"{len(risers) + len(fallers):,} of {count(len(moved.ranks), 'object')}"
        finding = f"{movers} changed rank: {'; '.join(extremes)}."
    for word, result, each in (("New", after, moved.new), ("Gone", before, moved.gone)):
        finding += f" {word}: {object_names(result, each.index, 3)}." if len(each) else ""
    return finding
