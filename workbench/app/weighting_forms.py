"""Controls for the order of importance and for pairwise judgements."""

from functools import partial
from itertools import combinations

import streamlit as st

from workbench.app import show
from workbench.app.controls.ordering import ordering
from workbench.app.controls.sheet import Column, Edit, Row, sheet
from workbench.app.criteria_edits import choose_scheme, completed
from workbench.app.widgets import button, choice, workspace
from workbench.study.weighting import Judgement

ALL_PAIRS_UP_TO = 6
# How many times as much the first of a pair matters. Negative favours the second, 0 is unjudged.
TIMES = (0, *range(9, 0, -1), *range(-2, -10, -1))
COLUMNS = (
    Column("first", "This criterion", "name"),
    Column("times", "matters", "select", width="220px"),
    Column("second", "beside this one"),
)


def importance() -> None:
    space = workspace()
    whole, filled = completed(space.study.weighting, space.study.criteria)
    show.text("Drag the most important to the top, or type each place.", "aside")
    with st.container(width=520, gap="xxsmall"):
        ordering(
            "Order of importance",
            whole["importance"],
            lambda order: space.change(weighting={"importance": order}),
            "importance",
            ends=("most", "least"),
            called=space.study.label_of,
        )
    if filled:
        button("Use this order", partial(choose_scheme, space, "roc"), type="primary")


def judgements() -> None:
    study = workspace().study
    names = [each.name for each in study.criteria]
    pairs = list(combinations(names, 2))
    show.text(
        "3 times is moderately more, 5 strongly, 9 extremely. You may leave pairs unjudged, as long"
        " as all criteria are linked.",
        "aside",
    )
    if len(names) > ALL_PAIRS_UP_TO:
        label = "Compare this criterion with the others"
        chosen = choice(label, names, "judged criterion", format_func=study.label_of, width=420)
        pairs = [(chosen, other) for other in names if other != chosen]
    by_key = {repr(pair): pair for pair in pairs}

    def apply(edit: Edit) -> None:
        if edit.row in by_key:
            _judge(*by_key[edit.row], float(edit.value))

    rows = [_row(key, *pair) for key, pair in by_key.items()]
    with st.container(width=720):
        sheet("Pairwise judgements", COLUMNS, rows, apply, "judgements")


def _row(key: str, first: str, second: str) -> Row:
    study, times = workspace().study, 0.0
    for each in study.weighting.judgements:
        if each.pair == {first, second}:
            times = each.times if each.more == first or each.times == 1 else -each.times
    options = [(f"{each:g}", _wording(each)) for each in dict.fromkeys([*TIMES, times])]
    first, second = study.label_of(first), study.label_of(second)
    cells = {"first": first, "times": (f"{times:g}", options), "second": second}
    return Row(key, f"{first} beside {second}", cells)


def _wording(times: float) -> str:
    if abs(times) <= 1:
        return "equally" if times else "(not judged)"
    return f"{times:g} times as much" if times > 0 else f"1/{-times:g} as much"


def _judge(first: str, second: str, times: float) -> None:
    space = workspace()
    judged = [each for each in space.study.weighting.judgements if each.pair != {first, second}]
    if times:
        more, less = (first, second) if times > 0 else (second, first)
        judged.append(Judgement(more=more, less=less, times=abs(times)))
    space.change(weighting={"judgements": judged})
