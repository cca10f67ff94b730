from functools import partial
from typing import Any

import streamlit as st

from workbench.analyses.inspection.columns import proposed_orders, sounds_like_a_cost
from workbench.app import show
from workbench.app.widgets import attempt, choice, controlled, literal, workspace
from workbench.messages.errors import NoCriteria, StudyError
from workbench.messages.wording import count
from workbench.study.criteria import Criterion

SENSES = {
    "max": "More is better",
    "min": "Less is better",
    "levels": "Ordered levels",
    "target": "Closer to a target",
}
PLAIN: dict[str, Any] = {
    "levels": (),
    "target": None,
    "ordinal": False,
    "log": False,
    "winsorize": 0.0,
    "goalposts": None,
}
MOST_LEVELS = 100
ON_A_PAGE = 30

space = workspace()
table, criteria = space.table, space.study.criteria
if not criteria:
    raise NoCriteria("")


def levels_of(name: str) -> list[str]:
    levels = list(table.categories(name).categories)
    if len(levels) > MOST_LEVELS:
        raise StudyError(
            f"'{name}' has {len(levels):,} different values, too many to order by hand."
        )
    return levels


def set_sense(name: str, sense: str | None) -> None:
    """Levels that are no known scale start empty: their order is the user's to give."""
    drafts.pop(name, None)
    if sense == "levels":
        levels_of(name)
        if proposal := space.latest("orders", table, lambda: proposed_orders(table)).get(name):
            set_levels(name, proposal[::-1] if sounds_like_a_cost(name) else proposal)
        else:
            drafts[name] = []
    elif sense == "target":
        middle = float(table.column(name).median()) if name in table.numeric_columns else 0.0
        space.change_criterion(name, **PLAIN | {"direction": None, "target": middle})
    elif sense is not None:
        table.numbers(name)
        space.change_criterion(name, direction=sense, levels=(), target=None)


def set_levels(name: str, levels: list[str]) -> None:
    """The study takes an order only once it has every level of the column."""
    drafts[name] = levels
    if len(levels) > 1 and (table.matches(name, levels) | table.column(name).isna()).all():
        space.change_criterion(name, **PLAIN | {"direction": "max", "levels": levels})
        del drafts[name]


def remove(name: str) -> None:
    drafts.pop(name, None)
    space.set_criteria([each for each in space.study.criteria if each.name != name])


def setter(name: str, setting: str) -> Any:
    return lambda value: space.change_criterion(name, **{setting: value})


def set_goalposts(name: str, text: str) -> None:
    space.change_criterion(name, goalposts=text.split(":") if text.strip() else None)


def treatments(each: Criterion) -> None:
    name = each.name
    order = (
        "Treat the numbers as levels, such as school grades. The default methods are then the"
        " ordinal-safe ones."
    )
    controlled(
        st.checkbox,
        "Only the order counts",
        each.ordinal,
        setter(name, "ordinal"),
        f"ordinal {name}",
        help=order,
    )
    controlled(
        st.checkbox,
        "Logarithm",
        each.log,
        setter(name, "log"),
        f"log {name}",
        help="Doubling counts the same anywhere on the scale.",
    )
    share = {
        "min_value": 0.0,
        "max_value": 0.499,
        "step": 0.01,
        "help": "This share of the values at each end is pulled in to the next one.",
    }
    controlled(
        st.number_input,
        "Winsorise",
        each.winsorize,
        setter(name, "winsorize"),
        f"winsorize {name}",
        **share,
    )
    posts = "{:.15g}:{:.15g}".format(*each.goalposts) if each.goalposts else ""
    fixed = "Fixed bounds for uti and composite, in place of the lowest and highest value."
    controlled(
        st.text_input,
        "Goalposts",
        posts,
        partial(set_goalposts, name),
        f"goalposts {name}",
        placeholder="low:high",
        help=fixed,
    )


