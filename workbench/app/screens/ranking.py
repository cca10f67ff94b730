from dataclasses import replace
from functools import partial

import streamlit as st

from workbench.analyses.ranking.view import LISTED_CRITERIA, ranking_view
from workbench.app import show
from workbench.app.widgets import controlled, tabs, workspace
from workbench.messages.wording import count

space = workspace()
view = ranking_view(space.result, space.focus, with_criteria=True)
show.text(view.finding, "finding")
show.text(space.study.description, "aside")
table = view.grids[0]
with st.container(horizontal=True, vertical_alignment="center"):
    keep = partial(st.session_state.__setitem__, "bars first")
    bars_first = controlled(
        st.toggle, "Criteria first", st.session_state.get("bars first", False), keep, "first"
    )
    wanted = st.text_input(
        "Search",
        key=f"search {hash(space.origin)}",
        placeholder="Search by name, or tick a row to highlight it",
        label_visibility="collapsed",
        icon=":material/search:",
    )
if wanted.strip():
    found = table.frame.index.astype("str").str.contains(wanted.strip(), case=False, regex=False)
    table = replace(
        table,
        frame=table.frame[found],
        caption=table.caption if found.any() else "No name contains that text.",
    )
labels, key = table.frame.index, f"ranking {hash(space.origin)}"
columns = list(table.flat)
if bars_first:
    shown = min(len(space.study.criteria), LISTED_CRITERIA)
    columns = [*columns[:3], *columns[-shown:], *columns[3:-shown]]


def highlight() -> None:
    rows = st.session_state[key]["selection"]["rows"]
    if (
        rows != ticked
    ):  # Streamlit also reports a tick that was set below, with the user's next click
        space.focus = labels[rows[0]] if rows else None


ticked = (
    [int(row) for row in labels.get_indexer([space.focus]) if row >= 0]
    if space.focus is not None
    else []
)
if ticked != st.session_state.get(key, {}).get("selection", {}).get("rows", []):
    st.session_state[key] = {"selection": {"rows": ticked}}
show.grid(table, key=key, on_select=highlight, selection_mode="single-row", column_order=columns)
if notes := space.whole.notes:
    with st.expander(
        f"{count(len(notes), 'note')}: what was assumed, left out or repaired",
        expanded=len(notes) <= 3 or bool(space.whole.failed),
    ):
        for note in notes:
            show.text(note)
if view.charts:
    charts = {chart.title: chart for chart in view.charts}
    title, tab = tabs(list(charts), "ranking chart")
    with tab:
        show.chart(charts[title])
