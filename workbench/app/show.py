"""Views on a page. Users' text goes through escaped HTML, never through Markdown."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from workbench.app.remedies import with_pages
from workbench.app.widgets import workspace
from workbench.export.pictures import png_bytes, svg_bytes
from workbench.views.blocks import Block, Chart, Grid, Text, View, chance_text, decimals

MOST_ROWS = 100_000
VISIBLE_ROWS = 12
PAGE_WIDTH, WIDEST_TEXT, BAR_WIDTH = 890, 520, 115
MARK = "◆"


def text(words: str, kind: str = "plain") -> None:
    """`kind` is a class of style.css: plain, finding, heading, aside, warning or error."""
    if words:
        st.html(f'<p class="wb wb-{kind}">{escape(with_pages(words))}</p>')


def view(shown: View) -> None:
    text(shown.finding, "finding")
    blocks(shown.blocks, shown.title)


def blocks(shown: Iterable[Block], scope: str = "") -> None:
    """A table that repeats the chart of the same title is folded away under it."""
    charted = set()
    for place, block in enumerate(shown):
        if isinstance(block, Text):
            (
                st.code(block.text, language=None)
                if block.kind == "formula"
                else text(block.text, block.kind)
            )
        elif isinstance(block, Chart):
            charted.add(block.title)
            text(block.title, "heading")
            chart(block, f"{scope} {place}")
        elif block.title in charted:
            with st.expander("The numbers"):
                grid(block)
        else:
            text(block.title, "heading")
            grid(block)


def chart(shown: Chart, key: str = "") -> None:
    spec = shown.spec()
    spec |= {
        "autosize": {"type": "fit-x", "contains": "padding"},
        "padding": {"top": 12, "bottom": 8, "left": 6, "right": 14},
    }
    st.vega_lite_chart(spec=spec, width="stretch")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<p class="wb wb-aside">{escape(shown.caption)}</p>')
        for kind, draw in (("png", png_bytes), ("svg", svg_bytes)):
            download(
                kind.upper(),
                partial(draw, shown),
                f"chart.{kind}",
                f"{key} {shown.title} {kind}",
                type="tertiary",
            )


def download(
    label: str, make: Callable[[], bytes], file_name: str, key: str | None = None, **more: Any
) -> None:
    """`make` runs only on a click, and in another thread: it must not call Streamlit or
    `workspace()`.
    """
    st.download_button(
        label, make, file_name, key=key, on_click="ignore", icon=":material/download:", **more
    )


def grid(shown: Grid, **more: Any) -> None:
    frame, config, wanted = shown.flat.head(MOST_ROWS), {}, {}
    for name, cells in list(frame.items()):
        number = (
            "percent"
            if name in shown.percent
            else f"%.{decimals(cells)}f"
            if cells.dtype.kind == "f"
            else None
        )
        if name in shown.bars:
            low, high = shown.bars[name]
            colour = "gray" if name.endswith("↓") else "blue"
            config[name] = st.column_config.ProgressColumn(
                format=number or "%d", min_value=low, max_value=high, color=colour, width=BAR_WIDTH
            )
        elif name in shown.chances:
            frame[name] = cells.map(chance_text, na_action="ignore").astype("str")
        elif number:
            config[name] = st.column_config.NumberColumn(format=number)
        elif cells.dtype.kind not in "iub":
            frame[name] = cells.astype("str")
            wanted[name] = _text_width(name, frame[name])
    others = [
        BAR_WIDTH if name in shown.bars else max(60, 24 + 7 * len(name))
        for name in frame
        if name not in wanted
    ]
    widest = _widest_text(list(wanted.values()), others)
    for name, width in wanted.items():
        config[name] = st.column_config.TextColumn(
            width=min(width, widest), pinned=name == "Object"
        )
    if shown.frame.index.name == "Object" and (focus := workspace().focus) is not None:
        frame["Object"] = frame["Object"].mask(frame["Object"] == str(focus), f"{MARK} {focus}")
    wraps = max(wanted.values(), default=0) > widest
    row_height, rows = (
        (66, 8) if wraps else (30, VISIBLE_ROWS)
    )  # Streamlit wraps text only in such high rows
    st.dataframe(
        frame,
        hide_index=True,
        column_config=config,
        placeholder=shown.missing,
        row_height=row_height,
        height=min(len(frame), rows) * row_height + 38,
        **more,
    )
    cut = (
        f"The first {MOST_ROWS:,} of {len(shown.frame):,} rows. "
        if len(shown.frame) > MOST_ROWS
        else ""
    )
    text(cut + shown.caption, "aside")


def _text_width(heading: str, words: pd.Series) -> int:
    """Streamlit sizes a column by its first few rows, and cuts off longer names further down."""
    lengths = np.array([len(each) for each in words.head(2000).fillna("").tolist()] or [0])
    return int(
        34
        + 6.4
        * max(len(heading), lengths[:VISIBLE_ROWS].max(), np.sort(lengths)[len(lengths) * 9 // 10])
    )


def _widest_text(widths: list[int], others: list[int]) -> int:
    """Where text starts to wrap: soon enough for the table to fit the page, unless it must scroll
    anyway.
    """
    room = PAGE_WIDTH - sum(others)
    fitting = (
        most
        for most in range(WIDEST_TEXT, 179, -10)
        if sum(min(each, most) for each in widths) <= room
    )
    return next(fitting, WIDEST_TEXT) if len(widths) + len(others) <= 7 else WIDEST_TEXT
