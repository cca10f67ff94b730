import streamlit as st

from workbench.analyses.index.coherence import coherence
from workbench.analyses.index.coherence_view import coherence_view
from workbench.analyses.index.removal import removal_seconds
from workbench.app import long_work, show
from workbench.app.widgets import workspace

space = workspace()
result = space.result
audit = space.latest("coherence", result, lambda: coherence(result, removal=False))
body = st.container()
whole = long_work.on_button(
    "coherence with removal",
    long_work.study_key(),
    "Also leave out each member in turn",
    removal_seconds(result),
    lambda: coherence(result),
)
with body:
    show.view(coherence_view(whole or audit))
    show.notes(audit.notes)
