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
    layout, columns = table.layout, describe_columns(table)
    watched = [name for name in table.numeric_columns if name in criteria or not criteria]
    facts = [f"Format: {layout.format}"]
    if layout.sheet is not None:
        others = [sheet for sheet in layout.sheets if sheet != layout.sheet]
        facts.append(
            f"Sheet: '{layout.sheet}'" + (f" (there is also {listing(others)})" if others else "")
        )
    if layout.header_row is not None:
        facts.append(f"Header: row {layout.header_row}")
    facts.append("Names: " + (listing(table.names.columns) or "none, so row numbers are used"))
    blocks: list[Block] = [
        Text(". ".join(facts) + "."),
        Grid("Columns", columns.rename(columns=str.capitalize).rename_axis("Column")),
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
    finding = (
        f"The table has {count(len(table.frame), 'object')} and {count(len(columns), 'column')}"
    )
    gaps, repairs = (
        int(columns["gaps"].sum()),
        count(len(table.notes), "repair or guess", "repairs or guesses"),
    )
    finding += f", with {count(gaps, 'gap') if gaps else 'no gaps'}. "
    finding += f"Reading it took {repairs}. " * bool(table.notes)
    if table.unclear_columns:
        finding += f"Some cells of {listing(table.unclear_columns, 3)} are not clear numbers."
    elif not table.notes:
        finding += "Nothing needed repair."
    return View("Data", finding.strip(), blocks)


def _listed(heading: str, sentences: Sequence[str]) -> list[Block]:
    return [Text(heading, "heading"), *map(Text, sentences)] if sentences else []
