"""Who rose and who fell."""

import pandas as pd

from workbench.analyses.trends.movement import Movement
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import shifts

CHARTED = 10
HEADINGS = {"before": "Before", "after": "Now", "change": "Change"}
RESCALED = (
    "Each side is scaled on its own objects, so one can move although its data did not. A fixed"
    " model, or periods, keep one scale."
)


def movement_view(moved: Movement, focus: object = None, when: str = "") -> View:
    blocks: list[Block] = [Text(RESCALED, "aside")] if moved.rescaled else []
    blocks += moves_chart(moved, focus)
    table = moved.ranks[list(HEADINGS)].rename(columns=HEADINGS).rename_axis("Object")
    caption = "A positive change is a rise."
    if len(moved.new) or len(moved.gone):
        table["Like for like"] = moved.ranks["like_for_like"]
        caption += " Like for like counts only the objects that are ranked both times."
    if len(table):
        blocks.append(Grid("Movement", table, caption, ranks=["Before", "Now"]))
    return View("Movement", moves_finding(moved, when), [*blocks, *new_and_gone(moved)])


def moves_chart(moved: Movement, focus: object = None) -> list[Block]:
    ranks = moved.ranks[moved.ranks["change"] != 0]
    ranks = ranks.sort_values("change", ascending=False, kind="stable")
    if ranks.empty:
        return []
    risers, fallers = ranks.index[ranks["change"] > 0], ranks.index[ranks["change"] < 0]
    shown = ranks[ranks.index.isin([*risers[:CHARTED], *fallers[-CHARTED:], focus])]
    caption = "Each arrow runs from the earlier rank to the later one."
    if len(shown) < len(ranks):
        caption = f"{len(shown)} of the {len(ranks):,} objects that moved. {caption}"
    return [Chart("The largest moves", lambda: shifts.moves(shown, focus), caption)]


def new_and_gone(moved: Movement) -> list[Block]:
    sides = (("New", moved.new, "Rank now"), ("Gone", moved.gone, "Rank before"))
    return [
        Grid(title, ranks.to_frame(heading).rename_axis("Object"))
        for title, ranks, heading in sides
        if len(ranks)
    ]


def moves_finding(moved: Movement, when: str = "") -> str:
    """`when` opens the sentence, as in "From 1952 to 2007"."""
    change = moved.ranks["change"]
    extremes = []
    if (change > 0).any():
        extremes.append(_largest_move(moved.ranks[change == change.max()], "rose"))
    if (change < 0).any():
        extremes.append(_largest_move(moved.ranks[change == change.min()], "fell"))
    if extremes:
        movers = f"{(change != 0).sum():,} of {count(len(change), 'object')}"
        finding = f"{movers} changed rank: {'; '.join(extremes)}."
    else:
        finding = "No object changed its rank." if len(change) else "No name is ranked both times."
    if when:
        finding = f"{when}, {finding[0].lower()}{finding[1:]}"
    for word, ranks in (("New", moved.new), ("Gone", moved.gone)):
        if len(ranks):
            finding += f" {word}: {named(ranks.index)}."
    return finding


def _largest_move(ranks: pd.DataFrame, verb: str) -> str:
    first = ranks.iloc[0]
    if len(ranks) > 1:
        return f"{named(ranks.index)} {verb} most, by {count(abs(first['change']), 'place')}"
    return f"{named(ranks.index)} {verb} most, from {nth(first['before'])} to {nth(first['after'])}"


def named(labels: pd.Index, opening: bool = False) -> str:
    """A few objects in a sentence, or at its `opening`. Numbered ones are called rows."""
    names = listing(labels, 3, quote=False)
    if not pd.api.types.is_integer_dtype(labels):
        return names
    word = "row" if len(labels) == 1 else "rows"
    return f"{word.capitalize() if opening else word} {names}"
