from functools import partial

import streamlit as st

from workbench.analyses.ranking.rows_view import MEANING, row_weights_view, selection_view
from workbench.app import show
from workbench.app.widgets import attempt, controlled, workspace
from workbench.expressions import doubts, evaluate, quoted
from workbench.messages.errors import StudyError, WorkbenchError
from workbench.pipeline.sources import working_table
from workbench.study.base import Direction
from workbench.study.criteria import Criterion
from workbench.study.input import Input

MOST_GROUPS = 300
USES: dict[str, Direction | None] = {
    "Only a column": None,
    "A criterion: more is better": "max",
    "A criterion: less is better": "min",
}
LANGUAGE = """
- Numbers, columns, and `<row>`, the row's number. A name with spaces or signs goes in backticks.
- `+ - * / ^`, and `< <= > >= == !=`, which give 1 or 0. Join conditions with `and` and `or`.
- Text goes in quotes: `Origin == 'Japan'`.
- `occurrences(x)` counts the rows that share this row's x.
- `if(condition, a, b)`, `abs`, `sqrt`, `exp`, `log`, `round`, `min`, `max`, `mod`, `not` and more.
- `delay(x, k)` is x from k rows earlier. `sma`, `wma` and `smm` are moving averages and medians.
"""
space = workspace()
objects = space.study.objects


def weigh(expression: str | None) -> None:
    expression = (expression or "").strip() or None
    if expression is not None:
        evaluate(expression, space.table)
    space.change(objects={"row_weights": expression})


def require() -> None:
    requirement = st.session_state.requirement.strip()
    evaluate(requirement, space.table)
    space.change(objects={"where": list(dict.fromkeys([*space.study.objects.where, requirement]))})
    st.session_state.requirement = ""


def drop_requirement(requirement: str) -> None:
    space.change(
        objects={"where": [each for each in space.study.objects.where if each != requirement]}
    )


def derive() -> None:
    name, expression = (
        st.session_state.derived_name.strip(),
        st.session_state.derived_expression.strip(),
    )
    if not name:
        raise StudyError("Give the new column a name.")
    working_table(space.table, space.study.changed(input=Input(derive={name: expression})))
    criteria = {each.name: each for each in space.study.criteria}
    if direction := USES[st.session_state.derived_use]:
        criteria[name] = Criterion(name=name, direction=direction)
    space.change(
        input={"derive": {**space.study.input.derive, name: expression}},
        criteria=list(criteria.values()),
        ignore=[each for each in space.study.ignore if each != name],
    )
    st.session_state.derived_name = st.session_state.derived_expression = ""


def drop_derived(name: str) -> None:
    space.change(
        input={
            "derive": {key: each for key, each in space.study.input.derive.items() if key != name}
        },
        criteria=[each for each in space.study.criteria if each.name != name],
    )


def groupings() -> list[str]:
    most = min(MOST_GROUPS, len(table.frame) // 2)
    return [name for name in columns if 1 < table.column(name).nunique() <= most]


def entry(text: str, expression: str, remove: partial[None], key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.code(text, language=None, wrap_lines=True)
        st.button(
            "Remove", key=f"remove {key}", on_click=attempt, args=[remove], icon=":material/close:"
        )
    try:
        show.text(" ".join(doubts(expression, space.table)), "warning")
    except WorkbenchError:
        return  # the page says why below


headline = st.container()
weighting, rest = st.columns(2, gap="large")
with rest:
    show.text("Requirements", "heading")
    show.text("An object that fails one stays in the list, unranked.", "aside")
    for each in objects.where:
        entry(each, each, partial(drop_requirement, each), f"requirement {each}")
    with (
        st.form("requirement form", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("New requirement", key="requirement", placeholder="price <= 1000")
        st.form_submit_button("Require", on_click=attempt, args=[require])

    show.text("Derived columns", "heading")
    for name, each in space.study.input.derive.items():
        entry(f"{name} = {each}", each, partial(drop_derived, name), f"derived {name}")
    with st.form("derive form", border=False):
        with st.container(horizontal=True):
            st.text_input("Name", key="derived_name", placeholder="per_head", width=130)
            st.text_input("Expression", key="derived_expression", placeholder="gdp / population")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.selectbox("Use it as", list(USES), key="derived_use")
            st.form_submit_button("Derive", on_click=attempt, args=[derive])

table = space.table
columns = [*table.names, *table.frame]
with weighting:
    show.text("Row weights", "heading")
    show.text(MEANING, "aside")
    controlled(
        st.selectbox,
        "Weigh the rows by",
        objects.row_weights,
        weigh,
        "row weights",
        options=[*table.numeric_columns, *(f"1/occurrences({quoted(name)})" for name in columns)],
        index=None,
        placeholder="All rows count equally",
        help="With 1/occurrences(column), every value counts the same, however many rows have it.",
    )
    controlled(
        st.text_input,
        "Or type an expression",
        objects.row_weights or "",
        weigh,
        "typed row weights",
        placeholder="0.5 + 0.5*(<row> <= 100)",
    )
    show.text("Groups", "heading")
    controlled(
        st.selectbox,
        "Rank within each",
        objects.by,
        lambda column: space.change(objects={"by": column}),
        "by",
        options=space.latest("groupings", table, groupings),
        index=None,
        placeholder="All objects together",
        help="Each year or other group gets its own scales and ranks. Choose one in the sidebar.",
    )
with st.expander("How to write an expression"):
    st.markdown(LANGUAGE)

selection, weights = selection_view(space.whole), row_weights_view(space.result, space.focus)
with headline:
    show.text(f"{selection.finding} {weights.finding}", "finding")
show.blocks([*weights.blocks, *selection.blocks], "rows")
