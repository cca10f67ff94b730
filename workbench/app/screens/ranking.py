from dataclasses import replace

import streamlit as st

from workbench.app import show
from workbench.app.widgets import tabs, workspace
from workbench.core.wording import count
from workbench.views.ranking import ranking_view

space = workspace()
view = ranking_view(space.result, space.focus, with_criteria=True)
show.text(view.finding, "finding")
show.text(space.study.description, "aside")
table = view.grids[0]
wanted = st.text_input(
    "Search",
    key="search",
    placeholder="Search by name, or tick a row to highlight it",
    label_visibility="collapsed",
    icon=":material/search:",
)
if wanted.strip():
    found = table.frame.index.astype("str").str.contains(wanted.strip(), case=False, regex=False)
    table = replace(
        table, frame=table.frame[found], caption=table.caption if found.any() else "No name contains that text."
    )
labels, key = table.frame.index, f"ranking {hash((space.key, space.group, wanted))}"


def highlight() -> None:
    rows = st.session_state[key]["selection"]["rows"]
    space.focus = labels[rows[0]] if rows else None


show.grid(table, key=key, on_select=highlight, selection_mode="single-row")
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
