"""Which objects really differ."""

import streamlit as st

from workbench.analyses.significance.differences import default_over, significance
from workbench.analyses.significance.view import significance_view
from workbench.app import show
from workbench.app.widgets import controlled, workspace
from workbench.study.significance import Significance

OVER = {"criteria": "on other criteria of this kind", "repeats": "with other runs or raters"}
TESTS = {"sign": "Sign test: for any units", "wilcoxon": "Wilcoxon: all criteria in one unit"}
RUNS = {
    "unsaid": "Tell from the data",
    "own": "Each criterion has its own runs",
    "whole": "One run yields all criteria",
}
INDEPENDENT = {"unsaid": None, "own": True, "whole": False}

space = workspace()
result = space.result
settings = space.study.significance or Significance()
over = settings.over or default_over(result, settings)


def change(**given: object) -> None:
    space.change(significance=settings.overridden(**given))


def change_runs(runs: str) -> None:
    chosen = settings.overridden(over="repeats").changed(independent=INDEPENDENT[runs])
    space.change(significance=chosen)


headline = st.container()
with st.container(horizontal=True):
    if result.shaped.repeats is not None or over == "repeats":
        controlled(
            st.selectbox,
            "Would the order hold",
            over,
            lambda new: change(over=new),
            "significance.over",
            options=list(OVER),
            format_func=OVER.get,
        )
    if over == "criteria":
        controlled(
            st.selectbox,
            "Test",
            settings.test or "sign",
            lambda new: change(test=new),
            "significance.test",
            options=list(TESTS),
            format_func=TESTS.get,
        )
    elif space.study.shape.long and not space.study.shape.rater:
        controlled(
            st.selectbox,
            "Runs",
            next(key for key, value in INDEPENDENT.items() if value is settings.independent),
            change_runs,
            "significance.independent",
            options=list(RUNS),
            format_func=RUNS.get,
        )
    controlled(
        st.selectbox,
        "Chance of any false finding",
        settings.alpha,
        lambda new: change(alpha=new),
        "significance.alpha",
        options=[0.1, 0.05, 0.01],
        format_func=lambda alpha: f"{100 * alpha:g}%",
        width=220,
    )
found = space.latest("significance", result, lambda: significance(result))
view = significance_view(found, space.focus)
with headline:
    show.text(view.finding, "finding")
for note in found.notes:
    show.message(note)
show.blocks(view.blocks)
