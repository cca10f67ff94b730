import streamlit as st

from workbench.analyses.index.pillars import has_pillars, why_no_pillars
from workbench.analyses.index.profile_view import profile_views
from workbench.analyses.index.view import pillars_view
from workbench.app import show
from workbench.app.peers import peers_control
from workbench.app.widgets import workspace

space = workspace()
result = space.result
if has_pillars(result):
    show.view(
        space.latest("pillars", (result, space.focus), lambda: pillars_view(result, space.focus))
    )
    st.divider()
    show.text("One object against its peers", "heading")
    peers_control()
    leader = result.problem.objects[result.ranking().ranks.argmin()]
    for view in profile_views(
        result, space.focus if space.focus in result.problem.objects else leader
    ):
        show.view(view)
else:
    show.text("Pillars are groups of criteria, each with its own score and rank.", "finding")
    show.message(why_no_pillars(result))
