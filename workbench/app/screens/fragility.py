import streamlit as st

from workbench.analyses.robustness.fragility_view import fragility_view
from workbench.app import long_work, show
from workbench.app.widgets import workspace

space = workspace()
result, headline = space.result, st.empty()
with st.container(horizontal=True):
    long_work.setting(
        st.selectbox, "Ranking", "ranking", options=long_work.rankings_to_examine(result), width=220
    )
    long_work.setting(
        st.number_input,
        "Objects to leave out in turn",
        "leave_out",
        min_value=0,
        step=1,
        placeholder="All, or the most influential",
        width=290,
    )
invitation = (
    "Does the result hang on one criterion or one object? Press the button to leave out each in"
    " turn."
)
if found := long_work.run_part("fragility", "Leave each out", invitation, headline):
    view = fragility_view(result, found, space.focus)
    with headline:
        show.text(view.finding, "finding")
    show.blocks(view.blocks, view.title)
