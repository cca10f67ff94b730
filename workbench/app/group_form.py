"""Widgets for the tree of criterion groups."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import streamlit as st

from workbench.app import show
from workbench.app.widgets import attempt, controlled, literal, workspace
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.criteria import Group


def draw() -> None:
    study = workspace().study
    show.text(
        "Give each group a weight, and a theme no longer counts more for having more criteria: its"
        " members divide that weight. The method composite gives each group a sub-index.",
        "aside",
    )
    for group in _descendants(None):
        _row(group)
    if study.groups and (loose := [each.name for each in study.criteria if each.group is None]):
        show.text(f"In no group: {listing(loose)}.", "aside")
    controlled(
        st.text_input,
        "Add a group",
        "",
        _add,
        "new group",
        placeholder="Its name, then Enter",
        width=320,
    )


def _descendants(name: str | None) -> Iterator[Group]:
    for group in workspace().study.groups:
        if group.parent == name:
            yield group
            yield from _descendants(group.name)


def _row(group: Group) -> None:
    study, name = workspace().study, group.name
    inside = {name, *(each.name for each in _descendants(name))}

    def setting(widget: Any, label: str, field: str, **more: Any) -> None:
        apply = partial(_change, name, field)
        controlled(widget, label, getattr(group, field), apply, f"group {field} {name}", **more)

    with st.container(border=True):
        controlled(
            st.multiselect,
            f"Criteria in {literal(name)}",
            [each.name for each in study.criteria if each.group == name],
            partial(_set_members, name),
            f"group members {name}",
            options=[each.name for each in study.criteria],
            placeholder="None of its own",
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            outside = [each.name for each in study.groups if each.name not in inside]
            setting(
                st.selectbox,
                "Within",
                "parent",
                options=outside,
                index=None,
                placeholder="No other group",
            )
            number = partial(st.number_input, value=None, min_value=0.0, step=0.5, format="%g")
            setting(number, "Weight", "weight", placeholder="Sum of its members")
            mean = "In a geometric mean, a strong member makes up for a weak one only in part."
            setting(
                st.selectbox,
                "Mean, in composite",
                "aggregation",
                options=["arithmetic", "geometric"],
                help=mean,
            )
            st.button(
                "Remove",
                key=f"remove group {name}",
                on_click=attempt,
                args=[_remove, group],
                type="tertiary",
            )


def _add(name: str) -> None:
    space = workspace()
    if name := name.strip():
        if name in space.table.frame:
            raise StudyError(f"'{name}' is a column of the table. Give the group another name.")
        space.change(groups=[*space.study.groups, Group(name=name)])


def _change(name: str, field: str, value: Any) -> None:
    space = workspace()
    space.change(
        groups=[
            each.changed(**{field: value}) if each.name == name else each
            for each in space.study.groups
        ]
    )


def _set_members(name: str, members: list[str]) -> None:
    space = workspace()
    space.change(
        criteria=[
            (
                each.changed(group=name if each.name in members else None)
                if each.name in members or each.group == name
                else each
            )
            for each in space.study.criteria
        ]
    )


def _remove(group: Group) -> None:
    """Its members move up to the group that held it."""
    space = workspace()
    others = [each for each in space.study.groups if each.name != group.name]
    space.change(
        criteria=[
            each.changed(group=group.parent) if each.group == group.name else each
            for each in space.study.criteria
        ],
        groups=[
            each.changed(parent=group.parent) if each.parent == group.name else each
            for each in others
        ],
    )
