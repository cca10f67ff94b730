"""The controls that say how the file is read."""

from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

from workbench.app import show
from workbench.app.widgets import attempt, controlled, workspace
from workbench.messages.errors import WorkbenchError
from workbench.tables.draft import RowQuestion
from workbench.tables.layout import FoundTable, Layout
from workbench.tables.read import sheet_names
from workbench.tables.table import Table

AUTOMATIC: dict[str, Any] = {"index": None, "placeholder": "Automatic"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "windows-1252": "Western European (Windows-1252)",
    "windows-1250": "Central European (Windows-1250)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "mac-roman": "Western European (Mac)",
    "gb18030": "Chinese (GB 18030)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "utf-16": "Unicode (UTF-16)",
}
ROLES = {
    "object": "It is an object",
    "skip": "Leave it out",
    "weights": "It gives the weights",
    "directions": "It gives the directions",
}


def reading_form() -> None:
    """Every control that applies to this file. It also works when the file cannot be read."""
    table = _source()
    sheets = table.layout.sheets if table else _sheets()
    _where(sheets)
    _names(table)
    _cells(table, is_workbook=bool(sheets))
    _rows(table)


def question(error: BaseException) -> bool:
    """Buttons that answer the reader's question about a row. False for any other error."""
    if not isinstance(error, RowQuestion):
        return False
    with st.container(horizontal=True):
        for role in error.roles:
            st.button(
                ROLES[role], f"answer {role}", on_click=attempt, args=[_answer, error.key, role]
            )
    return True


def table_picker() -> None:
    """The sheet's tables to choose from, each with its first rows, if there are several."""
    table = _source()
    layout = table.layout if table else Layout()
    if not layout.tables:
        return
    titles = {
        number: f"Table {number}, {each.cells}" + (f": {each.title}" if each.title else "")
        for number, each in enumerate(layout.tables, 1)
    }
    controlled(
        st.selectbox,
        f"This sheet has {len(titles)} tables. Rank the objects of",
        layout.table,
        lambda number: workspace().change_reading(table=number, header_row=None),
        "input.table",
        options=list(titles),
        format_func=titles.get,
        index=None,
        placeholder="The cells that you typed",
    )
    with st.expander("Preview the tables"):
        for title, found in zip(titles.values(), layout.tables, strict=True):
            show.text(title, "aside")
            _preview(found)


def _preview(found: FoundTable) -> None:
    header, *rows = found.preview
    # Headings may be blank or repeated, so they are labels and not the frame's columns.
    labels = {str(at): st.column_config.TextColumn(each) for at, each in enumerate(header)}
    cells = pd.DataFrame(rows, columns=list(labels), dtype="str")
    short = cells.replace(r"^(-?\d+\.\d{4})\d+$", r"\1…", regex=True)
    st.dataframe(short, hide_index=True, column_config=labels)


def _source() -> Table | None:
    with suppress(WorkbenchError):
        return workspace().source
    return None


def _sheets() -> tuple[str, ...]:
    space = workspace()
    with suppress(WorkbenchError):
        return space.latest("sheet names", space.origin, lambda: sheet_names(space.origin.content))
    return ()


def _setting(
    widget: Any, label: str, name: str, value: Any, empty: Any = None, **more: Any
) -> None:
    """A control for one setting of the study's input. Emptied, it sets `empty`."""

    def apply(new: Any) -> None:
        workspace().change_reading(**{name: empty if new in ([], "") else new})

    controlled(widget, label, value, apply, more.pop("key", f"input.{name}"), **more)


