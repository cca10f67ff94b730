from functools import partial

import streamlit as st

from workbench.analyses.experts.references_view import reference_views
from workbench.analyses.experts.view import experts_view
from workbench.app import experts_form, show
from workbench.app.widgets import controlled, literal, tabs, workspace
from workbench.messages.notes import as_note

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
        controlled(
            st.radio,
            f"In {literal(name)}",
            direction,
            partial(direct, name),
            f"way {name}",
            options=list(DIRECTIONS),
            format_func=DIRECTIONS.get,
            horizontal=True,
        )
    views = reference_views(space.result, space.focus)
    invitation = "Choose a column, such as a league table's score, to see which criteria drive it."
    with headline:
        show.text(views[0].finding if views else invitation, "finding")
        show.text("An outside ranking is compared with the methods, but never votes.", "aside")
    if views:
        show.blocks(views[0].blocks, views[0].title)
    for view in views[1:]:
        show.view(view)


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
    show.notes([note for note in result.notes if as_note(note).topic == "experts"])
    show.blocks(view.blocks, view.title)


TOPICS = {"Experts": experts, "Outside rankings": outside_rankings}
labels = list(TOPICS)
if space.study.references and not space.study.experts:
    labels.reverse()
topic, tab = tabs(st.session_state.setdefault(f"expert tabs {space.id}", labels), "experts page")
with tab:
    TOPICS[topic]()
