"""A view's table as an interactive one."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from workbench.views.blocks import Grid
from workbench.views.numbers import decimals, needs_exponent

MOST_ROWS = 100_000
VISIBLE_ROWS = 12
MOST_STYLED_CELLS = 4_000  # beyond this, writing "=3" for a shared rank costs more than the page
PAGE_WIDTH, WIDEST_TEXT, NARROWEST_TEXT, BAR_WIDTH = 890, 520, 180, 115
MARK = "◆"


def draw(grid: Grid, focus: object, rows: int = VISIBLE_ROWS, **more: Any) -> None:
    """`rows` are in view at once. `more` goes to `st.dataframe`."""
    frame = grid.flat.head(MOST_ROWS)
    texts = [name for name in frame if _is_text(grid, name)]
    for name in texts:
        frame[name] = _as_text(grid, name)
    config = {name: _number_column(grid, name) for name in frame if name not in texts}
    wanted = {name: _text_width(name, frame[name]) for name in texts}
    number_widths = [_number_width(grid, name) for name in config]
    widest = _widest_text(list(wanted.values()), number_widths)
    # A pinned column is drawn in grey, so names are pinned only in a table that scrolls sideways.
    scrolls = sum(number_widths) + sum(min(each, widest) for each in wanted.values()) > PAGE_WIDTH
    for name, width in wanted.items():
        config[name] = st.column_config.TextColumn(
            width=min(width, widest), pinned=scrolls and name == "Object"
        )
    if grid.frame.index.name == "Object" and focus is not None:
        frame["Object"] = frame["Object"].mask(frame["Object"] == str(focus), f"{MARK} {focus}")
    row_height = 30
    if max(wanted.values(), default=0) > widest:
        row_height, rows = 66, 8  # Streamlit wraps text only in such high rows
    st.dataframe(
        _with_shared_ranks(grid, frame),
        hide_index=True,
        column_config=config,
        placeholder=grid.missing,
        row_height=row_height,
        height=min(len(frame), rows) * row_height + 38,
        **more,
    )


def _is_text(grid: Grid, name: str) -> bool:
    if name in grid.bars:
        return False
    return name in grid.chances or grid.flat[name].dtype.kind not in "iuf"


def _as_text(grid: Grid, name: str) -> Any:
    cells = grid.flat[name].head(MOST_ROWS)
    if name in grid.chances or cells.dtype.kind in "bmM":
        return pd.array(grid.column_text(name, MOST_ROWS), dtype="str")
    return cells.astype("str")


def _number_column(grid: Grid, name: str) -> Any:
    cells, form = grid.flat[name], None
    if name in grid.percent:
        form = "percent"
    elif cells.dtype.kind == "f" and name not in grid.ranks:
        form = "%.3g" if needs_exponent(cells) else f"%.{decimals(cells)}f"
    if name not in grid.bars:
        return st.column_config.NumberColumn(format=form)
    low, high = grid.bars[name]
    colour: Any = "gray" if name.endswith("↓") else "blue"
    return st.column_config.ProgressColumn(
        format=form or "%d", min_value=low, max_value=high, color=colour, width=BAR_WIDTH
    )


def _with_shared_ranks(grid: Grid, frame: pd.DataFrame) -> Any:
    """A style writes "=3" and leaves the column to sort as numbers."""
    if frame.size > MOST_STYLED_CELLS or not any(grid.shared(name).any() for name in grid.ranks):
        return frame
    styled = frame.style
    for name in grid.ranks:
        is_shared = grid.shared(name)
        styled.format("{:g}", subset=[name], na_rep="")
        styled.format("={:g}", subset=(frame.index[is_shared], [name]))
    return styled


def _number_width(grid: Grid, name: str) -> int:
    return BAR_WIDTH if name in grid.bars else max(60, 24 + 7 * len(name))


def _text_width(heading: str, words: pd.Series) -> int:
    """Streamlit sizes a column by its first few rows, and cuts off longer names further down."""
    lengths = np.array([len(each) for each in words.head(2000).fillna("").tolist()] or [0])
    nearly_longest = np.sort(lengths)[len(lengths) * 9 // 10]
    return int(34 + 6.4 * max(len(heading), lengths[:VISIBLE_ROWS].max(), nearly_longest))


def _widest_text(widths: list[int], number_widths: list[int]) -> int:
    """Where text starts to wrap: soon enough to fit the page, unless it must scroll anyway."""
    if len(widths) + len(number_widths) > 7:
        return WIDEST_TEXT
    room = PAGE_WIDTH - sum(number_widths)
    for most in range(WIDEST_TEXT, NARROWEST_TEXT - 1, -10):
        if sum(min(each, most) for each in widths) <= room:
            return most
    return WIDEST_TEXT
