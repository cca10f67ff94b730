from functools import partial

import streamlit as st

from workbench.analyses.weights.view import MEANINGS, weights_views
from workbench.app import group_form, method_form, show, weighting_forms
from workbench.app.criteria_edits import choose_scheme
from workbench.app.widgets import controlled, workspace
from workbench.messages.errors import NoCriteria, WorkbenchError
from workbench.pipeline.fit.weighting import SCHEME_NAMES

space = workspace()
if not space.study.criteria:
    raise NoCriteria("")
scheme = space.study.weighting.scheme

headline = st.container()
controlled(
    st.selectbox,
    "Where the weights come from",
    scheme,
    partial(choose_scheme, space),
    "scheme",
    options=list(SCHEME_NAMES),
    format_func=lambda key: SCHEME_NAMES[key][0].upper() + SCHEME_NAMES[key][1:],
    width=420,
)
show.text(MEANINGS[scheme], "aside")
with st.container():
    if scheme == "manual":
        show.remedies(["criteria.weight"])
    elif scheme == "roc":
        weighting_forms.importance()
    elif scheme == "ahp":
        weighting_forms.judgements()
verdict = st.container()
show.text("Groups of criteria", "heading")
group_form.draw()
if space.study.groups:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method_form.official()
        method_form.out_of_100()

try:
    result = space.result
except WorkbenchError as error:
    with headline:
        show.text("There is no ranking yet.", "finding")
        show.message(error)
else:
    shares, *judged = space.latest(
        "weights", (space.key, space.group), lambda: weights_views(result)
    )
    with headline:
        show.text(shares.finding, "finding")
    for view in judged:
        with verdict:
            show.text(view.finding)
            with st.expander("How well each judgement fits"):
                show.grid(view.grids[0])
    show.blocks(shares.blocks)
