from functools import partial

import streamlit as st

from workbench.analyses.agreement import view as views
from workbench.analyses.agreement.measures import correlation, default_top
from workbench.app import show
from workbench.app.widgets import choice, workspace

space = workspace()
result = space.result
state = space.key, space.group
headline = st.container()
with st.container(horizontal=True):
    measure = choice(
        "Measure",
        list(views.MEASURES),
        "measure",
        format_func=lambda key: views.MEASURES[key][0],
        width=320,
    )
    top = None
    if measure == "overlap":
        usual = default_top(result.problem.n)
        sizes = sorted(
            {usual, *(size for size in (1, 3, 5, 10, 20, 50, 100, 1000) if size < result.problem.n)}
        )
        top = choice("Top places", sizes, "top places", usual, width=140)
view = space.latest(
    "agreement", (state, measure, top), lambda: views.agreement_view(result, measure, top)
)
with headline:
    show.text(view.finding, "finding")
show.blocks(view.blocks)
for slot, make in (("families", views.families_view), ("audit", views.audit_view)):
    st.divider()
    show.view(space.latest(slot, state, partial(make, result)))

keys = list(result.rankings_and_consensus)
furthest = space.latest(
    "least alike", state, lambda: views.least_alike(correlation(result), keys[:-1])
)
defaults = furthest or (keys[0], keys[-1])
st.divider()
show.text("Two rankings against each other", "heading")
with st.container(horizontal=True):
    first = choice("Across", keys, "first ranking", defaults[0], width=220)
    second = choice(
        "Down", [key for key in keys if key != first], "second ranking", defaults[1], width=220
    )
disputed = views.dispute_view(result, first, second, space.focus)
show.text(disputed.finding)
show.blocks(disputed.blocks, "disputes")

with st.expander("Distance from one ranking, tested against chance"):
    reference = choice("Reference", keys, "reference ranking", keys[-1], width=220)
    distances = space.latest(
        "distances", (state, reference), lambda: views.differences_view(result, reference)
    )
    show.text(distances.finding)
    show.blocks(distances.blocks)
