from functools import partial

import streamlit as st

from workbench.analyses.agreement.measures import alike_groups, correlation
from workbench.analyses.agreement.view import groups_in_words
from workbench.analyses.ranking.consensus_view import RULES, consensus_view
from workbench.app import show
from workbench.app.widgets import attempt, bound, controlled, literal, workspace
from workbench.core.registry import find_method
from workbench.messages.errors import NoCriteria
from workbench.pipeline.methods import settle_methods

space = workspace()
if not space.study.criteria:
    raise NoCriteria("")
settings = space.study.consensus
running = list(settle_methods(space.study)[0].methods.run)


def name_of(key: str) -> str:
    return find_method(key).name


def weigh(weights: dict[str, float]) -> None:
    merged = {**space.study.consensus.weights, **weights}
    space.change(
        consensus={"weights": {key: weight for key, weight in merged.items() if weight != 1}}
    )


def weigh_one(key: str, weight: float) -> None:
    weigh({key: weight})


headline = st.container()
bound(
    st.selectbox,
    "Rule",
    "consensus.rule",
    options=list(RULES),
    format_func=lambda rule: RULES[rule][0],
    width=320,
)
show.text(RULES[settings.rule][1], "aside")
bound(
    st.multiselect,
    "Methods that vote",
    "consensus.voters",
    options=running,
    format_func=name_of,
    placeholder="Every method",
)
with st.expander("Weights of the methods", expanded=bool(settings.weights)):
    show.text("A method with weight 2 votes twice, and one with weight 0 does not vote.", "aside")
    with st.container(horizontal=True):
        for key in dict.fromkeys([*running, *settings.weights]):
            look = {"min_value": 0.0, "step": 0.5, "format": "%g", "width": 130}
            weight = settings.weights.get(key, 1.0)
            controlled(
                st.number_input,
                literal(name_of(key)),
                weight,
                partial(weigh_one, key),
                f"vote {key}",
                **look,
            )
    st.button(
        "Weigh all methods equally",
        on_click=attempt,
        args=[weigh, dict.fromkeys(settings.weights, 1.0)],
    )

result = space.result
view = space.latest(
    "consensus", (space.key, space.group, space.focus), lambda: consensus_view(result, space.focus)
)
with headline:
    show.text(view.finding, "finding")
show.blocks(view.blocks)

groups = alike_groups(correlation(result).loc[result.voters, result.voters])
shared = {key: 1 / len(group) for group in groups for key in group}
if groups:
    show.text("Near-identical voters", "heading")
    alike = groups_in_words(result, groups)
    if all(settings.weights.get(key) == share for key, share in shared.items()):
        show.text(f"These rank almost alike, and each group shares one vote: {alike}.")
    else:
        show.text(f"These rank almost alike, so one view counts more than once: {alike}.")
        st.button("Let each group share one vote", on_click=attempt, args=[weigh, shared])
