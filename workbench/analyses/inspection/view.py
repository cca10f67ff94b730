"""How a file was read, and what in it deserves a look."""

from collections.abc import Sequence

import pandas as pd

from workbench.analyses.inspection.columns import (
    describe_columns,
    near_repeats,
    outliers,
    proposed_orders,
    unreadable_cells,
)
from workbench.messages.wording import count, listing
from workbench.tables.table import Table
from workbench.views.blocks import Block, Grid, Text, View


def inspection_view(table: Table, criteria: Sequence[str] = ()) -> View:
    """The warnings are about `criteria` or, if there are none yet, about every numeric column."""
    columns = describe_columns(table)
    watched = [name for name in table.numeric_columns if name in criteria or not criteria]
    blocks: list[Block] = [
        Text(_whereabouts(table)),
        Grid("Columns", columns.rename(columns=str.capitalize).rename_axis("Column")),
        *_tables_on_the_sheet(table),
    ]

    if bad := {
        name: cells for name in table.unclear_columns if len(cells := unreadable_cells(table, name))
    }:
        listed = pd.concat(bad, names=["Column", "Object"]).rename("Cell").reset_index("Column")
        blocks.append(
            Grid(
                "Cells that are no numbers",
                listed,
                "They stop a run only if their column is a criterion.",
            )
        )
    warnings = [
        f"{each.object} is an outlier in '{each.column}' ({each.value:g}): the ordinary values fill"
        f" only {each.share:.0%} of a min-max scale. Consider a logarithm, winsorising or an"
        " ordinal-safe method."
        for each in outliers(table, watched)
    ]
    warnings += [
        f"'{first}' and '{second}' nearly repeat each other (rank correlation {r:.2f}): "
        "using both counts one thing twice."
        for first, second, r in near_repeats(table, watched).head(10).to_numpy()
    ]
    proposals = [
        f"'{name}' looks like the scale {' < '.join(levels)}. Confirm the order, worst first, to"
        " use it as a criterion."
        for name, levels in proposed_orders(table).items()
        if name not in criteria
    ]
    blocks += [
        *_listed("Repairs", table.notes),
        *_listed("Worth a look", warnings),
        *_listed("Proposed orders", proposals),
    ]
    return View("Data", _finding(table, int(columns["gaps"].sum())), blocks)


def _finding(table: Table, gaps: int) -> str:
    size = f"{count(len(table.frame), 'object')} and {count(table.frame.shape[1], 'column')}"
    sentences = [f"The table has {size}, with {count(gaps, 'gap') if gaps else 'no gaps'}."]
    if table.notes:
        repairs = count(len(table.notes), "repair or guess", "repairs or guesses")
        sentences.append(f"Reading it took {repairs}.")
    if table.unclear_columns:
        sentences.append(
            f"Some cells of {listing(table.unclear_columns, 3)} are not clear numbers."
        )
    elif not table.notes:
        sentences.append("Nothing needed repair.")
    return " ".join(sentences)


def _whereabouts(table: Table) -> str:
    layout = table.layout
    facts = [f"Format: {layout.format}"]
    if layout.stacked:
        facts.append(f"Sheets: {listing(layout.stacked)}")
    elif layout.sheet is not None:
        others = [sheet for sheet in layout.sheets if sheet != layout.sheet]
        also = f" (there is also {listing(others)})" if others else ""
        facts.append(f"Sheet: '{layout.sheet}'{also}")
    if layout.header_row is not None:
        facts.append(f"Header: row {layout.header_row}")
    facts.append("Names: " + (listing(table.names.columns) or "none, so row numbers are used"))
    return ". ".join(facts) + "."


def _tables_on_the_sheet(table: Table) -> list[Block]:
    rows = [
        (
            each.cells,
            each.title,
            ", ".join(filter(None, each.preview[0])),
            number == table.layout.table,
        )
        for number, each in enumerate(table.layout.tables, 1)
    ]
    if not rows:
        return []
    frame = pd.DataFrame(rows, range(1, len(rows) + 1), ["Cells", "Title", "First row", "Read"])
    frame["Read"] = frame["Read"].map({True: "yes", False: ""})
    return [Grid("Tables on the sheet", frame.rename_axis("Table"))]


def _listed(heading: str, sentences: Sequence[str]) -> list[Block]:
    return [Text(heading, "heading"), *map(Text, sentences)] if sentences else []
