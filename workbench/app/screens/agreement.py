import streamlit as st

from workbench.analysis.agreement import correlation
from workbench.app import show
from workbench.app.widgets import choice, workspace
from workbench.views.agreement import MEASURE_NAMES, agreement_view, dispute_view, least_alike

space = workspace()
result = space.result
headline = st.container()
measure = choice("Measure", list(MEASURE_NAMES), "measure", format_func=MEASURE_NAMES.get, width=320)
view = agreement_view(result, measure)
with headline:
    show.text(view.finding, "finding")
show.blocks(view.blocks)

keys = list(result.rankings_and_consensus)
defaults = least_alike(correlation(result), list(result.rankings)) or (keys[0], keys[-1])
show.text("Two rankings against each other", "heading")
with st.container(horizontal=True):
    first = choice("Across", keys, "first ranking", defaults[0], width=220)
    second = choice("Down", [key for key in keys if key != first], "second ranking", defaults[1], width=220)
disputed = dispute_view(result, first, second, space.focus)
show.text(disputed.finding)
show.blocks(disputed.blocks, "disputes")
