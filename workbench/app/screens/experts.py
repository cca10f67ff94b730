from functools import partial

import streamlit as st

from workbench.analyses.experts.references_view import reference_views
from workbench.analyses.experts.view import experts_view
from workbench.analyses.trends.movement_view import movement_view
from workbench.app import experts_form, show
from workbench.app.widgets import controlled, literal, tabs, workspace
from workbench.export.files import views_bytes

DIRECTIONS = {"max": "higher is better", "min": "lower is better, as in a rank"}
space = workspace()


def choose_references(columns: list[str]) -> None:
    space.change(references={name: space.study.references.get(name, "max") for name in columns})


def direct(column: str, direction: str) -> None:
    space.change(references={**space.study.references, column: direction})


def outside_rankings() -> None:
    headline = st.container()
    controlled(
        st.multiselect,
        "Columns that hold a published score or rank",
        list(space.study.references),
        choose_references,
        "references",
        options=space.table.numeric_columns,
    )
    for name, direction in space.study.references.items():
        options = {"options": list(DIRECTIONS), "format_func": DIRECTIONS.get, "horizontal": True}
        controlled(
            st.radio,
            f"In {literal(name)}",
            direction,
            partial(direct, name),
            f"way {name}",
            **options,
        )
    views = reference_views(space.result, space.focus)
    with headline:
        empty = (
            "Choose a column below, such as a league table's score, to see which criteria really"
            " drive it."
        )
        show.text(views[0].finding if views else empty, "finding")
        show.text(
            "An outside ranking is compared with the methods on every page, but never votes.",
            "aside",
        )
    for place, view in enumerate(views):
        show.view(view) if place else show.blocks(view.blocks, view.title)


def experts() -> None:
    headline = st.container()
    experts_form.draw()
    if space.study.experts is None:
        with headline:
            show.text("Enter the experts' view of some objects, their weights, or both.", "finding")
        return
    result = space.result
    view = space.latest(
        "experts", (space.key, space.group, space.focus), lambda: experts_view(result, space.focus)
    )
    with headline:
        show.text(view.finding, "finding")
    for note in result.notes:
        show.text(note if "experts" in note else "", "aside")
    show.blocks(view.blocks, view.title)


def pinned_consensus() -> None:
    headline, result = st.container(), space.result
    name = result.table.source + (f", {space.group}" if space.study.objects.by else "")
    pinned = st.session_state.get("pinned")
    with st.container(horizontal=True):
        pin = partial(st.session_state.update, pinned=(name, result))
        st.button("Pin the present consensus", on_click=pin, icon=":material/push_pin:")
        st.button(
            "Unpin", on_click=st.session_state.pop, args=["pinned", None], disabled=pinned is None
        )
    advice = (
        "change the study, open another year's table or show another group, to see who rose and who"
        " fell."
    )
    with headline:
        if pinned is None or pinned[1] is result:
            start = (
                "Pin the present consensus, then" if pinned is None else f"{name} is pinned. Now"
            )
            show.text(f"{start} {advice}", "finding")
            return
        view = movement_view(pinned[1], result, space.focus)
        show.text(view.finding, "finding")
        show.text(f"Pinned: {pinned[0]}. Now: {name}.", "aside")
    show.blocks(view.blocks, view.title)
    show.download("Save as a report", lambda: views_bytes([view], "html"), "movement.html")


TOPICS = {
    "Outside rankings": outside_rankings,
    "Experts": experts,
    "Who rose and who fell": pinned_consensus,
}
topic, tab = tabs(list(TOPICS), "experts page")
with tab:
    TOPICS[topic]()
