"""The widgets that choose the outcome, shared by the pages that need one."""

from typing import Any

import streamlit as st

from workbench.app.widgets import controlled, workspace
from workbench.study.outcome import Outcome

MOST_VALUES = 200
DIRECTIONS = {"max": "Higher is better", "min": "Lower is better"}


def change(**changes: Any) -> None:
    """A fitted scorecard goes when its good and bad go, as no page could be drawn with it."""
    space = workspace()
    present, card = space.study.outcome, space.study.scorecard
    outcome = None
    if changes.get("column", "") is not None:
        outcome = present.changed(**changes) if present else Outcome.parse(changes)
    if card and not card.points and not (outcome and outcome.good):
        space.message, card = (
            "The scorecard was removed, because it needs a good or bad outcome.",
            None,
        )
    if outcome and any(each.name == outcome.column for each in space.study.criteria):
        others = [each for each in space.study.criteria if each.name != outcome.column]
        space.set_criteria(others, outcome=outcome, scorecard=card)
        space.message = f"'{outcome.column}' is the outcome now, so it is no longer a criterion."
    else:
        space.change(outcome=outcome, scorecard=card)


def draw(ordered_too: bool) -> Outcome | None:
    """The outcome, once it has been said what is good in it."""
    space = workspace()
    table, outcome = space.table, space.study.outcome
    with st.container(horizontal=True):
        controlled(
            st.selectbox,
            "Outcome",
            outcome and outcome.column,
            lambda name: change(column=name),
            "outcome column",
            options=list(table.frame),
            index=None,
            placeholder="Choose a column",
            help=(
                "What really happened, such as repaid or defaulted. It cannot also be a criterion."
            ),
            width=280,
        )
        if outcome is None:
            return None
        values = space.latest(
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
        if outcome.good or not ordered_too or (len(offered) <= 2 and not outcome.levels):
            return outcome if outcome.good else None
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
            return outcome
        controlled(
            st.multiselect,
            "Or order all its levels, worst first",
            list(outcome.levels),
            lambda levels: change(levels=levels),
            "outcome levels",
            options=offered,
            width=280,
        )
    return outcome if outcome.levels or values.ordered else None
