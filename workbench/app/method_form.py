"""Choosing the methods by name and purpose, and the one that is official."""

from typing import Any

import streamlit as st

from workbench.analyses.methods import choosing
from workbench.app import parameter_widgets, show
from workbench.app.controls.sheet import Column, Edit, Row, sheet
from workbench.app.widgets import controlled, workspace
from workbench.core.ranking import CONSENSUS
from workbench.core.registry import FORMULA_METHOD, find_method, list_methods
from workbench.messages.errors import NotApplicable, WorkbenchError

COLUMNS = (
    Column("run", "Run", "check", width="36px"),
    Column("name", "Method", "name"),
    Column("purpose", "What it suits", "prose"),
)
REMARKS = Column("remark", "On this table", "prose", width="34%")


def running() -> list[str]:
    study = workspace().study
    try:
        return choosing.chosen_methods(study)[0]
    except WorkbenchError:  # the page that needs the ranking says why
        return [key for key in study.methods.run if key in list_methods()]


def name_of(key: str) -> str:
    return "The consensus of the methods" if key == CONSENSUS else find_method(key).name


def in_sidebar() -> None:
    controlled(
        st.multiselect,
        "Methods",
        running(),
        _run,
        "methods",
        options=list(list_methods()),
        format_func=name_of,
    )
    show.link("methods", "What each method is for", icon=":material/help:")


def preset() -> None:
    space, presets = workspace(), choosing.presets()

    def apply(name: str | None) -> None:
        if name:
            study, losses = choosing.with_preset(space.study, name)
            space.change_to(study)
            space.tell(*losses)

    present = choosing.present_preset(space.study)
    controlled(st.pills, "Sets of methods", present, apply, "preset", options=list(presets))
    show.text(presets[present].purpose if present else "Your own choice of methods.", "aside")


def table() -> None:
    study, chosen, reasons = workspace().study, running(), obstacles()
    rows = []
    for key, method in list_methods().items():
        reason = reasons.get(key)
        cells: dict[str, Any] = {
            "run": None if reason and key not in chosen else key in chosen,
            "name": method.name,
            "purpose": method.suits or method.summary,
            "remark": f"Does not apply. {reason}" if reason else choosing.caution(study, key),
        }
        rows.append(Row(key, method.name, cells, "" if key in chosen and not reason else "unused"))
    columns = (*COLUMNS, REMARKS) if any(each.cells["remark"] for each in rows) else COLUMNS
    sheet("Methods", columns, rows, _tick, "method list", height="none")


def obstacles() -> dict[str, str]:
    space = workspace()
    try:
        result = space.result
    except WorkbenchError:
        return {}
    tried = space.latest(
        "obstacles", result, lambda: choosing.obstacles(space.study, result.problem)
    )
    chosen = running()
    return tried | {key: reason for key, reason in result.skipped.items() if key in chosen}


def _tick(edit: Edit) -> None:
    others = [key for key in running() if key != edit.row]
    _run([*others, edit.row] if edit.value else others)


def _run(keys: list[str]) -> None:
    space = workspace()
    study, losses = choosing.with_methods(space.study, keys)
    space.change_to(study)
    space.tell(*losses)


def official() -> None:
    space = workspace()

    def apply(key: str) -> None:
        if reason := obstacles().get(key):
            raise NotApplicable(f"{name_of(key)} does not apply. {reason}")
        space.change_to(choosing.with_official(space.study, None if key == CONSENSUS else key))

    controlled(
        st.selectbox,
        "The official ranking",
        choosing.official_method(space.study) or CONSENSUS,
        apply,
        "official",
        options=list(dict.fromkeys([CONSENSUS, *running(), *list_methods()])),
        format_func=name_of,
        help="One method can give the rank and the score. The others then stand by as a check.",
        width=280,
    )


def out_of_100() -> None:
    """For the composite index, the one method whose scale the user sets."""
    study = workspace().study
    if choosing.official_method(study) != FORMULA_METHOD:
        return
    method = find_method(FORMULA_METHOD)
    controlled(
        st.toggle,
        "Out of 100",
        study.methods.params.get(FORMULA_METHOD, {}).get("out_of") == 100,
        lambda is_on: parameter_widgets.store(method, "out_of", 100 if is_on else None),
        "out of 100",
    )


def reset() -> None:
    workspace().change(
        methods={"run": (), "by_default": (), "params": {}}, consensus={"voters": ()}
    )