def _where(sheets: tuple[str, ...]) -> None:
    space = workspace()
    reading = space.study.input
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if reading.sheets_as is not None:
            chosen = list(reading.sheet) if isinstance(reading.sheet, tuple) else []
            every = "All that share a header"
            _setting(
                st.multiselect,
                "Sheets",
                "sheet",
                chosen,
                key="stacked sheets",
                options=sheets,
                placeholder=every,
            )
        elif len(sheets) > 1 or reading.sheet is not None:
            controlled(
                st.selectbox,
                "Sheet",
                reading.sheet,
                lambda sheet: space.change_reading(sheet=sheet, table=None, rows={}),
                "input.sheet",
                options=sheets,
                **AUTOMATIC,
            )
        if len(sheets) > 1 or reading.sheets_as is not None:
            controlled(
                st.text_input,
                "Stack the sheets, with their names in a column called",
                reading.sheets_as or "",
                lambda column: space.change_reading(sheets_as=column.strip() or None, sheet=None),
                "input.sheets_as",
                placeholder="such as Evaluator",
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cells = reading.table if isinstance(reading.table, str) else ""
        _setting(st.text_input, "Cells", "table", cells, key="range", placeholder="such as A2:E9")
        whole = {"min_value": 0, "step": 1, "placeholder": "Automatic"}
        _setting(st.number_input, "Header row", "header_row", reading.header_row, **whole)
        _setting(st.checkbox, "Objects are in columns", "transposed", reading.transposed)


def _names(table: Table | None) -> None:
    space = workspace()
    names = space.study.input.name
    columns = [*table.names, *table.frame] if table else []
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _setting(
            st.multiselect,
            "Names",
            "name",
            list(names or ()),
            options=columns,
            placeholder="Automatic",
        )
        controlled(
            st.checkbox,
            "The table has no names",
            names == (),
            lambda none: space.change_reading(name=() if none else None),
            "no names",
        )


def _cells(table: Table | None, is_workbook: bool) -> None:
    reading = workspace().study.input
    is_text = not is_workbook and (table is None or table.layout.encoding is not None)
    has_dates = table and any(table.kind_of(name) == "date" for name in table.typed)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _setting(
            st.selectbox,
            "Decimal mark",
            "decimal",
            reading.decimal,
            options=[".", ","],
            **AUTOMATIC,
        )
        if is_text or reading.encoding:
            _setting(
                st.selectbox,
                "Encoding",
                "encoding",
                reading.encoding,
                options=list(ENCODINGS),
                format_func=lambda name: ENCODINGS.get(name, name),
                **AUTOMATIC,
            )
        if has_dates or reading.dates:
            orders = {"day-first": "1 February", "month-first": "January 2"}
            more = {"options": list(orders), "format_func": orders.get, **AUTOMATIC}
            _setting(st.selectbox, "01/02 is", "dates", reading.dates, **more)
        if reading.percent_cells == "stored":
            ways = {"shown": "12", "stored": "0.12"}
            more = {"options": list(ways), "format_func": ways.get}
            _setting(st.selectbox, "A workbook's 12% is", "percent_cells", "stored", **more)
    _setting(
        st.multiselect,
        "Further marks for a gap",
        "missing",
        list(reading.missing),
        empty=(),
        options=_frequent_words(table) if table else [],
        accept_new_options=True,
        placeholder="such as No opinion or -999",
    )


def _frequent_words(table: Table) -> list[str]:
    """The likeliest marks for a gap: answers in the columns of few different words."""
    spellings = (cells.sample().spellings() for cells in list(table.typed.values())[:100])
    return list(dict.fromkeys(word for words in spellings if len(words) < 12 for word in words))


def _rows(table: Table | None) -> None:
    space = workspace()
    reading = space.study.input
    answered = [key for key, role in reading.rows.items() if role == "object"]
    others = {key: role for key, role in reading.rows.items() if role != "object"}
    if answered or (table and table.set_aside):
        controlled(
            st.multiselect,
            "Rows that are objects after all",
            answered,
            lambda keys: space.change_reading(rows=others | dict.fromkeys(keys, "object")),
            "input.rows",
            options=list(dict.fromkeys(table.set_aside)) if table else [],
        )
    if others:
        show.text(
            "; ".join(f"{key}: {ROLES[role].lower()}" for key, role in others.items()), "aside"
        )
        st.button("Forget these answers", on_click=attempt, args=[_forget_answers])
    _setting(st.checkbox, "Look for no further tables or working rows", "plain", reading.plain)


def _answer(key: str, role: str) -> None:
    space = workspace()
    space.change_reading(rows={**space.study.input.rows, key: role})


def _forget_answers() -> None:
    workspace().change_reading(rows={})
