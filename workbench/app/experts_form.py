"""The widgets that enter the experts' opinion into the study."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from workbench.app import show
from workbench.app.sidebar import MOST_LISTED
from workbench.app.widgets import attempt, controlled, workspace
from workbench.study.experts import Experts

WAYS = {"scores": "Scores", "order": "An order", "column": "A column of the table"}
FORMS = {
    "concordance": "Blend the two sets of weights",
    "ridge": "Fit the scores, pulled to the weights (ridge)",
}
_NO_JUDGEMENT: dict[str, Any] = {"column": None, "scores": {}, "order": (), "direction": "max"}


def draw() -> None:
    present = workspace().study.experts or Experts.model_construct()
    objects, criteria = st.columns(2, gap="large")
    with objects:
        show.text("Their view of the objects", "heading")
        _judgement(present)
    with criteria:
        show.text("Their weights", "heading")
        names = [each.name for each in workspace().study.criteria]
        _numbers("weights", "Criterion", "Weight", names, present.weights, min_value=0.0)
    if present.weights and (present.column or present.scores or present.order):
        _reconciling(present)
    if workspace().study.experts:
        st.button("Remove the experts' opinion", on_click=lambda: workspace().change(experts=None))


def _change(**changes: Any) -> None:
    settings = dict(workspace().study.experts or Experts.model_construct()) | changes
    if not any(settings["weights"].values()):
        settings["weights"] = {}
    said = any(settings[name] for name in (*WAYS, "weights"))
    workspace().change(experts=Experts.parse(settings) if said else None)


def _judgement(present: Experts) -> None:
    def switch(new: str) -> None:
        st.session_state["chosen way"] = new
        drafts[way] = {name: getattr(present, name) for name in _NO_JUDGEMENT}
        _change(**drafts.get(new, _NO_JUDGEMENT), form="concordance")

    drafts: dict[str, dict[str, Any]] = workspace().latest("judgements", workspace().origin, dict)
    way = next(
        (name for name in WAYS if getattr(present, name)),
        st.session_state.get("chosen way", "scores"),
    )
    choices = {"options": list(WAYS), "format_func": WAYS.get, "horizontal": True}
    controlled(st.radio, "Given as", way, switch, "expert way", **choices)
    table = workspace().table
    labels = list(table.frame.index[:MOST_LISTED].astype("str"))
    if way == "order":
        controlled(
            st.multiselect,
            "Choose objects from the best to the worst",
            list(present.order),
            lambda order: _change(order=order),
            "expert order",
            options=labels,
            accept_new_options=len(table.frame) > MOST_LISTED,
        )
        return
    if way == "scores":
        _numbers("scores", "Object", "Score", labels, present.scores)
        if len(table.frame) > MOST_LISTED:
            show.text(f"The first {MOST_LISTED:,} objects. To score others, use a column.", "aside")
    else:
        controlled(
            st.selectbox,
            "Column of scores, empty where they gave none",
            present.column,
            lambda column: _change(column=column),
            "expert column",
            options=table.numeric_columns,
            index=None,
        )
    if getattr(present, way):
        controlled(
            st.checkbox,
            "Lower is better",
            present.direction == "min",
            lambda lower: _change(direction="min" if lower else "max"),
            "expert direction",
        )


def _numbers(
    setting: str,
    kind: str,
    heading: str,
    names: list[str],
    given: Mapping[str, float],
    **limits: Any,
) -> None:
    """One editable number for each name.

    It starts afresh when the study changes behind its back.
    """
    names = list(dict.fromkeys([*names, *given]))
    known = st.session_state.setdefault(f"expert {setting}", {"turn": 0})
    if known.get("showing") != (names, dict(given)):
        known.update(turn=known["turn"] + 1, showing=(names, dict(given)))
    key = f"expert {setting} {known['turn']}"

    def edited() -> None:
        edits = st.session_state[key]["edited_rows"].items()
        values = {**given, **{names[int(row)]: cells.get(heading) for row, cells in edits}}
        values = {name: value for name, value in values.items() if value is not None}
        known["showing"] = names, values
        _change(**{setting: values})

    st.data_editor(
        pd.DataFrame(
            {kind: names, heading: pd.array([given.get(name) for name in names], dtype="Float64")}
        ),
        key=key,
        on_change=attempt,
        args=(edited,),
        hide_index=True,
        disabled=[kind],
        placeholder="",
        row_height=30,
        height=min(len(names), 7) * 30 + 38,
        column_config={
            kind: st.column_config.TextColumn(width=325),
            heading: st.column_config.NumberColumn(width=90, **limits),
        },
    )


def _reconciling(present: Experts) -> None:
    if present.form == "concordance":
        label = "Trust: 0 follows their weights, 1 their view of the objects"
        limits = {"min_value": 0.0, "max_value": 1.0, "step": 0.05}
        controlled(
            st.slider, label, present.trust, lambda trust: _change(trust=trust), "trust", **limits
        )
    else:
        label = "Gamma: the larger, the closer to their weights"
        limits = {"min_value": 0.0, "max_value": 1e6, "step": 0.1, "width": 320}
        controlled(
            st.number_input,
            label,
            present.gamma,
            lambda gamma: _change(gamma=gamma),
            "gamma",
            **limits,
        )
    if not present.order:
        with st.expander("Advanced"):
            forms = {"options": list(FORMS), "format_func": FORMS.get}
            controlled(
                st.radio,
                "Reconcile",
                present.form,
                lambda form: _change(form=form),
                "form",
                **forms,
            )
