"""The first screen of a new table: which columns count. Nothing is ranked until it is confirmed."""

from functools import partial
from typing import Any

import streamlit as st

from workbench.analyses.inspection.proposal import Candidate, Proposal, Scale, likely_period
from workbench.app import criteria_file, remedies, show
from workbench.app.controls.ordering import ordering
from workbench.app.controls.sheet import Column, Edit, Row, page_of, sheet
from workbench.app.criteria_grid import DIRECTIONS, DIRECTIONS_BY_KIND, UNDIRECTED
from workbench.app.widgets import button, workspace
from workbench.messages.errors import WorkbenchError
from workbench.messages.notes import as_note
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.criteria import columns_with_a_role
from workbench.pipeline.fit.criteria_table import with_criteria_sheet

SCALES_IN_A_ROW = 3
MOST_NAMED = 12
LONGEST_TITLE = 50
ORDERS = {"levels": "As ordered below", "reversed": "The reverse order"}
COLUMNS = (
    Column("use", "Use", "check", width="36px"),
    Column("name", "Column", "name"),
    Column("sense", "Direction", "select", width="160px"),
    Column("best", "So the best is"),
    Column("values", "Values"),
    Column("histogram", "Spread", "histogram", width="70px"),
    Column("gaps", "Gaps", "number", "Empty cells", "50px"),
)


def draw() -> None:
    space = workspace()
    table = space.table
    proposal = _proposal()
    objects = count(len(table.frame), "object")
    if period := space.study.objects.period:
        periods = count(table.column(period).nunique(), "period")
        objects = f"{count(len(table.frame), 'row')} in {periods}"
    show.text(f"The table has {objects}. Which columns should count, and which way?", "finding")
    _periods()
    _criteria_sheet()
    for note in map(as_note, table.notes):
        if (
            note.level == "warning"
        ):  # such as a guessed decimal mark, which decides the values below
            show.message(note)
    if unclear := [name for name in table.unclear_columns if proposal.columns[name].obstacle]:
        show.text(f"Some cells of {listing(unclear)} are no clear numbers.", "warning")
        show.remedies(["input.corrections"])
    if any(proposal.columns[name].measured for name in proposal.senses):
        show.text("The directions are guessed from the columns' names, so check each of them.")
    _columns(proposal)
    _scales(proposal)
    show.text(_left_out(proposal), "aside")
    button("Rank with these", lambda: space.set_criteria(proposal.criteria()), type="primary")
    if space.held("join") is None:
        show.link("data", "Add columns from a second table", remedies.LAYOUT, icon=":material/add:")
    with st.expander("Or upload a table of criteria"):
        criteria_file.controls()
    show.text("The first rows", "heading")
    st.dataframe(table.frame.head(5), placeholder="", row_height=28)
    show.link("data", "See how the file was read", icon=":material/table:")


def _proposal() -> Proposal:
    space = workspace()
    taken = columns_with_a_role(space.study, space.table)
    earlier: dict[str, Proposal] = space.latest("earlier proposals", space.origin, dict)

    def propose() -> Proposal:
        proposal = Proposal.of(space.shaped, taken)
        proposal.keep_choices(earlier, taken)
        for name, column in proposal.columns.items():
            if name not in taken and not column.obstacle:
                earlier[name] = proposal
        return proposal

    return space.latest("proposal", (space.table, frozenset(taken)), propose)


def _periods() -> None:
    space = workspace()
    table, objects = space.table, space.study.objects
    column = space.latest("likely period", table, lambda: likely_period(table) or "")
    if column and not (objects.period or objects.by):
        show.text(
            f"Each row is an object in one {column}, such as {table.frame.index[0]}. As it stands,"
            " the years would be ranked against each other.",
            "warning",
        )
        label = f"These are the same objects in {table.column(column).nunique()} periods"
        button(label, partial(space.change, objects={"period": column}))


def _criteria_sheet() -> None:
    """A workbook may hold its table of criteria on another sheet."""
    space = workspace()
    if len(space.source.layout.sheets) < 2:
        return
    search = partial(with_criteria_sheet, space.study, space.table, True, space.origin.content)
    try:
        study, notes = space.latest("criteria sheet", space.key, search)
    except WorkbenchError as error:
        show.message(error, "warning")
        return
    if study.criteria:
        criteria = count(len(study.criteria), "criterion", "criteria")
        show.text(f"Another sheet of the workbook lists {criteria}.", "warning")
        button("Rank with those", partial(criteria_file.take, study, notes), type="primary")


