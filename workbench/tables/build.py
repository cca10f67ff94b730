"""From a draft whose rows are all objects to a Table: gaps, names and cells."""

from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.messages.errors import TableError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.tables.cells import UNCALCULATED, Cells, folded
from workbench.tables.columns import Column
from workbench.tables.draft import Draft
from workbench.tables.limits import MAX_OBJECTS, check_limit
from workbench.tables.names import label_objects
from workbench.tables.numerals import RECALCULATE, has_misread_signs
from workbench.tables.table import Table, assembled


def empty_marked_gaps(draft: Draft) -> Draft:
    """The user's own marks for a gap, such as 'No opinion' or -999. Names stay as they are."""
    if not draft.options.missing:
        return draft
    columns, notes = dict(draft.columns), []
    spellings = {
        name: cells.spellings() for name, cells in columns.items() if name not in draft.names
    }
    for mark in draft.options.missing:
        found = {}
        for name, texts in spellings.items():
            same = [text for text in texts if _is_mark(text, mark)]
            if same:
                found[name] = columns[name].among(pa.array(same, pa.large_string()))
                columns[name] = columns[name].without(found[name])
        cells = count(sum(int(each.sum()) for each in found.values()), "cell")
        if found:
            notes.append(Note(f"Read '{mark}' as a gap in {cells} of {listing(found)}.", "cells"))
        else:
            notes.append(
                _absent_mark(mark, [text for each in spellings.values() for text in each[:500]])
            )
    return replace(draft, columns=columns).noting(*notes)


def _is_mark(text: str, mark: str) -> bool:
    with suppress(ValueError):
        return float(text.replace(",", ".")) == float(mark) and "," not in text[-4:-3]
    return folded(text) == folded(mark)


def _absent_mark(mark: str, texts: list[str]) -> Note:
    """A mark may well be absent from this month's file, but one that is nearly there is a slip."""
    near = get_close_matches(mark, [each for each in texts if not each[0].isdigit()], 1, 0.8)
    if near:
        raise TableError(
            f"No cell holds the gap mark '{mark}'. Did you mean '{near[0]}'?",
            settings=["input.missing"],
        )
    return Note(f"No cell holds the gap mark '{mark}'.", "cells", "warning", ["input.missing"])


def build_table(draft: Draft) -> Table:
    check_limit(draft.height, MAX_OBJECTS, "objects")
    names, notes = draft.names, list(draft.notes)
    own = [name for name in draft.columns if name != draft.stacked_by]
    if draft.options.name is None and names and names != own[:1]:
        text = f"Took the objects' names from {listing(names)}. You can choose other columns."
        notes.append(Note(text, "names", settings=["input.name"]))
    labels, label_notes = label_objects([draft.columns[each] for each in names], draft.rows)
    read, convention = dict(draft.read[0]), draft.read[1]
    if unheaded := [each for each in draft.unheaded if each in read]:
        text = f"Columns without a heading were named by their letter: {listing(unheaded)}."
        notes.append(Note(text, "layout"))
    first = own[0]
    if first in unheaded and first not in draft.directions and _is_row_index(read[first]):
        read[first] = Column(draft.columns[first].as_typed(), draft.columns[first])
        notes.append(Note(f"Kept '{first}' as text, because it looks like row numbers.", "cells"))

    table = assembled(labels.rename(" ".join(names) or None), read, convention)
    _restore_orders(table, draft)
    decimal = draft.options.decimal or convention.seen
    return replace(
        table,
        notes=(*notes, *label_notes, *table.notes, *_uncalculated(table)),
        names=pd.DataFrame(
            {each: draft.columns[each].as_typed() for each in names}, table.frame.index
        ),
        directions={name: sign for name, sign in draft.directions.items() if name in read},
        weights={name: weight for name, weight in draft.weights.items() if name in read},
        layout=replace(draft.layout, name_columns=tuple(names), decimal=decimal),
        set_aside=draft.set_aside,
        heading_lines=draft.heading_lines,
        unclear=table.unclear | _misdecoded(table, draft.layout.encoding),
    )


def _is_row_index(column: Column) -> bool:
    """As pandas writes before the first column."""
    values = pd.Index(column.values)
    return bool(values.dtype.kind == "i" and values.is_unique and values.min() >= 0)


def _restore_orders(table: Table, draft: Draft) -> None:
    """A Parquet file knows the order of its categories."""
    for name in draft.ordered.keys() & set(table.frame):
        levels = Cells.of(pd.Series(draft.ordered[name].categories)).text.to_pylist()
        codes = np.nan_to_num(table.levels(name, levels)).astype(int) - 1
        table.frame[name] = pd.Categorical.from_codes(codes, dtype=draft.ordered[name])


def _uncalculated(table: Table) -> list[Note]:
    names = [
        name for name in table.unclear_columns if UNCALCULATED in table.typed[name].spellings()
    ]
    text = f"Formulas in {listing(names)} have no saved values. {RECALCULATE}"
    return [Note(text, "cells", "warning")] if names else []


def _misdecoded(table: Table, encoding: str | None) -> set[str]:
    """Amounts whose currency sign was decoded as a letter must not pass for a column of text."""
    if (encoding or "utf").lower().startswith(("utf", "ascii")):
        return set()
    return {name for name, cells in table.typed.items() if has_misread_signs(cells)}
