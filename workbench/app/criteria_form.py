"""Choosing the criteria of a new table. Nothing is ranked until the user confirms."""

import streamlit as st

from workbench.analyses.inspection.columns import (
    proposed_criteria,
    proposed_orders,
    sounds_like_a_cost,
)
from workbench.app import show
from workbench.app.widgets import attempt, workspace
from workbench.messages.errors import StudyError
from workbench.messages.wording import count, listing
from workbench.study.criteria import Criterion

MOST_PROPOSED = 40


def draw() -> None:
    space = workspace()
    table = space.table
    orders = space.latest("orders", table, lambda: proposed_orders(table))
    numeric = [name for name in table.numeric_columns if table.frame[name].count()]
    varied = proposed_criteria(table)
    proposed = varied if len(varied) <= MOST_PROPOSED else []
    offered = [*numeric, *table.unclear_columns]
    show.text(
        f"The table has {count(len(table.frame), 'object')}. Which columns should count, and which"
        " way?",
        "finding",
    )
    if table.unclear_columns:
        show.text(
            f"Some cells of {listing(table.unclear_columns)} are not clear numbers. The Data page"
            " shows which.",
            "warning",
        )
    key = f"{hash(table)}"
    with st.container(border=True):
        show.text(
            "This is a proposal from the columns' names. Check each direction, and add or remove"
            " columns.",
            "aside",
        )
        more = st.multiselect(
            "More is better",
            offered,
            [name for name in proposed if not sounds_like_a_cost(name)],
            key=f"more {key}",
        )
        less = st.multiselect(
            "Less is better",
            offered,
            [name for name in proposed if sounds_like_a_cost(name)],
            key=f"less {key}",
        )
        ordered = st.multiselect(
            "Ordered levels, from worst to best",
            list(orders),
            format_func=lambda name: f"{name}: {' < '.join(_worst_first(name, orders[name]))}",
            key=f"orders {key}",
            placeholder=(
                f"Proposed for {listing(orders, 3, quote=False)}: choose to use"
                if orders
                else "None proposed"
            ),
            help="The Criteria page can turn an order round, or order any other text column.",
        )
        levels = {name: _worst_first(name, orders[name]) for name in ordered}
        st.button(
            "Rank with these", type="primary", on_click=attempt, args=[_confirm, more, less, levels]
        )
    if space.study.input.path or table.notes:
        st.page_link("screens/data.py", label="See how the file was read", icon=":material/table:")
    st.dataframe(table.frame.head(8), placeholder="")


def _worst_first(name: str, levels: list[str]) -> list[str]:
    return levels[::-1] if sounds_like_a_cost(name) else levels


def _confirm(more: list[str], less: list[str], levels: dict[str, list[str]]) -> None:
    if both := [name for name in more if name in less]:
        raise StudyError(
            f"{listing(both)} is under both 'More is better' and 'Less is better'. Remove it from"
            " one."
        )
    if not (more or less or levels):
        raise StudyError("Choose at least one column.")
    chosen = {name: {"direction": "max"} for name in more} | {
        name: {"direction": "min"} for name in less
    }
    settings = chosen | {
        name: {"direction": "max", "levels": order} for name, order in levels.items()
    }
    columns = [name for name in workspace().table.frame if name in settings]
    workspace().set_criteria(
        [Criterion.parse({"name": name, **settings[name]}) for name in columns]
    )
