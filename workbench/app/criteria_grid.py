"""All the columns of the table in one grid, with the usual settings of those that are criteria."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from workbench.analyses.inspection.proposal import Candidate, candidates
from workbench.app import criteria_edits
from workbench.app.controls.sheet import Column, Edit, Row, page_of, sheet
from workbench.app.widgets import controlled, typed_number, workspace
from workbench.messages.errors import WorkbenchError
from workbench.messages.wording import count
from workbench.study.criteria import Criterion
from workbench.views.numbers import share_text

DIRECTIONS = {"max": "More is better", "min": "Less is better"}
DIRECTIONS_BY_KIND = {
    "number": DIRECTIONS,
    "date": {"max": "Later is better", "min": "Earlier is better"},
    "duration": {"max": "Longer is better", "min": "Shorter is better"},
    "truth": {"max": "TRUE is better", "min": "FALSE is better"},
}
UNDIRECTED = "Which way?"
FEW_COLUMNS = 15
SHARE_COLOUR = "#7c8594"


@dataclass
class Opened:
    """The column whose settings are open under the grid.

    `awaited` is what the user must still give before a choice can enter the study: a "direction",
    a "target" or "levels". `order` holds the levels until then, the best first.
    """

    name: str = ""
    awaited: str = ""
    order: list[str] | None = None

    def open(self, name: str, awaited: str = "") -> None:
        self.name, self.awaited, self.order = name, awaited, None


def opened() -> Opened:
    space = workspace()
    return space.latest("opened criterion", space.table_keys, Opened)


def columns_of_table() -> dict[str, Candidate]:
    space = workspace()
    return space.latest("candidates", space.table, lambda: candidates(space.shaped))


def shares() -> dict[str, float] | None:
    """Each criterion's share of the whole, or None while there is no ranking."""
    try:
        problem = workspace().result.problem
    except WorkbenchError:
        return None
    return dict(zip(problem.criteria, problem.weights.tolist(), strict=True))


def draw() -> None:
    space = workspace()
    criteria = {each.name: each for each in space.study.criteria}
    offered = [
        each
        for name, each in columns_of_table().items()
        if name in criteria or name in space.table.frame
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(offered) > FEW_COLUMNS and not _shows_unused(len(offered) - len(criteria)):
            offered = [each for each in offered if each.name in (*criteria, opened().name)]
        page = page_of(len(offered), "criteria page")
    weights = shares()
    rows = [_row(each, criteria.get(each.name), weights) for each in offered[page]]
    groups = [each.name for each in space.study.groups]
    # The grid makes room for the settings that open under it.
    height = "max(220px, 100vh - 560px)" if opened().name else "max(400px, 100vh - 310px)"
    columns = (
        Column("use", "Use", "check", width="36px"),
        Column("name", "Column", "name"),
        Column("label", "Label", "input", "What tables, charts and sentences call it.", "30%"),
        Column("sense", "Direction", "select", width="136px"),
        Column("weight", "Weight", "input", "Only the proportions matter.", "60px"),
        Column("share", "Share", "bar", "Its share of the whole.", colour=SHARE_COLOUR),
        Column("group", "Group", "input", "A new name makes a group.", "15%", suggestions=groups),
        Column("gaps", "Gaps", "number", "Empty cells"),
        Column("histogram", "Spread", "histogram"),
        Column("more", "", "button", "Settings"),
    )
    sheet("Criteria", columns, rows, partial(_edit, opened()), "criteria", height=height)


def _shows_unused(unused: int) -> bool:
    """With many criteria the other columns are folded away at first."""
    space = workspace()
    is_shown = space.latest(
        "unused shown", space.table_keys, lambda: [len(space.study.criteria) <= FEW_COLUMNS]
    )
    if unused:
        label = f"Show {count(unused, 'other column')}, to add a criterion"
        controlled(st.toggle, label, is_shown[0], partial(is_shown.__setitem__, 0), "show unused")
    return is_shown[0]


def _row(column: Candidate, criterion: Criterion | None, weights: dict[str, float] | None) -> Row:
    name, state = column.name, opened()
    awaited = state.awaited if state.name == name else ""
    cells: dict[str, Any] = {
        "name": name,
        "gaps": f"{column.gaps:,}" if column.gaps else None,
        "histogram": (column.obstacle or column.values, column.heights),
    }
    if criterion or column.measured or column.levels:
        cells |= {"use": bool(criterion or awaited), "sense": _sense(column, criterion, awaited)}
    if criterion:
        cells |= {"label": criterion.label, "group": criterion.group or ""}
        cells["more"] = _summary(criterion)
        if workspace().study.weighting.scheme == "manual":
            cells["weight"] = f"{criterion.weight:.10g}"
        if weights:
            share = weights.get(name, 0.0)
            cells["share"] = share_text(share), share / max(weights.values())
    if state.name == name and (criterion or awaited):
        return Row(name, name, cells, "marked")
    return Row(name, name, cells, "" if criterion else "unused")


def _sense(column: Candidate, criterion: Criterion | None, awaited: str) -> tuple[str, Any]:
    options = {}
    if column.measured or (criterion and not criterion.levels):
        options = DIRECTIONS_BY_KIND.get(column.kind, DIRECTIONS) | {"target": "Near a target"}
    if column.levels or (criterion and criterion.levels):
        options["levels"] = "Ordered levels"
    if awaited in options:
        chosen = awaited
    elif criterion is None:
        chosen, options = "", {"": UNDIRECTED if awaited else "Not used"} | options
    elif criterion.levels:
        chosen = "levels"
    else:
        chosen = criterion.direction or "target"
    return chosen, list(options.items())


def _summary(criterion: Criterion) -> str:
    """The button says what is set behind it."""
    words = {
        "levels": criterion.levels,
        "target": criterion.target is not None,
        "marks": criterion.marks,
        "ratio": criterion.ratio,
        "divided": criterion.denominator,
        "log": criterion.log,
        "winsorised": criterion.winsorize,
        "goalposts": criterion.goalposts,
        "order only": criterion.ordinal,
    }
    return next((f"{word.capitalize()}…" for word, is_set in words.items() if is_set), "More…")


def _edit(state: Opened, edit: Edit) -> None:
    space, (name, column, value) = workspace(), edit
    is_criterion = any(each.name == name for each in space.study.criteria)
    if column == "use" and value:
        state.open(name, "direction" if columns_of_table()[name].measured else "levels")
    elif column == "use":
        state.open("")
        criteria_edits.remove_criterion(space, name)
    elif column == "sense" and value in DIRECTIONS:
        state.open(name if state.name == name and is_criterion else "")
        criteria_edits.change_criteria(space, [name], direction=value, levels=(), target=None)
    elif column == "sense":
        state.open(name, value)
    elif not is_criterion:
        return  # typed in a row that has just been unticked
    elif column == "more":
        state.open("" if state.name == name else name)
    elif column == "group":
        criteria_edits.put_in_group(space, name, value)
    elif column == "weight":
        space.change_criterion(name, weight=typed_number(value))
    else:
        space.change_criterion(name, label=value.strip())
