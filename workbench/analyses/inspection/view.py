"""How a file was read, and what in it deserves a look."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from workbench.analyses.inspection.columns import (
    describe_columns,
    near_repeats,
    outliers,
    proposed_orders,
    unreadable_cells,
)
from workbench.messages.notes import as_note
from workbench.messages.wording import count, listing
from workbench.study.shape import Shape
from workbench.tables.table import Table
from workbench.views.blocks import Block, Grid, Text, View


def inspection_view(table: Table, criteria: Sequence[str] = (), shape: Shape | None = None) -> View:
    """The warnings are about `criteria` or, if there are none yet, about every numeric column.

    With a `shape` that reshapes the table, its rows are not the objects yet.
    """
    columns = describe_columns(table)
    watched = [name for name in table.numeric_columns if name in criteria or not criteria]
    reshaping = _reshaping(shape) if shape else ""
    if reshaping:  # names are meant to repeat, and one column may hold many criteria
        notes = [note for note in table.notes if as_note(note).topic != "repeated-names"]
        table, watched = replace(table, notes=tuple(notes)), []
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
    return View("Data", _finding(table, int(columns["gaps"].sum()), reshaping), blocks)


def _reshaping(shape: Shape) -> str:
    if not shape.reshapes:
        return ""
    changes = []
    if shape.long:
        changes.append(f"each value of '{shape.long[0]}' becomes a column of '{shape.long[1]}'")
    if combined := [name for name in shape.columns if name not in shape.long]:
        changes.append(f"rows that differ only in {listing(combined)} are combined")
    return f"The study reshapes it to one row an object: {', and '.join(changes)}."


def _finding(table: Table, gaps: int, reshaping: str) -> str:
    rows = count(len(table.frame), "row" if reshaping else "object")
    size = f"{rows} and {count(table.frame.shape[1], 'column')}"
    sentences = [f"The table has {size}, with {count(gaps, 'gap') if gaps else 'no gaps'}."]
    if reshaping:
        sentences.append(reshaping)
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
