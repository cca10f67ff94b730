"""The dashboard's entry: navigation, the sidebar, progress, and what to do when a page cannot be
shown.
"""

from pathlib import Path

import streamlit as st

import workbench as wb
from workbench.app import criteria_form, launch, show, sidebar, visits
from workbench.app.widgets import workspace
from workbench.messages.errors import NoCriteria, WorkbenchError

HERE = Path(__file__).parent
PAGES = {
    "": {"ranking": "Ranking", "data": "Data", "criteria": "Criteria", "report": "Report"},
    "Why": {
        "explain": "Explain an object",
        "agreement": "Agreement",
        "relevance": "Relevance",
        "pareto": "Pareto",
        "methods": "Methods",
    },
    "How sure": {"robustness": "Robustness", "fragility": "Fragility", "outcomes": "Outcomes"},
    "Advanced": {
        "weights": "Weights and groups",
        "consensus": "Consensus",
        "rows": "Row weights and filters",
        "experts": "Experts and outside rankings",
        "scorecard": "Classes and scorecard",
        "model": "Fixed model",
    },
}

st.set_page_config(page_title="Ranking Workbench", layout="wide")
st.html(HERE / "style.css")
pages = {
    section: [st.Page(f"screens/{name}.py", title=title) for name, title in titles.items()]
    for section, titles in PAGES.items()
}
page = st.navigation(pages, position="top")
space = workspace()
with st.sidebar:
    sidebar.draw()
    visits.remember(space)
with st.container():
    show.text(space.message, "warning")
    space.message = ""
    if space.study.objects.by and space.group and page.title not in ("Data", "Criteria", "Report"):
        show.text(f"{space.study.objects.by}: {space.group}", "heading")
    bar = st.empty()
if "begun" not in st.session_state:
    st.session_state.begun = True
    bar.caption("Getting ready. The first start on a computer takes about ten seconds.")


def report(label: str, done: int, total: int) -> None:
    """Drawing also lets Streamlit stop the work when the user changes something."""
    if done >= total > 8:
        bar.empty()
    elif total > 8 and done % max(1, total // 100) == 0:
        bar.progress(done / total, label)


def draw_page() -> None:
    try:
        page.run()
    except NoCriteria:
        criteria_form.draw()


try:
    with wb.running(launch.start.threads, launch.start.scheduler, report):
        draw_page()
except WorkbenchError as error:
    show.text(str(error), "error")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Undo the last change",
            on_click=space.undo,
            disabled=not space.history,
            icon=":material/undo:",
        )
        st.page_link("screens/data.py", label="Check or correct the data")
        st.page_link("screens/criteria.py", label="Change the criteria")
bar.empty()
