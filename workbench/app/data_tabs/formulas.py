"""Derived columns and row weights."""

from contextlib import suppress
from functools import partial

import streamlit as st

from workbench.analyses.ranking.rows_view import MEANING, row_weights_view
from workbench.app import show
from workbench.app.widgets import button, controlled, literal, workspace
from workbench.expressions import columns_in, doubts, evaluate, quoted
from workbench.messages.errors import StudyError, WorkbenchError
from workbench.study.base import Direction
from workbench.study.criteria import Criterion, starting_weight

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


def draw() -> None:
    _derived_columns()
    language()
    _row_weights()


def language() -> None:
    with st.expander("How to write a formula"):
        st.markdown(LANGUAGE)


def check(formula: str) -> None:
    """Refuse a slip in the formula's own terms. In the study it would pass for a column's name."""
    space = workspace()
    if space.applied.shaped:
        columns_in(formula, space.table)


def show_doubts(formula: str) -> None:
    with suppress(WorkbenchError):  # the page says why, below its controls
        show.text(" ".join(doubts(formula, workspace().table)), "warning")


def _derived_columns() -> None:
    space = workspace()
    show.text("Derived columns", "heading")
    for name, formula in space.study.input.derive.items():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            edit = partial(_edit, name)
            controlled(st.text_input, literal(name), formula, edit, f"derived {name}")
            remove = partial(space.remove_derived, name)
            button("Remove", remove, f"remove derived {name}", icon=":material/close:")
        show_doubts(formula)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name", key="derived_name", placeholder="per_head", width=150)
        st.text_input("Formula", key="derived_expression", placeholder="gdp / population")
        st.selectbox("Use it as", list(USES), key="derived_use", width=240)
        button("Derive", _derive)


def _edit(name: str, formula: str) -> None:
    space = workspace()
    check(formula)
    space.change(input={"derive": {**space.study.input.derive, name: formula.strip()}})


def _derive() -> None:
    space, typed = workspace(), st.session_state
    study, name = space.study, typed.derived_name.strip()
    if not name:
        raise StudyError("Give the new column a name.")
    if name in study.input.derive:
        raise StudyError(f"There is a derived column '{name}' already. Change its formula above.")
    formula = typed.derived_expression.strip()
    check(formula)
    criteria = list(study.criteria)
    if direction := USES[typed.derived_use]:
        criteria.append(Criterion(name=name, direction=direction, weight=starting_weight(study)))
    space.change(input={"derive": {**study.input.derive, name: formula}}, criteria=criteria)
    if criteria and not study.criteria:
        space.tell(f"'{name}' is the only criterion so far. Tick others on the Criteria page.")
    typed.derived_name = typed.derived_expression = ""


def _row_weights() -> None:
    space = workspace()
    table, formula = space.table, space.study.objects.row_weights
    per_value = [f"1/occurrences({quoted(name)})" for name in (*table.names, *table.frame)]
    show.text("Row weights", "heading")
    show.text(MEANING, "aside")
    with st.container(horizontal=True):
        controlled(
            st.selectbox,
            "Weigh the rows by",
            formula,
            _weigh,
            "row weights",
            options=[*table.numeric_columns, *per_value],
            index=None,
            placeholder="All rows count equally",
            help="With 1/occurrences(column), each value counts the same, however common it is.",
        )
        controlled(
            st.text_input,
            "Or type a formula",
            formula or "",
            _weigh,
            "typed row weights",
            placeholder="0.5 + 0.5*(<row> <= 100)",
        )
    if space.study.criteria:
        view = row_weights_view(space.result, space.focus)
        show.text(view.finding)
        show.blocks(view.blocks, view.title)


def _weigh(formula: str | None) -> None:
    space, formula = workspace(), (formula or "").strip() or None
    if formula is not None:
        evaluate(formula, space.table)
    space.change(objects={"row_weights": formula})
