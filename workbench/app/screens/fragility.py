import streamlit as st

from workbench.analyses.robustness.fragility_view import fragility_view
from workbench.app import robustness_form as form
from workbench.app.widgets import workspace

space = workspace()
result, headline = space.result, st.empty()
with st.container(horizontal=True):
    form.ranking_control(result)
    form.setting(
        st.number_input,
        "Objects to leave out in turn",
        "leave_out",
        min_value=0,
        step=1,
        placeholder="All, or the most influential",
        width=290,
    )
question = "Does the result hang on one criterion or one object?"
if found := form.run_part("fragility", "Leave each out", question, headline):
    form.show_answer(fragility_view(found, space.focus), found.notes, headline)
