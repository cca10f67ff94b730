"""The dashboard's entry: one run draws the menu, the sidebar and a page, and keeps the work."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from workbench.analyses.ranking.table import ranking_grid
from workbench.analyses.ranking.view import ranking_view
from workbench.app import (
    address,
    criteria_form,
    echoes,
    launch,
    misfits_form,
    navigation,
    reading_form,
    shape_form,
    show,
    sidebar,
    widgets,
)
from workbench.app.workspace import UnrankedGroup
from workbench.kernels.executor import running
from workbench.messages.errors import NoCriteria, WorkbenchError
from workbench.messages.wording import listing
from workbench.pipeline.shape.recognition import NeedsShape

EARLY_ROWS = 15
ABOUT_ALL_GROUPS = ("data", "criteria", "report", "trends", "add", "work")


def note_place(screen: str) -> None:
    """A link may name a tab. That opens it once, and leaves the user free to choose another."""
    st.session_state["screen"], st.session_state["open tabs"] = screen, []
    arrival = screen, st.query_params.get("tab")
    if st.session_state.get("arrival") != arrival:
        st.session_state["arrival"], st.session_state["linked tab"] = arrival, arrival[1]


def show_early_ranks(place: Any) -> None:
    if early := space.early:
        with place.container(key="early"):
            names = listing([early.name_of(key) for key in early.keys], quote=False)
            show.text(f"So far by {names} only. The other methods are at work.", "heading")
            grid = ranking_grid(early)
            show.grid(replace(grid, frame=grid.frame.head(EARLY_ROWS), caption=""))


def explain(error: WorkbenchError) -> None:
    """In place of a page that cannot be shown: why not, and the way on."""
    if isinstance(error, NoCriteria) and space.applied.error:
        error = space.applied.error  # there is no table yet to choose criteria from
    if isinstance(error, NoCriteria):
        criteria_form.draw()
    elif isinstance(error, NeedsShape):
        shape_form.proposal(error)
    elif isinstance(error, UnrankedGroup):
        show.view(ranking_view(space.whole, space.focus, group=space.group))
    else:
        show.message(error)
        reading_form.question(error)
        if not error.settings:
            show.remedies(["input", "criteria"])
        widgets.button(
            "Undo the last change", space.undo, disabled=not space.history, icon=":material/undo:"
        )


def name_the_group() -> None:
    objects = space.study.objects
    with suppress(WorkbenchError):  # the page says so, if it needs the ranking
        if objects.by:
            show.text(f"{objects.by}: {space.group}", "heading")
        elif objects.period and screen != "ranking":  # whose finding names it
            show.text(f"{objects.period}: {space.whole.period}", "heading")


screen, page = navigation.current_page()
st.set_page_config(page_title=f"{page.title} · Ranking Workbench", layout="wide")
st.html(Path(__file__).with_name("style.css"))
space = widgets.workspace()
note_place(screen)

# These places are the same in every run, so that a message never makes the page start anew.
menu, top, waiting, body = st.container(), st.container(key="top"), st.container(), st.container()
last = st.container(key="unseen")
with running(launch.start.threads, launch.start.scheduler), waiting, show.progress():
    early = st.empty()
    if "begun" not in st.session_state:
        st.session_state.begun = True
        early.caption("Getting ready. The first start on a computer takes about ten seconds.")
    if screen == "ranking":
        show_early_ranks(early)
    widgets.try_changes()
    trouble = address.keep()
    with menu:
        navigation.menu(space.study, screen)
        address.write()
    with st.sidebar:
        sidebar.draw()
    with top:
        show.text(trouble, "error")
        show.text(space.message, "warning")
        if screen != "work":
            misfits_form.draw()
        if screen not in ABOUT_ALL_GROUPS:
            name_the_group()
    with body:
        try:
            page.run()
        except WorkbenchError as error:
            explain(error)
    early.empty()
with top:
    widgets.show_other_refusals()
with last:
    echoes.end_turn()
space.message = ""
address.keep()  # long work that has finished may have changed the study
address.write()
