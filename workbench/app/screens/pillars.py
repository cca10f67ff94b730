import streamlit as st

from workbench.analyses.index.pillars import why_no_pillars
from workbench.analyses.index.profile_view import profile_views
from workbench.analyses.index.view import pillars_view
from workbench.app import show
from workbench.app.peers import peers_control
from workbench.app.widgets import workspace

space = workspace()
result = space.result
if obstacle := why_no_pillars(result):
    show.text("Pillars are groups of criteria, each with its own score and rank.", "finding")
    show.message(obstacle)
else:
    focus, objects = space.focus, result.problem.objects
    show.view(space.latest("pillars", (result, focus), lambda: pillars_view(result, focus)))
    st.divider()
    show.text("One object against its peers", "heading")
    show.text("Highlight another object in the sidebar to see its profile.", "aside")
    peers_control()
    leader = objects[result.ranking().ranks.argmin()]
    for view in profile_views(result, focus if focus in objects else leader):
        show.view(view)
