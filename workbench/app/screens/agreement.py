from functools import partial

import streamlit as st

from workbench.analyses.agreement import view as views
from workbench.analyses.agreement.measures import correlation, default_top, least_alike
from workbench.app import show
from workbench.app.widgets import choice, workspace

space = workspace()
result = space.result
state = space.key, space.group
if len(result.rankings) < 2:
    show.text(views.agreement_view(result).finding, "finding")
    show.remedies(["methods.run"])
    st.stop()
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
keys = views.compared_keys(result)
for slot, make in (("families", views.families_view), ("audit", views.audit_view)):
    if slot == "audit" or len(result.rankings) > 2:
        st.divider()
        show.view(space.latest(slot, state, partial(make, result)))

furthest = space.latest(
    "least alike", state, lambda: least_alike(correlation(result), list(result.rankings))
)
defaults = furthest or (keys[0], keys[-1])
look = {"format_func": result.name_of, "width": 220}
st.divider()
show.text("Two rankings against each other", "heading")
with st.container(horizontal=True):
    first = choice("Across", keys, "first ranking", defaults[0], **look)
    others = [key for key in keys if key != first]
    second = choice("Down", others, "second ranking", defaults[1], **look)
pair = first, second, space.focus
disputed = space.latest("dispute", (state, pair), lambda: views.dispute_view(result, *pair))
show.text(disputed.finding)
show.blocks(disputed.blocks, "disputes")

with st.expander("Distance from one ranking, tested against chance"):
    reference = choice("Reference", keys, "reference ranking", keys[-1], **look)
    distances = space.latest(
        "distances", (state, reference), lambda: views.differences_view(result, reference)
    )
    show.text(distances.finding)
    show.blocks(distances.blocks)