def row(name: str, each: Criterion | None) -> None:
    ordering = each is None or name in drafts or bool(each.levels)
    sense = (
        "levels"
        if ordering or each is None
        else "target"
        if each.target is not None
        else each.direction
    )
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controlled(
                st.selectbox,
                literal(name),
                sense,
                partial(set_sense, name),
                f"sense {name}",
                options=list(SENSES),
                format_func=SENSES.get,
            )
            if each is not None and sense == "target":
                controlled(
                    st.number_input,
                    "Target",
                    each.target,
                    setter(name, "target"),
                    f"target {name}",
                    format="%g",
                    width=130,
                )
            if each is not None:
                controlled(
                    st.number_input,
                    "Weight",
                    each.weight,
                    setter(name, "weight"),
                    f"share {name}",
                    min_value=0.0,
                    step=0.5,
                    format="%g",
                    width=130,
                )
            if each is not None and not ordering:
                with st.popover("More"):
                    treatments(each)
            if each is not None and each.levels:
                st.button(
                    "Reverse",
                    key=f"reverse {name}",
                    on_click=attempt,
                    args=[set_levels, name, list(each.levels[::-1])],
                )
            st.button(
                "Remove",
                key=f"remove {name}",
                on_click=attempt,
                args=[remove, name],
                type="tertiary",
            )
        if ordering:
            levels = drafts.get(name, list(each.levels) if each else [])
            spelt = {level.casefold() for level in levels}
            offered = [
                level
                for level in table.categories(name).categories[:MOST_LEVELS]
                if level.casefold() not in spelt
            ]
            controlled(
                st.multiselect,
                "Levels, from worst to best",
                levels,
                partial(set_levels, name),
                f"levels {name}",
                options=[*levels, *offered],
            )
            if name in drafts:
                show.text(
                    "This order is not in use yet. Pick every level, the worst first.", "warning"
                )


def missing_row(name: str) -> None:
    def rename(column: str) -> None:
        space.set_criteria(
            [
                each.changed(name=column) if each.name == name else each
                for each in space.study.criteria
            ]
        )

    with st.container(border=True):
        show.text(f"This table has no column '{name}'.", "warning")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controlled(
                st.selectbox,
                "It is now called",
                None,
                rename,
                f"renamed {name}",
                options=unused,
                index=None,
            )
            st.button(
                "Remove",
                key=f"remove {name}",
                on_click=attempt,
                args=[remove, name],
                type="tertiary",
            )


def add(name: str | None) -> None:
    if name is not None:
        numeric = name in (*table.numeric_columns, *table.unclear_columns)
        set_sense(name, ("min" if sounds_like_a_cost(name) else "max") if numeric else "levels")


drafts: dict[str, list[str]] = space.latest("drafts", table, dict)
by_name: dict[str, Criterion | None] = {
    **dict.fromkeys(drafts),
    **{each.name: each for each in criteria},
}
heaviest = max(criteria, key=lambda each: each.weight)
even = len({each.weight for each in criteria}) == 1
weighing = (
    ""
    if space.study.weighting.scheme != "manual"
    else ", equally weighted"
    if even
    else f"; {heaviest.name} weighs most"
)
show.text(
    f"The ranking rests on {count(len(criteria), 'criterion', 'criteria')}{weighing}.", "finding"
)
outcome = space.study.outcome and space.study.outcome.column
unused = [name for name in table.frame if name not in by_name and name != outcome]
controlled(
    st.selectbox,
    "Add a criterion",
    None,
    add,
    "add criterion",
    options=unused,
    index=None,
    placeholder="Choose a column, then check its direction below",
)
names = list(by_name)
if len(names) > ON_A_PAGE:
    first = choice(
        "Show",
        list(range(0, len(names), ON_A_PAGE)),
        "criteria page",
        format_func=lambda at: f"From {names[at]}",
    )
    names = names[first : first + ON_A_PAGE]
for name in sorted(names, key=lambda name: name in table.frame):
    if name in table.frame or name in table.names:
        row(name, by_name[name])
    else:
        missing_row(name)
