"""The tree of groups of criteria, as a grid."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import streamlit as st

from workbench.app import criteria_edits, show
from workbench.app.controls.sheet import Column, Edit, Row, sheet
from workbench.app.criteria_grid import DIRECTIONS, SHARE_COLOUR, shares
from workbench.app.widgets import choice, controlled, typed_number, workspace
from workbench.messages.wording import listing
from workbench.study.criteria import Group
from workbench.views.numbers import share_text

MEANS = {"arithmetic": "Arithmetic", "geometric": "Geometric"}
COLUMNS = (
    Column("name", "Group", "name"),
    Column("label", "Label", "input", "What tables, charts and sentences call it.", "25%"),
    Column("parent", "Within", "select"),
    Column("direction", "Direction", "select", "Less is better turns all its members round."),
    Column(
        "weight", "Weight", "input", "Empty: the sum of its members'.", "60px", placeholder="sum"
    ),
    Column("share", "Share", "bar", "Its share of the whole.", colour=SHARE_COLOUR),
    Column(
        "aggregation",
        "Mean",
        "select",
        "In a geometric mean, a strong member makes up for a weak one only in part.",
    ),
    Column("remove", "", "button", "Remove"),
)


def draw() -> None:
    space = workspace()
    study = space.study
    show.text(
        "Give each group a weight, and a theme no longer counts more for having more criteria: its"
        " members divide that weight. Each group also gets a score of its own.",
        "aside",
    )
    if study.groups:
        weights = shares()
        rows = [_row(group, depth, weights) for group, depth in _descendants(None)]
        sheet("Groups", COLUMNS, rows, _edit, "groups")
    with st.container(horizontal=True):
        controlled(
            st.text_input,
            "Add a group",
            "",
            _add,
            "new group",
            placeholder="Its name, then Enter",
            width=200,
        )
        if study.groups:
            _members()
    if study.groups and (loose := [each.called for each in study.criteria if each.group is None]):
        show.text(f"In no group: {listing(loose, quote=False)}.", "aside")


def _add(name: str) -> None:
    criteria_edits.add_group(workspace(), name)
    st.session_state.setdefault("choices", {})["filled group"] = name.strip()


def _members() -> None:
    space = workspace()
    names = [each.name for each in space.study.groups]
    group = choice("The group", names, "filled group", width=200)
    controlled(
        st.multiselect,
        "holds these criteria",
        [each.name for each in space.study.criteria if each.group == group],
        partial(criteria_edits.set_members, space, group),
        "group members",
        options=[each.name for each in space.study.criteria],
        placeholder="None of its own",
    )


def _descendants(name: str | None, depth: int = 0) -> Iterator[tuple[Group, int]]:
    for group in workspace().study.groups:
        if group.parent == name:
            yield group, depth
            yield from _descendants(group.name, depth + 1)


def _row(group: Group, depth: int, weights: dict[str, float] | None) -> Row:
    study = workspace().study
    inside = {group.name, *(each.name for each, _ in _descendants(group.name))}
    parents = [(each.name, each.name) for each in study.groups if each.name not in inside]
    cells: dict[str, Any] = {
        "name": "\N{EM SPACE}" * depth + group.name,
        "label": group.label,
        "parent": (group.parent or "", [("", "No group"), *parents]),
        "direction": (group.direction, list(DIRECTIONS.items())),
        "weight": "" if group.weight is None else f"{group.weight:.10g}",
        "aggregation": (group.aggregation, list(MEANS.items())),
        "remove": "Remove",
    }
    if weights:
        share = sum(weights.get(each.name, 0) for each in study.criteria if each.group in inside)
        cells["share"] = share_text(share), share
    return Row(group.name, group.name, cells)


def _edit(edit: Edit) -> None:
    if edit.column == "remove":
        criteria_edits.remove_group(workspace(), edit.row)
        return
    value = edit.value
    if edit.column == "weight":
        value = typed_number(value) if value.strip() else None
    elif edit.column == "parent":
        value = value or None
    elif edit.column == "label":
        value = value.strip()
    criteria_edits.change_group(workspace(), edit.row, **{edit.column: value})
