from functools import partial

import streamlit as st

from workbench.analyses.ranking.table import RankingGrid
from workbench.analyses.ranking.view import ranking_view
from workbench.app import method_form, ranking_table, show
from workbench.app.widgets import controlled, tabs, workspace

SCORES = "Methods' scores"
# What stands next to the rank: its words, and the part of the table that it is.
BESIDE = {
    "Pillars": "pillars",
    "Criteria": "criteria",
    "Methods' ranks": "methods",
    SCORES: "methods",
}

space = workspace()
liked = st.session_state.get("beside the rank")
view = ranking_view(space.result, space.focus, scores=liked == SCORES, with_criteria=True)
grid = view.grids[0]
assert isinstance(grid, RankingGrid)
show.text(view.finding, "finding")
show.text(space.study.description, "aside")

offered = [words for words, part in BESIDE.items() if part in grid.parts]
beside = liked if liked in offered else offered[0]
toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    if len(offered) > 1:
        controlled(
            st.segmented_control,
            "Beside the rank",
            beside,
            partial(st.session_state.__setitem__, "beside the rank"),
            "beside",
            options=offered,
            required=True,
            label_visibility="collapsed",
        )
ranking_table.draw(grid, BESIDE[beside], toolbar)
with st.container(horizontal=True, vertical_alignment="bottom"):
    method_form.official()
    method_form.out_of_100()
show.notes(space.whole.notes)
if view.charts:
    charts = {chart.title: chart for chart in view.charts}
    title, tab = tabs(list(charts), "ranking chart")
    with tab:
        show.chart(charts[title])
