"""The controls of the coarse classes: cuts, special codes and limits."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import streamlit as st

from workbench.analyses.outcomes.outcome import outcome_of
from workbench.analyses.scorecard.classes import Classes
from workbench.app import outcome_form, show
from workbench.app.widgets import bound, button, controlled, workspace
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.tables.cells import shown


def set_numbers(setting: str, column: str, numbers: Sequence[float] | None) -> None:
    """Give a column its "cuts" or its "special" codes, or with None take them away."""
    present = getattr(outcome_of(workspace().study), setting)
    changed = {name: each for name, each in present.items() if name != column}
    if numbers is not None:
        changed[column] = numbers
    outcome_form.change(**{setting: changed})


def ask_about_codes(doubts: Mapping[str, Sequence[float]]) -> None:
    for name, codes in doubts.items():
        values = listing([shown(code) for code in codes], quote=False)
        with st.container(border=True):
            show.text(
                f"Does '{name}' hold special codes? {values} may"
                " stand for something like 'no record'. Until you say, they count as amounts.",
                "warning",
            )
            with st.container(horizontal=True):
                for label, answer in (("Yes, a class for each", codes), ("No, real amounts", ())):
                    button(label, partial(set_numbers, "special", name, answer), f"{label} {name}")


def codes_editor(classes: Classes, name: str) -> None:
    def name_codes(typed: list[str]) -> None:
        try:
            codes = [float(text) for text in typed]
        except ValueError:
            raise StudyError("A special code is a number, such as -9999.") from None
        set_numbers("special", name, codes)

    controlled(
        st.multiselect,
        "Special codes",
        [shown(code) for code in classes.chosen[name].special],
        name_codes,
        "special codes",
        options=[shown(code) for code in classes.doubts.get(name, ())],
        accept_new_options=True,
        placeholder="None, or type one",
        help="Numbers such as -9999 that are no amounts. Each is a class of its own.",
        width=280,
    )


def cut_editor(classes: Classes, name: str) -> None:
    cuts = list(classes.chosen[name].cuts)

    def move(place: int, cut: float | None) -> None:
        moved = [] if cut is None else [cut]
        set_numbers("cuts", name, [*cuts[:place], *moved, *cuts[place + 1 :]])

    show.text(
        "A class starts at each cut. Change a cut to see what it costs, or empty it to join two"
        " classes.",
        "aside",
    )
    number = partial(st.number_input, value=None, format="%g", width=160, step=_step(cuts))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for place, cut in enumerate([*cuts, None]):
            label = "Add a cut" if cut is None else f"Cut {place + 1}"
            controlled(number, label, cut, partial(move, place), label)
        button(
            "Back to the best cuts",
            partial(set_numbers, "cuts", name, None),
            disabled=name not in classes.cases.outcome.cuts,
        )


def _step(cuts: Sequence[float]) -> float:
    """What a click on + or - adds: a unit of the second digit of the largest cut."""
    largest = max(map(abs, cuts), default=0) or 10
    step = float(10 ** np.floor(np.log10(largest) - 1))
    return max(step, 1.0) if all(cut % 1 == 0 for cut in cuts) else step


def left_out_columns() -> None:
    space = workspace()
    offered = [name for name in space.table.frame if name != outcome_of(space.study).column]
    bound(
        st.multiselect,
        "Leave out",
        "outcome.ignore",
        options=offered,
        placeholder="Columns known only after the outcome",
        width=340,
    )


def limits() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = partial(st.number_input, width=200)
        bound(number, "Most classes", "outcome.max_classes", min_value=2, max_value=30)
        share = {"min_value": 0.0, "max_value": 0.5, "step": 0.01, "format": "%g"}
        bound(number, "Least share of rows in a class", "outcome.min_share", **share)
    bound(st.checkbox, "Allow a class of only goods or only bads", "outcome.pure_classes")
    bound(st.checkbox, "Use dates, months and running numbers too", "outcome.with_dates")
