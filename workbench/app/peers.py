"""The control that says whom an object's profile is compared with."""

import streamlit as st

from workbench.analyses.index.pillars import has_pillars
from workbench.analyses.index.profile import peer_columns
from workbench.app.widgets import bound, workspace


def peers_control() -> None:
    """Nothing is drawn where there are no pillars, or no column that objects share."""
    result = workspace().result
    if has_pillars(result) and (columns := peer_columns(result)):
        bound(
            st.selectbox,
            "Compare with the objects of the same",
            "index.peers",
            options=[None, *columns],
            format_func=lambda column: column or "(all objects)",
            placeholder="(all objects)",
            width=320,
        )
