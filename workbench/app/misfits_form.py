"""The settings that do not fit the table: what they are, and matching them to other columns."""

from difflib import SequenceMatcher
from functools import partial
from typing import Any

import streamlit as st

from workbench.app import show
from workbench.app.state.applying import Misfit
from workbench.app.widgets import button, controlled, literal, workspace
from workbench.messages.wording import listing
from workbench.study.mentions import mentions

MOST_LISTED = 60
SETTINGS = {
    "criteria": "a criterion",
    "input.corrections": "corrected cells",
    "input.derive": "a derived column",
    "objects.exclude": "leaving it out",
    "objects.keep": "a filter",
    "objects.where": "a requirement",
    "objects.by": "ranking within groups",
    "objects.period": "the periods",
    "shape.rater": "the column of raters",
    "shape.repeat": "the column of runs",
    "shape.long": "the long layout",
    "experts": "the experts' view",
    "references": "an outside ranking",
}


def draw() -> None:
    space = workspace()
    misfits = space.applied.misfits
    for clash in (each for each in misfits if each.kind == "clash"):
        show.text(clash.reason, "aside")
    misfits = tuple(each for each in misfits if each.kind != "clash")
    if not misfits:
        return
    name = space.origin.example or space.origin.name
    place: Any
    if space.work.study.criteria and not space.study.criteria:
        title = f"None of your criteria is in {literal(name)}. Match its columns to keep them"
        place = st.expander(title)
    else:
        place = st.container(border=True, key="misfits")
    with place:
        show.text(f"Some settings do not fit {name}, and are set aside.", "warning")
        with st.container(height=260 if len(misfits) > 4 else "content", border=False):
            for each in misfits[:MOST_LISTED]:
                _line(each)
            if rest := [each.name for each in misfits[MOST_LISTED:]]:
                show.text(f"And the settings of {listing(rest, most=200)}.")
        with st.container(horizontal=True):
            button("Drop these settings", space.drop_misfits)
            button("Start afresh on this table", space.start_afresh, type="tertiary")


def _line(misfit: Misfit) -> None:
    space = workspace()
    with st.container(horizontal=True, vertical_alignment="center"):
        show.text(f"{misfit.reason} {_losses(misfit)}")
        if misfit.kind == "column" and (columns := _candidates(misfit.name)):
            controlled(
                st.selectbox,
                f"{literal(misfit.name)} is now called",
                None,
                partial(space.match, misfit.name),
                f"match {misfit.name}",
                options=columns,
                index=None,
                placeholder="It is now called…",
                label_visibility="collapsed",
                width=240,
            )
        elif misfit.kind == "join":
            show.remedies(misfit.settings)


def _losses(misfit: Misfit) -> str:
    if misfit.kind not in ("column", "object") or not misfit.settings:
        return ""
    words = dict.fromkeys(map(_in_words, misfit.settings))
    return f"Set aside: {listing(words, most=8, quote=False)}."


def _in_words(setting: str) -> str:
    steps = setting.split(".")
    known = SETTINGS.get(".".join(steps[:2])) or SETTINGS.get(steps[0])
    return known or " ".join(steps[:2]).replace("_", " ")


def _candidates(missing: str) -> list[str]:
    """The columns that have no other use, or a direction in the file, the likeliest first."""
    space = workspace()
    applied = space.applied
    table = applied.shaped.table if applied.shaped else applied.source
    if table is None:
        return []
    used = mentions(space.work.study.changed(ignore=()), "column")
    free = [
        name
        for name in (*table.frame, *table.names)
        if name not in used or name in table.directions
    ]

    def likeness(name: str) -> tuple[bool, float]:
        return name not in used, SequenceMatcher(None, missing.casefold(), name.casefold()).ratio()

    return sorted(free, key=likeness, reverse=True)
