"""From the rows of data in a Grid to a Table: headings, Factor rows, names and cells."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.messages.errors import TableError, unknown
from workbench.messages.wording import listing
from workbench.tables.cells import Cells
from workbench.tables.columns import Column, read_columns
from workbench.tables.factors import find_factors, read_factors
from workbench.tables.grid import Grid, letter
from workbench.tables.limits import MAX_COLUMNS, MAX_OBJECTS, check_limit
from workbench.tables.names import guess_names, label_objects, made_unique
from workbench.tables.numerals import Convention, mostly_numbers, read_numbers
from workbench.tables.table import Table, assembled

_FOOTNOTE_MARK = r"^([a-z]{1,2}|[*†‡§]+)(, ?[a-z]{1,2})*$"
_SUMMARIES: dict[str, Callable[[np.ndarray], Any]] = {
    r"(grand )?totals?|sum|summe|gesamt|insgesamt|average|avg|mean|mittelwert": lambda x: [
        x.sum(),
        x.mean(),
    ],
    r"median": np.median,
    r"min(imum)?": np.min,
    r"max(imum)?": np.max,
    r"sd|std?\.? ?(dev\.?)?|standard deviation": lambda x: [
        x.std(),
        x.std() * (len(x) / max(1, len(x) - 1)) ** 0.5,
    ],
    r"count": len,
}


def build_table(
    data: Grid,
    headings: Sequence[str],
    rows: np.ndarray,
    name: Sequence[str] | None,
    convention: Convention,
) -> Table:
    """`data` holds the rows under the header that are not remarks, and `rows` their places in the
    file.
    """
    columns, unheaded, notes = _named_columns(data, headings)
    check_limit(
        len(columns) - (1 if name is None else len(name)), MAX_COLUMNS, "columns besides the names"
    )
    factors = find_factors(columns)
    with_factors = columns
    kept = np.delete(np.arange(len(rows)), factors.rows)
    if not len(kept):
        raise TableError(
            "There are no objects under the Factor row. Add a row for each object to rank."
        )
    check_limit(len(kept), MAX_OBJECTS, "objects")
    columns = _take(columns, kept)
    if name is None:
        name = guess_names(columns, unheaded, factors.label_column)
        if name and name != list(columns)[:1]:
            notes.append(
                f"Took the objects' names from {listing(name)}. You can choose other columns"
                " (--name)."
            )
    for each in name:
        if each not in columns:
            raise TableError(unknown("column", each, columns))
    name = list(dict.fromkeys(name))

    objects, summaries = _without_summaries(columns, name, convention)
    columns, rows = _take(columns, np.arange(objects)), rows[kept[:objects]]
    labels, label_notes = label_objects([columns[each] for each in name], rows)
    read, convention = read_columns(
        {key: cells for key, cells in columns.items() if key not in name}, convention
    )
    directions, weights = read_factors(with_factors, factors, convention)
    if unheaded := [each for each in unheaded if each not in name]:
        notes.append(f"Columns without a heading were named by their letter: {listing(unheaded)}.")
    first = next(iter(columns))
    if first in unheaded and first not in directions and _is_row_index(read[first]):
        read[first] = Column(columns[first].as_typed(), columns[first])
        notes.append(f"Kept '{first}' as text, because it looks like row numbers.")

    table = assembled(labels.rename(" ".join(name) or None), read, convention)
    return replace(
        table,
        notes=(*notes, *factors.notes, *summaries, *label_notes, *table.notes),
        names=pd.DataFrame(
            {each: columns[each].as_typed() for each in name}, index=table.frame.index
        ),
        directions={key: value for key, value in directions.items() if key not in name},
        weights={key: value for key, value in weights.items() if key not in name},
    )


def _take(columns: Mapping[str, Cells], rows: np.ndarray) -> dict[str, Cells]:
    return dict(zip(columns, Grid(list(columns.values())).take(rows).columns, strict=True))


def _named_columns(
    data: Grid, headings: Sequence[str]
) -> tuple[dict[str, Cells], list[str], list[str]]:
    """The columns by unique names, less spacers and footnote marks; those that had no heading; and
    notes.
    """
    names, kept, unheaded, marks = [], [], [], []
    for at, (heading, cells) in enumerate(zip(headings, data.columns, strict=True)):
        blank = cells.blanks
        if blank == len(cells) and not heading:
            continue
        may_be_marks = (
            at
            and blank
            and (not heading or (re.match(_FOOTNOTE_MARK, heading) and len(heading) == 1))
        )
        if may_be_marks and _are_marks(cells, heading, data.columns[at - 1], headings):
            marks.append(letter(at))
            continue
        names.append(heading or f"Column {letter(at)}")
        kept.append(cells)
        unheaded += [] if heading else names[-1:]
    unique, notes = made_unique(pd.Index(names), "headings")
    if marks:
        notes.append(
            f"Left out the footnote marks in column {listing(marks, most=10, quote=False)}."
        )
    return dict(zip(unique, kept, strict=True)), unheaded, notes


def _are_marks(cells: Cells, heading: str, left: Cells, headings: Sequence[str]) -> bool:
    has_spacers = not heading or "" in headings[1:]  # else a one-letter heading is a name
    return (
        has_spacers and (cells.like(_FOOTNOTE_MARK) == cells.filled).all() and mostly_numbers(left)
    )


def _is_row_index(column: Column) -> bool:
    values = pd.Index(column.values)
    return bool(values.dtype.kind == "i" and values.is_unique and values.min() >= 0)


def _statistic(label: str) -> Callable[[np.ndarray], Any] | None:
    return next(
        (each for words, each in _SUMMARIES.items() if re.fullmatch(f"(?i)({words}):?", label)),
        None,
    )


def _without_summaries(
    columns: Mapping[str, Cells], name: Sequence[str], convention: Convention
) -> tuple[int, list[str]]:
    """How many rows are objects: last rows called Total, Mean or the like are not, if their numbers
    bear it out.
    """
    label = columns[name[0]] if name else next(iter(columns.values()))
    end = height = len(label)
    while end > max(2, height - 8) and _statistic(label[end - 1]):
        end -= 1
    kept = "Kept {} among the objects. If it is a summary, leave it out (--exclude)."
    notes = [kept.format(f"'{label[0]}'")] if len(label[0]) > 3 and _statistic(label[0]) else []
    if end == height:
        return height, notes
    called, checks = listing([label[row] for row in range(end, height)]), []
    for cells in (
        cells for key, cells in columns.items() if key not in name and mostly_numbers(cells)
    ):
        values = read_numbers(cells, convention).values
        above = values[:end][np.isfinite(values[:end])]
        for row in range(end, height):
            if len(above) and np.isfinite(values[row]) and (statistic := _statistic(label[row])):
                checks.append(np.isclose(values[row], statistic(above), rtol=0.01).any())
    a_first_name = end == height - 1 and label[end] in ("Max", "Min")
    if 2 * sum(checks) >= len(checks) and not a_first_name:
        return end, [
            *notes,
            f"Left out {called} at the foot of the table, as a summary of the rows above.",
        ]
    return height, [*notes, kept.format(called)]
