"""How a panel of raters marked."""

import streamlit as st

from workbench.analyses.raters import view as views
from workbench.analyses.raters.panel import raters
from workbench.app import shape_form, show
from workbench.app.widgets import tabs, workspace

space = workspace()
if space.study.shape.rater is None:
    show.text(
        "With a row for each rater and object, this page shows how far the raters agree, who is"
        " harsh, and whether the winner depends on any one of them.",
        "finding",
    )
    show.remedies(["shape.rater"])
else:
    headline = st.container()
    shape_form.rater_controls()
    panel = space.latest("raters", space.result, lambda: raters(space.result))
    sway = views.sway_view(panel)
    with headline:
        show.text(sway.finding, "finding")
    show.notes(panel.notes)
    parts = {
        "Agreement": lambda: show.view(views.agreement_view(panel)),
        "Leniency": lambda: show.view(views.leniency_view(panel)),
        "Disputed marks": lambda: show.view(views.disputes_view(panel)),
        "Own rankings": lambda: show.view(views.own_rankings_view(panel, space.focus)),
        "Without each rater": lambda: show.blocks(sway.blocks),
    }
    title, tab = tabs(list(parts), "raters tab")
    with tab:
        parts[title]()
