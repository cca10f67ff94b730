"""The rarer settings of one criterion. Their controls are made from the fields of `Criterion`."""

import re
from functools import partial
from typing import Any

import streamlit as st

from workbench.analyses.inspection.proposal import Candidate, scales_of
from workbench.app import show
from workbench.app.controls.ordering import ordering
from workbench.app.criteria_edits import change_criteria
from workbench.app.criteria_grid import Opened, columns_of_table, opened
from workbench.app.widgets import button, controlled, typed_number, workspace
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.criteria import Criterion

SET_ELSEWHERE = ("name", "label", "direction", "weight", "group", "levels")
WORDS = {
    "unit": ("Unit", "It is shown beside the label."),
    "denominator": ("Divide by", "Such as by population, for a value per head."),
    "ordinal": ("Only the order counts", "Treat the numbers as levels, such as school grades."),
    "target": ("Target", "The closer to this value, the better."),
    "log": ("Logarithm", "Doubling counts the same anywhere on the scale."),
    "winsorize": ("Winsorise", "This share at each end, such as 0.05, is pulled in to the rest."),
    "goalposts": ("Goalposts", "Fixed ends of the scale. Values beyond them are clipped."),
    "marks": ("Marks", "The ends of a closed scale, such as 0 to 10. A mark of 7 then scores 0.7."),
    "ratio": ("Ratio to the best", "Value / highest, or lowest / value for a price in a tender."),
}
ENDS = tuple[float, float] | None
FIELDS = {name: each for name, each in Criterion.model_fields.items() if name not in SET_ELSEWHERE}


def draw() -> None:
    state = opened()
    criterion = next((each for each in workspace().study.criteria if each.name == state.name), None)
    column = columns_of_table().get(state.name)
    if column is None or not (criterion or state.awaited):
        return
    with st.container(border=True, key="criterion"):
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            values = f": {column.values}" if column.ends else ""
            show.text(f"{criterion.called if criterion else column.name}{values}", "heading")
            button("Close", partial(state.open, ""), "close criterion", type="tertiary")
        if state.awaited == "direction":
            show.text("It does not count yet. Choose its direction in the grid.", "warning")
        elif state.awaited == "target":
            _first_target(state)
        elif state.awaited == "levels":
            _first_order(state, column)
        elif criterion and criterion.levels:
            _order(criterion, column)
        elif criterion:
            _treatments(criterion)


def _first_target(state: Opened) -> None:
    def store(typed: str) -> None:
        target = _number(state.name, typed)
        change_criteria(workspace(), [state.name], target=target, direction=None, levels=())
        state.open(state.name)

    show.text("Type the target, and it will be used.", "warning")
    controlled(st.text_input, "Target", "", store, "first target", width=200)


def _first_order(state: Opened, column: Candidate) -> None:
    """The levels enter the study only when the user says that their order is right."""
    if state.order is None:
        state.order = _order_to_start_from(column)
    order = state.order

    def use() -> None:
        _store_order([column.name], order)
        state.open(column.name)

    show.text("Drag the best to the top, or type each place. Then use this order.", "warning")
    with st.container(width=420, gap="xxsmall"):
        ordering("Level", order, partial(setattr, state, "order"), "new levels")
        button("Use this order", use, type="primary")


def _order_to_start_from(column: Candidate) -> list[str]:
    space = workspace()
    for each in space.study.criteria:
        if each.levels and not column.words_outside(each.levels):
            return list(each.levels[::-1])
    return scales_of(space.shaped, [column])[0].order


def _store_order(names: list[str], best_first: list[str]) -> None:
    change_criteria(workspace(), names, levels=best_first[::-1], direction="max", target=None)


