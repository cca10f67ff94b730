"""The widgets that choose the outcome, shared by the pages that need one."""

from typing import Any

import streamlit as st

from workbench.analyses.scorecard.scope import Scope, scope_of
from workbench.app.widgets import controlled, workspace
from workbench.study.outcome import Outcome

MOST_VALUES = 200
DIRECTIONS = {"max": "Higher is better", "min": "Lower is better"}


def change(**changes: Any) -> None:
    workspace().change(outcome=changes)


def choose_column(name: str | None) -> None:
    """Going back to a column that was the outcome brings back what was good in it."""
    earlier = st.session_state.setdefault("earlier outcomes", {})
    present = workspace().study.outcome
    if present:
        earlier[present.column] = present
    if name is None or (name in earlier and present is None):
        workspace().change(outcome=earlier.get(name))
    elif name in earlier:
        change(**earlier[name].model_dump(include={"column", "good", "levels", "direction"}))
    else:
        change(column=name)


def scope() -> Scope:
    """The table and the study or, under `by`, the group that the pages show."""
    space = workspace()
    whole = space.latest("scope", space.key, lambda: scope_of(space.source, space.study, {}))
    return whole.groups.get(space.group or "", next(iter(whole.groups.values()), whole))


def draw(ordered_too: bool) -> Outcome | None:
    """The outcome, once it has been said what is good in it."""
    space = workspace()
    outcome = space.study.outcome
    with st.container(horizontal=True):
        controlled(
            st.selectbox,
            "Outcome",
            outcome and outcome.column,
            choose_column,
            "outcome column",
            options=list(space.table.frame),
            index=None,
            placeholder="Choose a column",
            help="What really happened, such as repaid or defaulted. It cannot be a criterion.",
            width=280,
        )
        if outcome is None:
            return None
        return outcome if _draw_meaning(outcome, ordered_too) else None


def _draw_meaning(outcome: Outcome, ordered_too: bool) -> bool:
    """The controls that say what is good, and whether that has been said."""
    table = workspace().table
    values = workspace().latest(
        "outcome values", (table, outcome.column), lambda: table.categories(outcome.column)
    )
    offered = list(values.categories[:MOST_VALUES])
    controlled(
        st.multiselect,
        "Values that count as good",
        list(outcome.good),
        lambda good: change(good=good),
        "outcome good",
        options=offered,
        placeholder="All others count as bad",
        width=280,
    )
    can_be_ordered = ordered_too and (len(offered) > 2 or bool(outcome.levels))
    if outcome.good or not can_be_ordered:
        return bool(outcome.good)
    if outcome.column in table.numeric_columns and not outcome.levels:
        controlled(
            st.selectbox,
            "Or take it as a number",
            outcome.direction,
            lambda direction: change(direction=direction),
            "outcome direction",
            options=list(DIRECTIONS),
            format_func=DIRECTIONS.get,
            width=240,
        )
        return True
    controlled(
        st.multiselect,
        "Or order all its levels, worst first",
        list(outcome.levels),
        lambda levels: change(levels=levels),
        "outcome levels",
        options=offered,
        width=280,
    )
    return bool(outcome.levels or values.ordered)