def _columns(proposal: Proposal) -> None:
    columns = list(proposal.columns.values())
    rows = [_row(proposal, each) for each in columns[page_of(len(columns), "proposal page")]]
    height = "310px" if proposal.scales_in_use else "470px"  # the orders must be in sight
    sheet("Columns", COLUMNS, rows, partial(_edit, proposal), "proposal", height=height)
    unset = [
        each.name
        for each in columns
        if each.ends and not proposal.senses.get(each.name)  # the numbers that vary
    ]
    words = [name for scale in proposal.scales if len(scale.columns) > 2 for name in scale.columns]
    words = [name for name in words if name not in proposal.senses]
    with st.container(horizontal=True):
        if len(unset) > 3:
            for sense, wording in DIRECTIONS.items():
                direct = partial(proposal.senses.update, dict.fromkeys(unset, sense))
                button(f"{wording} for the other {len(unset)} numbers", direct, type="tertiary")
        if len(words) > 2:
            label = f"Use the {len(words)} columns that share their words"
            button(label, partial(_use_all, proposal, words), type="tertiary")
        if len(proposal.senses) > 3:
            button("Untick all", proposal.senses.clear, type="tertiary")


def _use_all(proposal: Proposal, names: list[str]) -> None:
    for name in names:
        proposal.use(name)


def _row(proposal: Proposal, column: Candidate) -> Row:
    sense = proposal.senses.get(column.name)
    cells: dict[str, Any] = {
        "name": column.name,
        "values": column.obstacle.capitalize() or column.values,
        "histogram": (column.values, column.heights),
        "gaps": f"{column.gaps:,}" if column.gaps else None,
        "best": _best(proposal, column),
    }
    options = DIRECTIONS_BY_KIND.get(column.kind, DIRECTIONS) if column.measured else ORDERS
    if column.measured or column.levels:
        unset = {} if sense else {"": UNDIRECTED if sense == "" else "Not used"}
        cells |= {"use": sense is not None, "sense": (sense or "", [*(unset | options).items()])}
    return Row(column.name, column.name, cells, "unused" if sense is None else "")


def _best(proposal: Proposal, column: Candidate) -> str | None:
    """What a direction comes to, so that a wrong one is seen."""
    sense = proposal.senses.get(column.name)
    if sense in ORDERS:
        is_settled = proposal.scale_of(column.name).settled
        return proposal.best_first(column.name)[0] if is_settled else "?"
    if sense and column.ends:
        return column.ends[1] if sense == "max" else column.ends[0]
    return None


def _edit(proposal: Proposal, edit: Edit) -> None:
    if edit.column == "sense":
        proposal.senses[edit.row] = edit.value
    elif edit.value:
        proposal.use(edit.row)
    else:
        proposal.senses.pop(edit.row, None)


def _scales(proposal: Proposal) -> None:
    scales = proposal.scales_in_use
    if not scales:
        return
    show.text("Put the words in order", "heading")
    show.text("The best goes at the top. Drag a word, or type its place.", "aside")
    for start in range(0, len(scales), SCALES_IN_A_ROW):
        places = st.columns(SCALES_IN_A_ROW)
        for place, scale in zip(places, scales[start:], strict=False):
            with place.container(gap="xxsmall"):
                _scale(scale, [name for name in scale.columns if name in proposal.senses])


def _scale(scale: Scale, users: list[str]) -> None:
    def store(order: list[str]) -> None:
        scale.order, scale.settled = order, True

    key = f"scale {scale.columns[0]}"
    title = listing(users, quote=False)
    if len(users) > 1 and len(title) > LONGEST_TITLE:
        title = f"The words of {len(users)} columns"
    ordering(title, scale.order, store, key)
    if not scale.settled:
        button("This order is right", partial(store, scale.order), f"right {key}")


def _left_out(proposal: Proposal) -> str:
    unused = [each for name, each in proposal.columns.items() if name not in proposal.senses]
    if not unused:
        return "Every column is used."
    names = listing([each.name for each in unused], MOST_NAMED, quote=False)
    if any(each.levels and not each.measured for each in unused):
        return f"Left out: {names}. Tick a column of words to put them in order."
    return f"Left out: {names}."
