"""The ranking as a table that can be searched and sorted, in which a click highlights an object."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from workbench.analyses.ranking.table import WHY_UNRANKED, RankingGrid
from workbench.app import show
from workbench.app.controls.sheet import Column, Edit, Row, page_of, sheet
from workbench.app.widgets import workspace
from workbench.views.blocks import SHARED_MARK
from workbench.views.numbers import writer_for

HEIGHT = "max(440px, 100vh - 300px)"
# None of these is a method's colour.
COLOURS = {"ranking": "#6a7fdb", "pillars": "#8a63d2", "criteria": "#1596a3"}
COST_COLOUR = "#a9803f"


class Sort(NamedTuple):
    heading: str
    direction: Literal["ascending", "descending"]


@dataclass(frozen=True)
class _Shown:
    """One column. It is sorted by `values`, and `ends` are those of its bars."""

    heading: str
    part: str
    values: pd.Series
    ends: tuple[float, float] | None

    @property
    def is_cost(self) -> bool:
        return self.heading.endswith("↓")


def draw(grid: RankingGrid, first: str, toolbar: Any) -> None:
    """The columns of the part `first` stand next to the rank. Search and pages go in `toolbar`."""
    space, columns = workspace(), _arranged(grid, first)
    sort = st.session_state.get("ranking sort")
    if sort and sort.heading not in columns:
        sort = None
    with toolbar:
        wanted = st.text_input(
            "Search",
            key=f"search {hash(space.origin)}",
            placeholder="Search by name",
            label_visibility="collapsed",
            icon=":material/search:",
        ).strip()
        positions = _positions(columns, wanted, sort)
        labels = grid.frame.index[positions]
        place = labels.get_loc(space.focus) if space.focus in labels else None
        page = page_of(len(positions), "ranking page", place, (wanted, sort))
    positions, labels = positions[page], labels[page]
    cells = {heading: _cells(grid, column, positions) for heading, column in columns.items()}
    columns = {
        heading: column
        for heading, column in columns.items()
        if column.part != "remarks" or any(cells[heading])
    }
    rows = []
    for at, label in enumerate(labels):
        own = {heading: column[at] for heading, column in cells.items()}
        rows.append(Row(str(label), str(label), own, "marked" if label == space.focus else ""))
    sheet(
        "Ranking",
        [_heading(column, sort) for column in columns.values()],
        rows,
        partial(_clicked, columns, labels),
        "ranking",
        height=HEIGHT,
        row_action="click",
        sortable=True,
        view=repr((wanted, sort, page, space.table_keys, space.group)),
    )
    hints = "Click a row to highlight it, or a heading to sort."
    show.text(f"{grid.caption} {hints}" if rows else "No name contains that text.", "aside")


def _arranged(grid: RankingGrid, first: str) -> dict[str, _Shown]:
    columns = [_Shown("Object", "ranking", grid.flat["Object"], None)]
    for place, (heading, part) in enumerate(zip(grid.flat.columns[1:], grid.parts, strict=True)):
        values, ends = grid.flat[heading], grid.bars.get(heading)
        if place in grid.amounts:
            values = pd.Series(grid.amounts[place])
            ends = (values.min(), values.max()) if values.min() < values.max() else None
        columns.append(_Shown(heading, part, values, ends))
    leading = {"ranking": 0, first: 1, "remarks": 2}
    columns.sort(key=lambda each: leading.get(each.part, len(leading)))
    return {each.heading: each for each in columns}


def _positions(columns: dict[str, _Shown], wanted: str, sort: Sort | None) -> np.ndarray:
    names = columns["Object"].values
    if sort:
        rising = sort.direction == "ascending"
        names = names[
            columns[sort.heading].values.sort_values(ascending=rising, kind="stable").index
        ]
    if wanted:
        names = names[names.str.contains(wanted, case=False, regex=False)]
    return np.asarray(names.index)


def _heading(column: _Shown, sort: Sort | None) -> Column:
    heading = column.heading
    title = re.sub(" (?=[↑↓]$)", "\N{NO-BREAK SPACE}", heading)
    named = partial(Column, heading, title)
    if sort and sort.heading == heading:
        named = partial(named, sorted=sort.direction)
    if heading == "Object":
        return named("name")
    if column.ends:
        colour = COST_COLOUR if column.is_cost else COLOURS[column.part]
        return named("bar", width="110px", colour=colour)
    if column.values.dtype.kind in "iuf":
        return named("number", width="50px")
    return named("prose" if heading == WHY_UNRANKED else "text")


def _cells(grid: RankingGrid, column: _Shown, positions: np.ndarray) -> list[Any]:
    cells = grid.flat[column.heading]
    write = writer_for(cells, grid.decimals)
    texts = [None if pd.isna(cell) else write(cell) for cell in cells.iloc[positions].tolist()]
    if column.heading in grid.ranks:
        for at in np.flatnonzero(grid.shared(column.heading)[positions]):
            texts[at] = f"{SHARED_MARK}{texts[at]}"
    if column.ends is None:
        return texts
    low, high = np.divide(column.ends, 2)  # halves, since a range can overflow
    halves = column.values.iloc[positions].to_numpy(float, na_value=np.nan) / 2
    lengths = np.nan_to_num((halves - low) / (high - low)).round(3).tolist()
    return [text and (text, length) for text, length in zip(texts, lengths, strict=True)]


def _clicked(columns: dict[str, _Shown], labels: pd.Index, edit: Edit) -> None:
    space = workspace()
    if edit.row:
        label = next((each for each in labels if str(each) == edit.row), None)
        space.highlight(None if label == space.focus else label)
    elif column := columns.get(edit.column):
        st.session_state["ranking sort"] = _next_sort(column, st.session_state.get("ranking sort"))


def _next_sort(column: _Shown, present: Sort | None) -> Sort | None:
    """A first click puts the best on top, a second the worst, and a third ends the sorting."""
    best_first, worst_first = Sort(column.heading, "ascending"), Sort(column.heading, "descending")
    is_score = column.part == "methods" and column.values.dtype.kind == "f"
    if is_score or (column.ends and not column.is_cost):
        best_first, worst_first = worst_first, best_first
    if present == worst_first:
        return None
    return worst_first if present == best_first else best_first