def _order(criterion: Criterion, column: Candidate) -> None:
    name, order = criterion.name, list(criterion.levels[::-1])
    if not column.measured and (new := column.words_outside(order)):  # from a later table
        show.text(f"The order lacks {listing(new)}.", "warning")
        button("Add them at the bottom", partial(_store_order, [name], order + new))
    left, right = st.columns(2, gap="large")
    with left.container(gap="xxsmall"):
        ordering("Level", order, partial(_store_order, [name]), "levels")
    with right:
        show.text("The best is at the top. Drag a level, or type its place.", "aside")
        others = [
            each.name
            for each in columns_of_table().values()
            if each.name != name and each.levels and not each.words_outside(order)
        ]
        _share("this order", others, lambda names: _store_order(names, order), name)


def _treatments(criterion: Criterion) -> None:
    shown = [name for name in FIELDS if name != "target" or criterion.target is not None]
    switches = [name for name in shown if FIELDS[name].annotation is bool]
    for names in ([name for name in shown if name not in switches], switches):
        with st.container(horizontal=True):
            for name in names:
                _control(criterion, name)
    settings = {name: getattr(criterion, name) for name in FIELDS if name not in ("unit", "target")}
    if any(settings.values()):
        others = [
            each.name
            for each in workspace().study.criteria
            if each != criterion and not each.levels
        ]
        copy = partial(change_criteria, workspace(), **settings)
        _share("these settings", others, copy, criterion.name)


def _share(what: str, others: list[str], give: Any, source: str) -> None:
    if not others:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"share {source}"
        st.multiselect(f"Give {what} also to", others, key=key, placeholder="Choose columns")

        def give_to_chosen() -> None:
            if not st.session_state[key]:
                raise StudyError("Choose some columns first.")
            give(st.session_state[key])
            st.session_state[key] = []

        button("Give", give_to_chosen)


def _control(criterion: Criterion, setting: str) -> None:
    field, value, name = FIELDS[setting], getattr(criterion, setting), criterion.name
    label, meaning = WORDS[setting]
    key = f"{setting} of {name}"

    def store(new: Any) -> None:
        workspace().change_criterion(name, **{setting: new})

    def store_typed(typed: str) -> None:
        if setting == "target" or typed.strip():
            store(_parsed(name, setting, typed.strip()))
        else:
            store(field.default)

    if field.annotation is bool:
        controlled(st.checkbox, label, value, store, key, help=meaning)
    elif setting == "denominator":
        others = [each for each in workspace().table.numeric_columns if each != name]
        look: dict[str, Any] = {"options": others, "index": None, "placeholder": "Nothing"}
        controlled(st.selectbox, label, value, store, key, help=meaning, **look)
    else:
        text = "" if value == field.default else _typed(name, setting, value)
        example = "low to high" if field.annotation == ENDS else ""
        controlled(st.text_input, label, text, store_typed, key, help=meaning, placeholder=example)


def _parsed(column: str, setting: str, typed: str) -> Any:
    kind = FIELDS[setting].annotation
    if kind == ENDS:
        return _ends(column, typed)
    if setting == "target":
        return _number(column, typed)
    if kind is float:
        return typed_number(typed[:-1]) / 100 if typed.endswith("%") else typed_number(typed)
    return typed


def _ends(column: str, typed: str) -> tuple[float, float]:
    """Dates hold dashes and times hold colons, so those are tried last."""
    for separator in (r"\s+to\s+|\.\.|;", r":", r"(?<=\d)\s*[-–]"):
        if len(ends := re.split(separator, typed)) == 2:
            return _number(column, ends[0]), _number(column, ends[1])
    raise StudyError(f"Write the low end and the high end, such as 0 to 10, not '{typed}'.")


def _number(column: str, typed: str) -> float:
    table = workspace().table
    if table.kind_of(column) in ("number", "text"):
        return typed_number(typed)
    return table.number_of(column, typed.strip())


def _typed(column: str, setting: str, value: Any) -> str:
    table = workspace().table
    if isinstance(value, tuple):
        return " to ".join(_typed(column, "target", end) for end in value)
    if setting == "target" and table.kind_of(column) not in ("number", "text"):
        return table.shown(column, value)
    return f"{value:.15g}" if isinstance(value, float) else str(value)
