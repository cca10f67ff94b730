"""What a row is: the table's shape, and its groups or periods."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.app import shape_form, show
from workbench.app.widgets import button, controlled, upload, workspace
from workbench.pipeline.shape.source import plain_names
from workbench.tables.table import Table

MOST_GROUPS = 5000


def draw() -> None:
    space = workspace()
    objects = space.study.objects
    columns = shared_columns(space.source, "groups of rows")
    if space.applied.shaped:  # derived and joined columns too
        columns = list(dict.fromkeys([*columns, *shared_columns(space.table, "groups of objects")]))
    show.text("Groups and periods", "heading")
    with st.container(horizontal=True):
        controlled(
            st.selectbox,
            "Periods are in",
            objects.period,
            partial(_split, "period"),
            "period",
            options=columns,
            index=None,
            placeholder="There is one period",
            help="The same objects over the years. All periods share one scale, so scores compare.",
        )
        controlled(
            st.selectbox,
            "Rank within each",
            objects.by,
            partial(_split, "by"),
            "by",
            options=columns,
            index=None,
            placeholder="All objects together",
            help="Each region or other group gets its own scales and ranks.",
        )
    if objects.by or objects.period:
        show.text("The sidebar chooses which one the pages show.", "aside")
    shape_form.draw()
    _join()


def _join() -> None:
    space = workspace()
    show.text("A second table", "heading")
    if joined := space.held("join"):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.text(f"The columns of {joined.name} are added, matched by name.")
            button("Remove that table", partial(space.release, "join"), icon=":material/close:")
    label = "Add another table's columns, matched by the objects' names"
    upload(label, "joined table", partial(space.hold, "join"))


def _split(setting: str, column: str | None) -> None:
    space = workspace()
    other = "by" if setting == "period" else "period"
    changes = {setting: column, "only": None}
    if column is not None and (replaced := getattr(space.study.objects, other)):
        changes[other] = None
        space.tell(f"A table has groups or periods, so it is no longer split by '{replaced}'.")
    space.change(objects=changes)


def readable_labels(table: Table) -> pd.Index:
    """Over periods, "Kuwait 1957" in place of the label "Kuwait (2)" that tells the rows apart."""
    period = workspace().study.objects.period
    if period not in table.frame:
        return table.frame.index
    periods = pd.Index(table.categories(str(period))).astype("str").fillna("")
    return pd.Index(plain_names(table, without=[str(period)]), dtype="str") + " " + periods


def shared_columns(table: Table, slot: str) -> list[str]:
    """The columns that put the objects in groups: text first, and the fewest groups first."""

    def find() -> list[str]:
        sizes = {name: table.column(name).nunique() for name in (*table.names, *table.frame)}
        most, numeric = min(MOST_GROUPS, len(table.frame) // 2), set(table.numeric_columns)
        shared = [name for name, size in sizes.items() if 1 < size <= most]
        return sorted(shared, key=lambda name: (name in numeric, sizes[name]))

    return workspace().latest(slot, table, find)
