import streamlit as st

from workbench.analyses.weights.view import MEANINGS, weights_views
from workbench.app import group_form, show, weighting_forms
from workbench.app.widgets import attempt, controlled, workspace
from workbench.messages.errors import NoCriteria, WorkbenchError
from workbench.pipeline.fit.weighting import SCHEME_NAMES

space = workspace()
if not space.study.criteria:
    raise NoCriteria("")
scheme = space.study.weighting.scheme


def choose(new: str) -> None:
    order = {"importance": weighting_forms.full_order()} if new == "roc" else {}
    space.change(weighting={"scheme": new, **order})


def run_composite() -> None:
    settled = space.result.study.methods
    by_default = [key for key in settled.by_default if key != "composite"]
    space.change(
        methods={"run": list(dict.fromkeys([*settled.run, "composite"])), "by_default": by_default}
    )


headline = st.container()
controlled(
    st.selectbox,
    "Where the weights come from",
    scheme,
    choose,
    "scheme",
    options=list(SCHEME_NAMES),
    format_func=lambda key: SCHEME_NAMES[key][0].upper() + SCHEME_NAMES[key][1:],
    width=420,
)
show.text(MEANINGS[scheme] + (" Set them in the sidebar." if scheme == "manual" else ""), "aside")
if scheme == "roc":
    weighting_forms.importance()
elif scheme == "ahp":
    weighting_forms.judgements()
verdict, evidence = st.container(), st.container()
st.divider()
show.text("Groups of criteria", "heading")
group_form.draw()

try:
    result = space.result
except WorkbenchError as error:
    with headline:
        show.text("There is no ranking yet.", "finding")
        show.text(str(error), "warning")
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
    with evidence:
        show.blocks(shares.blocks)
    if space.study.groups and "composite" not in result.rankings:
        st.button("Add the method composite", on_click=attempt, args=[run_composite])
