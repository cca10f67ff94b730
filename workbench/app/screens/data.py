"""The table: how it was read, its shape, who takes part, gaps, formulas and corrections."""

from contextlib import suppress

import streamlit as st

from workbench.app import remedies, show
from workbench.app.data_tabs import cells, formulas, gaps, layout, objects, reading
from workbench.app.widgets import tabs, workspace
from workbench.messages.errors import WorkbenchError

TABS = {
    remedies.READING: reading.draw,
    remedies.LAYOUT: layout.draw,
    remedies.OBJECTS: objects.draw,
    remedies.GAPS: gaps.draw,
    remedies.FORMULAS: formulas.draw,
    remedies.CELLS: cells.draw,
}

headline = st.container()
with headline, suppress(WorkbenchError):  # each tab draws its controls, and then says so
    show.text(reading.inspection(workspace()).finding, "finding")
title, tab = tabs(list(TABS), "data tab")
with tab:
    TABS[title]()
