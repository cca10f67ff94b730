"""Who takes part: objects that are left out, filters and requirements."""

from functools import partial

import streamlit as st

from workbench.analyses.ranking.rows_view import selection_view
from workbench.app import show
from workbench.app.data_tabs import formulas
from workbench.app.widgets import bound, button, choice, controlled, workspace
from workbench.expressions import evaluate, quoted
from workbench.messages.errors import StudyError
from workbench.pipeline.shape.source import plain_names
from workbench.tables.table import Table

MOST_LISTED = 5000
TEXT_COMPARISONS = {"is": "==", "is not": "!="}
NUMBER_COMPARISONS = {
    "is at least": ">=",
    "is at most": "<=",
    "is above": ">",
    "is below": "<",
    "equals": "==",
    "differs from": "!=",
}


def draw() -> None:
    space = workspace()
    table = space.table if space.applied.shaped else space.source
    _exclusions(table)
    _filters(table)
    _requirements()
    if space.study.criteria:
        view = selection_view(space.whole)
        show.text(view.finding)
        show.blocks(view.blocks, view.title)


def _exclusions(table: Table) -> None:
    space = workspace()
    period = space.study.objects.period
    names = plain_names(table, without=[period]).unique() if period else table.frame.index
    labels, is_long = list(names[:MOST_LISTED].astype("str")), len(names) > MOST_LISTED

    def exclude_from(first: str | None) -> None:
        rest = labels[labels.index(first) :] if first else []
        excluded = dict.fromkeys([*space.study.objects.exclude, *rest])
        space.change(objects={"exclude": list(excluded)})

    bound(
        st.multiselect,
        "Leave out these objects",
        "objects.exclude",
        options=labels,
        accept_new_options=is_long,
    )
    if not is_long:
        controlled(
            st.selectbox,
            "Leave out every object from",
            None,
            exclude_from,
            "exclude from",
            options=labels,
            index=None,
            placeholder="The first of the totals or averages at the end of the table",
        )


def _filters(table: Table) -> None:
    space = workspace()
    filters = space.study.objects.keep
    # A filter may also choose among the rows that a reshaping puts together.
    owners = {name: each for each in (table, space.source) for name in (*each.frame, *each.names)}
    owners |= dict.fromkeys(table.frame, table)

    def keep(column: str, values: list[str]) -> None:
        changed = {**space.study.objects.keep, column: values}
        space.change(objects={"keep": {name: kept for name, kept in changed.items() if kept}})

    with st.container(horizontal=True):
        label = "Keep only objects with some values of"
        column = choice(label, list(owners), "keep column", next(iter(filters), None), width=320)
        controlled(
            st.multiselect,
            "Values to keep",
            list(filters.get(column, ())),
            partial(keep, column),
            f"keep {column}",
            options=list(owners[column].categories(column).categories[:MOST_LISTED]),
            placeholder="All",
        )
    for name, kept in filters.items():
        show.text(f"Keeping only: {name} = {', '.join(kept)}", "aside")


def _requirements() -> None:
    show.text("Requirements", "heading")
    show.text("An object that fails one stays in the list, unranked.", "aside")
    for place, each in enumerate(workspace().study.objects.where):
        with st.container(horizontal=True, vertical_alignment="center"):
            controlled(
                st.text_input,
                f"Requirement {place + 1}",
                each,
                partial(_require, each),
                f"requirement {place}",
                label_visibility="collapsed",
            )
            remove = partial(_require, each, "")
            button("Remove", remove, f"remove requirement {place}", icon=":material/close:")
        formulas.show_doubts(each)
    if workspace().applied.shaped:
        _pick_requirement(workspace().table)
    add, example = partial(_require, None), "price <= 1000 or warranty >= 5"
    controlled(st.text_input, "Or type a requirement", "", add, "requirement", placeholder=example)
    formulas.language()


def _pick_requirement(table: Table) -> None:
    """The usual requirement, on one column, without the need to write a formula."""
    space = workspace()
    kinds = space.latest(
        "kinds", table, lambda: {name: table.kind_of(name) for name in table.frame}
    )
    columns = [name for name, kind in kinds.items() if kind in ("number", "text")]
    if not columns:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = choice("Require that", columns, "required column", width=260)
        is_number, key = kinds[column] == "number", f"required value {column}"
        ways = NUMBER_COMPARISONS if is_number else TEXT_COMPARISONS
        choice("Comparison", list(ways), "required way", label_visibility="hidden", width=160)
        if is_number:
            st.text_input("Value", key=key, width=200)
        else:
            words = list(table.categories(column).categories[:MOST_LISTED])
            st.selectbox("Value", words, None, key=key, width=200)

        def add() -> None:
            # Both may have been changed since the page was drawn.
            typed, way = st.session_state[key], st.session_state["required way"]
            if not typed:
                raise StudyError("Give a value first.")
            if is_number:
                value = f"{table.number_of(column, typed.strip()):.15g}"
            else:
                value = "'" + typed.replace("'", "''") + "'"
            _require(None, f"{quoted(column)} {ways[way]} {value}")
            st.session_state[key] = "" if is_number else None

        button("Require it", add)


def _require(old: str | None, new: str) -> None:
    """Replace a requirement, or with no `old` one add it."""
    space, new = workspace(), new.strip()
    if new and space.study.criteria:
        formulas.check(new)  # the ranking tries its values
    elif new:
        evaluate(new, space.table)
    present = space.study.objects.where
    changed = [new if each == old else each for each in (*present, None)]
    space.change(objects={"where": list(dict.fromkeys(filter(None, changed)))})
