"""The controls for long tables, runs and raters, and the shape that is proposed for an upload."""

from functools import partial
from typing import Any

import streamlit as st

from workbench.app import show
from workbench.app.widgets import bound, button, controlled, literal, workspace
from workbench.messages.errors import WorkbenchError
from workbench.messages.wording import count
from workbench.pipeline.shape.keys import key_of
from workbench.pipeline.shape.recognition import NeedsShape
from workbench.pipeline.shape.stage import shape
from workbench.study.base import Direction
from workbench.study.criteria import Criterion
from workbench.tables.table import Table
from workbench.views.blocks import Grid

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 12
_COMBINE = {"mean": "their mean", "median": "their median", "worst": "the worst of them"}


def proposal(error: NeedsShape) -> None:
    """In place of a ranking: what the table seems to be, a preview, and the ways on."""
    space = workspace()
    show.text(error.finding, "finding")
    try:
        preview = shape(space.source, space.study.changed(**error.changes)).table
    except WorkbenchError as refusal:
        show.message(refusal)
    else:
        show.text(error.proposal)
        _preview(preview)
        with st.container(horizontal=True):
            _accepting(error.changes)
    with st.container(horizontal=True, vertical_alignment="center"):
        button("Rank each row on its own", partial(space.change, shape={"row_by_row": True}))
        show.remedies(["shape"])


def _accepting(changes: dict[str, dict[str, Any]]) -> None:
    """A long table has many criteria, so their direction is asked once for them all."""
    if long := changes["shape"].get("long"):
        value = literal(long[1])
        button(f"Use it: more {value} is better", partial(_accept, changes, "max"), type="primary")
        button(f"Use it: less {value} is better", partial(_accept, changes, "min"))
        button("Use it: that depends on the criterion", partial(_accept, changes))
    else:
        button("Use this shape", partial(_accept, changes), type="primary")


def _accept(changes: dict[str, dict[str, Any]], direction: Direction | None = None) -> None:
    study = workspace().study.changed(**changes)
    if direction is not None:
        study = study.changed(criteria=[Criterion(name=study.shape.long[1], direction=direction)])
    workspace().change_to(study)


def draw() -> None:
    space = workspace()
    settings, source = space.study.shape, space.source
    columns = [*source.names, *source.frame]
    show.text("Several rows for one object", "heading")
    with st.container(horizontal=True):
        _column("Raters are in", "rater", columns, "People who each gave their own marks.")
        _column("Runs are in", "repeat", columns, "Seeds, folds or repeated measurements.")
    criterion, value = settings.long or (None, None)
    with st.container(horizontal=True):
        controlled(
            st.selectbox,
            "Criteria are named in",
            criterion,
            partial(_set_long, value=value),
            "shape.long",
            options=columns,
            index=None,
            placeholder="Each has its own column",
            help="In a long table, one column names the task or indicator, and one has its value.",
        )
        if criterion is not None:
            controlled(
                st.selectbox,
                "Their values are in",
                value,
                partial(_set_long, criterion),
                "shape.value",
                options=[name for name in source.frame if name != criterion],
            )
    if settings.rater or settings.repeat:
        controlled(
            st.selectbox,
            "Of a cell's repeats, take",
            settings.combine,
            lambda how: space.change(shape={"combine": how, "correct_leniency": False}),
            "shape.combine",
            options=list(_COMBINE),
            format_func=_COMBINE.get,
            help="Levels have no mean, and take their lower median.",
            width=320,
        )
    if settings.rater:
        rater_controls()
    if settings.row_by_row and not settings.reshapes:
        bound(st.checkbox, "Rank each row, even if the table looks repeated", "shape.row_by_row")
    if settings.reshapes:
        try:
            _preview(space.table)
        except WorkbenchError as error:
            show.message(error)


def rater_controls() -> None:
    space = workspace()
    settings, source = space.study.shape, space.source
    names = space.latest(
        "raters' names",
        (source, settings.rater),
        lambda: list(key_of(source, str(settings.rater)).texts()),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.multiselect,
            "Leave out the marks of",
            "shape.without_raters",
            options=names,
            placeholder="Nobody",
        )
        if settings.combine == "mean":
            bound(
                st.checkbox,
                "Correct for harsh and lenient raters",
                "shape.correct_leniency",
                help="For panels where not everyone marks everything.",
            )


def _column(label: str, setting: str, columns: list[str], meaning: str) -> None:
    controlled(
        st.selectbox,
        label,
        getattr(workspace().study.shape, setting),
        partial(_set_runs, setting),
        f"shape.{setting}",
        options=columns,
        index=None,
        placeholder="There are none",
        help=meaning,
    )


def _set_runs(setting: str, column: str | None) -> None:
    """A column has one role, and the settings about raters or repeats go with their column."""
    space = workspace()
    roles = {name: getattr(space.study.shape, name) for name in ("rater", "repeat")}
    changes: dict[str, Any] = {
        name: None if held == column else held for name, held in roles.items()
    }
    changes[setting] = column
    if changes["rater"] is None and changes["repeat"] is None:
        changes["combine"] = "mean"
    if changes["rater"] != roles["rater"]:
        changes |= {"without_raters": (), "correct_leniency": False}
    space.change(shape=changes)


def _set_long(criterion: str | None, value: str | None) -> None:
    space = workspace()
    if criterion is None:
        space.change(shape={"long": ()})
        return
    taken = (criterion, space.study.shape.rater, space.study.shape.repeat)
    free = [
        name for name in (*space.source.frame, *space.source.numeric_columns) if name not in taken
    ]
    space.change(shape={"long": [criterion, *([value] if value in free else free[-1:])]})


def _preview(table: Table) -> None:
    frame = table.frame
    size = f"{count(len(frame), 'object')} and {count(len(frame.columns), 'column')}."
    if len(frame) > PREVIEW_ROWS or len(frame.columns) > PREVIEW_COLUMNS:
        size = f"{size} Only the first are shown."
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].rename_axis("Object")
    show.grid(Grid("With one row for each object", shown, size))
