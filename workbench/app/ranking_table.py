"""The ranking as a table that can be searched and sorted, in which a click highlights an object."""

from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
import streamlit as st

from workbench.analyses.ranking.table import RankingGrid
from workbench.app import show
from workbench.app.controls.sheet import Column, Edit, Row, page_of, sheet
from workbench.app.widgets import workspace
from workbench.views.blocks import SHARED_MARK
from workbench.views.numbers import writer_for

HEIGHT = "max(440px, 100vh - 300px)"
# None of these is a method's colour.
COLOURS = {"ranking": "#6a7fdb", "pillars": "#8a63d2", "criteria": "#1596a3"}
COST_COLOUR = "#a9803f"
Direction = Literal["ascending", "descending"]


def draw(grid: RankingGrid, first: str, toolbar: Any) -> None:
    """The columns of the part `first` stand next to the rank. Search and pages go in `toolbar`."""
    space = workspace()
    parts = dict(zip(grid.flat, ["ranking", *grid.parts], strict=True))
    leading = {"ranking": 0, first: 1, "remarks": 2}
    headings = sorted(parts, key=lambda heading: leading.get(parts[heading], 3))
    sort = st.session_state.get("ranking sort")
    if sort and sort[0] not in parts:
        sort = None
    with toolbar:
        wanted = st.text_input(
            "Search",
            key=f"search {hash(space.origin)}",
            placeholder="Search by name",
            label_visibility="collapsed",
            icon=":material/search:",
        ).strip()
        positions = _positions(grid, wanted, sort)
        labels = grid.frame.index[positions]
        place = labels.get_loc(space.focus) if space.focus in labels else None
        page = page_of(len(positions), "ranking page", place, (wanted, sort))
    positions, labels = positions[page], labels[page]
    cells = {heading: _cells(grid, heading, positions) for heading in headings}
    rows = []
    for at, label in enumerate(labels):
        own = {heading: column[at] for heading, column in cells.items()}
        rows.append(Row(str(label), str(label), own, "marked" if label == space.focus else ""))
    sheet(
        "Ranking",
        [_column(grid, heading, parts[heading], sort) for heading in headings],
        rows,
        partial(_clicked, grid, labels),
        "ranking",
        height=HEIGHT,
        row_action="click",
        sortable=True,
        view=repr((wanted, sort, page, space.table_keys, space.group)),
    )
    hints = "Click a row to highlight it, or a heading to sort."
    show.text(f"{grid.caption} {hints}" if rows else "No name contains that text.", "aside")


def _positions(grid: RankingGrid, wanted: str, sort: tuple[str, Direction] | None) -> np.ndarray:
    names = grid.flat["Object"]
    if sort:
        heading, direction = sort
        cells = grid.flat[heading].sort_values(ascending=direction == "ascending", kind="stable")
        names = names[cells.index]
    if wanted:
        names = names[names.str.contains(wanted, case=False, regex=False)]
    return names.index.to_numpy()


def _column(
    grid: RankingGrid, heading: str, part: str, sort: tuple[str, Direction] | None
) -> Column:
    direction: Any = sort[1] if sort and sort[0] == heading else ""
    if heading == "Object":
        return Column(heading, heading, "name", sorted=direction)
    if heading in grid.bars:
        colour = COST_COLOUR if heading.endswith("↓") else COLOURS[part]
        return Column(heading, heading, "bar", width="110px", colour=colour, sorted=direction)
    if grid.flat[heading].dtype.kind in "iuf":
        return Column(heading, heading, "number", width="50px", sorted=direction)
    return Column(heading, heading, sorted=direction)


def _cells(grid: RankingGrid, heading: str, positions: np.ndarray) -> list[Any]:
    column = grid.flat[heading]
    write = writer_for(column, grid.decimals)
    values = column.iloc[positions].tolist()
    texts = [None if pd.isna(value) else write(value) for value in values]
    if heading in grid.ranks:
        for at in np.flatnonzero(grid.shared(heading)[positions]):
            texts[at] = f"{SHARED_MARK}{texts[at]}"
    if heading not in grid.bars:
        return texts
    low, high = grid.bars[heading]
    return [
        None if text is None else (text, round(_length(value, low, high), 3))
        for text, value in zip(texts, values, strict=True)
    ]


def _length(value: float, low: float, high: float) -> float:
    return (value / 2 - low / 2) / (high / 2 - low / 2)  # halves, since a range can overflow


def _clicked(grid: RankingGrid, labels: pd.Index, edit: Edit) -> None:
    space = workspace()
    if edit.column == "row" and edit.row:
        label = next((each for each in labels if str(each) == edit.row), None)
        space.highlight(None if label == space.focus else label)
        return
    # The first click puts the best on top, the second the worst, and the third undoes the sorting.
    is_more_better = edit.column in grid.bars and not edit.column.endswith("↓")
    turns = ["descending", "ascending"] if is_more_better else ["ascending", "descending"]
    best_first, worst_first = ((edit.column, turn) for turn in turns)
    following = {best_first: worst_first, worst_first: None}
    st.session_state["ranking sort"] = following.get(
        st.session_state.get("ranking sort"), best_first
    )
