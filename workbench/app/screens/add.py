"""What else can be asked of this table: the pages that are not in the menu yet."""

import streamlit as st

from workbench.app import navigation, remedies, show
from workbench.app.widgets import workspace

OF_THE_DATA = {
    "Requirements": (remedies.OBJECTS, "Leave objects out, or set conditions that they must meet."),
    "Raters, runs or years": (
        remedies.LAYOUT,
        "Say that several rows are about one object, join a second table, or rank within groups.",
    ),
    "A derived column": (remedies.FORMULAS, "Compute a criterion from other columns."),
}


def offer(screen: str, title: str, meaning: str, tab: str | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show.link(screen, title, tab, icon=":material/add:", width=220)
        show.text(meaning)


study = workspace().study
show.text("What else would you like to know? A page joins the menu once you use it.", "finding")
with st.container(key="offers", gap="xsmall"):
    for section, screens in navigation.SECTIONS.items():
        unused = [each for each in screens if each.applies and not each.applies(study)]
        if unused or section == "Data":
            show.text(section, "heading")
        for each in unused:
            if each.name in navigation.SCREENS:
                offer(each.name, each.title, each.offer)
        if section == "Data":
            for title, (tab, meaning) in OF_THE_DATA.items():
                offer("data", title, meaning, tab)
