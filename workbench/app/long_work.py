"""Work that starts on a button, and whose result is shown only for the study that it was made
from.
"""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from workbench.analyses.robustness import effort
from workbench.analyses.robustness.parts import ANALYSES
from workbench.analyses.robustness.reranking import robustness_settings
from workbench.app import show
from workbench.app.widgets import controlled, workspace
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.messages.errors import WorkbenchError
from workbench.study.robustness import Part, Robustness


def settings() -> Robustness:
    return workspace().study.robustness or Robustness(parts=())


def change(**changes: Any) -> None:
    workspace().change(robustness=settings().changed(**changes))


def setting(widget: Callable[..., Any], label: str, name: str, **more: Any) -> Any:
    """A widget for one setting of the robustness section."""
    value = getattr(settings(), name)
    shown = list(value) if isinstance(value, tuple) else value
    return controlled(
        widget, label, shown, lambda new: change(**{name: new}), f"robustness {name}", **more
    )


def rankings_to_examine(result: Comparison) -> list[str]:
    return [CONSENSUS, *(key for key, each in result.rankings.items() if each.kind == "method")]


def study_key(*more: Hashable) -> Hashable:
    """Changes with the table, the group and every setting outside the robustness section."""
    space = workspace()
    return space.origin, space.group, space.study.model_dump_json(exclude={"robustness"}), *more


def on_button(
    slot: str,
    key: Hashable,
    label: str,
    seconds: float,
    make: Callable[[], Any],
    started: Callable[[], None] | None = None,
) -> Any:
    """The result that is kept for `key`; or a button that makes it, and None until it is
    pressed.
    """
    space, result = workspace(), workspace().result
    if (found := space.kept(slot, key)) is not None:
        return found
    place = st.empty()
    with place.container(horizontal=True, vertical_alignment="center"):
        refused = bool(effort.refusal(result, seconds))
        pressed = st.button(
            label, key=f"start {slot}", type="primary", disabled=refused, on_click=started
        )
        remedy = " That is too long: examine a quicker method, or ask for less." * refused
        show.text(
            f"It takes {effort.duration(seconds)}.{remedy}", "warning" if refused else "aside"
        )
    if not pressed:
        return None
    place.button("Stop", key=f"stop {slot}")  # any click makes Streamlit abandon this run
    try:
        return space.latest(slot, key, make)
    finally:
        place.empty()


def part_key(part: Part) -> Hashable:
    return study_key(settings().model_dump_json(include=ANALYSES[part].settings))


def run_part(part: Part, label: str, invitation: str, headline: Any) -> Any:
    """One part's result, or None with `invitation` as the page's headline."""
    result, analysis = workspace().result, ANALYSES[part]

    def report(wanted: bool = True) -> None:
        change(
            parts=[
                each for each in ANALYSES if (wanted if each == part else each in settings().parts)
            ]
        )

    with headline:
        show.text(invitation, "finding")
    try:
        seconds = analysis.seconds(result, robustness_settings(result.study))
        found = on_button(
            part, part_key(part), label, seconds, lambda: analysis.run(result), report
        )
    except WorkbenchError as error:
        found = None
        show.text(str(error), "error")
    if found is not None or part in settings().parts:
        controlled(
            st.checkbox, "Include in the report", part in settings().parts, report, f"report {part}"
        )
    return found
