import streamlit as st

from workbench.analyses.relevance.view import relevance_views
from workbench.app import show
from workbench.app.widgets import bound, workspace

for view in relevance_views(workspace().result):
    show.view(view)
    st.divider()
with st.expander("Advanced"):
    meaning = (
        "Added to the diagonal of F'F. A larger one shrinks the coefficients and steadies those of"
        " correlated criteria."
    )
    bound(
        st.number_input,
        "Ridge term",
        "relevance.ridge",
        min_value=0.0,
        step=0.01,
        format="%g",
        help=meaning,
        width=220,
    )
