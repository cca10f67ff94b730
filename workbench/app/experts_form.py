"""The controls that enter the experts' opinion into the study."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from workbench.app import show
from workbench.app.controls.ordering import ordering
from workbench.app.controls.sheet import Column, Edit, Row, page_of, sheet
from workbench.app.sidebar import MOST_LISTED
from workbench.app.widgets import bound, button, controlled, typed_number, workspace
from workbench.study.experts import Experts

WAYS = {"scores": "Scores", "order": "An order", "column": "A column of the table"}
FORMS = {
    "concordance": "Blend the two sets of weights",
    "ridge": "Fit the scores, pulled to the weights (ridge)",
}
_NO_JUDGEMENT: dict[str, Any] = {"column": None, "scores": {}, "order": (), "direction": "max"}


def draw() -> None:
    space = workspace()
    present = _present()
    objects, criteria = st.columns(2, gap="large")
    with objects:
        show.text("Their view of the objects", "heading")
        _judgement(present)
    with criteria:
        show.text("Their weights", "heading")
        names = {each.name: each.called for each in space.study.criteria}
        _numbers("weights", "Criterion", "Weight", names)
    if present.weights and present.judges_objects:
        _reconciling(present)
    if space.study.experts:
        button("Remove the experts' opinion", partial(space.change, experts=None))


def _present() -> Experts:
    return workspace().study.experts or Experts.model_construct()


def _change(**changes: Any) -> None:
    settings = dict(_present()) | changes
    if not any(settings["weights"].values()):
        settings["weights"] = {}
    says_something = any(settings[name] for name in (*WAYS, "weights"))
    workspace().change(experts=Experts.parse(settings) if says_something else None)


def _judgement(present: Experts) -> None:
    space = workspace()
    # What was entered another way comes back when the user returns to that way.
    earlier: dict[str, dict[str, Any]] = space.latest("judgements", space.origin, dict)
    given = (name for name in WAYS if getattr(present, name))
    way = next(given, st.session_state.get("chosen way", "scores"))

    def switch(new: str) -> None:
        st.session_state["chosen way"] = new
        earlier[way] = {name: getattr(present, name) for name in _NO_JUDGEMENT}
        _change(**earlier.get(new, _NO_JUDGEMENT), form="concordance")

    choices = {"options": list(WAYS), "format_func": WAYS.get, "horizontal": True}
    controlled(st.radio, "Given as", way, switch, "expert way", **choices)
    labels = space.labels[:MOST_LISTED].astype("str").tolist()
    if way == "order":
        _order(labels)
        return
    if way == "scores":
        _numbers("scores", "Object", "Score", {label: label for label in labels})
        if len(space.labels) > MOST_LISTED:
            show.text(f"The first {MOST_LISTED:,} objects. To score others, use a column.", "aside")
    else:
        controlled(
            st.selectbox,
            "Column of scores, empty where they gave none",
            present.column,
            lambda column: _change(column=column),
            "expert column",
            options=space.table.numeric_columns,
            index=None,
        )
    if getattr(present, way):
        controlled(
            st.checkbox,
            "Lower is better",
            present.direction == "min",
            lambda is_lower: _change(direction="min" if is_lower else "max"),
            "expert direction",
        )


def _order(labels: list[str]) -> None:
    """One object is no order yet, so it waits outside the study for a second."""
    space = workspace()
    waiting: list[str] = space.latest("experts' first", space.origin, list)
    order = list(_present().order) or list(waiting)

    def store(new: list[str]) -> None:
        _change(order=new if len(new) > 1 else ())
        waiting[:] = new if len(new) == 1 else []

    def add(label: str | None) -> None:
        if label is not None:
            store([*order, label])

    controlled(
        st.selectbox,
        "Add an object that they judged",
        None,
        add,
        "expert object",
        options=[label for label in labels if label not in order],
        index=None,
        placeholder="It joins at the bottom",
        accept_new_options=len(space.labels) > MOST_LISTED,
    )
    if order:
        with st.container(gap="xxsmall"):
            ordering("The experts' order", order, store, "expert order", removable=True)


def _numbers(setting: str, kind: str, heading: str, called: Mapping[str, str]) -> None:
    """A number to type for each name. `called` gives the words for each."""

    def apply(edit: Edit) -> None:
        numbers = dict(getattr(_present(), setting))
        if edit.value.strip():
            numbers[edit.row] = typed_number(edit.value)
        else:
            numbers.pop(edit.row, None)
        _change(**{setting: numbers})

    given = getattr(_present(), setting)
    names = list(dict.fromkeys([*called, *given]))
    rows = []
    for name in names[page_of(len(names), f"expert {setting} page")]:
        words, number = called.get(name, name), f"{given[name]:.15g}" if name in given else ""
        rows.append(Row(name, words, {"name": words, "number": number}))
    columns = Column("name", kind, "name"), Column("number", heading, "input", width="90px")
    sheet(f"The experts' {setting}", columns, rows, apply, f"expert {setting}", height="260px")


def _reconciling(present: Experts) -> None:
    if present.form == "concordance":
        label = "Trust: 0 follows their weights, 1 their view of the objects"
        bound(st.slider, label, "experts.trust", min_value=0.0, max_value=1.0, step=0.05)
    else:
        label = "Gamma: the larger, the closer to their weights"
        limits = {"min_value": 0.0, "max_value": 1e6, "step": 0.1}
        bound(st.number_input, label, "experts.gamma", width=320, **limits)
    if not present.order:
        with st.expander("Advanced"):
            bound(st.radio, "Reconcile", "experts.form", options=list(FORMS), format_func=FORMS.get)
