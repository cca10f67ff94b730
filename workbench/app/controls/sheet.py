"""A compact table whose cells can be controls.

Streamlit's own tables fade a pinned column, cut long headings short, cannot scroll to a row, and
lose their place at each edit. This one is plain HTML, drawn by sheet.js.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, Literal, NamedTuple

import streamlit as st

from workbench.app.widgets import attempt, show_refusal

ROWS_ON_A_PAGE = 100
_SOURCES = {
    kind: Path(__file__).with_suffix(f".{kind}").read_text("utf-8") for kind in ("css", "js")
}

Kind = Literal[
    "name", "text", "prose", "number", "bar", "histogram", "check", "input", "select", "button"
]


@dataclass(frozen=True)
class Column:
    """A cell holds text, or None to stay empty. These kinds hold something else:

    bar        (text, length from 0 to 1)
    histogram  (text, heights from 0 to 1)
    check      True or False
    select     (the chosen key, [(key, words), ...])
    """

    name: str
    title: str
    kind: Kind = "text"
    help: str = ""
    width: str = ""  # in CSS
    colour: str = ""  # of bars, as #rrggbb
    placeholder: str = ""
    suggestions: Sequence[str] = ()
    sorted: Literal["ascending", "descending", ""] = ""


@dataclass(frozen=True)
class Row:
    """A marked row is kept in view. `title` names the row to a screen reader."""

    key: str
    title: str
    cells: Mapping[str, Any]
    state: Literal["marked", "unused", ""] = ""


class Edit(NamedTuple):
    """A click on a row has the column "row", and one on a heading has no row."""

    row: str
    column: str
    value: Any = None


@dataclass
class _Progress:
    """The id of the last edit that was dealt with, and the edits whose refusal may be waiting."""

    seen: int = 0
    controls: list[str] = field(default_factory=list)
    lock: Lock = field(default_factory=Lock)


def sheet(
    label: str,
    columns: Sequence[Column],
    rows: Sequence[Row],
    apply: Callable[[Edit], object],
    key: str,
    *,
    height: str = "470px",
    row_action: Literal["click", "drag"] | None = None,
    sortable: bool = False,
    view: str = "",
) -> None:
    """Draw the table, and call `apply` at each edit. A refusal is shown under it.

    A dragged row is an edit of the column "place". A new `view` scrolls to the top.
    """
    progress = st.session_state.setdefault(f"{key} progress", _Progress())

    data = {
        "label": label,
        "columns": [vars(each) for each in columns],
        "rows": [vars(each) for each in rows],
        "seen": progress.seen,
        "height": height,
        "row_action": row_action,
        "sortable": sortable,
        "view": view,
    }
    mount = st.components.v2.component(
        "sheet", html='<div class="sheet"></div>', css=_SOURCES["css"], js=_SOURCES["js"]
    )
    mount(key=key, data=data, on_edits_change=partial(_take_edits, key, apply, progress))
    while progress.controls:
        show_refusal(progress.controls.pop(0))


def _take_edits(key: str, apply: Callable[[Edit], object], progress: _Progress) -> None:
    """A quick further edit stops this run at any point, and comes with those not yet seen."""

    def apply_once(sent: dict[str, Any]) -> None:
        apply(Edit(sent["row"], sent["column"], sent["value"]))
        progress.seen = sent["id"]

    edits = st.session_state[key]["edits"] or ()
    with progress.lock:
        for sent in edits:
            if sent["id"] > progress.seen:
                progress.controls.append(control := f"{key} {sent['id']}")
                attempt(apply_once, sent, control=control)
                progress.seen = sent["id"]  # also if it was refused


def page_of(total: int, key: str, follow: int | None = None, view: Hashable = None) -> slice:
    """The rows to draw, with a control to turn the page if there are several.

    The page turns by itself to the row `follow`, or to the first when `view` changes.
    """
    starts = list(range(0, total, ROWS_ON_A_PAGE))
    if len(starts) < 2:
        return slice(0, total)
    start = st.selectbox(
        "Rows",
        starts,
        index=(follow or 0) // ROWS_ON_A_PAGE,
        format_func=lambda at: f"{at + 1:,} to {min(at + ROWS_ON_A_PAGE, total):,} of {total:,}",
        key=f"{key} {hash((total, follow, view))}",
        label_visibility="collapsed",
        width=210,
    )
    return slice(start, start + ROWS_ON_A_PAGE)
