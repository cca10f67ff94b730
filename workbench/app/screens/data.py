from contextlib import suppress
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from workbench.analyses.inspection.columns import unreadable_cells
from workbench.analyses.inspection.view import inspection_view
from workbench.app import show
from workbench.app.widgets import attempt, bound, choice, controlled, tabs, workspace
from workbench.export.files import for_a_file
from workbench.export.table import table_csv
from workbench.messages.errors import WorkbenchError
from workbench.views.blocks import Grid

GAP_RULES = {
    "unranked": "Leave the object unranked",
    "median": "Fill with the median",
    "group-median": "Fill with the median of its group",
    "worst": "Fill with the worst value",
    "refuse": "Refuse to rank",
}
MOST_LISTED = 5000
MOST_EDITED = 500

space = workspace()


def reading_options() -> None:
    reading, sheets, columns = space.study.input, [], []
    with suppress(WorkbenchError):
        sheets, columns = (
            list(space.source.layout.sheets),
            [
                *space.source.names,
                *space.source.frame,
            ],
        )

    def option(widget: Any, label: str, name: str, value: Any, **more: Any) -> None:
        controlled(
            widget,
            label,
            value,
            lambda new: space.change_reading(**{name: None if new == [] else new}),
            f"input.{name}",
            **more,
        )

    automatic = {"placeholder": "Automatic"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(sheets) > 1 or reading.sheet is not None:
            option(
                st.selectbox,
                "Sheet",
                "sheet",
                reading.sheet,
                options=sheets,
                index=None,
                **automatic,
            )
        controlled(
            st.number_input,
            "Header row",
            reading.header_row,
            lambda row: space.change_reading(header_row=row),
            "input.header_row",
            min_value=0,
            step=1,
            **automatic,
        )
        option(
            st.selectbox,
            "Decimal mark",
            "decimal",
            reading.decimal,
            options=[".", ","],
            index=None,
            **automatic,
        )
        option(
            st.multiselect, "Names", "name", list(reading.name or ()), options=columns, **automatic
        )
    with st.container(horizontal=True):
        option(st.checkbox, "Objects are in columns", "transposed", reading.transposed)
        controlled(
            st.checkbox,
            "The table has no names",
            reading.name == (),
            lambda none: space.change_reading(name=() if none else None),
            "no names",
        )


def objects_and_gaps() -> None:
    table, objects = space.table, space.study.objects
    labels = list(table.frame.index[:MOST_LISTED].astype("str"))
    bound(
        st.multiselect,
        "Leave out these objects",
        "objects.exclude",
        options=labels,
        accept_new_options=len(table.frame) > MOST_LISTED,
    )

    def exclude_from(first: str | None) -> None:
        rest = labels[labels.index(first) :] if first else []
        space.change(
            objects={"exclude": list(dict.fromkeys([*space.study.objects.exclude, *rest]))}
        )

    if len(table.frame) <= MOST_LISTED:
        look = {
            "index": None,
            "placeholder": "The first of the totals or averages at the end of the table",
        }
        controlled(
            st.selectbox,
            "Leave out every object from",
            None,
            exclude_from,
            "exclude from",
            options=labels,
            **look,
        )
    columns = [*table.frame, *table.names]
    with st.container(horizontal=True):
        column = choice(
            "Keep only objects with some values of",
            columns,
            "keep column",
            next(iter(objects.keep), None),
            width=320,
        )

        def keep(values: list[str]) -> None:
            kept = {**space.study.objects.keep, column: values}
            space.change(
                objects={"keep": {name: values for name, values in kept.items() if values}}
            )

        values = list(table.categories(column).categories[:MOST_LISTED])
        controlled(
            st.multiselect,
            "Values to keep",
            list(objects.keep.get(column, ())),
            keep,
            f"keep {column}",
            options=values,
            placeholder="All",
        )
    for name, kept in objects.keep.items():
        show.text(f"Keeping only: {name} = {', '.join(kept)}", "aside")

    def set_rule(rule: str) -> None:
        text = [name for name in columns if name not in table.numeric_columns]
        space.change(
            objects={
                "gaps": rule,
                "gap_group": [*text, *columns][0] if rule == "group-median" else None,
            }
        )

    with st.container(horizontal=True):
        controlled(
            st.selectbox,
            "When a criterion has a gap",
            objects.gaps,
            set_rule,
            "gaps",
            options=list(GAP_RULES),
            format_func=GAP_RULES.get,
            width=320,
        )
        if objects.gap_group is not None:
            bound(
                st.selectbox,
                "Its group is given by",
                "objects.gap_group",
                options=columns,
                width=320,
            )
    if space.study.criteria:
        result = space.whole
        listed = [
            Grid("Unranked objects", result.unranked.rename_axis("Object").to_frame("Reason")),
            Grid("Filled cells", result.filled.rename(columns=str.capitalize)),
        ]
        show.blocks(grid for grid in listed if len(grid.frame))


def offer_gaps() -> None:
    table = space.table
    ordered = {each.name for each in space.study.criteria if each.levels}
    unclear = [name for name in table.unclear_columns if name not in ordered]
    cells = {
        (str(label), name): "" for name in unclear for label in unreadable_cells(table, name).index
    }
    if 0 < len(cells) <= MOST_EDITED:
        st.button(
            "Treat the cells that are no numbers as gaps",
            on_click=attempt,
            args=[space.correct, cells],
        )


def cell_editor() -> None:
    table, corrections = space.table, space.study.input.corrections
    wanted = st.text_input("Find objects by name", key="edit search").strip()
    frame = table.frame.drop(columns=list(space.study.input.derive))
    frame = frame[frame.index.astype("str").str.contains(wanted, case=False, regex=False)]
    show.text(
        "Double-click a cell to correct it. Your file is not changed."
        + f" The first {MOST_EDITED} objects are shown." * (len(frame) > MOST_EDITED),
        "aside",
    )
    frame, key = (
        frame.head(MOST_EDITED),
        f"editor {hash((table, wanted, st.session_state.get('edits', 0)))}",
    )

    def correct() -> None:
        st.session_state.edits = st.session_state.get("edits", 0) + 1
        edited = st.session_state[key]["edited_rows"].items()
        cells = (
            (str(frame.index[int(row)]), *edit) for row, edits in edited for edit in edits.items()
        )
        space.correct(
            {
                (label, column): table.spelt(value)
                for label, column, value in cells
                if column in frame
            }
        )

    editable = frame.astype(
        {name: float if name in table.numeric_columns else "str" for name in frame}
    )
    st.data_editor(
        editable.rename_axis(None),
        key=key,
        on_change=attempt,
        args=[correct],
        disabled=["_index"],
        placeholder="",
    )
    if corrections:
        show.blocks(
            [
                Grid(
                    "Corrections",
                    pd.DataFrame([each.model_dump() for each in corrections]).rename(
                        columns=str.capitalize
                    ),
                )
            ]
        )
    with st.container(horizontal=True):
        show.download(
            "The table, with corrections",
            lambda: for_a_file(table_csv(table), "csv"),
            f"{PurePath(space.origin.name).stem}-corrected.csv",
        )
        st.button(
            "Drop the corrections",
            on_click=lambda: space.change(input={"corrections": ()}),
            disabled=not corrections,
        )


headline = st.container()
try:
    watched = tuple(each.name for each in space.study.criteria)
    view = space.latest(
        "inspection", (space.table, watched), lambda: inspection_view(space.table, watched)
    )
except WorkbenchError:
    reading_options()
    raise
with headline:
    show.text(view.finding, "finding")
title, tab = tabs(["What was read", "Objects and gaps", "Correct cells"], "data tab")
with tab:
    if title == "What was read":
        with st.expander("Read it another way"):
            reading_options()
        show.blocks(view.blocks)
        offer_gaps()
    elif title == "Objects and gaps":
        objects_and_gaps()
    else:
        cell_editor()
