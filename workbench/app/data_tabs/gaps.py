"""What is done about gaps and outliers, and what that did."""

from typing import Any

import streamlit as st

from workbench.analyses.preparation.steps import preparation
from workbench.analyses.preparation.view import preparation_views
from workbench.app import show
from workbench.app.data_tabs.layout import shared_columns
from workbench.app.widgets import bound, controlled, workspace
from workbench.messages.errors import StudyError
from workbench.study.gaps import BY_GROUP, COMPLETE_ONLY, GAP_RULES, OVER_TIME, gap_changes

OUTLIER_RULES = {"none": "Leave them as they are", "auto": "Pull in a few, or take logarithms"}


def draw() -> None:
    space = workspace()
    _gap_controls()
    _outlier_controls()
    if not space.study.criteria:
        return
    result = space.result
    views = space.latest("preparation", result, lambda: preparation_views(preparation(result)))
    for view in views:
        show.text(view.title, "heading")
        show.text(view.finding)
        show.blocks(view.blocks, view.title)


def _change(**options: Any) -> None:
    space = workspace()
    space.change(objects=gap_changes(space.study.objects, options))


def _gap_controls() -> None:
    space = workspace()
    table, objects = space.table, space.study.objects
    criteria = {each.name for each in space.study.criteria}
    columns = [name for name in shared_columns(table, "gap groups") if name not in criteria]

    def set_rule(rule: str) -> None:
        if rule not in BY_GROUP:
            _change(gaps=rule)
        elif group := objects.gap_group or next(iter(columns), None):
            _change(gaps=rule, gap_group=group)
        else:
            raise StudyError("No column puts the objects in groups, as a region would.")

    with st.container(horizontal=True):
        controlled(
            st.selectbox,
            "When a criterion has a gap",
            objects.gaps,
            set_rule,
            "gaps",
            options=[rule for rule in GAP_RULES if objects.period or rule not in OVER_TIME],
            format_func=GAP_RULES.get,
            width=380,
        )
        if objects.gaps in BY_GROUP:
            label = "Its group is given by"
            bound(st.selectbox, label, "objects.gap_group", options=columns, width=220)
        if objects.gaps not in COMPLETE_ONLY:
            controlled(
                st.number_input,
                "Least coverage (%)",
                None if objects.coverage is None else round(100 * objects.coverage, 6),
                lambda percent: _change(coverage=None if percent is None else percent / 100),
                "coverage",
                min_value=0.0,
                max_value=100.0,
                step=5.0,
                format="%g",
                placeholder=f"{100 * objects.least_coverage:.0f}",
                help="An object with data on a smaller share of the criteria is left unranked.",
                width=200,
            )


def _outlier_controls() -> None:
    objects = workspace().study.objects
    with st.container(horizontal=True):
        controlled(
            st.selectbox,
            "When a criterion has outliers",
            objects.outliers,
            lambda rule: _change(outliers=rule),
            "outliers",
            options=list(OUTLIER_RULES),
            format_func=OUTLIER_RULES.get,
            width=380,
        )
        if objects.outliers == "auto":
            label = "Most values to pull in"
            bound(st.number_input, label, "objects.outlier_points", min_value=0, step=1, width=220)
