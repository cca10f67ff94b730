import streamlit as st

from workbench.analyses.robustness.parts import ANALYSES
from workbench.analyses.robustness.tipping_view import nearest_first, path_chart, tipping_view
from workbench.app import robustness_form as form
from workbench.app import show
from workbench.app.widgets import choice, tabs, workspace
from workbench.study.robustness import Part

# For each part: its button, and the question that stands until it has run.
QUESTIONS: dict[Part, tuple[str, str]] = {
    "weights": ("Draw weights", "Would the ranks hold under other weights?"),
    "choices": ("Vary all choices", "Would the ranks hold if every choice were another?"),
    "tipping": ("Find tipping points", "How far can each weight move before the winner changes?"),
}

space = workspace()
result, headline = space.result, st.empty()
parts = {ANALYSES[each].title: each for each in QUESTIONS}
title, tab = tabs(list(parts), "robustness")
part = parts[title]
with tab:
    with st.container(horizontal=True):
        form.ranking_control(result)
        if part == "tipping":
            form.setting(
                st.number_input, "Places that must stay", "tipping_top", min_value=1, width=200
            )
        else:
            form.weights_control()
        if part == "choices":
            form.noise_control()
    if part != "tipping":
        form.limit_controls(result)
        form.advanced_controls(part)
    found = form.run_part(part, *QUESTIONS[part], headline)
    if found and part != "tipping":
        form.show_answer(ANALYSES[part].view(found, space.focus), found.notes, headline)
    elif found:
        form.show_answer(tipping_view(found, space.focus, paths=0), found.notes, headline)
        if not found.fixed:
            names, label_of = list(nearest_first(found).index), result.settled.label_of
            followed = choice(
                "Weight to follow", names, "followed", format_func=label_of, width=320
            )
            show.blocks([path_chart(found, followed, space.focus)], "path")
