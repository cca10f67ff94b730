"""What to say about a cell that cannot be used."""

import numpy as np
import pandas as pd

from workbench.messages.errors import TableError
from workbench.tables.cells import GAPS, Cells
from workbench.tables.numerals import Fault
from workbench.tables.quantities import Kind, Quantities

_WANTED = {"date": "a date", "duration": "a time or a duration", "truth": "TRUE or FALSE"}


def cell_error(fault: Fault, cell: str, column: str, label: object) -> TableError:
    cell = cell if len(cell) <= 80 else cell[:77] + "..."
    opening = f"{fault.remedy} Or correct" if fault.remedy else "Correct"
    return TableError(
        f"'{cell}' in column '{column}' of object '{label}' {fault.why}. {opening} or empty the"
        " cell, leave out the object, or do without the column.",
        settings=[*fault.settings, "input.corrections", "objects.exclude"],
    )


def misread_sign(fault: Fault, cell: str, encoding: str | None) -> Fault:
    """With the remedy for a sign such as £, if the text was decoded by a guess."""
    if cell.isascii() or (encoding or "utf").lower().startswith("utf"):
        return fault
    remedy = (
        f"The text was read as {encoding}: if a sign or letter looks wrong, choose another"
        f" encoding, such as windows-1252. {fault.remedy}"
    )
    return fault._replace(remedy=remedy.strip(), settings=("input.encoding", *fault.settings))


def lost_digits(cells: Cells, values: np.ndarray) -> Fault | None:
    """An infinite value, or whole numbers that differ only in digits which a float cannot hold."""
    if (infinite := np.isinf(values)).any():
        return Fault(int(infinite.argmax()), "is infinite")
    long = pd.DataFrame({"text": cells.as_typed(), "value": values})[
        cells.like(r"^-?[1-9]\d{15,}$")
    ]
    merged = long.drop_duplicates("text").duplicated("value")
    if not merged.any():
        return None
    why = "differs from another cell only after the 15th digit, which is too far to be ranked"
    return Fault(int(merged.idxmax()), why, "Subtract the same amount from the whole column.")


def wrong_quantity(
    cells: Cells, found: Quantities, rows: np.ndarray | slice, kind: Kind
) -> Fault | None:
    """A fault among `cells`, which are these `rows` of a column of dates, durations or truths."""
    if (bad := cells.filled & ~cells.among(GAPS) & np.isnan(found.values[rows])).any():
        return Fault(int(bad.argmax()), f"is not {_WANTED[kind]}")
    if found.twofold is None or not len(cells):
        return None
    row = int((np.arange(len(found.values))[rows] >= found.twofold).argmax())
    why = "may have the day or the month first"
    return Fault(row, why, "Say which comes first in this file.", ("input.dates",))
